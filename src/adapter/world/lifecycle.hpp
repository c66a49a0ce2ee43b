// The start and end of MPI. Call all of this without the measurement lock.
#pragma once

#include "adapter/library/library.hpp"

namespace mpit::adapter {

/// Before the library starts the world model or a session. The first call starts the tools.
void before_init() noexcept;

/// After the library has started the world model, or a session. A second call does nothing.
void on_world_start() noexcept;
void on_session_start(MPI_Session session) noexcept;

/// When the world model ends: from the last attribute callback of MPI_COMM_SELF, and again after
/// MPI_Finalize, in case the library ran none.
void on_world_end() noexcept;

/// Before the library ends a session.
void on_session_end(MPI_Session session) noexcept;

}  // namespace mpit::adapter
