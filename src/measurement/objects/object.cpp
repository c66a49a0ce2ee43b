#include "measurement/objects/object.hpp"

namespace mpit::measurement {

constinit Level live_objects[MPIT_MPI_RESOURCE_TYPE_COUNT]{};

MPIT_MPI_Resource get_id(Object &object) {
  if (!object.id) object.id = mpit_object_identify(object.resource_type, &object);
  return object.id;
}

void report_state(Object &object, int state) noexcept {
  const ResourceEventData data{get_id(object), object.resource_type};
  run_unlocked([&] { mpit_object_report(data.id, state); });
  if (object.ownership == Ownership::adopted) return;
  const Event &event = state == MPIT_RESOURCE_LIVE    ? events.created
                       : state == MPIT_RESOURCE_FREED ? events.freed
                                                      : events.destroyed;
  event.emit(&data);
}

// Destroying one object can destroy another, down a chain of any length: so this is a loop.
void destroy(Object &object) noexcept {
  ThreadState &thread = *this_thread;
  object.ops->remove_from_index(object);
  object.next_to_destroy = std::exchange(thread.destroy_queue, &object);
  if (std::exchange(thread.is_destroying, true)) return;
  while (Object *queued = thread.destroy_queue) {
    thread.destroy_queue = queued->next_to_destroy;
    if (is_watched(*queued)) report_state(*queued, MPIT_RESOURCE_DESTROYED);
    queued->ops->deallocate(*queued);
  }
  thread.is_destroying = false;
}

}  // namespace mpit::measurement
