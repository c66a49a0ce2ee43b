// The variables that count objects, or are bound to one.
#pragma once

namespace mpit::measurement {

/// Publishes the live.* levels and the bound scalars.
void publish_object_variables();

/// Publishes comm.name.
void publish_communicator_names();

/// Publishes comm.figures, which saves a tool some twenty handles for each communicator.
void publish_communicator_metrics();

/// Publishes comm.members.
void publish_communicator_members(int world_size);

}  // namespace mpit::measurement
