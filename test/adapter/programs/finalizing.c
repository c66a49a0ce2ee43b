/* Prints what happens in MPI_Finalize, in order. */
#include <mpit/mpi.h>
#include <stdio.h>

static MPIT_Perfvar_session session;
static MPIT_Perfvar_handle barriers;

static int clean_up(MPI_Comm comm, int keyval, void *name, void *state) {
  (void)comm, (void)keyval, (void)state;
  printf("attribute %s\n", (const char *)name);
  return MPI_Barrier(MPI_COMM_WORLD);
}

static void on_finalize(void *name) {
  unsigned long long count = 0;
  int result = MPI_Barrier(MPI_COMM_WORLD); /* works, and as a tool's is not counted */
  MPIT_Perfvar_read(session, barriers, &count);
  printf("callback %s: %llu barriers, result %d\n", (const char *)name, count, result);
}

static void on_event(MPI_T_event_instance event, MPI_T_event_registration registration,
                     MPI_T_cb_safety safety, void *name) {
  (void)event, (void)registration, (void)safety;
  printf("event %s\n", (const char *)name);
  fflush(stdout);
}

static void listen_to(char *name) {
  int index;
  MPI_T_event_registration registration;
  MPI_T_event_get_index(name, &index);
  MPI_T_event_handle_alloc(index, NULL, MPI_INFO_NULL, &registration);
  MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL, name,
                                on_event);
}

int main(int argc, char **argv) {
  int index, keyval, level;
  MPIT_Watch watch;
  MPIT_Init();
  MPI_T_init_thread(MPI_THREAD_SINGLE, &level);
  MPIT_Perfvar_session_create(&session);
  MPIT_Perfvar_get_index("mpit.MPI_Barrier.calls", &index);
  MPIT_Perfvar_handle_allocate(session, index, MPIT_MPI_RESOURCE_NULL, &barriers);
  MPIT_Perfvar_start(session, barriers);
  MPIT_Finalize_watch(on_finalize, "older", &watch);
  listen_to("mpit.init");
  listen_to("mpit.finalize");
  listen_to("mpit.abort");

  MPI_Init(&argc, &argv);
  if (argc > 1) MPI_Abort(MPI_COMM_WORLD, 3);
  for (int i = 0; i < 2; i++) {
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, clean_up, &keyval, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, keyval, i ? "newer" : "older");
  }
  MPIT_Finalize_watch(on_finalize, "newer", &watch);
  return MPI_Finalize();
}
