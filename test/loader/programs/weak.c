/* Uses MPI_Bcast_c if the library has it, and asks for the contents of a datatype. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

__attribute__((weak)) int MPI_Bcast_c(void *, MPI_Count, MPI_Datatype, int, MPI_Comm);

int main(int argc, char **argv) {
  const int is_found = dlsym(RTLD_DEFAULT, "MPI_Bcast_c") != NULL, is_defined = MPI_Bcast_c != NULL;
  int rank, count;
  MPI_Aint unused;
  MPI_Datatype pair, base;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int value = rank == 0 ? 7 : 0;
  if (is_defined) MPI_Bcast_c(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (!is_defined) MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_get_contents(pair, 1, 0, 1, &count, &unused, &base);
  MPI_Type_free(&pair);
  printf("weak %d, dlsym %d, value %d\n", is_defined, is_found, value);
  return MPI_Finalize();
}
