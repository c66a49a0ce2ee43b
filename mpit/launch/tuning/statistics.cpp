#include "launch/tuning/statistics.hpp"

#include <algorithm>
#include <functional>

namespace mpit::tuning {
namespace {

constexpr double tail_probability = 0.005;

/// The unnormalized null distribution of the Mann-Whitney statistic U for sample sizes `m` and `n`:
/// the coefficients of the Gaussian binomial.
std::vector<double> get_u_frequencies(std::size_t m, std::size_t n) {
  std::vector<double> frequencies(m * n + 1);
  frequencies[0] = 1;
  for (std::size_t i = 1; i <= m; i++) {
    for (std::size_t u = m * n; u >= n + i; u--) frequencies[u] -= frequencies[u - n - i];
    for (std::size_t u = i; u <= m * n; u++) frequencies[u] += frequencies[u - i];
  }
  return frequencies;
}

}  // namespace

double get_median(std::vector<double> times) {
  std::ranges::sort(times);
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

std::optional<Gain> estimate_gain(const std::vector<double> &before,
                                  const std::vector<double> &after) {
  const std::vector<double> frequencies = get_u_frequencies(before.size(), after.size());
  const double tail = tail_probability * std::ranges::fold_left(frequencies, 0.0, std::plus());
  std::size_t tail_size = 0;
  for (double sum = frequencies[0]; sum <= tail;) sum += frequencies[++tail_size];
  if (tail_size == 0) return std::nullopt;

  std::vector<double> gains;
  for (const double old_time : before) {
    for (const double new_time : after) gains.push_back(1 - new_time / old_time);
  }
  std::ranges::sort(gains);
  return Gain{get_median(gains), gains[tail_size - 1], gains[gains.size() - tail_size]};
}

}  // namespace mpit::tuning
