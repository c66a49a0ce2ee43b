/* Prints the number of keys of an info object that MPI_T returns before MPI_Init, or "null". */
#include <mpit/mpi.h>
#include <stdio.h>

int main(void) {
  int provided, key_count;
  MPI_Info info;
  if (MPI_T_init_thread(MPI_THREAD_SINGLE, &provided) ||
      MPI_T_source_get_info(0, 0, 0, 0, 0, 0, 0, 0, &info))
    return 1;
  if (info == MPI_INFO_NULL) return puts("null") < 0;
  return MPI_Info_get_nkeys(info, &key_count) || printf("%d\n", key_count) < 0 ||
         MPI_Info_free(&info);
}
