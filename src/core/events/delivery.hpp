// Raising events, and reading one during its delivery. Async-signal-safe.
#pragma once

#include "core/events/types.hpp"

namespace mpit::core {

/// The arguments of one raised event.
struct EventRecord {
  int event;
  MPIT_MPI_Resource resource;
  int safety;
  int source;
  int64_t timestamp = 0;
  const void *data = nullptr;
};

// Each does nothing if an argument is invalid. The first two take the members of an EventRecord in
// registers, because copying one from the stack stalls store forwarding.

/// Raises an event of a built-in source, with the current time.
void raise_event(int event, MPIT_MPI_Resource resource, int safety, const void *data);
void raise_event_from(int source, int64_t timestamp, int event, MPIT_MPI_Resource resource,
                      int safety, const void *data);
void drop_events(EventRecord record, int64_t count);

/// An event whose callbacks are running on this thread.
struct Instance {
  const EventType &type;
  EventRecord record;
  uint64_t id;
  const Instance *outer;
};

/// Returns null unless `id` was passed to a callback that is running on this thread.
const Instance *find_instance(uint64_t id);

/// The safety level that a callback invoked now, on this thread, must meet.
int get_required_safety();

}  // namespace mpit::core
