// run.jsonl: what `mpit run` knows about a record. Its rows are defined as in schema.hpp.
#pragma once

#include <filesystem>
#include <optional>

#include "format/schema.hpp"

namespace mpit {

inline constexpr const char *run_file_name = "run.jsonl";

/// The command that `mpit run` ran.
struct Run {
  std::vector<std::string> command;
  std::string mpit_version, directory, host;
  int pid = 0;
  double started = 0;
  std::vector<std::pair<std::string, std::string>> requested_settings;  ///< name and value
  std::optional<int> exit_status;                                       ///< none while it runs
  int signal = 0;
  double seconds = 0;

  static void visit_columns(auto visit) {
    visit(1, "mpit", &Run::mpit_version);
    visit(2, "command", &Run::command);
    visit(3, "directory", &Run::directory);
    visit(4, "host", &Run::host);
    visit(5, "pid", &Run::pid, ValueRange{0, INT32_MAX});
    visit(6, "started", &Run::started);
  }
};

/// A return address in the application, and as much of its source location as is known.
struct CodeLocation {
  std::string module;
  std::string module_version;  ///< its build ID or file stamp; empty in a version 1 run.jsonl
  std::uint64_t offset = 0;
  std::string function;
  std::string file;
  int line = 0;

  /// "solve (heat.c:12)", "solve (libheat.so+0x4f2)", or empty if even the module is unknown.
  std::string to_string() const;

  static void visit_columns(auto visit) {
    visit(1, "module", &CodeLocation::module);
    visit(2, "module_version", &CodeLocation::module_version);
    visit(3, "offset", &CodeLocation::offset);
    visit(4, "function", &CodeLocation::function);
    visit(5, "file", &CodeLocation::file);
    visit(6, "line", &CodeLocation::line);
  }
};

/// Says, for the user, why a directory cannot be read as a record.
class RecordError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct RunFileContents {
  Run run;
  std::vector<CodeLocation> locations;
  std::string error;  ///< the first, as the predicate of a sentence; empty if there is none
};

/// Reads the valid lines of the run.jsonl in `directory`. Throws RecordError for a newer version.
RunFileContents read_run_file(const std::filesystem::path &directory);

/// Replaces the run.jsonl in `directory` atomically. Throws std::system_error.
void write_run_file(const std::filesystem::path &directory, const Run &run,
                    std::span<const CodeLocation> locations = {});

}  // namespace mpit
