/* What an application pays for MPI calls, in ns. It knows nothing of mpit.
 * usage: application single|multiple CASE...
 * Of the cases named, it runs those that are meant for its number of ranks. */
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "measure.h"

enum { WINDOW = 64, LONG_ARRAY = 1024, CROWD = 100000, CROWD_OF_COMMUNICATORS = 10000 };

static int rank;
static MPI_Comm comm;
static double outgoing[2 * WINDOW], incoming[2 * WINDOW];
static MPI_Request requests[CROWD];
/* gcc takes MPICH's constant for an array that is too short. */
static MPI_Status *volatile no_statuses = MPI_STATUSES_IGNORE;

static void iprobe(void) {
  int found;
  MPI_Iprobe(MPI_ANY_SOURCE, 7, comm, &found, MPI_STATUS_IGNORE);
}

static void message_to_self(MPI_Comm through, MPI_Datatype type, int source, int tag) {
  MPI_Request receive;
  double received[2 * WINDOW];
  MPI_Irecv(received, 1, type, source, tag, through, &receive);
  MPI_Send(outgoing, 1, type, 0, 0, through);
  MPI_Wait(&receive, MPI_STATUS_IGNORE);
}

static void self_message(void) { message_to_self(comm, MPI_DOUBLE, 0, 0); }

static void wildcard_receive(void) {
  message_to_self(comm, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG);
}

/* No call has the site, communicator or datatype of the last one like it. */
static void varied_messages(void) {
  MPI_Irecv(&incoming[0], 1, MPI_DOUBLE, 0, 0, comm, &requests[0]);
  MPI_Irecv(&incoming[1], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
  MPI_Irecv(&incoming[2], 3, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Send(outgoing, 1, MPI_DOUBLE, 0, 0, comm);
  MPI_Send(outgoing, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Send(outgoing, 3, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  MPI_Wait(&requests[2], MPI_STATUS_IGNORE);
}

static MPI_Datatype new_type(void) {
  MPI_Datatype type;
  MPI_Type_contiguous(4, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  return type;
}

static void type_create_free(void) {
  MPI_Datatype type = new_type();
  MPI_Type_free(&type);
}

static void comm_create_free(void) {
  MPI_Comm duplicate;
  MPI_Comm_dup(comm, &duplicate);
  MPI_Comm_free(&duplicate);
}

static void round_trip(void) {
  for (int sender = 0; sender < 2; sender++) {
    if (rank == sender)
      MPI_Send(outgoing, 1, MPI_DOUBLE, 1 - rank, 0, comm);
    else
      MPI_Recv(incoming, 1, MPI_DOUBLE, sender, 0, comm, MPI_STATUS_IGNORE);
  }
}

static void exchange(void) {
  for (int tag = 0; tag < WINDOW; tag++)
    MPI_Irecv(&incoming[tag], 1, MPI_DOUBLE, 1 - rank, tag, comm, &requests[tag]);
  for (int tag = 0; tag < WINDOW; tag++)
    MPI_Isend(&outgoing[tag], 1, MPI_DOUBLE, 1 - rank, tag, comm, &requests[WINDOW + tag]);
  MPI_Waitall(2 * WINDOW, requests, no_statuses);
}

static void allreduce(void) { MPI_Allreduce(outgoing, incoming, 1, MPI_DOUBLE, MPI_SUM, comm); }

/* The cases below have a function that opens and one that closes what they use. */

static MPI_Datatype types[CROWD];

static void open_strided(void) {
  MPI_Type_vector(8, 1, 2, MPI_DOUBLE, &types[0]);
  MPI_Type_commit(&types[0]);
}
static void derived_message(void) { message_to_self(comm, types[0], 0, 0); }
static void close_strided(void) { MPI_Type_free(&types[0]); }

static void open_unmatched(void) {
  for (int i = 0; i < LONG_ARRAY; i++) MPI_Irecv(NULL, 0, MPI_BYTE, 0, 9, comm, &requests[i]);
}
static void testsome(void) {
  int done, indices[LONG_ARRAY];
  MPI_Testsome(LONG_ARRAY, requests, &done, indices, no_statuses);
}
static void close_unmatched(void) {
  for (int i = 0; i < LONG_ARRAY; i++) MPI_Send(NULL, 0, MPI_BYTE, 0, 9, comm);
  MPI_Waitall(LONG_ARRAY, requests, no_statuses);
}

static void open_persistent(void) {
  MPI_Recv_init(incoming, 1, MPI_DOUBLE, 0, 0, comm, &requests[0]);
  MPI_Send_init(outgoing, 1, MPI_DOUBLE, 0, 0, comm, &requests[1]);
}
static void persistent(void) {
  MPI_Startall(2, requests);
  MPI_Waitall(2, requests, no_statuses);
}
static void close_persistent(void) {
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

static MPI_Win window;

static void open_window(void) {
  void *memory;
  MPI_Win_allocate(sizeof(double), sizeof(double), MPI_INFO_NULL, comm, &memory, &window);
  MPI_Win_lock_all(0, window);
}
static void put_flush(void) {
  MPI_Put(outgoing, 1, MPI_DOUBLE, 0, 0, 1, MPI_DOUBLE, window);
  MPI_Win_flush(0, window);
}
static void close_window(void) {
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

static MPI_File file;

static void open_file(void) {
  const int mode = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
  require(!MPI_File_open(comm, "application.data", mode, MPI_INFO_NULL, &file), "opening a file");
}
static void file_write(void) {
  MPI_File_write_at(file, 0, outgoing, 1, MPI_DOUBLE, MPI_STATUS_IGNORE);
}
static void close_file(void) { MPI_File_close(&file); }

/* A message among a crowd of live objects, each used in turn. MPICH ends at about 2,000
 * communicators. */

static MPI_Comm comms[CROWD_OF_COMMUNICATORS];
static int comm_count, turn;

static void open_comms(void) {
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  while (comm_count < CROWD_OF_COMMUNICATORS && !MPI_Comm_dup(comm, &comms[comm_count]))
    comm_count++;
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
  print_figure("communicators", comm_count);
  turn = 0;
}
static void among_comms(void) {
  message_to_self(comms[turn], MPI_DOUBLE, 0, 0);
  if (++turn == comm_count) turn = 0;
}
static void close_comms(void) {
  while (comm_count > 0) MPI_Comm_free(&comms[--comm_count]);
}

static void open_types(void) {
  for (int i = 0; i < CROWD; i++) types[i] = new_type();
  turn = 0;
}
static void among_types(void) {
  message_to_self(comm, types[turn], 0, 0);
  if (++turn == CROWD) turn = 0;
}
static void close_types(void) {
  for (int i = 0; i < CROWD; i++) MPI_Type_free(&types[i]);
}

/* Matched but not waited for, since the library's queue search would dominate the time. */
static void open_pending(void) {
  for (int i = 0; i < CROWD; i++) {
    MPI_Irecv(NULL, 0, MPI_BYTE, 0, 9, comm, &requests[i]);
    MPI_Send(NULL, 0, MPI_BYTE, 0, 9, comm);
  }
}
static void close_pending(void) { MPI_Waitall(CROWD, requests, no_statuses); }

/* Two threads that do nothing but send messages, each on a communicator and a core of its own. */

enum { BATCH = 50000 };
static cpu_set_t binding;

static void open_threads(void) {
  cpu_set_t everywhere;
  memset(&everywhere, 0xff, sizeof everywhere);
  sched_getaffinity(0, sizeof binding, &binding);
  sched_setaffinity(0, sizeof everywhere, &everywhere);
  while (comm_count < 2) MPI_Comm_dup(comm, &comms[comm_count++]);
}
static void *send_batch(void *through) {
  for (int i = 0; i < BATCH; i++) message_to_self(*(MPI_Comm *)through, MPI_DOUBLE, 0, 0);
  return NULL;
}
static void two_threads(void) {
  pthread_t other;
  require(!pthread_create(&other, NULL, send_batch, &comms[1]), "starting a thread");
  send_batch(&comms[0]);
  pthread_join(other, NULL);
}
static void close_threads(void) {
  close_comms();
  sched_setaffinity(0, sizeof binding, &binding);
}

typedef struct {
  const char *name;
  int ranks;
  int units; /* in one call of `body` */
  void (*body)(void), (*open)(void), (*close)(void);
} Case;

static const Case cases[] = {
    {"iprobe", 1, 1, iprobe, NULL, NULL},
    {"self_message", 1, 1, self_message, NULL, NULL},
    {"type_create_free", 1, 1, type_create_free, NULL, NULL},
    {"latency", 2, 2, round_trip, NULL, NULL},
    {"exchange_per_message", 2, WINDOW, exchange, NULL, NULL},
    {"allreduce", 2, 1, allreduce, NULL, NULL},
    {"wildcard_receive", 1, 1, wildcard_receive, NULL, NULL},
    {"varied_messages", 1, 3, varied_messages, NULL, NULL},
    {"comm_create_free", 1, 1, comm_create_free, NULL, NULL},
    {"derived_datatype", 1, 1, derived_message, open_strided, close_strided},
    {"testsome_1024", 1, 1, testsome, open_unmatched, close_unmatched},
    {"persistent", 1, 1, persistent, open_persistent, close_persistent},
    {"put_flush", 1, 1, put_flush, open_window, close_window},
    {"file_write", 1, 1, file_write, open_file, close_file},
    {"among_communicators", 1, 1, among_comms, open_comms, close_comms},
    {"among_100000_datatypes", 1, 1, among_types, open_types, close_types},
    {"among_100000_requests", 1, 1, self_message, open_pending, close_pending},
    {"two_threads", 1, 2 * BATCH, two_threads, open_threads, close_threads},
};

static int on_any_rank(int holds) {
  MPI_Allreduce(MPI_IN_PLACE, &holds, 1, MPI_INT, MPI_LOR, comm);
  return holds;
}

static void run(const Case *chosen) {
  double ns;
  if (chosen->open) chosen->open();
  BEST_NS(ns, on_any_rank, chosen->body());
  if (chosen->close) chosen->close();
  if (rank == 0) print_figure(chosen->name, ns / chosen->units);
}

int main(int argc, char **argv) {
  require(argc > 1, "usage: application single|multiple CASE...");
  const int level = strcmp(argv[1], "multiple") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
  int provided, size;
  MPI_Init_thread(&argc, &argv, level, &provided);
  require(provided >= level, "the thread level");
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  for (int named = 2; named < argc; named++)
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
      if (cases[i].ranks == size && strcmp(cases[i].name, argv[named]) == 0) run(&cases[i]);
  if (rank == 0) print_figure("private_kib", private_kib());
  MPI_Comm_free(&comm);
  MPI_Finalize();
  return 0;
}
