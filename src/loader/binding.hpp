// Binds an adapter to the program's MPI library, at the first call.
#pragma once

#include "functions/symbols.hpp"

namespace mpit::loader {

/// Makes the exported stub of a Symbol jump to `target`. Until then it calls resolve_symbol.
void set_jump_target(uint32_t index, void *target);

/// The function that a call from `caller` must go to: a wrapper, or what it would reach without
/// mpit. The first call binds the adapter. If there is no such function, it ends the process as
/// the dynamic linker would.
void *resolve_symbol(uint32_t index, const void *caller);

/// Binds the adapter now, if an MPI library is loaded.
void bind_if_possible();

}  // namespace mpit::loader
