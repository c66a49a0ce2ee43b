#pragma once

#include <filesystem>
#include <functional>

#include "analysis/record.hpp"
#include "launch/child_process.hpp"
#include "launch/config.hpp"

namespace mpit::launch {

/// Whether any MPI process has started to record into `directory`.
bool has_mpi_data(const std::filesystem::path &directory);

/// Calls `try_directory` with successive candidates until it returns true: `requested_directory`
/// and its subdirectories run-2, run-3..., or if that is empty, `default_name` and numbered forms.
void select_directory(const std::filesystem::path &requested_directory,
                      const std::string &default_name,
                      const std::function<bool(const std::filesystem::path &)> &try_directory);

/// A new record's directory, and its file run.jsonl.
class RunFile {
 public:
  /// Starts a record in `requested_directory`, or in one named after the time if that is empty. If
  /// it holds a record already, a new subdirectory is used. Throws std::system_error.
  RunFile(const std::filesystem::path &requested_directory, const Command &command,
          const Settings &settings);

  const std::filesystem::path &get_directory() const { return directory_; }

  /// Each adds to the file. The first write error prints a warning.
  void add(const ProcessResult &result);
  void add(const std::vector<CodeLocation> &locations);

  /// Removes the file, and the directory if it was created for this record.
  void discard() const;

 private:
  bool claim(const std::filesystem::path &directory);
  void try_save(std::span<const CodeLocation> locations);

  std::filesystem::path directory_;
  bool created_directory_ = false;
  bool has_warned_ = false;
  Run run_;
};

}  // namespace mpit::launch
