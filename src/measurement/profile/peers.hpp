// Metrics by rank in MPI_COMM_WORLD.
#pragma once

#include "measurement/base/shared_value.hpp"

namespace mpit::measurement {

/// The rank of a process outside MPI_COMM_WORLD, or of no process.
constexpr int no_peer = -1;

struct alignas(64) PeerMetrics {
  Counter sent_messages, sent_bytes, received_messages, received_bytes;
  Counter receive_wait_ticks, send_wait_ticks;
};

/// Indexed by world rank. Element `no_peer` exists too, and is not published.
MPIT_HIDDEN extern PeerMetrics *peers;

/// Allocates the table, whose pages cost memory only once they are written. Needs the measurement
/// lock.
void allocate_peers(int world_size);

void publish_peers(int world_size);

}  // namespace mpit::measurement
