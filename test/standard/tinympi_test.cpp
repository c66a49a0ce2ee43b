// What the example library publishes.
#include "tool.hpp"

namespace {

// Whether the send is complete without a receive.
bool is_eager(int bytes, MPI_Comm comm) {
  std::string message(bytes, 'x'), received(bytes, ' ');
  MPI_Request send = MPI_REQUEST_NULL, receive = MPI_REQUEST_NULL;
  OK(MPI_Isend(message.data(), bytes, MPI_CHAR, 0, 0, comm, &send));
  const bool eager = MPI_Wait(&send, MPI_STATUS_IGNORE) == MPI_SUCCESS;
  OK(MPI_Irecv(received.data(), bytes, MPI_CHAR, 0, 0, comm, &receive));
  OK(MPI_Wait(&receive, MPI_STATUS_IGNORE));
  OK(MPI_Wait(&send, MPI_STATUS_IGNORE));
  CHECK(received == message);
  return eager;
}

void send(int tag, MPI_Comm comm) {
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Isend(&tag, 1, MPI_INT, 0, tag, comm, &request));
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
}

int receive(int tag, MPI_Comm comm) {
  int value = -1;
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, tag, comm, &request));
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  return value;
}

}  // namespace

TEST_CASE_METHOD(Tool, "tinympi's eager limit decides which sends complete at once") {
  const int limit = 16;
  CHECK(is_eager(limit + 1, MPI_COMM_WORLD));
  OK(MPI_T_cvar_write(cvar("tinympi.eager_limit"), &limit));
  CHECK(is_eager(limit, MPI_COMM_WORLD));
  CHECK(!is_eager(limit + 1, MPI_COMM_WORLD));
}

TEST_CASE_METHOD(Tool, "tinympi shows each communicator's unexpected queue and matches") {
  MPI_Comm comm = MPI_COMM_NULL;
  OK(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
  MPI_T_pvar_handle length = pvar("tinympi.unexpected", MPI_T_PVAR_CLASS_LEVEL, &comm);
  MPI_T_pvar_handle high =
      started("tinympi.unexpected_high", MPI_T_PVAR_CLASS_HIGHWATERMARK, &comm);
  const Listener matches("tinympi.matched", MPI_T_CB_REQUIRE_MPI_RESTRICTED, &comm);
  for (const int tag : {1, 2, 3}) send(tag, comm);
  send(9, MPI_COMM_WORLD);
  MPI_T_pvar_handle low = started("tinympi.unexpected_low", MPI_T_PVAR_CLASS_LOWWATERMARK, &comm);
  CHECK(receive(2, comm) == 2);
  CHECK(receive(MPI_ANY_TAG, comm) == 1);
  CHECK(receive(MPI_ANY_TAG, MPI_COMM_WORLD) == 9);
  send(4, comm);
  OK(MPI_Comm_free(&comm));
  CHECK(matches.received == Ints{2, 1});
  CHECK(read(length) == 2);
  CHECK(read(high) == 3);
  CHECK(read(low) == 1);
}

TEST_CASE("tinympi destroys a freed communicator when its last request ends") {
  OK(MPIT_Init());
  Ints states;
  MPIT_Watch watch = MPIT_WATCH_NULL;
  OK(MPIT_Resource_watch(
      MPIT_MPI_RESOURCE_TYPE_COMMUNICATOR,
      [](MPIT_MPI_Resource, int state, void *seen) { static_cast<Ints *>(seen)->push_back(state); },
      &states, &watch));
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
  OK(MPI_Isend(nullptr, 0, MPI_INT, 0, 0, comm, &request));
  OK(MPI_Comm_free(&comm));
  CHECK(states == Ints{MPIT_RESOURCE_LIVE, MPIT_RESOURCE_FREED});
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  CHECK(states == Ints{MPIT_RESOURCE_LIVE, MPIT_RESOURCE_FREED, MPIT_RESOURCE_DESTROYED});
  OK(MPIT_Finalize());
}
