#include "measurement/profile/peers.hpp"

#include <new>

#include "measurement/base/publisher.hpp"
#include "support/pages.hpp"

namespace mpit::measurement {
namespace {

constinit PeerMetrics unpublished_peer;

}  // namespace

PeerMetrics *peers = &unpublished_peer + 1;

void allocate_peers(int world_size) {
  const size_t bytes = (static_cast<size_t>(world_size) + 1) * sizeof(PeerMetrics);
  void *pages = support::map_pages(bytes);
  if (!pages) throw std::bad_alloc{};
  peers = static_cast<PeerMetrics *>(pages) + 1;
}

void publish_peers(int world_size) {
  const Publisher detailed{MPIT_VERBOSITY_USER_DETAILED};
  const auto column = [&](Counter PeerMetrics::*member) {
    return ValueLocation{peers, world_size, member};
  };
  Publisher::add_category("peer", "Point-to-point traffic, in arrays by rank in MPI_COMM_WORLD");
  detailed.add_counter("peer.sent_messages", column(&PeerMetrics::sent_messages),
                       "Number of messages sent to each rank");
  detailed.add_bytes("peer.sent_bytes", column(&PeerMetrics::sent_bytes),
                     "Bytes sent to each rank");
  detailed.add_counter("peer.received_messages", column(&PeerMetrics::received_messages),
                       "Number of messages received from each rank");
  detailed.add_bytes("peer.received_bytes", column(&PeerMetrics::received_bytes),
                     "Bytes received from each rank");
  detailed.add_timer("peer.recv_wait_seconds", column(&PeerMetrics::receive_wait_ticks),
                     "Seconds blocked receiving from, or probing for, each rank");
  detailed.add_timer("peer.send_wait_seconds", column(&PeerMetrics::send_wait_ticks),
                     "Seconds blocked sending to each rank");
}

}  // namespace mpit::measurement
