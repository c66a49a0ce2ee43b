#include <mpit/mpi.h>

#include "subject.h"
#include "support/run_tests.hpp"

int main(int argc, char **argv) {
  publish_subject();
  MPI_Init(&argc, &argv);
  const int status = run_tests(argc, argv);
  MPI_Finalize();
  return status;
}
