/* Rank 0 sends 100 bytes to itself and 1,000 to rank 1. */
#include <mpi.h>

int main(int argc, char **argv) {
  static char out[1000], in[1000];
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    MPI_Sendrecv(out, 100, MPI_BYTE, 0, 0, in, 100, MPI_BYTE, 0, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Send(out, 1000, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  } else {
    MPI_Recv(in, 1000, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return MPI_Finalize();
}
