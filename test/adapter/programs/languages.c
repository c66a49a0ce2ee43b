/* What languages.F90 does, in C. Two ranks. */
#include <mpi.h>
#include <stdio.h>

static int on_delete(MPI_Comm comm, int keyval, void *value, void *state) {
  (void)comm, (void)keyval, (void)value, (void)state;
  return MPI_Barrier(MPI_COMM_SELF);
}

int main(void) {
  int rank, keyval, mine[10], theirs[20] = {0};
  MPI_Comm comm;
  MPI_Datatype pair;
  MPI_Request request;

  MPI_Init(NULL, NULL);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &keyval, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_rank(comm, &rank);
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  for (int i = 0; i < 10; i++) mine[i] = rank + i + 1;

  for (int round = 0; round < 3; round++) {
    MPI_Irecv(theirs, 10, pair, MPI_ANY_SOURCE, 0, comm, &request);
    MPI_Send(mine, 5, pair, 1 - rank, 0, comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(comm);
  }
  int odd[] = {mine[0], mine[2], mine[4], mine[6], mine[8]};
  MPI_Sendrecv(odd, 5, MPI_INT, 1 - rank, 0, theirs, 5, MPI_INT, 1 - rank, 0, comm,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(odd, 3, MPI_INT, 1 - rank, 0, theirs, 3, MPI_INT, 1 - rank, 0, comm,
               MPI_STATUS_IGNORE);
  MPI_Allreduce(MPI_IN_PLACE, theirs, 10, MPI_INT, MPI_SUM, comm);

  int sum = 0;
  for (int i = 0; i < 10; i++) sum += theirs[i];
  if (rank == 0) printf("%d\n", sum);
  MPI_Type_free(&pair);
  MPI_Comm_free(&comm);
  return MPI_Finalize();
}
