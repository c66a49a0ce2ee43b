// Finds and reads the files that the ranks wrote, in any version of the format.
#pragma once

#include <filesystem>
#include <functional>

#include "format/schema.hpp"

namespace mpit {

struct FileContents {
  std::vector<schema::Snapshot> snapshots;  ///< the latest of each process, ascending by rank
  std::string error;  ///< the first, as the predicate of a sentence; empty if there is none
};

/// The sorted paths of the job directories in `record_directory`.
/// Throws std::filesystem::filesystem_error, as does the next function.
std::vector<std::filesystem::path> find_job_directories(
    const std::filesystem::path &record_directory);

/// The host files and rank files in `job_directory`.
std::vector<std::string> find_job_files(const std::filesystem::path &job_directory);

/// Decodes `files` on several threads, holding only a few in memory. `consume(file_index,
/// contents)` is called for one file at a time, in order; its exceptions are passed on.
void read_job_files(std::span<const std::string> files, schema::Detail detail,
                    const std::function<void(std::size_t, FileContents &)> &consume);

/// Waits up to `timeout_seconds` until no process has any of `files` open for writing.
void wait_for_writers(std::span<const std::string> files, double timeout_seconds);

}  // namespace mpit
