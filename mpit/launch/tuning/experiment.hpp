// Selects the fastest value of one variable, and tests whether its gain is significant.
#pragma once

#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "launch/tuning/statistics.hpp"

namespace mpit::tuning {

/// A gain below this fraction of the time is not recommended.
inline constexpr double min_gain = 0.01;

/// Candidate 0 is the baseline.
struct Experiment {
  std::size_t candidate_count = 0;
  std::size_t screening_rounds = 0, confirmation_rounds = 0;
  /// Runs a candidate once. Returns its time in seconds, or why it failed.
  std::function<std::expected<double, std::string>(std::size_t candidate)> run_candidate;
  /// How many more runs fit in the time budget.
  std::function<double()> get_remaining_runs;
};

struct CandidateResult {
  std::vector<double> seconds;
  std::string error;  ///< a candidate that failed is not run again
};

struct ExperimentResult {
  enum Verdict : std::uint8_t { out_of_time, baseline_failed, none_faster, noise, confirmed };

  Verdict verdict = out_of_time;
  std::vector<CandidateResult> screening;  ///< by candidate
  std::size_t best_candidate = 0;
  std::size_t confirmation_rounds = 0;  ///< each runs the best candidate and the baseline
  std::optional<Gain> gain;             ///< from those rounds only
};

/// Screens all candidates in interleaved rounds. The minimum of several samples is biased, so the
/// best candidate's gain is estimated from separate confirmation rounds.
ExperimentResult run_experiment(const Experiment &experiment);

}  // namespace mpit::tuning
