// Inspects the programs on a command line.
#pragma once

#include <filesystem>
#include <optional>

#include "launch/environment.hpp"

namespace mpit::launch {

/// The executable file that `word` names. Without a slash it is searched for in PATH, and then in
/// the working directory, as launchers do.
std::optional<std::filesystem::path> find_program(const std::string &word,
                                                  const Environment &environment);

/// The MPI library among the direct and indirect dependencies of the ELF file `program`, as the
/// dynamic linker resolves them in `environment`.
std::optional<std::filesystem::path> find_linked_mpi(const std::filesystem::path &program,
                                                     const Environment &environment);

/// The MPI library that mpi4py loads, if `program` is a Python interpreter or names one in its
/// shebang. Runs the interpreter, but neither the script nor MPI_Init.
std::optional<std::filesystem::path> find_mpi4py_library(const std::filesystem::path &program,
                                                         const Environment &environment);

}  // namespace mpit::launch
