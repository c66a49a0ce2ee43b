/* A collective on a communicator that only rank 0 has used in a counted call. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int rank, flag, sum = 0, one = 1;
  MPI_Comm comm;
  Dl_info library;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  dladdr(dlsym(RTLD_DEFAULT, "PMPI_Comm_rank"), &library);
  typeof(&PMPI_Comm_dup) duplicate = dlsym(dlopen(library.dli_fname, RTLD_NOW), "PMPI_Comm_dup");
  duplicate(MPI_COMM_WORLD, &comm);
  if (rank == 0) MPI_Iprobe(1, 0, comm, &flag, MPI_STATUS_IGNORE);
  MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm);
  printf("sum %d\n", sum);
  return MPI_Finalize();
}
