/* A tracer for an unmodified MPI program: prints a line for each call and each message.
 *   cc -shared -fPIC tracer.c -o tracer.so $(pkg-config --cflags --libs mpit)
 *   LD_PRELOAD=$PWD/tracer.so mpit run -- mpiexec -n 2 ./app */
#include <mpit.h>
#include <stdio.h>
#include <unistd.h>

/* The elements of mpit.message.sent and mpit.message.received. Later releases may append more. */
enum { COMM, PEER, TAG, BYTES, COMM_IDENTITY, REQUEST, START_TICKS };

static MPIT_Datatype function_names;
static int64_t first_tick, ticks_per_second;

static double to_seconds(int64_t ticks) {
  return (double)(ticks - first_tick) / (double)ticks_per_second;
}

static double get_seconds(MPIT_Event_instance event) {
  int64_t ticks = 0;
  MPIT_Event_get_timestamp(event, &ticks);
  return to_seconds(ticks);
}

static void on_call(MPIT_Event_instance event, void *label) {
  char name[64] = "";
  int function = 0, length = sizeof name;
  MPIT_Event_read(event, 0, &function);
  MPIT_Datatype_enum_get_item(function_names, function, name, &length);
  printf("%d %.9f %s %s\n", getpid(), get_seconds(event), (char *)label, name);
}

static void on_message(MPIT_Event_instance event, void *label) {
  int peer = 0, tag = 0;
  unsigned long long bytes = 0, comm = 0, request = 0, start_ticks = 0;
  MPIT_Event_read(event, PEER, &peer);
  MPIT_Event_read(event, TAG, &tag);
  MPIT_Event_read(event, BYTES, &bytes);
  MPIT_Event_read(event, COMM_IDENTITY, &comm);
  MPIT_Event_read(event, REQUEST, &request);
  MPIT_Event_read(event, START_TICKS, &start_ticks);
  printf("%d %.9f %s peer=%d tag=%d bytes=%llu comm=%llx request=%llx start=%.9f\n", getpid(),
         get_seconds(event), (char *)label, peer, tag, bytes, comm, request,
         to_seconds((int64_t)start_ticks));
}

static int add_listener(const char *name, MPIT_Event_callback *callback, char *label) {
  int index = 0;
  MPIT_Event_listener listener;
  return MPIT_Event_get_index(name, &index) ||
         MPIT_Event_listen(index, MPIT_MPI_RESOURCE_NULL, MPIT_REQUIRE_THREAD_SAFE, callback, label,
                           &listener);
}

void mpit_start_tool(void) {
  MPIT_Tool tool;
  int index = 0;
  /* The datatype of mpit.mpi.function names the functions. */
  if (MPIT_Tool_attach(&tool) || MPIT_Perfvar_get_index("mpit.mpi.function", &index) ||
      MPIT_Perfvar_get_info(index, NULL, NULL, NULL, NULL, &function_names, NULL, NULL, NULL, NULL,
                            NULL) ||
      MPIT_Source_get_info(0, NULL, NULL, NULL, NULL, NULL, &ticks_per_second, NULL) ||
      MPIT_Source_get_timestamp(0, &first_tick) ||
      add_listener("mpit.call.enter", on_call, "enter") ||
      add_listener("mpit.call.exit", on_call, "exit") ||
      add_listener("mpit.message.sent", on_message, "sent") ||
      add_listener("mpit.message.received", on_message, "received"))
    fputs("tracer: cannot listen to mpit's events\n", stderr);
}
