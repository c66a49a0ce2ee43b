#include "measurement/base/events.hpp"

#include <atomic>
#include <string>

#include "measurement/base/mode.hpp"
#include "measurement/base/publisher.hpp"
#include "measurement/base/thread_state.hpp"

namespace mpit::measurement {
namespace {

int count_call_listener(void * /*context*/, MPIT_MPI_Resource /*resource*/,
                        const void * /*handle_ptr*/, int change) {
  mode.add_general_path_user(change);
  return MPIT_SUCCESS;
}

int count_object_listener(void * /*context*/, MPIT_MPI_Resource /*resource*/,
                          const void * /*handle_ptr*/, int change) {
  for (SubscriberCount &count : events.object_subscribers) std::atomic_ref{count.value} += change;
  return MPIT_SUCCESS;
}

void publish(Event &event, mpit_listener_hook *hook, const char *name, const char *fields,
             const char *description, int bind = MPIT_BIND_GLOBAL) {
  const std::string text = std::string{description} + ". Data: " + fields;
  const mpit_event_type type{.struct_size = sizeof type,
                             .name = name,
                             .description = text.c_str(),
                             .fields = fields,
                             .bind = bind,
                             .demand = &event.listeners.value,
                             .listen = hook};
  event.index = mpit_publish_event(get_provider(), &type);
}

}  // namespace

constinit Events events;

void Event::deliver(const void *data, MPIT_MPI_Resource resource) const noexcept {
  const int safety = events.required_safety;
  const UnlockGuard unlocked;
  mpit_raise(index, resource, safety, data);
}

void publish_events() {
  const char *collective =
      "uint64_t comm, int function, int root, uint64_t sequence, uint64_t bytes";
  const char *message =
      "uint64_t comm, int peer, int tag, uint64_t bytes, uint64_t comm_identity, "
      "uint64_t request, uint64_t start_ticks";
  const char *resource = "uint64_t id, int type";

  publish(events.collective_begin, count_call_listener, "collective.begin", collective,
          "A collective begins. The sequence counts the communicator's collectives from 1; the "
          "root is -1 if there is none; bytes are 0 until the end");
  publish(events.collective_end, count_call_listener, "collective.end", collective,
          "A blocking collective has returned, or a wait or test has completed another");
  Publisher::add_category("message", "Point-to-point messages");
  publish(events.sent, count_call_listener, "message.sent", message,
          "A send has started. The peer is a world rank, or -1; the request is null for a "
          "blocking call");
  publish(events.received, count_call_listener, "message.received", message,
          "A receive has completed. The peer is a world rank, or -1; the request is null for a "
          "blocking call");
  publish(events.comm_sent, count_call_listener, "comm.message_sent", message,
          "As mpit.message.sent, for one communicator", MPIT_BIND_MPI_COMMUNICATOR);
  publish(events.comm_received, count_call_listener, "comm.message_received", message,
          "As mpit.message.received, for one communicator", MPIT_BIND_MPI_COMMUNICATOR);
  publish(events.request_completed, count_object_listener, "request.completed",
          "uint64_t request, int function, int error",
          "A wait or test has completed a request. The function made it; error is 1 if it failed");
  Publisher::add_category("resource", "The lifetimes of MPI objects");
  publish(events.created, count_object_listener, "resource.created", resource,
          "An MPI object was created");
  publish(events.freed, count_object_listener, "resource.freed", resource,
          "The application released its last handle to an object");
  publish(events.destroyed, count_object_listener, "resource.destroyed", resource,
          "Nothing uses an object any more");
  Publisher::add_category("hint", "Info hints");
  publish(events.hint_changed, nullptr, "hint.changed", resource,
          "Hints were set on a communicator, window or file");
  publish(events.init, nullptr, "init", "int rank, int size", "MPI has been initialised");
  publish(events.finalize, nullptr, "finalize", "int rank",
          "MPI is being finalized, and still works");
  publish(events.abort, nullptr, "abort", "int code", "MPI_Abort is about to end the job");
  Publisher::add_category("phase", "The phases that MPI_Pcontrol marks");
  publish(events.phase_changed, nullptr, "phase.changed", "int level",
          "MPI_Pcontrol was called with a level other than 2");
  publish(events.flush, nullptr, "flush", "int level",
          "MPI_Pcontrol(2) asks tools to write their buffers");
  Publisher::add_category("call", "Every counted MPI call");
  publish(events.call_enter, count_call_listener, "call.enter", "int function",
          "A counted call begins");
  publish(events.call_exit, count_call_listener, "call.exit", "int function",
          "A counted call returns, after the events of its messages");
}

}  // namespace mpit::measurement
