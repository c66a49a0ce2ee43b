/* A provider and a tool in C99, linked with the static library as well as the shared one. The
 * provider publishes from a constructor, and the tool replaces one MPIT function. */
#include <mpit/provider.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect(int holds, const char *what, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n", line, what);
  exit(EXIT_FAILURE);
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == MPIT_SUCCESS)

/* The provider */

struct comm {
  MPIT_MPI_Resource id;
  long sends;
  mpit_level queue;
};

static mpit_provider net;
static mpit_counter packets;
static mpit_timer waiting;
static mpit_control retries;
static int eager_limit = 8192;
static char device[8] = "eth0";
static unsigned by_lane[3];

static MPIT_MPI_Resource find_comm(void *context, const void *handle, int type) {
  (void)context, (void)type;
  return (*(struct comm *const *)handle)->id;
}

__attribute__((constructor)) static void publish(void) {
  net = mpit_provider_create("net");
  mpit_own_objects(net, find_comm, NULL, NULL);
  packets = mpit_counter_create(net, "packets", "Packets sent");
  waiting = mpit_timer_create(net, "waiting", "Seconds blocked");
  retries = mpit_control_create(net, "retries", 3, "Attempts after the first");
  MPIT_CONTROLVAR(net, "eager_limit", "In bytes", MPIT_AT(eager_limit), .maximum = 65536);
  MPIT_CONTROLVAR(net, "device", "The interface", MPIT_ARRAY(device));
  MPIT_PERFVAR(net, "by_lane", EVENT_COUNTER, "Packets by lane", MPIT_ARRAY(by_lane));
  MPIT_PERFVAR(net, "comm.sends", EVENT_COUNTER, "Sends",
               MPIT_IN(COMMUNICATOR, struct comm, sends));
  MPIT_LEVEL(net, "comm.queue", "Messages waiting",
             MPIT_LEVEL_IN(COMMUNICATOR, struct comm, queue));
}

static void send(struct comm *comm) {
  const uint64_t begin = mpit_timer_begin(waiting);
  mpit_counter_add(packets, 2);
  by_lane[1] += 2;
  comm->sends++;
  mpit_level_add(&comm->queue, 1);
  mpit_timer_end(waiting, begin);
}

/* The tool */

static int reads_seen;

int MPIT_Perfvar_read(MPIT_Perfvar_session session, MPIT_Perfvar_handle handle, void *buf) {
  reads_seen++;
  return PMPIT_Perfvar_read(session, handle, buf);
}

static MPIT_Controlvar_handle control(const char *name) {
  int index;
  MPIT_Controlvar_handle handle;
  OK(MPIT_Controlvar_get_index(name, &index));
  OK(MPIT_Controlvar_handle_allocate(index, MPIT_MPI_RESOURCE_NULL, &handle));
  return handle;
}

static MPIT_Perfvar_handle measure(MPIT_Perfvar_session session, const char *name,
                                   struct comm *comm) {
  int index;
  MPIT_MPI_Resource resource;
  MPIT_Perfvar_handle handle;
  OK(MPIT_Get_resource(&comm, MPIT_MPI_RESOURCE_TYPE_COMMUNICATOR, &resource));
  OK(MPIT_Perfvar_get_index(name, &index));
  OK(MPIT_Perfvar_handle_allocate(session, index, resource, &handle));
  return handle;
}

static void use_controls(void) {
  const int five = 5, too_much = 65537;
  char text[sizeof device];
  EXPECT(mpit_control_get(retries) == 4); /* from NET_RETRIES */
  OK(MPIT_Controlvar_write(control("net.retries"), &five));
  EXPECT(mpit_control_get(retries) == 5);
  EXPECT(MPIT_Controlvar_write(control("net.eager_limit"), &too_much) == MPIT_ERR_INVALID);
  OK(MPIT_Controlvar_read(control("net.device"), text));
  EXPECT(strcmp(text, "eth0") == 0);
}

static void use_perfvars(void) {
  struct comm *comm = calloc(1, sizeof *comm);
  MPIT_Perfvar_session session;
  OK(mpit_object_create(MPIT_MPI_RESOURCE_TYPE_COMMUNICATOR, comm, &comm->id));
  OK(MPIT_Perfvar_session_create(&session));
  MPIT_Perfvar_handle sent = measure(session, "net.packets", comm);
  MPIT_Perfvar_handle lanes = measure(session, "net.by_lane", comm);
  MPIT_Perfvar_handle time = measure(session, "net.waiting", comm);
  MPIT_Perfvar_handle sends = measure(session, "net.comm.sends", comm);
  MPIT_Perfvar_handle peak = measure(session, "net.comm.queue_high", comm);
  EXPECT(mpit_timer_begin(waiting) == 0);
  send(comm);
  OK(MPIT_Perfvar_start(session, MPIT_PERFVAR_ALL_HANDLES));
  for (int i = 0; i < 100; i++) send(comm);
  mpit_level_set(&comm->queue, 0);
  OK(mpit_object_report(comm->id, MPIT_RESOURCE_DESTROYED));
  free(comm);

  unsigned long long count;
  unsigned array[3];
  long number;
  double seconds;
  EXPECT(!MPIT_Perfvar_read(session, sent, &count) && count == 200);
  EXPECT(!MPIT_Perfvar_read(session, lanes, array) && array[0] == 0 && array[1] == 200);
  EXPECT(!MPIT_Perfvar_read(session, time, &seconds) && seconds > 0);
  EXPECT(!MPIT_Perfvar_read(session, sends, &number) && number == 100);
  EXPECT(!MPIT_Perfvar_read(session, peak, &count) && count == 101);
  OK(MPIT_Perfvar_readreset(session, sent, &count));
  EXPECT(reads_seen == 5); /* mpit itself calls no MPIT function */
}

int main(void) {
  OK(mpit_provider_error(net, NULL));
  OK(MPIT_Init());
  use_controls();
  use_perfvars();
  OK(MPIT_Finalize());
  return 0;
}
