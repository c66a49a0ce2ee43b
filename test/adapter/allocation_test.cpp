// The adapter without memory. MPI is C and has its own, so only mpit's allocations fail.
#include "adapter/fixtures.hpp"
#include "core/allocation_failure.hpp"

namespace {

/// Something of each kind that mpit allocates for. Returns the sum of MPI's codes and the
/// data.
int use_mpi() {
  constexpr int n = 200;
  int sum = 0, sent[n], received[n];
  MPI_Comm comm;
  MPI_Datatype type;
  MPI_Request r[2 * n + 1];
  sum += MPI_Comm_split(MPI_COMM_SELF, 0, 0, &comm);
  sum += MPI_Type_dup(MPI_INT, &type);
  for (int i = 0; i < n; ++i) {
    sent[i] = i;
    sum += MPI_Irecv(&received[i], 1, type, 0, i, comm, &r[i]);
    sum += MPI_Isend(&sent[i], 1, type, 0, i, comm, &r[n + i]);
  }
  sum += MPI_Ibcast(in, 1, type, 0, comm, &r[2 * n]);
  sum += MPI_Waitall(2 * n + 1, r, no_statuses);
  sum += MPI_Type_free(&type);
  sum += MPI_Comm_free(&comm);
  for (const int value : received) sum += value;
  return sum;
}

}  // namespace

TEST_CASE("A failed allocation does not affect the job, and is reported", "[allocation]") {
  REQUIRE(Cvar{"show_tables"}.write(1) == MPIT_SUCCESS);
  const Pvar sites{"site.calls"}, clock{"mpi.seconds"}, out_of_memory{"process.out_of_memory"};
  CHECK(out_of_memory.read_int() == 0);
  for (int point = 0; point < 60; ++point) {
    remaining_allocations = point;
    const int sum = use_mpi();
    remaining_allocations = -1;
    CHECK(sum == 199 * 200 / 2);
  }
  CHECK(out_of_memory.read_int() == 1);
}
