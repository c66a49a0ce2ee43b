// Lets libmpit-mpi bind its adapter before a tool or a provider first uses the registry.
#pragma once

/// Defined by libmpit-mpi, if that is loaded. Idempotent, and safe against re-entry.
extern "C" [[gnu::weak, gnu::visibility("default")]] void mpit_bind_mpi_layer();

namespace mpit::api {

/// Call it with no lock held. A copy of libmpit with prefixed symbols has no layer.
inline void bind_mpi_layer() {
#ifndef MPIT_PREFIXED_SYMBOLS
  if (mpit_bind_mpi_layer) mpit_bind_mpi_layer();
#endif
}

}  // namespace mpit::api
