/* Seeded random MPI programs.        usage: random_program FIRST_SEED SEEDS RESULT_PREFIX
 *
 * Every rank draws the same script, plays its part, and writes a digest of all that MPI gave it:
 * data, statuses and error classes. It also works out for itself what mpit's metrics should be,
 * and where mpit is loaded, compares them and fails on a difference. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 4, STEPS = 24, BATCH = 6, COMMS = 4, TYPES = 4, MOST = 600, ROOM = MOST * 64 };

/* The metrics, and what they should be */

/* clang-format off */
#define METRICS(X)                                                                                \
  X(p2p, sent_messages)                                                                           \
  X(p2p, sent_bytes) X(p2p, received_messages) X(p2p, received_bytes) X(peer, sent_messages)      \
      X(peer, sent_bytes) X(peer, received_messages) X(peer, received_bytes) X(collective, calls) \
          X(collective, bytes) X(mpi, calls) X(requests, pending) X(live, requests)               \
              X(live, communicators) X(live, datatypes)
/* clang-format on */
#define AS_ENUMERATOR(group, name) group##_##name,
#define AS_NAME(group, name) "mpit." #group "." #name,
enum { METRICS(AS_ENUMERATOR) METRIC_COUNT };
static const char *const metric_names[] = {METRICS(AS_NAME)};

static unsigned long long expected[METRIC_COUNT][RANKS];
static MPI_T_pvar_session session;
static MPI_T_pvar_handle handles[METRIC_COUNT];
static int me, world_size;

static int start_metrics(void) {
  static const int classes[] = {MPI_T_PVAR_CLASS_COUNTER, MPI_T_PVAR_CLASS_AGGREGATE,
                                MPI_T_PVAR_CLASS_LEVEL};
  int level, index, count, found = 0;
  MPI_T_init_thread(MPI_THREAD_SINGLE, &level);
  MPI_T_pvar_session_create(&session);
  for (int i = 0; i < METRIC_COUNT; i++) {
    for (int c = 0; c < 3; c++) {
      if (MPI_T_pvar_get_index(metric_names[i], classes[c], &index) != MPI_SUCCESS) continue;
      found += MPI_T_pvar_handle_alloc(session, index, NULL, &handles[i], &count) == MPI_SUCCESS;
    }
  }
  if (found) MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES);
  return found == METRIC_COUNT;
}

static void compare_metrics(int seed) {
  for (int i = 0; i < METRIC_COUNT; i++) {
    unsigned long long got[RANKS] = {0};
    MPI_T_pvar_read(session, handles[i], got);
    for (int k = 0; k < RANKS; k++) {
      if (got[k] == expected[i][k]) continue;
      fprintf(stderr, "seed %d, rank %d: %s[%d] is %llu, not %llu\n", seed, me, metric_names[i], k,
              got[k], expected[i][k]);
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
  }
}

/* `first` is the metric for messages of one direction; bytes and the peers' follow at fixed steps.
 */
static void expect_message(int first, int peer, unsigned long long bytes) {
  expected[first][0]++;
  expected[first + 1][0] += bytes;
  expected[first + peer_sent_messages][peer]++;
  expected[first + peer_sent_bytes][peer] += bytes;
}

/* Chance, and results */

static uint64_t state, digest;

static int draw(int choices) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (int)((state >> 33) % (uint64_t)choices);
}

static void note(const void *data, size_t size) {
  for (size_t i = 0; i < size; i++) digest = digest * 1099511628211u + ((const uint8_t *)data)[i];
}

static int note_result(int code) {
  int error_class;
  MPI_Error_class(code, &error_class);
  note(&error_class, sizeof error_class);
  return code;
}

/* A call whose result is part of the outcome, and one that is repeated as timing has it. */
#define POLL(call) (expected[mpi_calls][0]++, call)
#define CALL(call) note_result(POLL(call))

/* Communicators and datatypes */

typedef struct {
  MPI_Comm handle;
  int size, rank, members[RANKS];
} Comm;

typedef struct {
  MPI_Datatype handle;
  int size;
} Type;

static Comm comms[COMMS];
static Type types[TYPES];
static int out[BATCH][ROOM / sizeof(int)], in[BATCH][ROOM / sizeof(int)];

/* Some of the ranks, in any order. The others have no handle. */
static void make_comm(Comm *comm) {
  int all[RANKS];
  for (int i = 0; i < world_size; i++) {
    int other = draw(i + 1);
    all[i] = i;
    all[i] = all[other];
    all[other] = i;
  }
  comm->size = 2 + draw(world_size - 1);
  comm->rank = -1;
  for (int i = 0; i < comm->size; i++) {
    comm->members[i] = all[i];
    if (all[i] == me) comm->rank = i;
  }
  CALL(MPI_Comm_split(MPI_COMM_WORLD, comm->rank < 0 ? MPI_UNDEFINED : 0, comm->rank,
                      &comm->handle));
  int periodic = 1, shape = draw(3);
  if (comm->rank < 0) return;
  expected[live_communicators][0]++;
  if (shape == 0) return;
  MPI_Comm first = comm->handle;
  if (shape == 1) CALL(MPI_Comm_dup(first, &comm->handle));
  if (shape == 2) CALL(MPI_Cart_create(first, 1, &comm->size, &periodic, 0, &comm->handle));
  CALL(MPI_Comm_free(&first));
}

static void free_comm(Comm *comm) {
  if (comm->rank < 0) return;
  CALL(MPI_Comm_free(&comm->handle));
  expected[live_communicators][0]--;
}

static void make_type(Type *type) {
  int blocks = 1 + draw(3), length = 1 + draw(3);
  MPI_Datatype block;
  CALL(MPI_Type_contiguous(length, MPI_INT, &block));
  CALL(MPI_Type_vector(blocks, 1, 1 + draw(2), block, &type->handle));
  CALL(MPI_Type_free(&block));
  CALL(MPI_Type_commit(&type->handle));
  type->size = blocks * length * (int)sizeof(int);
  expected[live_datatypes][0]++;
}

static void free_type(Type *type) {
  CALL(MPI_Type_free(&type->handle));
  expected[live_datatypes][0]--;
}

/* Point-to-point */

static void note_status(const MPI_Status *status) {
  int facts[3] = {status->MPI_SOURCE, status->MPI_TAG, 0};
  MPI_Get_elements(status, MPI_INT, &facts[2]);
  note(facts, sizeof facts);
}

/* Completes all requests in one of the eight ways. With `seen`, it gets each one's status. */
static void complete(int way, int n, MPI_Request *requests, MPI_Status *seen) {
  MPI_Status some[2 * BATCH];
  MPI_Status *one = seen ? some : MPI_STATUS_IGNORE, *many = seen ? some : MPI_STATUSES_IGNORE;
  int indices[2 * BATCH], flag = 0;
  for (int left = n, done = 0; left > 0; left -= done) {
    for (int i = 0; i < n; i++) indices[i] = way < 2 ? n - left : i;
    done = way == 4 || way == 5 ? n : 1;
    flag = 1;
    if (way == 0) POLL(MPI_Wait(&requests[n - left], one));
    if (way == 1) POLL(MPI_Test(&requests[n - left], &flag, one));
    if (way == 2) POLL(MPI_Waitany(n, requests, indices, one));
    if (way == 3) POLL(MPI_Testany(n, requests, indices, &flag, one));
    if (way == 4) POLL(MPI_Waitall(n, requests, many));
    if (way == 5) POLL(MPI_Testall(n, requests, &flag, many));
    if (way == 6) POLL(MPI_Waitsome(n, requests, &done, indices, many));
    if (way == 7) POLL(MPI_Testsome(n, requests, &done, indices, many));
    if (!flag) done = 0;
    for (int k = 0; seen && k < done; k++) seen[indices[k]] = some[k];
  }
}

typedef struct {
  int from, to, count, spare, mode, form, any_source, persistent_receive;
  const Type *type;
} Message;

typedef int Send(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int Post(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
static Send *const sends[] = {MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend};
static Post *const posts[][4] = {{MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend},
                                 {MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init}};

static void expect_collective(unsigned long long bytes) {
  expected[collective_calls][0]++;
  expected[collective_bytes][0] += bytes;
}

/* All receives are posted before any send starts, so every send mode is safe. */
static void exchange_batch(const Comm *comm) {
  Message batch[BATCH];
  int count = 1 + draw(BATCH), way = draw(8), uses_statuses = draw(2), n = 0;
  for (Message *m = batch; m < batch + count; m++) {
    m->from = draw(comm->size);
    m->to = draw(8) ? (m->from + 1 + draw(comm->size - 1)) % comm->size : MPI_PROC_NULL;
    m->count = draw(4) ? draw(20) : draw(MOST - 2);
    m->spare = draw(3);
    m->mode = draw(4);
    m->form = draw(3);
    m->any_source = draw(2);
    m->persistent_receive = !draw(4);
    m->type = &types[draw(TYPES)];
  }
  if (comm->rank < 0) return;

  MPI_Request requests[2 * BATCH];
  MPI_Status statuses[2 * BATCH];
  for (int i = 0; i < count; i++) {
    const Message *m = &batch[i];
    if (m->to != comm->rank) continue;
    CALL((m->persistent_receive ? MPI_Recv_init : MPI_Irecv)(
        in[i], m->count + m->spare, m->type->handle, m->any_source ? MPI_ANY_SOURCE : m->from, i,
        comm->handle, &requests[n]));
    if (m->persistent_receive) CALL(MPI_Start(&requests[n]));
    n++;
    expect_message(p2p_received_messages, comm->members[m->from], m->count * m->type->size);
  }
  const int receives = n;
  CALL(MPI_Barrier(comm->handle));
  expect_collective(0);
  for (int i = 0; i < count; i++) {
    const Message *m = &batch[i];
    if (m->from != comm->rank) continue;
    if (m->form == 2) {
      CALL(sends[m->mode](out[i], m->count, m->type->handle, m->to, i, comm->handle));
    } else {
      CALL(posts[m->form][m->mode](out[i], m->count, m->type->handle, m->to, i, comm->handle,
                                   &requests[n]));
      if (m->form == 1) CALL(MPI_Startall(1, &requests[n]));
      n++;
    }
    if (m->to == MPI_PROC_NULL) continue;
    expect_message(p2p_sent_messages, comm->members[m->to], m->count * m->type->size);
  }
  /* MPI_Waitany and its like may pass over a persistent request that has nobody to send to. */
  for (int i = 0; i < count; i++) {
    if (batch[i].to == MPI_PROC_NULL && batch[i].form == 1) way = way % 2 ? 1 : 4;
  }
  complete(way, n, requests, uses_statuses ? statuses : NULL);
  for (int i = 0; i < n; i++) {
    if (uses_statuses && i < receives) note_status(&statuses[i]);
    if (requests[i] != MPI_REQUEST_NULL) CALL(MPI_Request_free(&requests[i]));
  }
}

/* One message from rank 0 to rank 1, taken by a blocking call; perhaps into too small a buffer. */
static void pass_one(const Comm *comm) {
  const Type *type = &types[draw(TYPES)];
  int count = 2 + draw(30), how = draw(4), bytes = count * type->size;
  MPI_Status status;
  MPI_Message message;
  if (comm->rank == 0) {
    CALL(MPI_Send(out[0], count, type->handle, 1, 50, comm->handle));
    expect_message(p2p_sent_messages, comm->members[1], bytes);
  }
  if (comm->rank != 1) return;
  if (how == 0) {
    static int discarded[ROOM / sizeof(int)];
    if (CALL(MPI_Recv(discarded, 1, MPI_INT, 0, 50, comm->handle, &status)) == MPI_SUCCESS) abort();
    return;
  }
  if (how == 1) CALL(MPI_Probe(MPI_ANY_SOURCE, 50, comm->handle, &status));
  if (how == 2) {
    CALL(MPI_Mprobe(0, 50, comm->handle, &message, MPI_STATUS_IGNORE));
    CALL(MPI_Mrecv(in[0], MOST, type->handle, &message, &status));
  } else {
    CALL(MPI_Recv(in[0], MOST, type->handle, 0, MPI_ANY_TAG, comm->handle, &status));
  }
  note_status(&status);
  expect_message(p2p_received_messages, comm->members[0], bytes);
}

static void cancel_and_fail(const Comm *comm) {
  MPI_Request request;
  MPI_Status status;
  int cancelled;
  if (comm->rank < 0) return;
  CALL(MPI_Irecv(in[0], 1, MPI_INT, MPI_ANY_SOURCE, 99, comm->handle, &request));
  CALL(MPI_Cancel(&request));
  CALL(MPI_Wait(&request, &status));
  MPI_Test_cancelled(&status, &cancelled);
  note(&cancelled, sizeof cancelled);
  CALL(MPI_Send(out[0], 1, MPI_INT, comm->size, 0, comm->handle));
  CALL(MPI_Isend(out[0], -1, MPI_INT, 0, 0, comm->handle, &request));
  CALL(MPI_Recv(in[0], 1, MPI_DATATYPE_NULL, 0, 0, comm->handle, &status));
  CALL(MPI_Bcast(in[0], 1, MPI_INT, comm->size, comm->handle));
  expect_collective(0);
}

/* Collectives */

#define EITHER(blocking, nonblocking, ...) \
  CALL(way < 8 ? nonblocking(__VA_ARGS__, c, &request) : blocking(__VA_ARGS__, c))

static void do_collective(const Comm *comm) {
  const Type *type = &types[draw(TYPES)];
  const int n = 1 + draw(MOST / RANKS / 4), root = draw(comm->size), which = draw(7),
            way = draw(16);
  const int in_place = draw(2), block = n * type->size, all = block * comm->size;
  if (comm->rank < 0) return;
  const void *from = in_place ? MPI_IN_PLACE : out[0];
  const MPI_Datatype t = type->handle;
  const MPI_Comm c = comm->handle;
  MPI_Request request;
  if (which == 0) EITHER(MPI_Bcast, MPI_Ibcast, in[0], n, t, root);
  if (which == 1) EITHER(MPI_Gather, MPI_Igather, out[0], n, t, in[0], n, t, root);
  if (which == 2) EITHER(MPI_Scatter, MPI_Iscatter, out[0], n, t, in[0], n, t, root);
  if (which == 3) EITHER(MPI_Allgather, MPI_Iallgather, from, n, t, in[0], n, t);
  if (which == 4) EITHER(MPI_Alltoall, MPI_Ialltoall, out[0], n, t, in[0], n, t);
  if (which == 5) EITHER(MPI_Allreduce, MPI_Iallreduce, from, in[0], n, MPI_INT, MPI_BXOR);
  if (which == 6) EITHER(MPI_Reduce, MPI_Ireduce, out[0], in[0], n, MPI_INT, MPI_MAX, root);
  if (way < 8) complete(way, 1, &request, NULL);
  const int rooted = comm->rank == root ? all : block, ints = n * (int)sizeof(int);
  expect_collective((int[]){block, rooted, rooted, all, all, ints, ints}[which]);
}

static void play(int seed) {
  state = seed;
  for (int i = 0; i < COMMS; i++) make_comm(&comms[i]);
  for (int i = 0; i < TYPES; i++) make_type(&types[i]);
  for (int step = 0; step < STEPS; step++) {
    Comm *comm = &comms[draw(COMMS)];
    Type *type = &types[draw(TYPES)];
    int action = draw(12);
    if (action < 5) exchange_batch(comm);
    if (action >= 5 && action < 8) do_collective(comm);
    if (action == 8) pass_one(comm);
    if (action == 9) cancel_and_fail(comm);
    if (action == 10) free_comm(comm), make_comm(comm);
    if (action == 11) free_type(type), make_type(type);
    for (int i = 0; i < BATCH; i++) note(in[i], 512);
  }
  note(in, sizeof in);
}

int main(int argc, char **argv) {
  static char buffer[STEPS * BATCH * (ROOM + MPI_BSEND_OVERHEAD)];
  char path[4096];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &world_size);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Buffer_attach(buffer, sizeof buffer);
  for (size_t i = 0; i < sizeof out / sizeof(int); i++) ((int *)out)[i] = (int)i * 7 + me;
  snprintf(path, sizeof path, "%s.%d", argv[3], me);
  FILE *results = fopen(path, "w");
  const int has_mpit = start_metrics();

  for (int seed = atoi(argv[1]); seed < atoi(argv[1]) + atoi(argv[2]); seed++) {
    play(seed);
    if (has_mpit) compare_metrics(seed);
    for (int i = 0; i < COMMS; i++) free_comm(&comms[i]);
    for (int i = 0; i < TYPES; i++) free_type(&types[i]);
    fprintf(results, "%d %llx\n", seed, (unsigned long long)digest);
  }
  if (me == 0) puts(has_mpit ? "metrics compared" : "no metrics");
  fclose(results);
  MPI_T_pvar_session_free(&session);
  MPI_T_finalize();
  return MPI_Finalize();
}
