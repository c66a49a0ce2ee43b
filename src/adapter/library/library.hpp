// The MPI library that the adapter is bound to.
#pragma once

#include "adapter/library/functions.hpp"
#include "adapter/library/version.hpp"
#include "loader/adapter_interface.hpp"

namespace mpit::adapter {

struct Library {
  const loader::LoaderServices *loader = nullptr;
  const LibraryVersion *version = nullptr;
  Quirks quirks;
};

[[gnu::visibility("hidden")]] extern constinit Library library;

/// Fills `library`, `pmpi` and the predefined handles. Call it first. Throws std::bad_alloc.
void connect_library(const loader::LoaderServices &loader);

/// Whether the library is between MPI_Init and MPI_Finalize.
bool is_library_running();

/// The class of an error code.
int get_error_class(int code);

}  // namespace mpit::adapter
