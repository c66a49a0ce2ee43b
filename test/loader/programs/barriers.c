/* Knows nothing of mpit. Built as a library too, for load.c. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int size;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int i = 0; i < 5; i++) MPI_Barrier(MPI_COMM_WORLD);
  printf("%d ranks, argument %s\n", size, argc > 1 ? argv[1] : "none");
  return MPI_Finalize();
}
