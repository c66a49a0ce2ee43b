#include "measurement/profile/waits.hpp"

#include <bit>
#include <cstring>

#include "measurement/base/notes.hpp"
#include "measurement/base/publisher.hpp"

namespace mpit::measurement {
namespace {

/// Shorter waits are the ordinary cost of a message, and too frequent to afford a table.
constexpr double long_wait_seconds = 20e-6;

/// Rows reserved for waits that find the table full. Those lose their site, communicator and
/// peer, and their size class is rounded up to one of 8; with 4 kinds and 32 durations, they fit.
constexpr int coarse_row_count = 4 * 8 * 32;

}  // namespace

constinit Waits waits;

void Waits::count_long(const CallSite *site, Wait::Kind kind, uint64_t ticks, uint64_t comm,
                       int peer, uint64_t bytes) noexcept try {
  const double tick_seconds = mpit_seconds_per_tick();
  long_wait_ticks_ = static_cast<uint64_t>(long_wait_seconds / tick_seconds);
  if (ticks < long_wait_ticks_) return;

  const auto microseconds = static_cast<uint64_t>(static_cast<double>(ticks) * tick_seconds * 1e6);
  const int duration = std::min(static_cast<int>(std::bit_width(microseconds)) - 1, 35);
  const int size = get_size_class(bytes);
  Key key{kind, call_sites.get_index(site), peer, size, duration, comm};
  if (row_count_.value >= capacity - coarse_row_count && !index_->contains(key)) {
    if (!std::exchange(has_overflowed_, true)) {
      add_note("The table of long waits is full, so later ones lack site, communicator and peer.");
    }
    key = {kind, -1, no_peer, size | 7, duration, 0};
  }
  Row &found = get_row(key);
  found.calls.add();
  found.bytes.add(bytes);
  found.ticks.add(ticks);
} catch (const std::bad_alloc &) {
  report_out_of_memory();
}

Waits::Row &Waits::get_row(const Key &key) {
  const auto [entry, is_new] = index_->try_emplace(key, rows_ + row_count_.value);
  Row &row = *entry->second;
  if (is_new) {
    const auto [kind, site, peer, size, duration, comm] = key;
    row.kind.set(kind);
    row.site.set(site);
    row.peer.set(peer);
    row.size_class.set(size);
    row.duration_class.set(duration);
    row.comm.set(comm);
    row_count_.set_with_release(row_count_.value + 1);
  }
  return row;
}

void Waits::publish() {
  const Publisher tuner{MPIT_VERBOSITY_TUNER_VERBOSE};
  Publisher::add_category(
      "wait",
      "A table of the waits of 20 microseconds or more, gathered while any timer is "
      "started");
  tuner.add_generic("wait.count", row_count_, "Number of rows in use");
  const auto column = [&](auto member) { return ValueLocation{rows_, capacity, member}; };
  tuner.add_generic(
      "wait.kind", column(&Row::kind),
      "0 for a receive or probe, 1 for a send, 2 for a collective, 3 for the barrier of "
      "mpit.sync_collectives");
  tuner.add_generic("wait.site", column(&Row::site), "Row of mpit.site that waited, or -1");
  tuner.add_generic("wait.comm", column(&Row::comm), "The communicator's mpit.comm.identity, or 0");
  tuner.add_generic("wait.peer", column(&Row::peer), "World rank waited for, or -1");
  tuner.add_generic("wait.size_class", column(&Row::size_class),
                    "0 for 0 bytes, k for 2^(k-1) to 2^k - 1");
  tuner.add_generic("wait.duration_class", column(&Row::duration_class),
                    "k for waits of 2^k to 2^(k+1) microseconds");
  tuner.add_counter("wait.calls", column(&Row::calls), "Number of waits");
  tuner.add_bytes("wait.bytes", column(&Row::bytes), "Bytes waited for");
  tuner.add_timer("wait.seconds", column(&Row::ticks), "Seconds waited");

  constexpr auto get_best = [](void * /*context*/, void * /*object*/, void *value) {
    double seconds[size_class_count];
    std::ranges::transform(waits.best_ticks_, seconds, [](const Counter &ticks) {
      return static_cast<double>(ticks.get()) * mpit_seconds_per_tick();
    });
    std::memcpy(value, seconds, sizeof seconds);
    return static_cast<int>(MPIT_SUCCESS);
  };
  tuner.add_generic(
      "wait.best_seconds", {MPIT_DOUBLE, get_best, size_class_count},
      "Seconds of the shortest blocking receive of each size class that was timed, or 0");
}

}  // namespace mpit::measurement
