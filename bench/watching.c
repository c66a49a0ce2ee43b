/* What the layer's events, arrays and bound variables cost a tool, in ns, on one rank. */
#include <mpit/mpi.h>

#include "measure.h"

enum { LONGEST_ARRAY = 8192 };

static int self_message(void) {
  double out = 0, in;
  return MPI_Sendrecv(&out, 1, MPI_DOUBLE, 0, 0, &in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD,
                      MPI_STATUS_IGNORE);
}

static void copy_event(MPI_T_event_instance event, MPI_T_event_registration registration,
                       MPI_T_cb_safety safety, void *copy) {
  (void)registration, (void)safety;
  MPI_T_event_copy(event, copy);
}

static void listen(void) {
  int index;
  unsigned long long copy[16] = {0};
  MPI_T_event_registration registration;
  MEASURE("sendrecv_unheard", self_message());
  require(!MPI_T_event_get_index("mpit.message.sent", &index) &&
              !MPI_T_event_handle_alloc(index, NULL, MPI_INFO_NULL, &registration) &&
              !MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_THREAD_SAFE,
                                             MPI_INFO_NULL, copy, copy_event),
          "listening");
  MEASURE("sendrecv_with_listener", self_message());
  require(copy[0] != 0, "hearing an event");
  MPI_T_event_handle_free(registration, NULL, NULL);
}

static void read_array(const char *name) {
  static unsigned long long values[LONGEST_ARRAY];
  char label[128];
  int index = 0, count = 0;
  MPIT_Perfvar_session session;
  MPIT_Perfvar_handle handle;
  require(!MPIT_Perfvar_get_index(name, &index) && !MPIT_Perfvar_session_create(&session) &&
              !MPIT_Perfvar_handle_allocate(session, index, MPIT_MPI_RESOURCE_NULL, &handle) &&
              !MPIT_Perfvar_handle_get_count(session, handle, &count) && count <= LONGEST_ARRAY &&
              !MPIT_Perfvar_start(session, handle),
          name);
  snprintf(label, sizeof label, "read_%s[%d]", name, count);
  MEASURE(label, MPIT_Perfvar_read(session, handle, values));
  MPIT_Perfvar_session_free(&session);
}

static void use_bound_variable(void) {
  const MPI_Comm world = MPI_COMM_WORLD;
  int index = 0;
  unsigned long long value;
  MPIT_MPI_Resource comm = MPIT_MPI_RESOURCE_NULL;
  MPIT_Perfvar_session session;
  MPIT_Perfvar_handle handle;
  require(!MPIT_Perfvar_get_index("mpit.comm.sent_bytes", &index) &&
              !MPIT_MPI_Resource_communicator(&world, &comm) &&
              !MPIT_Perfvar_session_create(&session),
          "finding a variable of communicators");
  MEASURE("bound_alloc_free", MPIT_Perfvar_handle_allocate(session, index, comm, &handle) ||
                                  MPIT_Perfvar_handle_free(session, &handle));
  require(!MPIT_Perfvar_handle_allocate(session, index, comm, &handle) &&
              !MPIT_Perfvar_start(session, handle),
          "starting it");
  MEASURE("bound_read", MPIT_Perfvar_read(session, handle, &value));
  MPIT_Perfvar_session_free(&session);
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init(&argc, &argv);
  require(!MPIT_Init() && !MPI_T_init_thread(MPI_THREAD_SINGLE, &provided), "initialisation");
  listen();
  read_array("mpit.p2p.sent_sizes");
  read_array("mpit.peer.sent_bytes");
  read_array("mpit.wait.seconds");
  read_array("mpit.site.calls");
  use_bound_variable();
  return MPI_Finalize();
}
