#include "support/clock.hpp"

#include <mpit/provider.h>

#include <atomic>
#include <ctime>

namespace mpit::support {

namespace {

/// Simultaneous readings of both clocks.
struct ClockSample {
  uint64_t ticks;
  int64_t nanoseconds;
};

/// Takes the most precise of several attempts, because any one may be interrupted.
ClockSample sample_clocks() {
  ClockSample best{};
  uint64_t min_uncertainty = UINT64_MAX;
  for (int attempt = 0; attempt < 4; ++attempt) {
    timespec time{};
    const uint64_t before = mpit_ticks();
    clock_gettime(CLOCK_MONOTONIC, &time);
    const uint64_t uncertainty_ticks = mpit_ticks() - before;
    if (uncertainty_ticks >= min_uncertainty) continue;
    min_uncertainty = uncertainty_ticks;
    best = {before + uncertainty_ticks / 2, time.tv_sec * 1'000'000'000 + time.tv_nsec};
  }
  return best;
}

constinit ClockSample load_time{};
constinit std::atomic<double> tick_length{0};

[[gnu::constructor(101)]] void sample_at_load() { load_time = sample_clocks(); }

double calibrate() {
  constexpr int64_t min_interval_ns = 1'000'000;  // for a relative error of about 2e-5
  const ClockSample begin = load_time.nanoseconds ? load_time : sample_clocks();
  ClockSample end = sample_clocks();
  while (end.nanoseconds - begin.nanoseconds < min_interval_ns) end = sample_clocks();
  const double length = 1e-9 * static_cast<double>(end.nanoseconds - begin.nanoseconds) /
                        static_cast<double>(end.ticks - begin.ticks);
  double first = 0;
  return tick_length.compare_exchange_strong(first, length) ? length : first;
}

}  // namespace

double seconds_per_tick() {
  const double length = tick_length.load(std::memory_order_relaxed);
  return length > 0 ? length : calibrate();
}

}  // namespace mpit::support
