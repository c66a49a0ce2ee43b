// The call in progress, for samplers. All of it can be read in a signal handler.
#pragma once

namespace mpit::measurement {

/// Publishes mpi.state, mpi.function, mpi.call_seconds and mpi.time_share.
void publish_current_call();

}  // namespace mpit::measurement
