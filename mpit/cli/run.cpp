#include <unistd.h>

#include <csignal>
#include <sstream>
#include <thread>

#include "analysis/notes.hpp"
#include "analysis/samples.hpp"
#include "cli/subcommands.hpp"
#include "export/summary.hpp"
#include "launch/foreground.hpp"
#include "launch/job_environment.hpp"
#include "launch/launchers.hpp"
#include "launch/run_file.hpp"
#include "launch/settings.hpp"
#include "launch/shared_directory.hpp"
#include "support/name_pattern.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"

namespace mpit::cli {
namespace {

using namespace launch;

/// The other ranks of a launch finish at about the same time as this one, but not exactly.
void wait_for_other_ranks(const std::filesystem::path &directory) {
  using namespace std::chrono_literals;
  const auto start_time = std::chrono::steady_clock::now();
  for (auto delay = 20ms;; delay *= 2) {
    const Record record = read_record(directory, {.status_only = true});
    const bool is_running = std::ranges::contains(record.ranks, RankState::running, &Rank::state);
    const auto timeout = is_running ? 10s : 1s;
    if (record.is_complete() || std::chrono::steady_clock::now() - start_time > timeout) return;
    std::this_thread::sleep_for(delay);
  }
}

void report_unmatched_samples(const Record &record, const std::vector<std::string> &patterns) {
  const std::vector<SampledVariable> variables = get_sampled_variables(record);
  for (const std::string &pattern : patterns) {
    if (std::ranges::none_of(variables, [&](const SampledVariable &variable) {
          return support::matches_any_pattern(variable.name, {&pattern, 1});
        })) {
      text::print(stderr, "mpit: --sample {:?} matched no numeric performance variable\n", pattern);
    }
  }
}

void finish_record(RunFile &file, const ProcessResult &result, const RunOptions &options,
                   bool is_shared) {
  const std::string directory = file.get_directory();
  if (!std::filesystem::exists(directory)) throw std::runtime_error(directory + " was removed");
  if (result.status == 0 && is_batch_submission(options.job.command)) {
    if (options.quiet) return;
    return text::print(stderr,
                       "mpit: the job will be recorded when it runs; see it with: mpit report {}\n",
                       text::quote_for_shell(directory));
  }
  // The record of a rank that crashed right after MPI_Init is created after its death.
  if (result.status != 0 && !has_mpi_data(directory)) usleep(100'000);
  const std::string reason = text::sanitize(read_unrecorded_reason(directory));
  const bool has_data = has_mpi_data(directory);
  if (!has_data && reason.empty()) {
    if (!is_shared) file.discard();
    return text::print(
        stderr,
        "mpit: saw no MPI, so there is no record. If the command did run an MPI program,\n"
        "      see 'When no MPI is seen' in `man mpit`.\n");
  }
  // A summary includes the reason as a note.
  if (!reason.empty() && (options.quiet || !has_data)) text::print(stderr, "mpit: {}\n", reason);
  if (is_shared && has_data && result.status == 0) wait_for_other_ranks(directory);
  file.add(result);
  if (!has_data) return;
  const Record record = read_record(directory, {.writer_timeout_seconds = 2});
  file.add(record.locations);
  report_unmatched_samples(record, options.sample_patterns);
  if (options.quiet) return;
  std::ostringstream summary;  // stderr is unbuffered.
  print_summary(summary, record, Style::detect(STDERR_FILENO));
  text::print(stderr, "\n{}", summary.view());
}

}  // namespace

int execute_run(const RunOptions &options) {
  const Command &command = options.job.command;
  const Settings requested = read_settings(options.job.config_files, options.job.assignments);
  // Skipping the probe starts the job sooner.
  const auto [settings, catalog] =
      requested.empty()
          ? ValidatedSettings()
          : validate_settings(requested,
                              select_catalog_for(
                                  requested, find_mpi_libraries(command, options.job.mpi_library)));
  const auto run_job = [&](const std::filesystem::path &directory) {
    return run_in_foreground(command, make_job_environment(command, directory, settings, catalog,
                                                           options.sample_patterns));
  };

  std::optional<SharedDirectory> shared;
  if (const std::string id = get_launch_id(get_current_environment()); !id.empty()) {
    shared.emplace(options.output_directory, id);
    if (!shared->is_owner()) return run_job(shared->get_path()).status;
  }
  RunFile file(shared ? shared->get_path().string() : options.output_directory, command, settings);
  if (!options.output_directory.empty() && file.get_directory() != options.output_directory) {
    text::print(stderr, "mpit: {} holds a record already; this one goes to {}\n",
                options.output_directory, file.get_directory().string());
  }

  ProcessResult result;
  try {
    result = run_job(file.get_directory());
  } catch (...) {
    file.discard();
    throw;
  }

  // From here on, no failure may replace the job's exit status.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    finish_record(file, result, options, shared.has_value());
  } catch (const std::exception &error) {
    text::print(stderr, "mpit: no summary: {}\n", error.what());
  }
  return result.status;
}

}  // namespace mpit::cli
