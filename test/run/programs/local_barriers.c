// Three barriers and no messages: after TCP traffic, MPI_Finalize of MPICH 4.0 with UCX can hang.
#include <mpi.h>
#include <stddef.h>

int main(void) {
  MPI_Init(NULL, NULL);
  for (int index = 0; index < 3; index++) MPI_Barrier(MPI_COMM_SELF);
  return MPI_Finalize();
}
