// The MPI library's own functions, past every tool.
#pragma once

#include "adapter/library/mpi_types.h"
#include "measurement/objects/trampolines.hpp"

namespace mpit::adapter {

using measurement::Callback;

/// A member is null if the library lacks the function. Call them without the measurement lock.
struct LibraryFunctions {
#define MPIT_LIBRARY_FUNCTION(name, parameters) int(*name) parameters;
#include "functions/library.inc"
#undef MPIT_LIBRARY_FUNCTION
};

[[gnu::visibility("hidden")]] extern constinit LibraryFunctions pmpi;

}  // namespace mpit::adapter
