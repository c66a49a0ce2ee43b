#pragma once

#include <chrono>
#include <filesystem>

#include "analysis/record.hpp"
#include "launch/child_process.hpp"
#include "launch/settings.hpp"

namespace mpit::tuning {

/// One run of the command.
struct Trial {
  Record record;      ///< empty if the command failed
  std::string error;  ///< a predicate such as "failed with status 3"; empty on success
  std::string output;
  double seconds = 0;       ///< the slowest rank's, from MPI_Init to MPI_Finalize, without pauses
  double wall_seconds = 0;  ///< including the launcher
};

/// Runs one command repeatedly within a time budget, recording into a temporary directory.
class TrialRunner {
 public:
  /// Unless it is empty, the shell command `check_command` must accept the output of each run.
  /// Throws std::system_error if the working directory is not writable.
  TrialRunner(launch::Command command, std::string check_command, double budget_seconds);
  TrialRunner(const TrialRunner &) = delete;
  ~TrialRunner();

  /// Terminates the command after `timeout_seconds`, or at the end of the budget.
  Trial run(const launch::Settings &settings, const launch::Catalog &catalog,
            double timeout_seconds);

  double get_remaining_seconds() const;

 private:
  /// Returns the error, or an empty string.
  std::string run_check(const std::string &output, const std::filesystem::path &output_path) const;

  launch::Command command_;
  std::string check_command_;
  double budget_seconds_;
  std::chrono::steady_clock::time_point start_time_ = std::chrono::steady_clock::now();
  std::filesystem::path temporary_directory_;
  int trial_count_ = 0;
};

}  // namespace mpit::tuning
