/* An event tool on the standard API: prints each message that this process sends.
 *   mpicc events.c $(pkg-config --cflags --libs mpit-mpi) */
#include <mpit/mpi.h> /* mpi.h is enough where it has MPI 4's events */
#include <stdio.h>
#include <stdlib.h>

static void check(int code, const char *what) {
  if (code == MPI_SUCCESS) return;
  fprintf(stderr, "%s failed with code %d\n", what, code);
  exit(EXIT_FAILURE);
}

/* Elements 1 to 3 of mpit.message.sent; MPI_T_event_get_info gives their names and types. */
static void on_send(MPI_T_event_instance event, MPI_T_event_registration registration,
                    MPI_T_cb_safety safety, void *sent) {
  int peer, tag;
  unsigned long long bytes;
  MPI_Count ticks;
  (void)registration, (void)safety;
  MPI_T_event_read(event, 1, &peer);
  MPI_T_event_read(event, 2, &tag);
  MPI_T_event_read(event, 3, &bytes);
  MPI_T_event_get_timestamp(event, &ticks);
  printf("%llu bytes to rank %d with tag %d at tick %lld\n", bytes, peer, tag, (long long)ticks);
  __atomic_fetch_add((int *)sent, 1, __ATOMIC_RELAXED);
}

int main(int argc, char **argv) {
  int provided, index, rank, sent = 0;
  MPI_T_event_registration registration;
  check(MPI_T_init_thread(MPI_THREAD_SINGLE, &provided), "MPI_T_init_thread");
  check(MPI_T_event_get_index("mpit.message.sent", &index), "finding the event");
  check(MPI_T_event_handle_alloc(index, NULL, MPI_INFO_NULL, &registration), "registering");
  /* A thread-safe callback also gets the events of an application with MPI_THREAD_MULTIPLE. */
  check(MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL,
                                      &sent, on_send),
        "setting the callback");

  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int tag = 1; tag <= 3; tag++) {
    double out[3] = {0}, in[3];
    MPI_Sendrecv(out, tag, MPI_DOUBLE, rank, tag, in, 3, MPI_DOUBLE, rank, tag, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  }
  MPI_Finalize();

  check(MPI_T_event_handle_free(registration, NULL, NULL), "freeing the registration");
  check(MPI_T_finalize(), "MPI_T_finalize");
  printf("%d messages\n", sent);
  return 0;
}
