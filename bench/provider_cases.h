/* What a provider pays on its hot paths, in ns. Its includer, in C or C++, has defined publish(),
 * which publishes the counter "bench.sends" among others, and the four operations. */
#include <pthread.h>

#include "measure.h"

enum { HANDLES = 1000 };

/* Unrolled, so that the loop overhead is negligible. */
#define MEASURE_INLINE(name, operation)                                               \
  do {                                                                                \
    double ns;                                                                        \
    BEST_NS(ns, ALONE, FOUR_TIMES(FOUR_TIMES(operation; __asm__("" :: : "memory")))); \
    print_figure(name, ns / 16);                                                      \
  } while (0)
#define FOUR_TIMES(statements) \
  statements;                  \
  statements;                  \
  statements;                  \
  statements

static int is_thread_started, is_stop_requested;

static void *run_second_thread(void *unused) {
  __atomic_store_n(&is_thread_started, 1, __ATOMIC_RELAXED);
  while (!__atomic_load_n(&is_stop_requested, __ATOMIC_RELAXED)) count_send();
  return unused;
}

static void start_handles(void) {
  int index;
  MPIT_Perfvar_session session;
  MPIT_Perfvar_handle handle;
  require(!MPIT_Init() && !MPIT_Perfvar_get_index("bench.sends", &index) &&
              !MPIT_Perfvar_session_create(&session),
          "finding the counter");
  for (int i = 0; i < HANDLES; i++)
    require(!MPIT_Perfvar_handle_allocate(session, index, MPIT_MPI_RESOURCE_NULL, &handle) &&
                !MPIT_Perfvar_start(session, handle),
            "starting a handle");
}

static void ignore_event(MPIT_Event_instance instance, void *user_data) {
  (void)instance, (void)user_data;
}

/* NOLINTBEGIN(misc-definitions-in-headers,modernize-use-nullptr): this is C too, included once */
static void add_listener(void) {
  int index;
  MPIT_Event_listener listener;
  require(!MPIT_Event_get_index("bench.matched", &index) &&
              !MPIT_Event_listen(index, MPIT_MPI_RESOURCE_NULL, MPIT_REQUIRE_THREAD_SAFE,
                                 ignore_event, NULL, &listener),
          "adding a listener");
}

int main(void) {
  publish();
  MEASURE_INLINE("counter_add", count_send());
  start_handles();
  MEASURE_INLINE("counter_add_1000_handles", count_send());

  pthread_t thread;
  require(!pthread_create(&thread, NULL, run_second_thread, NULL), "starting a thread");
  while (!__atomic_load_n(&is_thread_started, __ATOMIC_RELAXED)) continue;
  MEASURE_INLINE("counter_add_2_threads", count_send());
  __atomic_store_n(&is_stop_requested, 1, __ATOMIC_RELAXED);
  pthread_join(thread, NULL);

  MEASURE_INLINE("event_unheard", raise_match(7));
  MEASURE_INLINE("clock_read", __asm__("" ::"r"(mpit_ticks())));
  add_listener();
  MEASURE_INLINE("event_1_listener", raise_match(7));
  add_listener();
  MEASURE_INLINE("event_2_listeners", raise_match(7));
  MEASURE_INLINE("level_set", set_queue((uint64_t)repeat % 8));
  MEASURE_INLINE("control_get", __asm__("" ::"r"(eager_limit())));
  return 0;
}
/* NOLINTEND(misc-definitions-in-headers,modernize-use-nullptr) */
