#include "launch/tuning/trial_runner.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "analysis/notes.hpp"
#include "launch/background.hpp"
#include "launch/job_environment.hpp"
#include "launch/run_file.hpp"
#include "text/format.hpp"
#include "text/numbers.hpp"

namespace mpit::tuning {
namespace {

namespace fs = std::filesystem;

/// In the working directory, because ranks on other hosts must reach it.
fs::path create_temporary_directory() {
  std::string path = "mpit-tune-XXXXXX";
  if (!mkdtemp(path.data())) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot record into the working directory");
  }
  return path;
}

std::string describe_failure(const launch::ProcessResult &result, const fs::path &directory) {
  if (result.timed_out) return "did not end within " + text::format_seconds(result.seconds);
  if (result.status != 0) return text::format("failed with status {}", result.status);
  if (const std::string reason = read_unrecorded_reason(directory); !reason.empty()) {
    return "was not recorded: " + reason;
  }
  return launch::has_mpi_data(directory) ? "" : "used no MPI";
}

}  // namespace

TrialRunner::TrialRunner(launch::Command command, std::string check_command, double budget_seconds)
    : command_(std::move(command)),
      check_command_(std::move(check_command)),
      budget_seconds_(budget_seconds),
      temporary_directory_(create_temporary_directory()) {}

TrialRunner::~TrialRunner() {
  std::error_code ignored;
  fs::remove_all(temporary_directory_, ignored);
}

double TrialRunner::get_remaining_seconds() const {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_time_;
  return budget_seconds_ - elapsed.count();
}

std::string TrialRunner::run_check(const std::string &output, const fs::path &output_path) const {
  std::ofstream(output_path) << output;
  const launch::ProcessResult result = launch::run_in_background(
      {"/bin/sh", "-c", R"(exec /bin/sh -c "$0" < "$1")", check_command_, output_path},
      launch::get_current_environment(), get_remaining_seconds());
  return result.status == 0 ? "" : text::format("failed --check with status {}", result.status);
}

Trial TrialRunner::run(const launch::Settings &settings, const launch::Catalog &catalog,
                       double timeout_seconds) {
  const launch::RunFile file(temporary_directory_ / std::to_string(++trial_count_), command_,
                             settings);
  const fs::path &directory = file.get_directory();
  const launch::ProcessResult result = launch::run_in_background(
      command_, launch::make_job_environment(command_, directory, settings, catalog),
      std::min(timeout_seconds, get_remaining_seconds()));
  Trial trial{{}, describe_failure(result, directory), result.output, 0, result.seconds};
  if (trial.error.empty()) {
    trial.record = read_record(directory);
    for (const Rank &rank : trial.record.ranks) {
      trial.seconds = std::max(trial.seconds, rank.get_measured_seconds());
    }
    if (const auto missing = trial.record.get_missing_ranks(); !missing.empty()) {
      trial.error = "left no record of " + text::format_ranks(missing);
    } else if (!trial.record.is_complete()) {
      trial.error = "ended without finalizing MPI";
    } else if (!check_command_.empty()) {
      trial.error = run_check(trial.output, directory / "output");
    }
  }
  std::error_code ignored;
  fs::remove_all(directory, ignored);
  return trial;
}

}  // namespace mpit::tuning
