/* Calls MPI only through dlsym on the library that is named, as Julia does. */
#include <dlfcn.h>
#include <mpi.h>
#include <stddef.h>

#define LOOK_UP(name) ((typeof(&name))dlsym(library, #name))

int main(int argc, char **argv) {
  void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) : NULL;
  if (!library) return 2;
  LOOK_UP(MPI_Init)(NULL, NULL);
#ifdef OPEN_MPI
  MPI_Comm world = dlsym(library, "ompi_mpi_comm_world");
#else
  MPI_Comm world = MPI_COMM_WORLD;
#endif
  for (int i = 0; i < 3; i++) LOOK_UP(MPI_Barrier)(world);
  return LOOK_UP(MPI_Finalize)();
}
