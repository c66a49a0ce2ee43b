/* Counts its own 5 barriers through the standard API. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int provided, index, count;
  unsigned long long barriers = 0;
  MPI_T_pvar_session session;
  MPI_T_pvar_handle handle;
  MPI_Init(&argc, &argv);
  MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
  MPI_T_pvar_session_create(&session);
  if (MPI_T_pvar_get_index("mpit.MPI_Barrier.calls", MPI_T_PVAR_CLASS_COUNTER, &index)) return 1;
  MPI_T_pvar_handle_alloc(session, index, NULL, &handle, &count);
  MPI_T_pvar_start(session, handle);
  for (int i = 0; i < 5; i++) MPI_Barrier(MPI_COMM_WORLD);
  MPI_T_pvar_read(session, handle, &barriers);
  printf("mpit: %llu barriers\n", barriers);
  MPI_T_finalize();
  return MPI_Finalize();
}
