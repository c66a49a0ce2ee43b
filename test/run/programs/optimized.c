/* MPI calls that -O2 inlines or turns into jumps. */
#include <mpi.h>

static int value, sum;

[[gnu::noinline]] int synchronize(MPI_Comm comm) { return MPI_Barrier(comm); /* a tail call */ }

[[gnu::noinline]] int finish_step(void) { return synchronize(MPI_COMM_WORLD); }

[[gnu::always_inline]] static inline void broadcast(void) {
  MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD); /* an inlined call */
}

[[gnu::noinline]] int reduce(int argument_count) {
  if (argument_count > 1) return MPI_Scan(&value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  return MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  finish_step();
  broadcast();
  reduce(argc); /* an ambiguous tail call */
  return MPI_Finalize();
}
