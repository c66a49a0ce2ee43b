// A collective's bytes are the larger of its buffers, as far as each is significant on the rank.
#include <unistd.h>

#include "adapter/fixtures.hpp"

namespace {

const auto no_type = MPI_DATATYPE_NULL;
const auto world = MPI_COMM_WORLD;
const int counts[] = {3, 5}, displacements[] = {0, 100};
const int *const no_counts = nullptr;

}  // namespace

TEST_CASE("Rooted collectives count the root's whole buffer, and ignore it elsewhere", "[2]") {
  const Pvar bytes{"collective.bytes"};
  const bool root = get_world_rank() == 1;
  const MPI_Datatype root_type = root ? MPI_INT : no_type;
  const int *root_counts = root ? counts : no_counts;
  const int own = counts[get_world_rank()];

  MPI_Bcast(in, 7, MPI_INT, 1, world);
  CHECK(bytes.read_and_reset() == 28);
  MPI_Reduce(out, in, 7, MPI_INT, MPI_SUM, 1, world);
  CHECK(bytes.read_and_reset() == 28);
  MPI_Gather(out, 3, MPI_INT, in, 3, root_type, 1, world);
  CHECK(bytes.read_and_reset() == (root ? 24 : 12));
  MPI_Gather(root ? MPI_IN_PLACE : out, 3, root ? no_type : MPI_INT, in, 3, root_type, 1, world);
  CHECK(bytes.read_and_reset() == (root ? 24 : 12));
  MPI_Gatherv(out, own, MPI_INT, in, root_counts, displacements, root_type, 1, world);
  CHECK(bytes.read_and_reset() == (root ? 32 : 12));
  MPI_Scatter(out, 3, root_type, root ? MPI_IN_PLACE : in, 3, root ? no_type : MPI_INT, 1, world);
  CHECK(bytes.read_and_reset() == (root ? 24 : 12));
  MPI_Scatterv(out, root_counts, displacements, root_type, in, own, MPI_INT, 1, world);
  CHECK(bytes.read_and_reset() == (root ? 32 : 12));
}

TEST_CASE("Collectives without a root count the same in place", "[2]") {
  const Pvar bytes{"collective.bytes"}, calls{"collective.calls"};
  const Pvar on_comm{"comm.collective_calls", get_comm_id(world)};
  const Pvar sums{"op.uses", get_resource(MPI_SUM, MPIT_BIND_MPI_OPERATOR)};
  const int same[] = {4, 4};
  const MPI_Datatype ints[] = {MPI_INT, MPI_INT};
  for (const bool in_place : {false, true}) {
    const void *from = in_place ? MPI_IN_PLACE : out;
    const MPI_Datatype type = in_place ? no_type : MPI_INT;
    const int *send_counts = in_place ? no_counts : same;
    MPI_Allgather(from, 3, type, in, 3, MPI_INT, world);
    CHECK(bytes.read_and_reset() == 24);
    MPI_Allgatherv(from, counts[get_world_rank()], type, in, counts, displacements, MPI_INT, world);
    CHECK(bytes.read_and_reset() == 32);
    MPI_Alltoall(from, 3, type, in, 3, MPI_INT, world);
    CHECK(bytes.read_and_reset() == 24);
    MPI_Alltoallv(from, send_counts, displacements, type, in, same, displacements, MPI_INT, world);
    CHECK(bytes.read_and_reset() == 32);
    MPI_Alltoallw(from, send_counts, displacements, in_place ? nullptr : ints, in, same,
                  displacements, ints, world);
    CHECK(bytes.read_and_reset() == 32);
    MPI_Allreduce(from, in, 3, MPI_INT, MPI_SUM, world);
    MPI_Scan(from, in, 3, MPI_INT, MPI_SUM, world);
    MPI_Exscan(from, in, 3, MPI_INT, MPI_SUM, world);
    CHECK(bytes.read_and_reset() == 36);
    MPI_Reduce_scatter(from, in, counts, MPI_INT, MPI_SUM, world);
    CHECK(bytes.read_and_reset() == 32);
    MPI_Reduce_scatter_block(from, in, 3, MPI_INT, MPI_SUM, world);
    CHECK(bytes.read_and_reset() == 24);
    MPI_Barrier(world);
    CHECK(Counts{bytes.read_and_reset(), calls.read_and_reset(), on_comm.read_and_reset(),
                 sums.read_and_reset()} == Counts{0, 11, 11, 5});
  }
}

TEST_CASE("A failed collective is a call without bytes, and its arguments are not read", "[1]") {
  const ScopedComm comm{MPI_COMM_SELF};
  const Pvar bytes{"collective.bytes"}, calls{"collective.calls"};
  CHECK(MPI_Bcast(in, 7, MPI_INT, 99, comm) != MPI_SUCCESS);
  CHECK(MPI_Gatherv(out, 1, MPI_INT, in, no_counts, no_counts, MPI_INT, 99, comm) != MPI_SUCCESS);
  CHECK(Counts{*bytes, *calls} == Counts{0, 2});
}

TEST_CASE("Nonblocking and persistent collectives count at each start, with events", "[2]") {
  struct Event {
    MPIT_MPI_Resource comm;
    int function, root;
    Count sequence, bytes;
  };
  const ScopedComm comm{world};
  Listener<Event> begun{"collective.begin"}, ended{"collective.end"};
  const Pvar bytes{"collective.bytes"}, calls{"collective.calls"}, sizes{"collective.sizes"};
  const Pvar pending{"requests.pending"}, posted{"MPI_Ibcast.bytes"};
  MPI_Barrier(comm);
  MPI_Request request;
  MPI_Ibcast(in, 10, MPI_INT, 1, comm, &request);
  CHECK(Counts{*bytes, *posted, *pending, ended.received.size()} == Counts{40, 40, 1, 1});
  MPI_Wait(&request, no_status);
  CHECK(Counts{sizes.read_all()[0], sizes.read_all()[6], *pending} == Counts{1, 1, 0});
  const Event &last = ended.received.at(1);
  CHECK(std::tuple{last.comm, last.root, last.sequence, last.bytes} ==
        std::tuple{get_comm_id(comm), 1, Count{2}, Count{40}});
  CHECK(begun.received.at(1).function == last.function);

#if MPI_VERSION >= 4
  const Pvar persistent{"MPI_Allreduce_init.bytes"};
  MPI_Allreduce_init(out, in, 5, MPI_INT, MPI_SUM, comm, MPI_INFO_NULL, &request);
  CHECK(Counts{*calls, *persistent} == Counts{2, 0});
  for (int i = 0; i < 3; ++i) {
    MPI_Start(&request);
    MPI_Wait(&request, no_status);
  }
  MPI_Request_free(&request);
  CHECK(Counts{*calls, *persistent, begun.received.size(), ended.received.size()} ==
        Counts{5, 60, 5, 5});
#endif
}

TEST_CASE("Neighbourhood collectives count a block for each neighbour", "[2]") {
  const Pvar bytes{"collective.bytes"};
  const int two = 2, periodic = 1, other = 1 - get_world_rank(), one = 1;
  MPI_Comm ring, arrow;
  MPI_Cart_create(world, 1, &two, &periodic, 0, &ring);
  MPI_Neighbor_allgather(out, 3, MPI_INT, in, 3, MPI_INT, ring);
  CHECK(bytes.read_and_reset() == 24);

  const int sends = get_world_rank() == 0;
  MPI_Dist_graph_create_adjacent(world, !sends, &other, &one, sends, &other, &one, MPI_INFO_NULL, 0,
                                 &arrow);
  MPI_Neighbor_alltoallv(out, counts, displacements, MPI_INT, in, counts, displacements, MPI_INT,
                         arrow);
  CHECK(bytes.read_and_reset() == 12);
  MPI_Comm_free(&ring);

  // Each rank of a grid that is not periodic has one neighbour, and five MPI_PROC_NULL.
  const int sizes[] = {2, 1, 1}, periods[] = {0, 0, 0};
  const int lengths[] = {7, 7, 9, 9, 9, 9}, offsets[] = {0, 10, 20, 30, 40, 50};
  MPI_Comm grid;
  MPI_Cart_create(world, 3, sizes, periods, 0, &grid);
  MPI_Neighbor_alltoall(out, 100, MPI_INT, in, 100, MPI_INT, grid);
  CHECK(bytes.read_and_reset() == 400);
  MPI_Neighbor_alltoallv(out, lengths, offsets, MPI_INT, in, lengths, offsets, MPI_INT, grid);
  CHECK(bytes.read_and_reset() == 28);
  MPI_Comm_free(&grid);
  MPI_Comm_free(&arrow);
}

TEST_CASE("On an intercommunicator the root counts the remote group, and its peers nothing",
          "[4]") {
  const int rank = get_world_rank();
  MPI_Comm side, inter;
  MPI_Comm_split(world, rank == 3, rank, &side);
  MPI_Intercomm_create(side, 0, world, rank == 3 ? 0 : 3, 0, &inter);
  const Pvar bytes{"collective.bytes"};
  MPI_Gather(out, 2, MPI_INT, in, 2, MPI_INT, rank == 3 ? MPI_ROOT : 0, inter);
  CHECK(bytes.read_and_reset() == (rank == 3 ? 24 : 8));
  MPI_Bcast(in, 2, MPI_INT, rank == 0 ? MPI_ROOT : rank == 3 ? 0 : MPI_PROC_NULL, inter);
  CHECK(bytes.read_and_reset() == (rank == 0 || rank == 3 ? 8 : 0));
  MPI_Comm_free(&inter);
  MPI_Comm_free(&side);
}

TEST_CASE("sync_collectives tells the wait for the last rank from the collective", "[2]") {
  const Pvar imbalance{"collective.imbalance_seconds"}, own{"collective.seconds"};
  const Pvar all{"mpi.seconds"}, barriers{"MPI_Barrier.calls"};
  MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, world);
  CHECK(imbalance.read_double() == 0);

  const Cvar sync{"sync_collectives"};
  CHECK(sync.read() == 0);
  REQUIRE(sync.write(1) == MPIT_SUCCESS);
  if (get_world_rank() == 1) usleep(200000);
  MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, world);
  REQUIRE(sync.write(0) == MPIT_SUCCESS);
  CHECK(imbalance.read_double() > (get_world_rank() == 0 ? 0.01 : 0));
  CHECK(all.read_double() == Approx(imbalance.read_double() + own.read_double()));
  CHECK(*barriers == 0);
}

TEST_CASE("sync_collectives changes only if all ranks ask at the same collective", "[2]") {
  const Cvar sync{"sync_collectives"};
  const bool is_first = get_world_rank() == 0;
  if (!is_first) CHECK(sync.write(1) == MPIT_ERR_SETNOTNOW);
  MPI_Barrier(world);

  // The root of a small broadcast does not wait.
  if (is_first) MPI_Bcast(in, 1, MPI_INT, 0, world);
  CHECK(sync.write(1) == MPIT_ERR_SETNOTNOW);
  if (!is_first) MPI_Bcast(in, 1, MPI_INT, 0, world);
  CHECK(sync.read() == 0);
  CHECK(read_notes().contains("mpit.sync_collectives stayed off"));

  REQUIRE(sync.write(1) == MPIT_SUCCESS);
  MPI_Barrier(world);
  REQUIRE(sync.write(0) == MPIT_SUCCESS);
}
