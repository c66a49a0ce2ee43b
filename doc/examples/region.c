/* Measures the bytes that one region of a program sends on one communicator.
 *   mpicc region.c $(pkg-config --cflags --libs mpit-mpi) */
#include <mpit/mpi.h>
#include <stdio.h>

static void check(int code) {
  char text[128];
  int length = sizeof text;
  if (code == MPIT_SUCCESS) return;
  MPIT_Error_string(code, text, &length);
  fprintf(stderr, "region: %s\n", text);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Passes 100 doubles to the next rank. */
static void shift(MPI_Comm comm) {
  double out[100] = {0}, in[100];
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  MPI_Sendrecv(out, 100, MPI_DOUBLE, (rank + 1) % size, 0, in, 100, MPI_DOUBLE,
               (rank + size - 1) % size, 0, comm, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Comm ring;
  MPI_Init(&argc, &argv);
  MPI_Comm_dup(MPI_COMM_WORLD, &ring);

  int index;
  MPIT_MPI_Resource resource;
  MPIT_Perfvar_session session;
  MPIT_Perfvar_handle sent;
  check(MPIT_Init());
  check(MPIT_Perfvar_get_index("mpit.comm.sent_bytes", &index));
  check(MPIT_MPI_Resource_communicator(&ring, &resource));
  check(MPIT_Perfvar_session_create(&session));
  check(MPIT_Perfvar_handle_allocate(session, index, resource, &sent));

  shift(ring); /* before the region */
  check(MPIT_Perfvar_start(session, sent));
  for (int step = 0; step < 3; step++) shift(ring);
  shift(MPI_COMM_WORLD); /* on another communicator */
  check(MPIT_Perfvar_stop(session, sent));
  MPI_Comm_free(&ring);

  unsigned long long bytes;
  check(MPIT_Perfvar_read(session, sent, &bytes)); /* the handle outlives the communicator */
  printf("the region sent %llu bytes on the ring\n", bytes);
  check(MPIT_Finalize());
  return MPI_Finalize();
}
