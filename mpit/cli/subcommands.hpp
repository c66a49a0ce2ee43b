// The subcommands take plain structs, so that only main.cpp includes CLI11, which compiles slowly.
// Each returns the exit status, or throws an exception whose message is for the user.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace mpit::cli {

/// The options of the subcommands that start a job.
struct JobOptions {
  std::vector<std::string> command;
  std::vector<std::string> config_files, assignments;
  std::string mpi_library;  ///< a name or path; empty to detect it
};

struct RunOptions {
  JobOptions job;
  std::string output_directory;
  std::vector<std::string> sample_patterns;
  bool quiet = false;
};

/// `mpit run`. Returns the command's exit status.
int execute_run(const RunOptions &options);

struct ReportOptions {
  std::string directory;
  std::size_t job = 0;       ///< counted from 1; 0 selects the largest
  std::string view;          ///< one of get_view_names(), or empty for the summary
  std::size_t max_rows = 0;  ///< 0 for all
  bool json = false, csv = false;
  std::string html_path, trace_path;  ///< "-" is stdout
};

std::vector<std::string> get_view_names();

/// `mpit report`.
int execute_report(const ReportOptions &options);

struct DiffOptions {
  /// Record directories. If `after` is empty, `before` holds one for each side.
  std::vector<std::string> before, after;
  double max_increase_percent = -1;  ///< negative without --fail-above
  std::size_t max_rows = 8;          ///< of each text table; 0 for all
  bool json = false;
};

/// `mpit diff`. Returns 1 if --fail-above is exceeded.
int execute_diff(const DiffOptions &options);

struct TopOptions {
  std::string directory;
  std::size_t job = 0;  ///< counted from 1; 0 selects the latest that is running
  double interval_seconds = 1;
  bool once = false, json = false;
};

/// `mpit top`. On a terminal it refreshes until the command ends; otherwise it prints once.
int execute_top(const TopOptions &options);

struct TuneOptions {
  JobOptions job;
  std::vector<std::string> varied_parameters;
  std::string check_command;  ///< replaces the comparison of outputs
  std::string output_stem = "mpit-tuned";
  double budget_seconds = 600;
  double timeout_seconds = 0;  ///< 0 derives it from the first run's time
  std::size_t screening_rounds = 3, confirmation_rounds = 10;
};

/// `mpit tune`. Returns 0 if every variable has a verdict, even "no gain", and 1 otherwise.
int execute_tune(const TuneOptions &options);

inline constexpr std::array<const char *, 9> verbosity_names{
    "user-basic",    "user-detailed", "user-verbose",    "tuner-basic",   "tuner-detailed",
    "tuner-verbose", "mpidev-basic",  "mpidev-detailed", "mpidev-verbose"};

struct ListOptions {
  JobOptions job;  ///< only identifies the MPI library
  std::vector<std::string> patterns, kinds;
  std::string verbosity = verbosity_names.back();
  bool long_format = false, json = false;
};

/// `mpit list`. Returns 1 if nothing matches.
int execute_list(const ListOptions &options);

}  // namespace mpit::cli
