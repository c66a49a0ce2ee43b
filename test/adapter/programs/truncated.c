/* Completes a truncated receive and an intact one of 4 bytes with MPI_STATUSES_IGNORE, and prints
 * what the library returns.        usage: truncated wait|test persistent|nonblocking */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  int rank, error_class, flag = 0, code = MPI_SUCCESS, buffer[4] = {0};
  MPI_Status *volatile no_statuses = MPI_STATUSES_IGNORE;
  MPI_Request requests[2];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  for (int tag = 0; tag < 2; tag++) {
    if (rank == 1) {
      MPI_Send(buffer, tag == 0 ? 1 : 4, MPI_INT, 0, tag, MPI_COMM_WORLD);
      continue;
    }
    MPI_Probe(1, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* so the receive completes at once */
    if (strcmp(argv[2], "persistent") == 0) {
      MPI_Recv_init(&buffer[tag], 1, MPI_INT, 1, tag, MPI_COMM_WORLD, &requests[tag]);
      MPI_Start(&requests[tag]);
    } else {
      MPI_Irecv(&buffer[tag], 1, MPI_INT, 1, tag, MPI_COMM_WORLD, &requests[tag]);
    }
  }
  if (rank == 0) {
    if (strcmp(argv[1], "wait") == 0) code = MPI_Waitall(2, requests, no_statuses), flag = 1;
    while (!flag && code == MPI_SUCCESS) code = MPI_Testall(2, requests, &flag, no_statuses);
    MPI_Error_class(code, &error_class);
    printf("error class %d, null handles %d %d\n", error_class, requests[0] == MPI_REQUEST_NULL,
           requests[1] == MPI_REQUEST_NULL);
  }
  return MPI_Finalize();
}
