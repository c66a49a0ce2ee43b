// Each test is tagged with the number of ranks that it needs, and runs on all of them.
#include <mpit/mpi.h>

#include <string_view>

#include "support/run_tests.hpp"

int main(int argc, char **argv) {
  int level = 0;
  MPIT_Init();
  MPI_T_init_thread(MPI_THREAD_MULTIPLE, &level);
  // With threads, MPICH 4.0 aborts on any call from an error handler.
  const std::string_view tag = argc > 1 ? argv[1] : "";
  const bool threads = tag == "[threads]" || tag == "[fork]";
  MPI_Init_thread(&argc, &argv, threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
  if (const int status = run_tests(argc, argv)) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
  MPI_T_finalize();
  MPIT_Finalize();
}
