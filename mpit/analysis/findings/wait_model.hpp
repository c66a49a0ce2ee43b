// Separates waiting for a late rank from transfer time and from noise.
#pragma once

#include <limits>

#include "analysis/record.hpp"

namespace mpit::findings {

/// A shorter wait is never classified as late.
inline constexpr double min_late_wait_seconds = 50e-6;

/// The transfer time to assume when the run has no measurement. Latency and bandwidth are those of
/// slow hardware, so that a slow link is not misclassified as a late rank.
inline double estimate_transfer_seconds(double bytes, bool same_host) {
  return same_host ? 20e-6 + bytes / 1e9 : 50e-6 + bytes / 100e6;
}

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// An upper bound on the time that `peer` delayed `rank`: it is not late while it is blocked on
/// `rank`, or in a collective with it. This excludes a ping-pong under any scheduling.
double get_max_delay(const Record &record, const Rank &peer, const Rank &rank);

/// The time that one rank lost at one call site.
struct Delay {
  double seconds = 0;
  double waits = 0;
  double weighted_mean = 0;  ///< of the waits' durations, weighted by duration

  static Delay from_total(double seconds, double waits) {
    return {seconds, waits, ratio(seconds, waits)};
  }

  void add(const Delay &other) {
    weighted_mean = ratio(weighted_mean * seconds + other.weighted_mean * other.seconds,
                          seconds + other.seconds);
    seconds += other.seconds;
    waits += other.waits;
  }

  /// Whether it justifies a finding at a site that `rank` called `calls` times.
  bool exceeds_threshold(const Rank &rank, Quantity calls) const;
};

}  // namespace mpit::findings
