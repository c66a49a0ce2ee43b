// Point-to-point traffic, and the calls that complete it.
#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <random>
#include <set>
#include <thread>

#include "adapter/fixtures.hpp"

namespace {

struct MessageEvent {
  MPIT_MPI_Resource comm;
  int peer, tag;
  Count bytes, comm_identity;
  MPIT_MPI_Resource request;
  Count start_ticks;
};

void send_to_self(MPI_Comm comm, int bytes, int tag = 0) {
  MPI_Sendrecv(out, bytes, MPI_BYTE, 0, tag, in, sizeof in, MPI_BYTE, 0, tag, comm, no_status);
}

}  // namespace

TEST_CASE("A message counts for its function, process, peer, communicator and datatype", "[1]") {
  const ScopedComm comm{MPI_COMM_SELF};
  const Pvar calls{"mpi.calls"}, sends{"MPI_Send.calls"}, send_bytes{"MPI_Send.bytes"};
  const Pvar receive_bytes{"MPI_Irecv.bytes"}, sent{"p2p.sent_bytes"},
      received_total{"p2p.received_bytes"};
  const Pvar sizes{"p2p.sent_sizes"}, to{"peer.sent_bytes"}, from{"peer.received_messages"};
  const Pvar on_comm{"comm.sent_bytes", get_comm_id(comm)};
  const Pvar elsewhere{"comm.sent_bytes", get_comm_id(MPI_COMM_WORLD)};
  const Pvar inexact{"comm.inexact_receives", get_comm_id(comm)};
  const Pvar uses{"type.uses", get_type_id(MPI_INT)},
      type_bytes{"type.bytes", get_type_id(MPI_INT)};

  MPI_Request request;
  MPI_Irecv(in, 1000, MPI_INT, 0, 0, comm, &request);
  MPI_Send(out, 3, MPI_INT, 0, 0, comm);
  CHECK(*sent == 12);
  CHECK(*received_total == 0);
  MPI_Wait(&request, no_status);
  int rank = 0;
  MPI_Comm_rank(comm, &rank);

  CHECK(*calls == 3);
  CHECK(Counts{*sends, *send_bytes, *receive_bytes, *received_total} == Counts{1, 12, 12, 12});
  CHECK(Counts{*to, *from, *on_comm, *elsewhere, *inexact} == Counts{12, 1, 12, 0, 1});
  CHECK(Counts{*uses, *type_bytes} == Counts{2, 24});
  CHECK(sizes.read_all()[4] == 1);
}

TEST_CASE("Sizes fall into classes by their highest bit", "[1]") {
  const Pvar sizes{"p2p.sent_sizes"};
  for (const int bytes : {0, 1, 2, 3, 4, 1023, 1024}) send_to_self(MPI_COMM_SELF, bytes);
  Counts expected{1, 1, 2, 1, 0, 0, 0, 0, 0, 0, 1, 1};
  expected.resize(64);
  CHECK(sizes.read_all() == expected);
}

TEST_CASE("Every completion call counts real bytes, with statuses ignored", "[1]") {
  constexpr int n = 200;
  int flag = 0, index = 0, done = 0, indices[2 * n];
  MPI_Request r[2 * n];
  const auto each = [&](const auto &complete) {
    for (MPI_Request &request : r) {
      while (request != MPI_REQUEST_NULL) complete(&request);
    }
  };
  const std::function<void(MPI_Request *)> completers[] = {
      [&](MPI_Request *one) { MPI_Wait(one, no_status); },
      [&](MPI_Request *one) { MPI_Test(one, &flag, no_status); },
      [&](MPI_Request *) { MPI_Waitall(2 * n, r, no_statuses); },
      [&](MPI_Request *) { MPI_Testall(2 * n, r, &flag, no_statuses); },
      [&](MPI_Request *) { MPI_Waitany(2 * n, r, &index, no_status); },
      [&](MPI_Request *) { MPI_Testany(2 * n, r, &index, &flag, no_status); },
      [&](MPI_Request *) { MPI_Waitsome(2 * n, r, &done, indices, no_statuses); },
      [&](MPI_Request *) { MPI_Testsome(2 * n, r, &done, indices, no_statuses); },
      [&](MPI_Request *one) {
        for (int twice = 0; twice < 2; ++twice) MPI_Request_get_status(*one, &flag, no_status);
        MPI_Wait(one, no_status);
      }};
  for (const auto &completer : completers) {
    const Pvar bytes{"p2p.received_bytes"}, messages{"p2p.received_messages"};
    const Pvar pending{"requests.pending"}, high{"requests.pending_high"}, live{"live.requests"};
    for (int i = 0; i < n; ++i) {
      MPI_Irecv(in + 256 * i, 256, MPI_BYTE, MPI_ANY_SOURCE, i, MPI_COMM_SELF, &r[2 * i]);
      MPI_Isend(out, i, MPI_BYTE, 0, i, MPI_COMM_SELF, &r[2 * i + 1]);
    }
    const Pvar low{"requests.pending_low"};
    CHECK(*low == 2 * n);
    each(completer);
    CHECK(Counts{*bytes, *messages} == Counts{n * (n - 1) / 2, n});
    CHECK(Counts{*pending, *high, *low, *live} == Counts{0, 2 * n, 0, 0});
  }
}

TEST_CASE("A cancelled receive, MPI_PROC_NULL and a failed call are no message", "[1]") {
  const ScopedComm comm{MPI_COMM_SELF};
  const Pvar sent{"p2p.sent_messages"}, received_total{"p2p.received_messages"},
      pending{"requests.pending"};
  const Pvar sends{"MPI_Send.calls"}, bytes{"MPI_Send.bytes"};
  MPI_Request r[3];
  MPI_Irecv(in, 8, MPI_BYTE, 0, 0, comm, &r[0]);
  MPI_Cancel(&r[0]);
  MPI_Irecv(in, 8, MPI_BYTE, MPI_PROC_NULL, 0, comm, &r[1]);
  MPI_Isend(out, 8, MPI_BYTE, MPI_PROC_NULL, 0, comm, &r[2]);
  CHECK(*pending == 3);
  MPI_Waitall(3, r, no_statuses);
  MPI_Recv(in, 8, MPI_BYTE, MPI_PROC_NULL, 0, comm, no_status);
  CHECK(MPI_Send(out, 8, MPI_BYTE, 99, 0, comm) != MPI_SUCCESS);
  CHECK(MPI_Send(out, 8, MPI_DATATYPE_NULL, 0, 0, comm) != MPI_SUCCESS);
  CHECK(Counts{*sent, *received_total, *pending, *sends, *bytes} == Counts{0, 0, 0, 2, 0});
}

TEST_CASE("A truncated receive ends its request, moves no bytes and spares the others", "[2]") {
  const ScopedComm comm{MPI_COMM_WORLD};
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  const Pvar received_total{"p2p.received_bytes"}, pending{"requests.pending"};
  if (get_world_rank() == 0) {
    for (int tag = 0; tag < 3; ++tag) MPI_Send(out, 100, MPI_BYTE, 1, tag, comm);
  } else {
    MPI_Request r[3];
    for (int tag = 0; tag < 3; ++tag) {
      MPI_Irecv(in + 100 * tag, tag == 1 ? 10 : 100, MPI_BYTE, 0, tag, comm, &r[tag]);
    }
    MPI_Status statuses[3];
    CHECK(MPI_Waitall(3, r, statuses) != MPI_SUCCESS);
    for (MPI_Request &request : r) MPI_Wait(&request, no_status);
    CHECK(Counts{*received_total, *pending} == Counts{200, 0});
  }
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
}

TEST_CASE("A persistent send counts at each start, under the function that made it", "[1]") {
  const Pvar messages{"p2p.sent_messages"}, bytes{"MPI_Send_init.bytes"};
  const Pvar received_total{"MPI_Recv_init.bytes"}, pending{"requests.pending"},
      live{"live.requests"};
  MPI_Request r[2];
  MPI_Recv_init(in, 200, MPI_BYTE, 0, 0, MPI_COMM_SELF, &r[0]);
  MPI_Send_init(out, 100, MPI_BYTE, 0, 0, MPI_COMM_SELF, &r[1]);
  const Pvar starts{"request.starts", get_resource(r[1], MPIT_BIND_MPI_REQUEST)};
  CHECK(Counts{*messages, *pending, *live} == Counts{0, 0, 2});
  for (int i = 0; i < 5; ++i) {
    MPI_Startall(2, r);
    MPI_Waitall(2, r, no_statuses);
  }
  MPI_Waitall(2, r, no_statuses);
  for (MPI_Request &request : r) MPI_Request_free(&request);
  CHECK(Counts{*messages, *bytes, *received_total, *starts, *pending, *live} ==
        Counts{5, 500, 500, 5, 0, 0});
}

TEST_CASE("Probes count their wildcards and empty polls, and matched messages their bytes", "[1]") {
  const ScopedComm comm{MPI_COMM_SELF};
  const Pvar empty{"p2p.empty_polls"}, live{"live.messages"};
  const Pvar blocking{"MPI_Mrecv.bytes"}, posted{"MPI_Imrecv.bytes"};
  const Pvar probes{"comm.any_source_probes", get_comm_id(comm)};
  const Pvar any_source{"comm.any_source_receives", get_comm_id(comm)};
  const Pvar any_tag{"comm.any_tag_receives", get_comm_id(comm)};
  int flag = 0;
  MPI_Message first, second;
  MPI_Request r[3];
  MPI_Iprobe(MPI_ANY_SOURCE, 0, comm, &flag, no_status);
  MPI_Improbe(0, MPI_ANY_TAG, comm, &flag, &first, no_status);
  CHECK(Counts{*empty, *probes, *any_source, *any_tag} == Counts{2, 1, 0, 0});

  MPI_Isend(out, 10, MPI_BYTE, 0, 1, comm, &r[0]);
  MPI_Isend(out, 20, MPI_BYTE, 0, 2, comm, &r[1]);
  MPI_Mprobe(MPI_ANY_SOURCE, 1, comm, &first, no_status);
  MPI_Mprobe(0, MPI_ANY_TAG, comm, &second, no_status);
  const MPIT_MPI_Resource message = get_resource(second, MPIT_BIND_MPI_MESSAGE);
  CHECK(*live == 2);
  MPI_Mrecv(in, 100, MPI_BYTE, &first, no_status);
  MPI_Imrecv(in, 100, MPI_BYTE, &second, &r[2]);
  CHECK(get_state(message) == MPIT_RESOURCE_FREED);
  MPI_Waitall(3, r, no_statuses);
  CHECK(get_state(message) == MPIT_RESOURCE_DESTROYED);
  CHECK(Counts{*blocking, *posted, *live, *any_source, *any_tag} == Counts{10, 20, 0, 1, 1});

  MPI_Mprobe(MPI_PROC_NULL, 0, comm, &first, no_status);
  MPI_Mrecv(in, 100, MPI_BYTE, &first, no_status);
  CHECK(Counts{*blocking, *live} == Counts{10, 0});
}

TEST_CASE("Tests of a request count as its polls", "[1]") {
  MPI_Request request;
  MPI_Irecv(in, 1, MPI_BYTE, 0, 0, MPI_COMM_SELF, &request);
  const Pvar polls{"request.polls", get_resource(request, MPIT_BIND_MPI_REQUEST)};
  const Pvar empty{"p2p.empty_polls"};
  int flag = 0, index = 0;
  MPI_Test(&request, &flag, no_status);
  MPI_Testany(1, &request, &index, &flag, no_status);
  MPI_Testsome(1, &request, &flag, &index, no_statuses);
  MPI_Send(out, 1, MPI_BYTE, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, no_status);
  CHECK(Counts{*polls, *empty} == Counts{3, 3});
}

TEST_CASE("Messages and completed requests raise their events", "[1]") {
  ScopedComm comm{MPI_COMM_SELF};
  struct Completed {
    MPIT_MPI_Resource request;
    int function, error;
  };
  Listener<MessageEvent> sent{"message.sent"}, received{"message.received"};
  Listener<MessageEvent> sent_here{"comm.message_sent", &comm.comm};
  Listener<MessageEvent> received_here{"comm.message_received", &comm.comm};
  Listener<Completed> completed{"request.completed"};
  MPI_Request request;
  MPI_Irecv(in, 100, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request);
  const MPIT_MPI_Resource receive = get_resource(request, MPIT_BIND_MPI_REQUEST);
  MPI_Send(out, 7, MPI_BYTE, 0, 42, comm);
  MPI_Wait(&request, no_status);
  for (int i = 0; i < 9; ++i) send_to_self(MPI_COMM_SELF, 1);

  CHECK(Counts{sent.received.size(), received.received.size()} == Counts{10, 10});
  CHECK(Counts{sent_here.received.size(), received_here.received.size()} == Counts{1, 1});
  for (const MessageEvent &event : {sent.received.at(0), received.received.at(0)}) {
    CHECK(std::tuple{event.comm, event.peer, event.tag, event.bytes} ==
          std::tuple{get_comm_id(comm), 0, 42, Count{7}});
  }
  const MessageEvent &send = sent.received.at(0), &arrival = received.received.at(0);
  const Count identity = *Pvar{"comm.identity", get_comm_id(comm)};
  CHECK(Counts{send.comm_identity, arrival.comm_identity} == Counts{identity, identity});
  CHECK(Counts{send.request, arrival.request} == Counts{MPIT_MPI_RESOURCE_NULL, receive});
  CHECK((arrival.start_ticks > 0 && arrival.start_ticks < send.start_ticks));
  REQUIRE(completed.received.size() == 1);
  CHECK(completed.received[0].request == receive);
}

TEST_CASE("Every call emits an event at its start and at its end", "[1]") {
  send_to_self(MPI_COMM_SELF, 1);  // so that the next one could take the fast path
  Listener<int> entered{"call.enter"}, exited{"call.exit"};
  send_to_self(MPI_COMM_SELF, 1);
  MPI_Barrier(MPI_COMM_SELF);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_SELF, &rank);
  REQUIRE(entered.received.size() == 2);
  CHECK(entered.received[0] != entered.received[1]);
  CHECK(exited.received == entered.received);
}

TEST_CASE("A truncated receive is no message, however it is noticed", "[2]") {
  const ScopedComm comm{MPI_COMM_WORLD};
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  const Pvar messages{"p2p.received_messages"}, live{"live.messages"};
  if (get_world_rank() == 0) {
    for (int tag = 0; tag < 2; ++tag) MPI_Send(out, 100, MPI_BYTE, 1, tag, comm);
  } else {
    MPI_Request request;
    MPI_Irecv(in, 10, MPI_BYTE, 0, 0, comm, &request);
    for (int flag = 0; MPI_Request_get_status(request, &flag, no_status) == MPI_SUCCESS && !flag;) {
    }
    MPI_Wait(&request, no_status);
    MPI_Message message;
    MPI_Mprobe(0, 1, comm, &message, no_status);
    CHECK(MPI_Mrecv(in, 10, MPI_BYTE, &message, no_status) != MPI_SUCCESS);
    CHECK(Counts{*messages, *live} == Counts{0, 0});
  }
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
}

TEST_CASE("A child that is forked while another thread is in MPI can use the lock", "[fork]") {
  const Pvar members{"comm.members", get_comm_id(MPI_COMM_SELF)};
  const std::jthread other{[](const std::stop_token &stop) {
    for (int flag = 0; !stop.stop_requested();) MPI_Iprobe(0, 0, MPI_COMM_SELF, &flag, no_status);
  }};
  for (int round = 0; round < 100; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      _exit(members.read_int());
    }
    int status = -1;
    waitpid(child, &status, 0);
    REQUIRE(status == 0);
  }
}

TEST_CASE("Threads that send at once are counted exactly", "[threads]") {
  const Pvar sent{"p2p.sent_messages"}, received_total{"p2p.received_bytes"},
      pending{"requests.pending"};
  const auto work = [](int tag, int messages) {
    char data[8];
    for (int i = 0; i < messages; ++i) {
      MPI_Request r[2];
      MPI_Irecv(data, 8, MPI_BYTE, 0, tag, MPI_COMM_SELF, &r[0]);
      MPI_Isend(out, tag, MPI_BYTE, 0, tag, MPI_COMM_SELF, &r[1]);
      MPI_Waitall(2, r, no_statuses);
    }
  };
  // The first run is long enough for this thread to have the lock's bias.
  work(1, 5000);
  {
    const std::jthread other{work, 2, 20000};
    work(1, 20000);
  }
  for (int i = 0; i < 1000; ++i) std::jthread{work, 3, 1};
  CHECK(Counts{*sent, *received_total, *pending} == Counts{46000, 25000 + 40000 + 3000, 0});
}

TEST_CASE("A handle that passes between threads is not taken for the other's request",
          "[threads]") {
  constexpr Count messages = 20000;
  MPI_Comm comms[2];
  for (MPI_Comm &comm : comms) MPI_Comm_dup(MPI_COMM_SELF, &comm);
  const Pvar first{"comm.received_bytes", get_comm_id(comms[0])};
  const Pvar second{"comm.received_bytes", get_comm_id(comms[1])};
  const auto work = [](MPI_Comm comm, int bytes) {
    char data[8];
    for (Count i = 0; i < messages; ++i) {
      MPI_Request receive;
      MPI_Irecv(data, 8, MPI_BYTE, 0, 0, comm, &receive);
      MPI_Send(out, bytes, MPI_BYTE, 0, 0, comm);
      MPI_Wait(&receive, no_status);
    }
  };
  {
    const std::jthread other{work, comms[1], 7};
    work(comms[0], 2);
  }
  CHECK(Counts{*first, *second} == Counts{2 * messages, 7 * messages});
  for (MPI_Comm &comm : comms) MPI_Comm_free(&comm);
}

TEST_CASE("Requests that share a handle end once each, in any order of calls", "[1]") {
  const Pvar pending{"requests.pending"}, live{"live.requests"};
  std::mt19937 random{1};
  std::vector<MPI_Request> requests;
  for (int step = 0; step < 5000; ++step) {
    if (requests.empty() || random() % 5 < 3) {
      MPI_Isend(out, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF, &requests.emplace_back());
    } else {
      const auto from = static_cast<int>(random() % requests.size());
      const int count = std::min(static_cast<int>(requests.size()) - from, 3);
      int index = 0, flag = 0;
      if (step % 3 == 0) MPI_Waitany(count, &requests[from], &index, no_status);
      if (step % 3 == 1) MPI_Testall(count, &requests[from], &flag, no_statuses);
      if (step % 3 == 2) MPI_Request_get_status(requests[from], &flag, no_status);
      std::erase(requests, MPI_REQUEST_NULL);
    }
    REQUIRE(Counts{*pending, *live} == Counts{requests.size(), requests.size()});
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), no_statuses);
  CHECK(Counts{*pending, *live} == Counts{0, 0});
}

TEST_CASE("A buffered persistent send is followed through its restarts", "[1]") {
  std::vector<char> buffer(1 << 20);
  std::vector<char> data(100000);
  MPI_Buffer_attach(buffer.data(), static_cast<int>(buffer.size()));
  const Pvar sent{"MPI_Bsend_init.bytes"}, pending{"requests.pending"}, live{"live.requests"};
  MPI_Request send;
  MPI_Bsend_init(data.data(), 100000, MPI_BYTE, 0, 0, MPI_COMM_SELF, &send);
  for (int i = 0; i < 3; ++i) {
    MPI_Start(&send);
    MPI_Wait(&send, no_status);
  }
  for (int i = 0; i < 3; ++i)
    MPI_Recv(data.data(), 100000, MPI_BYTE, 0, 0, MPI_COMM_SELF, no_status);
  MPI_Request_free(&send);
  CHECK(Counts{*sent, *pending, *live} == Counts{300000, 0, 0});
  void *detached = nullptr;
  int size = 0;
  MPI_Buffer_detach(&detached, &size);
}

#if MPI_VERSION >= 4
TEST_CASE("Large-count forms count under their plain names, in 64 bits", "[1]") {
  const Pvar calls{"MPI_Bcast.calls"}, bytes{"MPI_Bcast.bytes"};
  MPI_Bcast_c(out, MPI_Count{3} << 30, MPI_BYTE, 0, MPI_COMM_SELF);  // one rank reads nothing
  CHECK(Counts{*calls, *bytes} == Counts{1, 3221225472});
}

TEST_CASE("A partitioned transfer is one message at each start", "[2]") {
  const Pvar sent{"MPI_Psend_init.bytes"}, received_total{"MPI_Precv_init.bytes"};
  const Pvar messages{get_world_rank() == 0 ? "p2p.sent_messages" : "p2p.received_messages"};
  MPI_Request request;
  if (get_world_rank() == 0) {
    MPI_Psend_init(out, 4, 10, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  } else {
    MPI_Precv_init(in, 4, 10, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  }
  for (int round = 0; round < 3; ++round) {
    MPI_Start(&request);
    if (get_world_rank() == 0) MPI_Pready_range(0, 3, request);
    MPI_Wait(&request, no_status);
  }
  MPI_Request_free(&request);
  CHECK(Counts{*sent + *received_total, *messages} == Counts{480, 3});
}

TEST_CASE("MPI_Isendrecv counts no bytes that the library does not report", "[2]") {
  const Pvar to{"peer.sent_bytes"}, from{"peer.received_messages"}, bytes{"p2p.received_bytes"};
  const Pvar unknown{"p2p.assumed_receives"};
  const int other = 1 - get_world_rank();
  MPI_Request request;
  MPI_Isendrecv(out, 30, MPI_BYTE, other, 0, in, 99, MPI_BYTE, other, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, no_status);
  CHECK(Counts{to.read_all()[other], from.read_all()[other]} == Counts{30, 1});
  CHECK(Counts{bytes.read_and_reset(), unknown.read_and_reset()} == Counts{0, 1});
  CHECK(read_notes().contains("MPI_Isendrecv"));

  MPI_Isendrecv(out, 30, MPI_BYTE, MPI_PROC_NULL, 0, in, 99, MPI_BYTE, other, 0, MPI_COMM_WORLD,
                &request);
  MPI_Send(out, 4, MPI_BYTE, other, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, no_status);
  CHECK(Counts{*bytes, *unknown} == Counts{4, 0});
}
#endif

// The sleeps give lower bounds, which no load on the machine can break.
TEST_CASE("Blocked time goes to the peer that was waited for", "[2]") {
  const ScopedComm comm{MPI_COMM_WORLD};
  const Pvar receiving{"peer.recv_wait_seconds"}, sending{"peer.send_wait_seconds"};
  const Pvar in_waits{"MPI_Waitall.seconds"}, on_comm{"comm.seconds", get_comm_id(comm)};
  const Pvar all{"mpi.seconds"}, share{"mpi.time_share"};
  if (get_world_rank() == 0) {
    MPI_Request r[3];
    MPI_Irecv(in, 1, MPI_BYTE, 1, 0, comm, &r[0]);
    MPI_Irecv(in + 1, 1, MPI_BYTE, 0, 0, comm, &r[1]);
    MPI_Isend(out, 1, MPI_BYTE, 0, 0, comm, &r[2]);
    MPI_Send(out, 0, MPI_BYTE, 1, 1, comm);
    const double before = sending.read_all<double>()[1];
    MPI_Waitall(3, r, no_statuses);
    CHECK(receiving.read_all<double>()[0] == Approx(in_waits.read_double() / 2));
    CHECK(receiving.read_all<double>()[1] == Approx(in_waits.read_double() / 2));
    CHECK(sending.read_all<double>() == std::vector{0.0, before});

    const Pvar in_ssend{"MPI_Ssend.seconds"};
    MPI_Ssend(out, 1, MPI_BYTE, 1, 2, comm);
    CHECK(sending.read_all<double>()[1] == Approx(before + in_ssend.read_double()));
    CHECK(on_comm.read_double() == Approx(all.read_double()));
    CHECK(all.read_double() > 0.01);
    CHECK(share.read_double() > 0);
    CHECK(share.read_double() <= 1);
  } else {
    MPI_Recv(in, 0, MPI_BYTE, 0, 1, comm, no_status);
    usleep(50000);
    MPI_Send(out, 1, MPI_BYTE, 0, 0, comm);
    usleep(50000);
    MPI_Recv(in, 1, MPI_BYTE, 0, 2, comm, no_status);
  }
}

TEST_CASE("A shift with MPI_PROC_NULL at the ends has a message fewer than calls", "[4]") {
  const Pvar calls{"MPI_Send.calls"}, messages{"p2p.sent_messages"};
  const int rank = get_world_rank();
  MPI_Send(out, 8, MPI_BYTE, rank < 3 ? rank + 1 : MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  MPI_Recv(in, 8, MPI_BYTE, rank > 0 ? rank - 1 : MPI_PROC_NULL, 0, MPI_COMM_WORLD, no_status);
  CHECK(Counts{*calls, *messages} == Counts{1, rank < 3});
}

TEST_CASE("Peers are world ranks through any communicator", "[4]") {
  const int rank = get_world_rank();
  const auto check_ring = [&](MPI_Comm comm, int to, int world_to, int world_from) {
    const Pvar sent{"peer.sent_bytes"}, received_total{"peer.received_bytes"};
    MPI_Sendrecv(out, 5, MPI_BYTE, to, 0, in, 9, MPI_BYTE, MPI_ANY_SOURCE, 0, comm, no_status);
    Counts expected_sent(4), expected_received(4);
    expected_sent[world_to] = expected_received[world_from] = 5;
    CHECK(sent.read_all() == expected_sent);
    CHECK(received_total.read_all() == expected_received);
  };
  MPI_Comm reversed, shuffled, half, inter;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  check_ring(reversed, (3 - rank + 1) % 4, (rank + 3) % 4, (rank + 1) % 4);

  const int order[] = {2, 0, 3, 1}, new_rank[] = {1, 3, 0, 2};
  MPI_Comm_split(MPI_COMM_WORLD, 0, new_rank[rank], &shuffled);
  const int next = (new_rank[rank] + 1) % 4;
  check_ring(shuffled, next, order[next], order[(new_rank[rank] + 3) % 4]);
  CHECK(Pvar{"comm.members", get_comm_id(shuffled)}.read_all<int>() == std::vector{2, 0, 3, 1});

  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 7, &inter);
  check_ring(inter, rank / 2, rank ^ 1, rank ^ 1);

  // Identities agree among members, and differ between communicators.
  Counts own, all(16);
  for (MPI_Comm comm : {reversed, shuffled, inter, half}) {
    own.push_back(*Pvar{"comm.identity", get_comm_id(comm)});
    MPI_Comm_free(&comm);
  }
  MPI_Allgather(own.data(), 4, MPI_UNSIGNED_LONG_LONG, all.data(), 4, MPI_UNSIGNED_LONG_LONG,
                MPI_COMM_WORLD);
  CHECK(std::set(all.begin(), all.end()).size() == 5);
  CHECK(Counts(all.begin() + 4 * (rank ^ 2), all.begin() + 4 * (rank ^ 2) + 4) == own);
}
