/* A sampling tool: a 10 kHz signal handler starts, stops, reads and resets the layer's variables
 * while its thread is inside MPI and inside mpit. Prints the bytes sent, and those that the handler
 * read. */
#include <mpit/mpi.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { SAMPLES = 2000, BUCKETS = 64, TOGGLED = 4 };

static MPIT_Perfvar_session steady, churning;
static MPIT_Perfvar_handle messages, sizes, state, toggled[TOGGLED];
static atomic_ullong messages_taken, sizes_taken;
static atomic_int samples, samples_in_mpi, failures;

static void expect(int code) { failures += code != MPIT_SUCCESS; }

static MPIT_Perfvar_handle measure(MPIT_Perfvar_session session, const char *name, MPI_Comm comm) {
  int index = -1;
  MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL;
  MPIT_Perfvar_handle handle = MPIT_PERFVAR_HANDLE_NULL;
  expect(MPIT_MPI_Resource_communicator(&comm, &resource));
  expect(MPIT_Perfvar_get_index(name, &index));
  expect(MPIT_Perfvar_handle_allocate(session, index, resource, &handle));
  return handle;
}

static void take_values(void) {
  unsigned long long values[BUCKETS] = {0};
  expect(MPIT_Perfvar_readreset(steady, messages, values));
  messages_taken += values[0];
  expect(MPIT_Perfvar_readreset(steady, sizes, values));
  for (int i = 0; i < BUCKETS; i++) sizes_taken += values[i];

  expect(MPIT_Perfvar_start(churning, MPIT_PERFVAR_ALL_HANDLES));
  for (int i = 0; i < TOGGLED; i++) expect(MPIT_Perfvar_read(churning, toggled[i], values));
  expect(MPIT_Perfvar_reset(churning, MPIT_PERFVAR_ALL_HANDLES));
  if (samples % 2) expect(MPIT_Perfvar_stop(churning, MPIT_PERFVAR_ALL_HANDLES));
}

static void sample(int signal_number) {
  int activity = 0; /* outside MPI */
  (void)signal_number;
  if (samples >= SAMPLES) return;
  expect(MPIT_Perfvar_read(steady, state, &activity));
  samples_in_mpi += activity != 0;
  take_values();
  samples++;
}

static void send_to_self(MPI_Comm comm) {
  int out = 1, in;
  MPI_Request request;
  MPI_Irecv(&in, 1, MPI_INT, 0, 0, comm, &request);
  MPI_Send(&out, 1, MPI_INT, 0, 0, comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  /* The MPI library's own threads inherit this mask, so the signal reaches only the main one. */
  sigset_t tick;
  sigemptyset(&tick);
  sigaddset(&tick, SIGALRM);
  sigprocmask(SIG_BLOCK, &tick, NULL);
  MPI_Init(&argc, &argv);

  expect(MPIT_Init());
  expect(MPIT_Perfvar_session_create(&steady));
  expect(MPIT_Perfvar_session_create(&churning));
  messages = measure(steady, "mpit.p2p.sent_messages", MPI_COMM_SELF);
  sizes = measure(steady, "mpit.p2p.sent_sizes", MPI_COMM_SELF);
  state = measure(steady, "mpit.mpi.state", MPI_COMM_SELF);
  const char *const names[TOGGLED] = {"mpit.mpi.seconds", "mpit.requests.pending_high",
                                      "mpit.comm.sent_bytes", "mpit.peer.recv_wait_seconds"};
  for (int i = 0; i < TOGGLED; i++) toggled[i] = measure(churning, names[i], MPI_COMM_SELF);
  expect(MPIT_Perfvar_start(steady, MPIT_PERFVAR_ALL_HANDLES));

  const struct sigaction action = {.sa_handler = sample, .sa_flags = SA_RESTART};
  sigaction(SIGALRM, &action, NULL);
  sigprocmask(SIG_UNBLOCK, &tick, NULL);
  ualarm(100, 100);
  unsigned long long sent = 0;
  while (samples < SAMPLES) {
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    MPIT_Perfvar_handle passing = measure(churning, "mpit.comm.sent_messages", comm);
    for (int i = 0; i < 10; i++, sent += 2) send_to_self(comm), send_to_self(MPI_COMM_SELF);
    MPI_Comm_free(&comm);
    take_values();
    expect(MPIT_Perfvar_handle_free(churning, &passing));
  }
  ualarm(0, 0);
  sigprocmask(SIG_BLOCK, &tick, NULL);
  take_values();

  printf("%llu %llu %llu %d %d\n", sent, messages_taken, sizes_taken, samples_in_mpi, failures);
  MPIT_Finalize();
  return MPI_Finalize();
}
