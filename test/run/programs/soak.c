/* Mixed traffic and object churn for the given number of seconds; test_soak.py checks it.
 * Each rank prints the number of rounds, and its resident KiB after a third and at the end. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { INTS = 4096 };

static long resident_kib(void) {
  long total = 0, resident = 0;
  FILE *statm = fopen("/proc/self/statm", "r");
  if (!statm || fscanf(statm, "%ld %ld", &total, &resident) != 2) abort();
  fclose(statm);
  return resident * (sysconf(_SC_PAGESIZE) / 1024);
}

static void ignore(void *in, void *inout, int *count, MPI_Datatype *type) {
  (void)in, (void)inout, (void)count, (void)type;
}

static void one_round(long round, int rank, int size) {
  static int out[INTS], in[INTS];
  const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  char name[32];
  MPI_Comm comm;
  MPI_Datatype pair;
  MPI_Group group;
  MPI_Info info;
  MPI_Op op;
  MPI_Request requests[2];
  MPI_Status statuses[2];

  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  snprintf(name, sizeof name, "round %ld", round);
  MPI_Comm_set_name(comm, name);
  MPI_Comm_group(comm, &group);
  MPI_Info_create(&info);
  MPI_Op_create(ignore, 1, &op);
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);

  MPI_Irecv(in, INTS, MPI_INT, MPI_ANY_SOURCE, 0, comm, &requests[0]);
  MPI_Isend(out, 1 << round % 13, MPI_INT, next, 0, comm, &requests[1]);
  MPI_Waitall(2, requests, statuses);

  MPI_Recv_init(in, 1, pair, previous, 1, comm, &requests[0]);
  MPI_Send_init(out, 1, pair, next, 1, comm, &requests[1]);
  for (int i = 0; i < 3; i++) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, statuses);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);

  MPI_Allreduce(out, in, 4, MPI_INT, op, comm);
  MPI_Pcontrol(1 + (int)(round % 100));

  MPI_Type_free(&pair);
  MPI_Op_free(&op);
  MPI_Info_free(&info);
  MPI_Group_free(&group);
  MPI_Comm_free(&comm);
}

int main(int argc, char **argv) {
  int rank, size, go_on = 1;
  long rounds = 0, early = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const double seconds = atof(argv[1]), start = MPI_Wtime();
  while (go_on) {
    one_round(rounds++, rank, size);
    const double elapsed = MPI_Wtime() - start;
    if (early == 0 && elapsed >= seconds / 3) early = resident_kib();
    go_on = elapsed < seconds;
    MPI_Bcast(&go_on, 1, MPI_INT, 0, MPI_COMM_WORLD);
  }
  printf("%ld %ld %ld\n", rounds, early, resident_kib());
  return MPI_Finalize();
}
