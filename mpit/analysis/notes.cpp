#include "analysis/notes.hpp"

#include <linux/magic.h>
#include <sys/statfs.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <ranges>

#include "analysis/overview.hpp"
#include "format/host_file_writer.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"

namespace mpit {
namespace {

using Notes = std::vector<std::string>;
constexpr std::size_t max_notes_per_kind = 3;

/// Whether `mpit run` ran on this host, and the record is on a disk or in the memory of it.
bool is_on_local_file_system(const Record &record) {
  constexpr std::array<unsigned long, 5> local_types{
      EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC};
  utsname system{};
  struct statfs file_system{};
  return uname(&system) == 0 && record.run.host == system.nodename &&
         statfs(record.directory.c_str(), &file_system) == 0 &&
         std::ranges::contains(local_types, static_cast<unsigned long>(file_system.f_type));
}

void note_missing_ranks(const Record &record, Notes &notes) {
  const std::vector<int> missing = record.get_missing_ranks();
  if (missing.empty()) return;
  notes.push_back(text::format("Partial record: {} {} missing.", text::format_ranks(missing),
                               missing.size() == 1 ? "is" : "are"));
  if (is_on_local_file_system(record)) {
    notes.push_back(text::format(
        "The record's file system is local to {}. Ranks on other hosts write to their own disks: "
        "copy their directories into this one, or use a shared file system.",
        record.run.host));
  }
  if (record.read_errors.empty()) {
    notes.emplace_back(
        "A rank is not recorded if it lacks LD_PRELOAD or MPIT_RECORD, or if its host does not "
        "have mpit at the same path.");
  }
}

void note_process_messages(const Record &record, Notes &notes) {
  constexpr std::size_t max_messages = 20;
  Notes messages;
  for (const Rank &rank : record.ranks) {
    for (std::string &line : text::split(record.get_text(rank, "mpit.process.notes"), '\n')) {
      if (!line.empty() && messages.size() < max_messages &&
          !std::ranges::contains(messages, line)) {
        messages.push_back(std::move(line));
      }
    }
  }
  notes.append_range(messages);
}

std::string describe_termination(const Record &record, const Rank &rank) {
  if (rank.state == RankState::aborted)
    return text::format("called MPI_Abort with code {}", rank.abort_code);
  if (rank.state == RankState::exited) return "exited without MPI_Finalize";
  if (rank.is_post_mortem) {
    return "crashed or got killed " +
           (rank.function.empty() ? "outside MPI" : "in " + rank.function);
  }
  // A crash normally leaves a post-mortem snapshot in a host file, so writes may have failed.
  if (record.run.exit_status == 0 && record.files[rank.file_index].ends_with(host_file_suffix))
    return "stopped updating the record before MPI_Finalize returned";
  const std::string outcome = record.run.exit_status ? "crashed or got killed" : "had not finished";
  return rank.function.empty() ? outcome
                               : text::format("{}, last seen in {}", outcome, rank.function);
}

void note_unfinished(const Record &record, Notes &notes) {
  struct Termination {
    std::vector<int> ranks;
    double call_seconds = 0;
  };
  std::map<std::pair<bool, std::string>, Termination>
      terminations;  // Those that name a cause come first.
  for (const Rank &rank : record.ranks) {
    if (rank.state == RankState::finished || rank.has_write_error) continue;
    Termination &termination =
        terminations[{rank.state == RankState::running, describe_termination(record, rank)}];
    termination.ranks.push_back(rank.rank);
    if (rank.state == RankState::running)
      termination.call_seconds = std::max(termination.call_seconds, rank.call_seconds);
  }
  for (std::size_t note_count = 0; const auto &[key, termination] : terminations) {
    if (note_count++ > max_notes_per_kind) break;
    notes.push_back(text::format(
        "Partial record: {} {}{}.", text::format_ranks(termination.ranks), key.second,
        termination.call_seconds >= 0.1 ? " for " + text::format_seconds(termination.call_seconds)
                                        : ""));
  }
}

void note_read_errors(const Record &record, Notes &notes) {
  for (std::size_t i = 0; i < std::min(record.read_errors.size(), max_notes_per_kind); i++) {
    notes.push_back(text::format("Damaged file: {} {}.", record.read_errors[i].file,
                                 record.read_errors[i].message));
  }
  if (record.read_errors.size() > max_notes_per_kind) {
    notes.push_back(text::format("In all, {} are damaged; --by damage names them.",
                                 text::format_quantity(record.read_errors.size(), "file")));
  }
}

void note_recorder_messages(const Record &record, Notes &notes) {
  constexpr std::size_t max_messages = 16;
  for (const auto &[cause, ranks] : record.write_errors | std::views::take(max_messages)) {
    notes.push_back(text::format("Partial record: writing failed on {}: {}.",
                                 text::format_ranks(ranks), cause));
  }
  for (const auto &[message, ranks] : record.recorder_notes | std::views::take(max_messages)) {
    notes.push_back(text::format("On {}, {}.", text::format_ranks(ranks), message));
  }
}

void note_out_of_memory(const Record &record, Notes &notes) {
  std::vector<int> ranks;
  for (const Rank &rank : record.ranks) {
    if (record.get_value(rank, "mpit.process.out_of_memory") != 0) ranks.push_back(rank.rank);
  }
  if (ranks.empty()) return;
  notes.push_back(text::format("Some counts are too low: mpit ran out of memory on {}.",
                               text::format_ranks(ranks)));
}

void note_exit(const Run &run, Notes &notes) {
  if (run.signal != 0) {
    notes.push_back(text::format("The command was ended by signal {} ({}).", run.signal,
                                 strsignal(run.signal)));
  } else if (run.exit_status.value_or(0) != 0) {
    notes.push_back(
        text::format("The command exited with status {}.", run.exit_status.value_or(0)));
  }
}

void note_jobs(const Record &record, Notes &notes) {
  if (record.jobs.size() < 2) return;
  std::vector<std::string> others;
  for (std::size_t job = 0; job < record.jobs.size() && others.size() <= max_notes_per_kind;
       job++) {
    if (job == record.job) continue;
    const JobSummary &summary = record.jobs[job];
    others.push_back(others.size() == max_notes_per_kind
                         ? "..."
                         : text::format("{} ({}, {}{}{})", job + 1,
                                        get_program_name(summary.program),
                                        text::format_quantity(summary.size, "rank"),
                                        summary.spawned ? ", spawned" : "",
                                        summary.complete ? "" : ", partial"));
  }
  notes.push_back(text::format("This is job {} of {}. --job N shows another: {}.", record.job + 1,
                               record.jobs.size(), text::join(others, ", ")));
  const auto is_singleton = [&](const JobSummary &job) {
    return job.size == 1 && !job.spawned && job.program == record.jobs.front().program;
  };
  if (std::ranges::all_of(record.jobs, is_singleton)) {
    notes.emplace_back(
        "If these should be one job, use the launcher of the program's MPI library.");
  }
}

}  // namespace

std::string read_unrecorded_reason(const std::filesystem::path &directory) {
  const std::filesystem::path path = directory / "unrecorded.txt";
  std::array<char, 8192> line{};
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored)) {
    std::ifstream(path).getline(line.data(), line.size());
  }
  return line.data();
}

std::vector<std::string> get_notes(const Record &record) {
  Notes notes;
  if (std::string reason = read_unrecorded_reason(record.directory); !reason.empty()) {
    notes.push_back(std::move(reason));
  } else if (record.jobs.empty()) {
    notes.emplace_back("mpit saw no MPI process in this run.");
  }
  note_missing_ranks(record, notes);
  note_unfinished(record, notes);
  note_recorder_messages(record, notes);
  note_read_errors(record, notes);
  note_out_of_memory(record, notes);
  note_process_messages(record, notes);
  note_exit(record.run, notes);
  note_jobs(record, notes);
  return notes;
}

}  // namespace mpit
