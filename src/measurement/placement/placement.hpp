// Where this process runs, and how far its messages travel.
#pragma once

#include <span>

#include "measurement/placement/topology.hpp"

namespace mpit::measurement {

/// Publishes place.*. hwloc's topology is loaded when it is first needed.
void publish_placement();

/// Where this process is bound now.
Position get_own_position();

/// Enables place.sent_bytes_by_distance, given the position of each world rank. Call it once.
void set_peer_positions(std::span<const Position> positions, int own_rank);

}  // namespace mpit::measurement
