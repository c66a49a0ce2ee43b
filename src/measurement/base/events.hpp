// The events that measurement emits.
#pragma once

#include <mpit/events.h>

#include "measurement/base/shared_value.hpp"

namespace mpit::measurement {

struct Event {
  int index = -1;
  SubscriberCount listeners;

  /// Runs the listeners, if there are any. It releases the measurement lock meanwhile.
  void emit(const void *data, MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL) const noexcept {
    if (listeners) deliver(data, resource);
  }

 private:
  void deliver(const void *data, MPIT_MPI_Resource resource) const noexcept;
};

struct MessageEventData {
  MPIT_MPI_Resource comm;
  int peer, tag;
  uint64_t bytes, comm_identity;
  MPIT_MPI_Resource request;
  uint64_t start_ticks;
};

struct CollectiveEventData {
  MPIT_MPI_Resource comm;
  int function, root;
  uint64_t sequence, bytes;
};

struct RequestEventData {
  MPIT_MPI_Resource request;
  int function, error;
};

struct ResourceEventData {
  MPIT_MPI_Resource id;
  int type;
};

struct Events {
  /// By resource type, the watches and the listeners to `request_completed` and the three after it.
  SubscriberCount object_subscribers[MPIT_MPI_RESOURCE_TYPE_COUNT];

  // A listener to one of these sends every call down the general path.
  Event call_enter, call_exit;
  Event sent, comm_sent, received, comm_received;
  Event collective_begin, collective_end;

  Event request_completed, created, freed, destroyed;
  Event hint_changed, init, finalize, abort, phase_changed, flush;
  int required_safety = MPIT_REQUIRE_NONE;  // of listeners, given the application's thread level
};

MPIT_HIDDEN extern constinit Events events;

void publish_events();

}  // namespace mpit::measurement
