// What the loader and an adapter know of each other.
#pragma once

#include "functions/symbols.hpp"

namespace mpit::loader {

/// What the loader offers an adapter. It stays valid until the process ends.
struct LoaderServices {
  const char *library_path;

  /// By Symbol, what a call would reach without mpit: another tool's function, the MPI library's,
  /// or null.
  void *const *next_functions;

  /// A function of the MPI library itself, past every tool; or null.
  void *(*find_function)(const char *name);

  /// A variable of the MPI library or its components, or the executable's copy of it; or null.
  void *(*find_variable)(const char *name);

  /// Loads the recorder if a record was asked for, and calls every module's mpit_start_tool.
  void (*start_tools)();

  /// Sends all further calls past the adapter, and reports `problem` with the library.
  void (*unbind)(const char *problem);
};

/// The one symbol that an adapter exports, as `mpit_adapter`.
struct AdapterDescriptor {
  /// These two come first in every release. They must equal the loader's.
  const char *version = MPIT_VERSION;
  uint64_t digest = symbol_digest;

  /// Stores, by Symbol, a wrapper for each function that the MPI library has, and starts to
  /// measure. Returns null, or the problem with the library. It is called at most once.
  const char *(*bind)(const LoaderServices &services, void **wrappers) noexcept;
};

}  // namespace mpit::loader
