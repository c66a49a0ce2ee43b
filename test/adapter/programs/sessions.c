/* Uses MPI Sessions and never MPI_Init. Rank 0 sends 40 bytes to rank 1. */
#include <mpi.h>

int main(void) {
  MPI_Session first, second;
  MPI_Group group;
  MPI_Comm comm;
  int rank, data[10] = {0};

  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &first);
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &second);
  MPI_Session_finalize(&first);
  MPI_Group_from_session_pset(second, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "sessions", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Group_free(&group);
  MPI_Comm_rank(comm, &rank);
  if (rank == 0) MPI_Send(data, 10, MPI_INT, 1, 0, comm);
  if (rank == 1) MPI_Recv(data, 10, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
  MPI_Comm_free(&comm);
  return MPI_Session_finalize(&second);
}
