#include <unistd.h>

#include <algorithm>
#include <set>

#include "cli/subcommands.hpp"
#include "launch/background.hpp"
#include "launch/library_quirks.hpp"
#include "launch/tuning/experiment.hpp"
#include "launch/tuning/output_model.hpp"
#include "launch/tuning/parameters.hpp"
#include "launch/tuning/trial_runner.hpp"
#include "launch/tuning/tuned_config.hpp"
#include "text/format.hpp"
#include "text/numbers.hpp"
#include "text/progress.hpp"
#include "text/strings.hpp"

namespace mpit::cli {
namespace {

using namespace tuning;

std::string format_output_tail(const std::string &output) {
  std::vector<std::string> lines = text::split(output, '\n');
  std::erase(lines, "");
  std::string tail;
  for (const std::string &line : std::span(lines).last(std::min(lines.size(), 10UZ))) {
    tail.append("\n  ") += line;
  }
  return tail;
}

std::string describe_gain(const Gain &gain, std::size_t run_count) {
  return text::format(
      "gains {:.1f}% (99% interval: {:.1f}% to {:.1f}%, from {} fresh runs of each)",
      100 * gain.estimate, 100 * gain.low, 100 * gain.high, run_count);
}

std::multiset<int> get_job_sizes(const Record &record) {
  std::multiset<int> sizes;
  for (const JobSummary &job : record.jobs) sizes.insert(job.size);
  return sizes;
}

void print_screening(const ExperimentResult &result, const std::vector<std::string> &labels) {
  std::size_t width = 0;
  for (const std::string &label : labels) width = std::max(width, label.size());
  for (std::size_t index = 0; index < labels.size(); index++) {
    const auto &[seconds, error] = result.screening[index];
    if (!error.empty()) {
      text::print("  {:{}}  skipped: it {}\n", labels[index], width, error);
    } else if (!seconds.empty()) {
      text::print("  {:{}}  {:>8}  (median of {})\n", labels[index], width,
                  text::format_seconds(get_median(seconds)), seconds.size());
    }
  }
}

/// Tunes one variable at a time. Each confirmed value becomes part of the next baseline.
class Tuner {
 public:
  /// Keeps references to `options` and `baseline.catalog`.
  Tuner(const TuneOptions &options, const launch::ValidatedSettings &baseline)
      : options_(options),
        catalog_(baseline.catalog),
        settings_(baseline.settings),
        runner_(options.job.command, options.check_command, options.budget_seconds) {}

  /// The first run, which also warms the caches. Throws std::runtime_error if it fails.
  Trial profile_baseline() {
    const bool has_timeout = options_.timeout_seconds > 0;
    text::show_progress(0, "first run");
    Trial trial = runner_.run(settings_, catalog_,
                              has_timeout ? options_.timeout_seconds : options_.budget_seconds);
    text::clear_progress();
    if (!trial.error.empty()) {
      throw std::runtime_error("nothing to tune: the command " + trial.error +
                               format_output_tail(trial.output));
    }
    baseline_seconds_ = trial.wall_seconds;
    timeout_seconds_ = has_timeout ? options_.timeout_seconds : 5 + 5 * baseline_seconds_;
    text::print("First run: {} from MPI_Init to MPI_Finalize.\n",
                text::format_seconds(trial.seconds));
    job_sizes_ = get_job_sizes(trial.record);
    // The record does not show whether an operator commutes.
    has_user_operators_ =
        trial.record.get_sum("mpit.MPI_Op_create.calls") > 0 || trial.record.jobs.size() > 1;
    output_model_.add_baseline(trial.output);
    return trial;
  }

  /// Returns whether the experiment reached a verdict.
  bool tune_parameter(const TuningParameter &parameter) {
    const auto &[name, values, reason] = parameter;
    text::print("\n{}{}{}\n", name, reason.empty() ? "" : ": ", reason);
    std::fflush(stdout);
    std::vector<std::string> labels{catalog_.find_control(name)->value.value_or("unset") +
                                    " (start)"};
    std::vector<launch::Settings> candidates{settings_};
    const auto prepared = launch::merge_settings(settings_, launch::get_prerequisites(name));
    for (const std::string &value : values) {
      if (has_user_operators_ && launch::requires_commutative_operator({name, value})) {
        text::print("  {}  not tried: the job may use a non-commutative operator\n", value);
        continue;
      }
      labels.push_back(value);
      candidates.push_back(launch::merge_settings(prepared, {{name, value}}));
    }
    const ExperimentResult result = compare_candidates(candidates, labels);
    print_screening(result, labels);
    if (result.verdict == ExperimentResult::confirmed) {
      settings_ = candidates[result.best_candidate];
    }
    return report_verdict(result, name, labels);
  }

  void write_recommendation() const {
    if (confirmed_gains_.empty()) return text::print("\nNothing to recommend.\n");
    const std::string stem =
        write_tuned_config(options_.output_stem, settings_, confirmed_gains_, catalog_);
    text::print("\nTo use the result:\n  mpit run --config {} -- ...\nor, without mpit:\n  . {}\n",
                text::quote_for_shell(stem + ".conf"),
                text::quote_for_shell((std::filesystem::path(".") / (stem + ".env")).string()));
  }

 private:
  /// Before it reports a difference, it repeats the baseline to learn whether that part varies.
  std::optional<std::string> find_changed_line(const std::string &output) {
    if (!options_.check_command.empty()) return std::nullopt;
    for (; output_model_.find_mismatch(output) && remaining_repetitions_ > 0;
         remaining_repetitions_--) {
      const Trial trial = runner_.run(settings_, catalog_, timeout_seconds_);
      if (trial.error.empty()) output_model_.add_baseline(trial.output);
    }
    return output_model_.find_mismatch(output);
  }

  ExperimentResult compare_candidates(const std::vector<launch::Settings> &candidates,
                                      const std::vector<std::string> &labels) {
    const auto planned_runs = static_cast<double>(candidates.size() * options_.screening_rounds +
                                                  2 * options_.confirmation_rounds);
    double completed_runs = 0;
    const auto run_candidate = [&](std::size_t index) -> std::expected<double, std::string> {
      text::show_progress(completed_runs++ / planned_runs,
                          text::format("at most {:.0f} s left: {}", runner_.get_remaining_seconds(),
                                       labels[index]));
      const Trial trial = runner_.run(candidates[index], catalog_, timeout_seconds_);
      if (!trial.error.empty()) return std::unexpected(trial.error);
      if (get_job_sizes(trial.record) != job_sizes_) {
        return std::unexpected("ran other MPI jobs or ranks than the first run");
      }
      if (index == 0) {
        baseline_seconds_ = trial.wall_seconds;
        output_model_.add_baseline(trial.output);
      } else if (const auto line = find_changed_line(trial.output)) {
        return std::unexpected(text::format("changed the output (--check can decide instead): {:?}",
                                            line->substr(0, 100)));
      }
      return trial.seconds;
    };
    const auto get_remaining_runs = [&] {
      constexpr double safety_factor = 1.2;
      return runner_.get_remaining_seconds() / (safety_factor * baseline_seconds_);
    };
    ExperimentResult result =
        run_experiment({candidates.size(), options_.screening_rounds, options_.confirmation_rounds,
                        run_candidate, get_remaining_runs});
    text::clear_progress();
    if (runner_.get_remaining_seconds() <= 0 && !result.gain) {
      result.verdict = ExperimentResult::out_of_time;
    }
    return result;
  }

  bool report_verdict(const ExperimentResult &result, const std::string &name,
                      const std::vector<std::string> &labels) {
    const std::string &best = labels[result.best_candidate];
    const std::string gain =
        result.gain ? describe_gain(*result.gain, result.confirmation_rounds) : "";
    switch (result.verdict) {
      case ExperimentResult::confirmed:
        text::print("Confirmed: {} {}.\n", best, gain);
        confirmed_gains_.push_back(text::format("{} = {} {}", name, best, gain));
        return true;
      case ExperimentResult::noise:
        text::print("The difference is noise: {} {}.\n", best, gain);
        return true;
      case ExperimentResult::none_faster:
        text::print("None is faster than the start; any gain is lost in the noise.\n");
        return true;
      case ExperimentResult::baseline_failed:
        text::print("No verdict: the command fails also with nothing changed.\n");
        return false;
      default:
        text::print(
            "No verdict: the budget is used up. This variable needs a --budget of {:.0f} s or "
            "more.\n",
            1 + 2 * baseline_seconds_ * static_cast<double>(labels.size() + 2 * min_run_count));
        return false;
    }
  }

  const TuneOptions &options_;
  const launch::Catalog &catalog_;
  launch::Settings settings_;
  TrialRunner runner_;
  double baseline_seconds_ = 0, timeout_seconds_ = 0;
  std::vector<std::string> confirmed_gains_;
  std::multiset<int> job_sizes_;
  bool has_user_operators_ = false;
  OutputModel output_model_;
  int remaining_repetitions_ = 3;
};

}  // namespace

int execute_tune(const TuneOptions &options) {
  const auto requested = launch::read_settings(options.job.config_files, options.job.assignments);
  launch::Settings named_variables = requested;
  for (const std::string &argument : options.varied_parameters) {
    const std::string_view name =
        text::trim_whitespace(std::string_view(argument).substr(0, argument.find('=')));
    named_variables.emplace_back(std::string(name), "");
  }
  const auto libraries = launch::find_mpi_libraries(options.job.command, options.job.mpi_library);
  launch::ValidatedSettings baseline =
      launch::validate_settings(requested, launch::select_catalog_for(named_variables, libraries));
  std::vector<TuningParameter> parameters;
  parameters.reserve(options.varied_parameters.size());
  for (const std::string &argument : options.varied_parameters) {
    parameters.push_back(parse_parameter(argument, baseline.catalog));
  }
  const std::string directory = std::filesystem::absolute(options.output_stem).parent_path();
  if (access(directory.c_str(), W_OK) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write into " + directory);
  }

  Tuner tuner(options, baseline);
  const Trial first_trial = tuner.profile_baseline();
  if (parameters.empty()) {
    // The record shows which library a script really used.
    const Record &record = first_trial.record;
    const std::string path(record.get_text(record.ranks.front(), "mpit.library.path"));
    std::error_code ignored;
    if (options.job.mpi_library.empty() && std::filesystem::exists(path, ignored) &&
        !std::filesystem::equivalent(path, baseline.catalog.library.path, ignored)) {
      baseline.catalog =
          launch::load_catalog({path, "loaded by the first run"},
                               launch::make_environment(baseline.settings, baseline.catalog));
    }
    parameters = select_parameters(record, baseline.catalog);
  }
  if (parameters.empty()) {
    text::print(
        "No collective with a choice of algorithms takes {:.0f}% of the time. "
        "Name other variables with --vary.\n",
        100 * min_time_share);
  }
  int status = 0;
  try {
    for (const TuningParameter &parameter : parameters) {
      if (!tuner.tune_parameter(parameter)) status = 1;
    }
  } catch (const launch::Interrupted &interruption) {
    text::clear_progress();
    text::print("Interrupted.\n");
    status = interruption.status;
  }
  tuner.write_recommendation();
  return status;
}

}  // namespace mpit::cli
