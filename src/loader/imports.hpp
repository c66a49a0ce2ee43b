// Corrects the references that a preload gets wrong. It makes a weak reference to a function
// that the MPI library lacks look defined, captures the calls to a second MPI library, and misses
// those of a module that is loaded with RTLD_DEEPBIND.
#pragma once

#include "loader/loaded_modules.hpp"

namespace mpit::loader {

/// The Symbol with that name, or nothing.
std::optional<uint32_t> find_symbol_index(const char *name);

/// Whether it is an MPI_T_* or MPIT_* function, which the adapter implements itself.
bool is_tool_symbol(uint32_t index);

/// Whether a call to the loader's stub would have a function to go to.
bool has_target(const LoadedModules &modules, uint32_t index);

/// The function that the stub may stand in for in any caller: the only definition there is, if it
/// is in an MPI library of a known ABI. Otherwise null.
void *find_sole_target(const LoadedModules &modules, uint32_t index);

/// Corrects the modules that were loaded since the last call. If another thread loads or unloads
/// one meanwhile, that is left to the next call.
void correct_new_imports();

/// Declares the library that the stubs lead to, where that is not in the global scope, and corrects
/// all modules: one that depends on another MPI library then calls it directly.
void set_local_library(const ElfModule &library);

}  // namespace mpit::loader
