#pragma once

#include <optional>
#include <vector>

namespace mpit::tuning {

/// The smallest sample size at which the Mann-Whitney test can reach 99% confidence.
inline constexpr std::size_t min_run_count = 5;

/// `times` must not be empty.
double get_median(std::vector<double> times);

/// The fraction of time that a change saves, with its 99% confidence interval. A loss is negative.
struct Gain {
  double estimate, low, high;
};

/// The Hodges-Lehmann estimate from two samples of positive times, with the Mann-Whitney interval.
/// It is distribution-free and robust against outliers. Empty if the samples are too small.
std::optional<Gain> estimate_gain(const std::vector<double> &before,
                                  const std::vector<double> &after);

}  // namespace mpit::tuning
