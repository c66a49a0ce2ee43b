/* Prints tinympi's eager limit, as an application of it would find it. */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  int provided, index, count, limit;
  MPI_T_cvar_handle handle;
  if (MPI_T_init_thread(MPI_THREAD_SINGLE, &provided) ||
      MPI_T_cvar_get_index("tinympi.eager_limit", &index) ||
      MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) || MPI_T_cvar_read(handle, &limit))
    return 1;
  printf("%d\n", limit);
  return MPI_T_finalize();
}
