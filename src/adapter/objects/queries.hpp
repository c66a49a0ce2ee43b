// Asks the MPI library, once for each object, what measurement must know of it. Everything here
// needs the measurement lock, and releases it meanwhile. The handle must be valid.
#pragma once

#include "adapter/library/handles.hpp"

namespace mpit::adapter {

/// Sets a datatype's size.
void describe(Datatype &datatype);

/// Sets a communicator's rank and members, and an adopted one's identity.
void describe(Communicator &comm);

/// Sets `neighbor_blocks`, for a communicator with a topology.
void query_neighbor_blocks(Communicator &comm);

}  // namespace mpit::adapter
