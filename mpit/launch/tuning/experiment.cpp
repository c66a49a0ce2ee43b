#include "launch/tuning/experiment.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace mpit::tuning {
namespace {

using Results = std::vector<CandidateResult>;

/// Shuffles `candidates`, so that the position within a round causes no bias.
void run_round(const Experiment &experiment, std::vector<std::size_t> candidates, Results &results,
               std::minstd_rand &random) {
  std::ranges::shuffle(candidates, random);
  for (const std::size_t candidate : candidates) {
    CandidateResult &result = results[candidate];
    if (!result.error.empty()) continue;
    if (const auto seconds = experiment.run_candidate(candidate)) {
      result.seconds.push_back(*seconds);
    } else {
      result.error = seconds.error();
    }
  }
}

bool fits_budget(const Experiment &experiment, std::size_t run_count) {
  return experiment.get_remaining_runs() >= static_cast<double>(run_count);
}

std::size_t find_fastest(const Results &results) {
  std::size_t best = 0;
  for (std::size_t index = 1; index < results.size(); index++) {
    if (!results[index].error.empty()) continue;
    if (get_median(results[index].seconds) < get_median(results[best].seconds)) best = index;
  }
  return best;
}

void confirm_best(const Experiment &experiment, ExperimentResult &result,
                  std::minstd_rand &random) {
  Results confirmation(experiment.candidate_count);
  const CandidateResult &baseline = confirmation[0], &best = confirmation[result.best_candidate];
  for (result.confirmation_rounds = 0;
       result.confirmation_rounds < experiment.confirmation_rounds && fits_budget(experiment, 2);
       result.confirmation_rounds++) {
    run_round(experiment, {0, result.best_candidate}, confirmation, random);
    result.screening[0].error = baseline.error;
    result.screening[result.best_candidate].error = best.error;
    if (!baseline.error.empty() || !best.error.empty()) return;
  }
  result.gain = estimate_gain(baseline.seconds, best.seconds);
}

}  // namespace

ExperimentResult run_experiment(const Experiment &experiment) {
  ExperimentResult result;
  Results &screening = result.screening;
  screening.resize(experiment.candidate_count);
  std::vector<std::size_t> candidates(experiment.candidate_count);
  std::ranges::iota(candidates, 0);
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the order only has to vary between rounds.
  std::minstd_rand random;
  const std::size_t required_runs = experiment.candidate_count + 2 * min_run_count;
  if (!fits_budget(experiment, required_runs)) return result;
  for (std::size_t round = 0; round < experiment.screening_rounds && screening[0].error.empty();
       round++) {
    if (round == 0 || fits_budget(experiment, required_runs)) {
      run_round(experiment, candidates, screening, random);
    }
  }

  // If the best candidate fails during confirmation, the next best replaces it.
  do {
    if (!screening[0].error.empty())
      return {ExperimentResult::baseline_failed, screening, 0, 0, {}};
    result.best_candidate = find_fastest(screening);
    if (result.best_candidate == 0) return {ExperimentResult::none_faster, screening, 0, 0, {}};
    confirm_best(experiment, result, random);
  } while (!screening[0].error.empty() || !screening[result.best_candidate].error.empty());

  if (const auto &gain = result.gain) {
    const bool significant = gain->low > 0 && gain->estimate >= min_gain;
    result.verdict = significant ? ExperimentResult::confirmed : ExperimentResult::noise;
  }
  return result;
}

}  // namespace mpit::tuning
