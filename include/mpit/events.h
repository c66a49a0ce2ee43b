/* The provider API for events, which tools receive through MPIT_Event_* or MPI_T_event_*. The
 * conventions of <mpit/provider.h> hold. */
#ifndef MPIT_EVENTS_H
#define MPIT_EVENTS_H

#include <mpit/provider.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Called for each listener that is added (`change` is 1) or removed (-1). An error code rejects an
 * added one. When one is added to a bound type, `handle_ptr` points to the object's MPI handle; so
 * tools can listen to a bound type that has this hook only through MPI_T_*. */
typedef int mpit_listener_hook(void *context, MPIT_MPI_Resource resource, const void *handle_ptr,
                               int change);

/* A type of event. */
typedef struct mpit_event_type {
  size_t struct_size;
  const char *name;
  const char *description;
  /* The members of the C struct that an event carries, such as "uint64_t id, int peer, double t",
   * or null for none; at most 64. Their types: int, long and long long, each also unsigned;
   * int32_t, uint32_t, int64_t, uint64_t, size_t, MPIT_MPI_Resource and double. */
  const char *fields;
  int verbosity;              /* MPIT_VERBOSITY_*; the lowest by default */
  int bind;                   /* MPIT_MPI_RESOURCE_TYPE_*; the process by default */
  int *demand;                /* mpit adds 1 here, atomically, for each listener */
  mpit_listener_hook *listen; /* for a provider that must subscribe elsewhere */
  void *context;
} mpit_event_type;

/* Publishes a type of event. */
int mpit_publish_event(mpit_provider provider, const mpit_event_type *type);

/* Delivers one event to its listeners, on this thread, before it returns. `safety` is an
 * MPIT_REQUIRE_*. `resource` is ignored unless the type is bound. Async-signal-safe. Does nothing
 * if an argument is invalid. */
void mpit_raise(int event, MPIT_MPI_Resource resource, int safety, const void *data);

/* Events in one line */

/* An event type with its listener count. A rejected or zero-initialised one is inert. Its address
 * must stay valid until its provider retires. */
typedef struct mpit_event {
  int listeners;
  int index;
} mpit_event;

/* Publishes `event`, bound to a type of resource. NOLINTBEGIN(modernize-use-nullptr): this is C */
static inline int mpit_event_create(mpit_provider provider, mpit_event *event, const char *name,
                                    int bind, const char *fields, const char *description) {
  const mpit_event_type type = {
      sizeof type, name, description, fields, 0, bind, event ? &event->listeners : NULL,
      NULL,        NULL};
  const int index = mpit_publish_event(provider, event ? &type : NULL);
  if (index >= 0) event->index = index;
  return index;
} /* NOLINTEND(modernize-use-nullptr) */

/* Whether the event has a listener. */
static inline int mpit_event_wanted(const mpit_event *event) {
  return (int)__builtin_expect(__atomic_load_n(&event->listeners, __ATOMIC_ACQUIRE) != 0, 0);
}

/* Raises a mpit_event, whose data is the initialiser of a struct that matches its fields. With no
 * listener this costs one branch, and the data is not evaluated:
 *   MPIT_RAISE(matched, comm->id, MPI_RESTRICTED, (struct match){source, tag}); */
#ifndef __cplusplus
#define MPIT_RAISE(event, resource, safety, ...)                                  \
  do {                                                                            \
    if (mpit_event_wanted(&(event)))                                              \
      mpit_raise((event).index, resource, MPIT_REQUIRE_##safety, &(__VA_ARGS__)); \
  } while (0)
#endif

/* Events that were observed elsewhere */

/* A source of events with a clock of its own. mpit_raise uses mpit's two. There are at most 32. */
typedef struct mpit_event_source {
  size_t struct_size;
  const char *name;
  const char *description;
  int ordered; /* whether the timestamps of successive callbacks never decrease */
  int64_t ticks_per_second;
  int64_t max_ticks;                             /* before the clock wraps; INT64_MAX by default */
  int (*now)(void *context, int64_t *timestamp); /* null if the clock cannot be read */
  void *context;
} mpit_event_source;

/* Publishes a source of events. */
int mpit_publish_event_source(mpit_provider provider, const mpit_event_source *source);

/* As mpit_raise, for an event that `source` observed at `timestamp`. A provider that has
 * just called mpit_ticks() saves a clock read with source 0, or 1 from MPIT_REQUIRE_THREAD_SAFE up.
 */
void mpit_raise_from(int source, int64_t timestamp, int event, MPIT_MPI_Resource resource,
                     int safety, const void *data);

/* Reports to the listeners that `source` dropped `count` events. Async-signal-safe. */
void mpit_report_dropped(int source, int64_t count, int event, MPIT_MPI_Resource resource,
                         int safety);

#ifdef __cplusplus
}
#endif

#endif
