/* An MPI program that knows nothing of mpit, and uses a plugin for a while:
 *
 *   cc -shared -fPIC cache.c -o cache.so $(pkg-config --cflags --libs mpit)
 *   mpicc.mpich application.c -o application
 *   mpit run -- mpiexec.mpich -n 2 ./application ./cache.so
 */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, found = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  void *plugin = dlopen(argc > 1 ? argv[1] : "./cache.so", RTLD_NOW);
  if (!plugin) {
    fprintf(stderr, "%s\n", dlerror());
    return MPI_Abort(MPI_COMM_WORLD, 1);
  }
  int (*look_up)(int) = (int (*)(int))dlsym(plugin, "cache_look_up");
  for (int i = 0; i < 100; i++) found += look_up(1 + i % (10 + rank));
  dlclose(plugin);

  MPI_Allreduce(MPI_IN_PLACE, &found, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%d look-ups found their key\n", found);
  return MPI_Finalize();
}
