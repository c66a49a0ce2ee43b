/* Writes one of the library's control variables before main(). */
#include <mpi.h>
#include <stdio.h>

#ifdef OPEN_MPI
#define NAME "coll_tuned_bcast_algorithm_segmentsize"
#else
#define NAME "MPIR_CVAR_BCAST_MIN_PROCS"
#endif

__attribute__((constructor)) static void write_variable(void) {
  int level, index, count, value = 77;
  MPI_T_cvar_handle handle;
  MPI_T_init_thread(MPI_THREAD_SINGLE, &level);
  const int is_found = MPI_T_cvar_get_index(NAME, &index) == MPI_SUCCESS;
  MPI_T_cvar_handle_alloc(index, NULL, &handle, &count);
  MPI_T_cvar_write(handle, &value);
  value = 0;
  MPI_T_cvar_read(handle, &value);
  printf("found %d, wrote %d\n", is_found, value);
}
