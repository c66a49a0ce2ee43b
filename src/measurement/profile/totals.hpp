// The metrics of the whole process, and of each function.
#pragma once

#include <bitset>

#include "measurement/profile/call_sites.hpp"

namespace mpit::measurement {

constexpr int size_class_count = 64;

/// 0 for no bytes, k for 2^(k-1) to 2^k - 1.
inline int get_size_class(uint64_t bytes) {
  return 63 ^ __builtin_clzll(bytes << 1 | 1);  // no size has the top bit set
}

/// Never negative, even if the thread has moved to a core whose clock is a little behind.
inline uint64_t get_ticks_since(uint64_t start_ticks) {
  const uint64_t now = mpit_ticks();
  return __builtin_expect_with_probability(now >= start_ticks, 1, 1.0) ? now - start_ticks : 0;
}

struct CallMetrics {
  Counter calls, bytes, ticks;
};

struct Totals {
  Counter calls, ticks;
  Counter sent_messages, sent_bytes, received_messages, received_bytes, empty_polls;
  CallMetrics collectives;
  Level pending_requests{};
  Counter imbalance_ticks, assumed_receives, cancelled_sends, cancelled_bytes;
  Counter rma_written_bytes, rma_read_bytes, io_written_bytes, io_read_bytes;
  SharedValue<int> rank{-1}, size, phase{1};
  SharedValue<uint64_t> is_spawned;
  Counter sent_sizes[size_class_count], collective_sizes[size_class_count];
  CallMetrics by_function[function_count];

  CallMetrics &operator[](Function function) { return by_function[std::to_underlying(function)]; }
};

MPIT_HIDDEN extern constinit Totals totals;

inline void count_bytes(CallOrigin origin, uint64_t bytes) {
  totals[origin.function].bytes.add(bytes);
  if (origin.site) origin.site->bytes.add(bytes);
}

/// Indexed by Function.
using FunctionSet = std::bitset<function_count>;

void publish_totals();

/// Publishes the metrics of each of `functions`.
void publish_function_metrics(const FunctionSet &functions);

void publish_size_histograms();

}  // namespace mpit::measurement
