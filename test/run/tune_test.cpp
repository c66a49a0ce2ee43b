// The tuner's statistics, on simulated times, and its comparison of outputs.
#include <algorithm>
#include <random>

#include "launch/tuning/experiment.hpp"
#include "launch/tuning/output_model.hpp"
#include "support/catch.hpp"

using namespace mpit::tuning;

namespace {

/// Candidates take `times` with 5% noise, and one run in ten takes three times as long.
struct Simulation {
  ExperimentResult run() {
    const auto run_candidate = [this](std::size_t index) -> std::expected<double, std::string> {
      run_order.push_back(index);
      if (index == failing_candidate && run_order.size() > runs_before_failure) {
        return std::unexpected("failed");
      }
      const double outlier_factor = std::bernoulli_distribution(0.1)(random) ? 3 : 1;
      return times[index] * outlier_factor * std::lognormal_distribution(0.0, 0.05)(random);
    };
    const auto get_remaining_runs = [this] {
      return run_budget - static_cast<double>(run_order.size());
    };
    return run_experiment({times.size(), 3, 10, run_candidate, get_remaining_runs});
  }

  std::vector<double> times;
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): tests must be reproducible.
  double run_budget = 1000;
  std::size_t failing_candidate = 99, runs_before_failure = 0;
  std::vector<std::size_t> run_order{};
};

int count_confirmed_in_1000(const std::vector<double> &times) {
  int count = 0;
  for (unsigned seed = 0; seed < 1000; seed++) {
    count += Simulation{times, std::mt19937(seed)}.run().verdict == ExperimentResult::confirmed;
  }
  return count;
}

}  // namespace

TEST_CASE("The interval matches the tables of the Mann-Whitney test") {
  CHECK_FALSE(estimate_gain({2, 2, 2, 2}, {1, 1, 1, 1}));

  // At 99% the critical U is 0 for 5 runs of each, and 16 for 10.
  const Gain gain = estimate_gain({8, 8, 8, 8, 8}, {1, 2, 3, 4, 6}).value_or(Gain());
  CHECK((gain.low == 0.25 && gain.estimate == 0.625 && gain.high == 0.875));
  const std::vector<double> before{10, 11, 12, 13, 14, 15, 16, 17, 18, 19};
  CHECK(estimate_gain(before, {1, 1, 1, 1, 1, 1, 1, 1, 15.5, 20}).value_or(Gain()).low > 0);
  CHECK(estimate_gain(before, {1, 1, 1, 1, 1, 1, 1, 1, 16.5, 20}).value_or(Gain()).low < 0);
}

TEST_CASE("False positives and false negatives are each at most 1%") {
  CHECK(count_confirmed_in_1000({1, 1, 1, 1, 1, 1}) <= 10);
  CHECK(count_confirmed_in_1000({4, 4, 1, 4, 4, 4}) >= 990);
}

TEST_CASE("The gain comes from confirmation rounds, after interleaved screening") {
  Simulation simulation{{4, 5, 1}};
  const ExperimentResult result = simulation.run();
  REQUIRE(result.verdict == ExperimentResult::confirmed);
  CHECK(result.best_candidate == 2);
  const Gain gain = result.gain.value_or(Gain());
  CHECK((gain.low < 0.75 && 0.75 < gain.high));
  REQUIRE(simulation.run_order.size() == 3 * 3 + 2 * 10);
  const std::vector<std::size_t> all{0, 1, 2};
  for (int round = 0; round < 3; round++) {
    CHECK(std::is_permutation(all.begin(), all.end(), simulation.run_order.begin() + 3 * round));
  }
}

TEST_CASE("The next best candidate replaces one that fails, also during confirmation") {
  for (const std::size_t run_count : {0, 12}) {
    const ExperimentResult result =
        Simulation{.times = {8, 1, 2}, .failing_candidate = 1, .runs_before_failure = run_count}
            .run();
    CHECK(result.verdict == ExperimentResult::confirmed);
    CHECK(result.best_candidate == 2);
    CHECK(result.screening[1].error == "failed");
  }
  CHECK(Simulation{.times = {8, 1}, .failing_candidate = 0}.run().verdict ==
        ExperimentResult::baseline_failed);
}

TEST_CASE("An experiment stays within its budget, and does not start if it cannot finish") {
  for (int budget = 0; budget < 40; budget++) {
    Simulation simulation{.times = {8, 1, 8}, .run_budget = static_cast<double>(budget)};
    const ExperimentResult result = simulation.run();
    CHECK(std::ssize(simulation.run_order) <= (budget < 13 ? 0 : budget));
    CHECK(result.verdict ==
          (budget < 13 ? ExperimentResult::out_of_time : ExperimentResult::confirmed));
  }
}

TEST_CASE("An output must agree with the baselines, except where they vary") {
  OutputModel model;
  model.add_baseline("rank 0: 1000000\nrank 1: 7\nE = -1.2345678 pid 11\nerror 1e-16\ntime 0.4\n");
  model.add_baseline("rank 1: 7\nrank 0: 1000000\nE = -1.2345678 pid 12\nerror 1e-16\ntime 0.4\n");
  const auto compare = [&](const std::string &rank_0, const std::string &energy) {
    return model.find_mismatch("rank 1:  7\nerror 3e-16\ntime 0.1\n" + rank_0 + energy + " pid 9\n")
        .value_or("");
  };
  CHECK(compare("rank 0: 1000000\n", "E = -1.2345679").empty());
  CHECK(compare("rank 0: 1000001\n", "E = -1.2345678") == "rank 0: 1000001");
  CHECK(compare("rank 0: 1000000\n", "E = 1.2345678") == "E = 1.2345678 pid 9");
  CHECK(compare("rank 0: 1000000\n", "E = -1.2346678") == "E = -1.2346678 pid 9");
  CHECK(compare("rank 0: 1000000\n", "E = nan") == "E = nan pid 9");
  CHECK(compare("rank 0: 1000000\nFAILED\n", "E = -1.2345678") == "FAILED");
  CHECK(compare("", "E = -1.2345678") == "rank 0: 1000000");
}

TEST_CASE("Text that varies between baselines is ignored") {
  OutputModel model;
  model.add_baseline("in /tmp/abc\nsum 3\n");
  model.add_baseline("in /tmp/xyz\nsum 3\n");
  CHECK_FALSE(model.find_mismatch("in /tmp/def\nsum 3\n"));
  CHECK(model.find_mismatch("in /tmp/def\nsum 4\n"));
}
