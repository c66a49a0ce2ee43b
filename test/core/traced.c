/* Finalizes both tool APIs without having initialised them, and then sends itself a message. */
#include <mpit/mpi.h>

int main(void) {
  int sent[3] = {0}, received[8];
  MPI_Request request;
  MPI_Init(0, 0);
  if (MPI_T_finalize() != MPI_T_ERR_NOT_INITIALIZED || MPIT_Finalize() != MPIT_ERR_NOTINITIALIZED)
    return 1;
  MPI_Irecv(received, 8, MPI_INT, 0, 7, MPI_COMM_WORLD, &request);
  MPI_Send(sent, 3, MPI_INT, 0, 7, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
