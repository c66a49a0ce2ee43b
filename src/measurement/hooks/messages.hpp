// The hooks of a point-to-point message, whichever call starts or completes it.
#pragma once

#include "measurement/hooks/calls.hpp"
#include "measurement/objects/request.hpp"
#include "measurement/profile/waits.hpp"

namespace mpit::measurement {

struct Envelope {
  ptrdiff_t peer;  // a world rank, or no_peer
  int tag;
  uint64_t bytes;
};

/// `request` is null for a blocking call.
[[gnu::noinline]] inline void emit_message_event(const Event &event, const Event &bound_event,
                                                 Communicator &comm, Envelope message,
                                                 Request *request, uint64_t start_ticks) noexcept {
  if (!event.listeners && !bound_event.listeners) return;
  const MessageEventData data{.comm = get_id(comm),
                              .peer = static_cast<int>(message.peer),
                              .tag = message.tag,
                              .bytes = message.bytes,
                              .comm_identity = comm.identity.value,
                              .request = request ? get_id(*request) : MPIT_MPI_RESOURCE_NULL,
                              .start_ticks = start_ticks};
  event.emit(&data);
  bound_event.emit(&data, data.comm);
}

/// A send has started. Its bytes are charged to `origin`. `add_request()` is called between the
/// counting and the event, and returns the send's request or null.
inline void on_send(const Call &call, CallOrigin origin, Communicator &comm, Datatype &datatype,
                    const Envelope &message, auto add_request) {
  totals.sent_messages.add();
  totals.sent_bytes.add(message.bytes);
  totals.sent_sizes[get_size_class(message.bytes)].add();
  PeerMetrics &peer = peers[message.peer];
  peer.sent_messages.add();
  peer.sent_bytes.add(message.bytes);
  comm.sent_messages.add();
  comm.sent_bytes.add(message.bytes);
  datatype.count_use(message.bytes);
  count_bytes(origin, message.bytes);
  Request *request = add_request();
  if (call.has_subscribers()) {
    emit_message_event(events.sent, events.comm_sent, comm, message, request, call.event_ticks);
  }
}

/// The `add_request` of a blocking send.
inline Request *add_no_request() { return nullptr; }

inline void count_wildcards(int wildcards, Counter &any_source, Counter &any_tag) {
  if (wildcards & no_any_source) any_source.add();
  if (wildcards & no_any_tag) any_tag.add();
}

inline void count_violation(Communicator &comm, int wildcards) {
  if (wildcards & comm.assertions.value) comm.hint_violations.add();
}

/// A receive with `wildcards` (Assertion bits) was posted.
inline void on_wildcard_receive(Communicator &comm, int wildcards) {
  count_wildcards(wildcards, comm.any_source_receives, comm.any_tag_receives);
  count_violation(comm, wildcards);
}

/// The same for a probe.
inline void on_wildcard_probe(Communicator &comm, int wildcards) {
  count_wildcards(wildcards, comm.any_source_probes, comm.any_tag_probes);
  count_violation(comm, wildcards);
}

/// A nonblocking receive has started. `request` may be null.
inline void on_receive_start(const Call &call, Request *request) {
  if (!call.has_subscribers() || !request) return;
  if (!events.received.listeners && !events.comm_received.listeners) return;
  if (get_id(*request)) request->start_ticks = call.event_ticks;
}

/// A receive into `buffer_bytes` has completed. `request` is null for a blocking call.
inline void on_receive_complete(const Call &call, Request *request, Communicator &comm,
                                Datatype &datatype, uint64_t buffer_bytes,
                                const Envelope &message) {
  if (message.bytes != buffer_bytes) {
    // Open MPI does not report every truncation as an error.
    if (message.bytes > buffer_bytes) [[unlikely]]
      return;
    comm.inexact_receives.add();
  }
  totals.received_messages.add();
  totals.received_bytes.add(message.bytes);
  PeerMetrics &peer = peers[message.peer];
  peer.received_messages.add();
  peer.received_bytes.add(message.bytes);
  comm.received_messages.add();
  comm.received_bytes.add(message.bytes);
  datatype.count_use(message.bytes);
  count_bytes(request ? request->get_origin() : CallOrigin{call}, message.bytes);
  if (call.has_subscribers()) {
    emit_message_event(events.received, events.comm_received, comm, message, request,
                       request ? request->start_ticks : call.event_ticks);
  }
}

/// The call in progress was blocked on a message for `ticks`.
inline void on_blocked(const Call &call, Wait::Kind kind, uint64_t ticks, const Communicator &comm,
                       const Envelope &message) {
  waits.count(call.site,
              {kind, ticks, comm.identity.value, static_cast<int>(message.peer), message.bytes});
}

}  // namespace mpit::measurement
