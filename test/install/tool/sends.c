/* A tool and its application in one: prints the sends that mpit counted. */
#include <mpi.h>
#include <mpit.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int index;
  unsigned long long sends = 0;
  MPIT_Perfvar_session session;
  MPIT_Perfvar_handle handle;
  MPI_Init(&argc, &argv);
  if (MPIT_Init() || MPIT_Perfvar_get_index("mpit.MPI_Send.calls", &index) ||
      MPIT_Perfvar_session_create(&session) ||
      MPIT_Perfvar_handle_allocate(session, index, MPIT_MPI_RESOURCE_NULL, &handle) ||
      MPIT_Perfvar_start(session, handle))
    return 1;
  for (int i = 0; i < 3; i++) MPI_Send(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  MPIT_Perfvar_read(session, handle, &sends);
  printf("%llu sends\n", sends);
  return MPI_Finalize();
}
