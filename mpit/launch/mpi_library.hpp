// Determines which MPI library a job will use, without running the job.
#pragma once

#include <filesystem>

#include "launch/child_process.hpp"

namespace mpit::launch {

struct MpiLibrary {
  std::filesystem::path path;
  std::string origin;  ///< how it was found, such as "linked by ./app"

  /// "PATH (ORIGIN)".
  std::string to_string() const { return path.string() + " (" + origin + ')'; }
};

/// The candidates for the MPI library of `command`, most likely first.
///
/// There is exactly one if `requested`, the argument of --mpi, is not empty, or if a program, a
/// Python interpreter or a launcher in `command` identifies the library. Otherwise they are the
/// library of the launcher in PATH and those found when mpit was built.
/// Throws std::runtime_error if `requested` is invalid or there is no candidate.
std::vector<MpiLibrary> find_mpi_libraries(const Command &command, const std::string &requested);

}  // namespace mpit::launch
