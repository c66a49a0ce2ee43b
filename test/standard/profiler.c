/* A PMPI tool: counts MPI_Barrier and MPI_T_pvar_read, and reports in MPI_Finalize. */
#include <mpi.h>
#include <stdio.h>

static int barriers, reads;

int MPI_Barrier(MPI_Comm comm) {
  barriers++;
  return PMPI_Barrier(comm);
}

int MPI_T_pvar_read(MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf) {
  reads++;
  return PMPI_T_pvar_read(session, handle, buf);
}

int MPI_Finalize(void) {
  printf("profiler: %d barriers\nprofiler: %d reads\n", barriers, reads);
  return PMPI_Finalize();
}
