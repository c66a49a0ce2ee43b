#include <mpit/events.h>

static mpit_counter sends;
static mpit_level queue;
static mpit_control limit;
static mpit_event matched;

static void publish(void) {
  mpit_provider bench = mpit_provider_create("bench");
  sends = mpit_counter_create(bench, "sends", "Messages sent");
  MPIT_LEVEL(bench, "queue", "Messages waiting", .address = &queue);
  limit = mpit_control_create(bench, "eager_limit", 8192, "In bytes");
  mpit_event_create(bench, &matched, "matched", MPIT_BIND_GLOBAL, "int tag", "A match");
}

static inline void count_send(void) { mpit_counter_add(sends, 1); }
static inline void set_queue(uint64_t length) { mpit_level_set(&queue, length); }
static inline int eager_limit(void) { return mpit_control_get(limit); }
static inline void raise_match(int tag) {
  MPIT_RAISE(matched, MPIT_MPI_RESOURCE_NULL, NONE, (int){tag});
}

#include "provider_cases.h"
