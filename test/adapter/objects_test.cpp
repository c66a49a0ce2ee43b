// The lifetimes of objects, and what the application's callbacks do.
#include <malloc.h>

#include <functional>
#include <thread>

#include "adapter/fixtures.hpp"

namespace {

constexpr int live = MPIT_RESOURCE_LIVE, freed = MPIT_RESOURCE_FREED;
constexpr int destroyed = MPIT_RESOURCE_DESTROYED;

void reduce_nothing(void *, void *, int *, MPI_Datatype *) {}

int last_error_class = MPI_SUCCESS;
void save_error(MPI_Comm *, int *code, ...) {
  MPI_Error_class(*code, &last_error_class);
  MPI_Barrier(MPI_COMM_SELF);
}

template <class Handle>
void suppress_error(Handle *, int *code, ...) {
  *code = MPI_SUCCESS;
}

void throw_error(MPI_Comm *, int *, ...) { throw std::runtime_error{"MPI error"}; }

/// Checks one object's whole lifetime, twice, since the second is apt to get the first one's
/// handle.
template <class Handle>
void check_lifetime(int type, const std::string &level, const std::function<void(Handle *)> &make,
                    int (*free)(Handle *)) {
  INFO(level);
  MPIT_MPI_Resource previous = MPIT_MPI_RESOURCE_NULL;
  for (int round = 0; round < 2; ++round) {
    const Pvar live_count{"live." + level}, high{"live." + level + "_high"};
    const Count before = *live_count;
    Watcher watcher{type};
    Handle handle;
    make(&handle);
    const Handle copy = handle;
    const MPIT_MPI_Resource id = get_resource(handle, type);
    CHECK(id != previous);
    CHECK(*live_count == before + 1);
    free(&handle);
    CHECK(watcher.received == Watcher::Changes{{id, live}, {id, freed}, {id, destroyed}});
    CHECK(Counts{*live_count, *high} == Counts{before, before + 1});
    CHECK(get_resource(copy, type) == MPIT_MPI_RESOURCE_NULL);
    CHECK(get_resource(handle, type) == MPIT_MPI_RESOURCE_NULL);
    previous = id;
  }
}

MPI_Datatype create_contiguous(int count, MPI_Datatype base) {
  MPI_Datatype type;
  MPI_Type_contiguous(count, base, &type);
  MPI_Type_commit(&type);
  return type;
}

}  // namespace

TEST_CASE("An object of every type is reported once in each state", "[1]") {
  check_lifetime<MPI_Comm>(
      MPIT_BIND_MPI_COMMUNICATOR, "communicators",
      [](MPI_Comm *created) { MPI_Comm_dup(MPI_COMM_SELF, created); }, MPI_Comm_free);
  check_lifetime<MPI_Datatype>(
      MPIT_BIND_MPI_DATATYPE, "datatypes",
      [](MPI_Datatype *created) { *created = create_contiguous(2, MPI_INT); }, MPI_Type_free);
  check_lifetime<MPI_Errhandler>(
      MPIT_BIND_MPI_ERRORHANDLER, "errorhandlers",
      [](MPI_Errhandler *created) { MPI_Comm_create_errhandler(save_error, created); },
      MPI_Errhandler_free);
  check_lifetime<MPI_File>(
      MPIT_BIND_MPI_FILE, "files",
      [](MPI_File *created) {
        MPI_File_open(MPI_COMM_SELF, "lifetime.tmp",
                      MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                      created);
      },
      MPI_File_close);
  check_lifetime<MPI_Group>(
      MPIT_BIND_MPI_GROUP, "groups",
      [](MPI_Group *created) { MPI_Comm_group(MPI_COMM_WORLD, created); }, MPI_Group_free);
  check_lifetime<MPI_Op>(
      MPIT_BIND_MPI_OPERATOR, "operators",
      [](MPI_Op *created) { MPI_Op_create(reduce_nothing, 1, created); }, MPI_Op_free);
  check_lifetime<MPI_Request>(
      MPIT_BIND_MPI_REQUEST, "requests",
      [](MPI_Request *created) { MPI_Recv_init(in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, created); },
      MPI_Request_free);
  check_lifetime<MPI_Win>(
      MPIT_BIND_MPI_WINDOW, "windows",
      [](MPI_Win *created) {
        void *base = nullptr;
        MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_SELF, &base, created);
      },
      MPI_Win_free);
  static MPI_Request send;
  check_lifetime<MPI_Message>(
      MPIT_BIND_MPI_MESSAGE, "messages",
      [](MPI_Message *created) {
        MPI_Isend(out, 1, MPI_BYTE, 0, 0, MPI_COMM_SELF, &send);
        MPI_Mprobe(0, 0, MPI_COMM_SELF, created, no_status);
      },
      [](MPI_Message *message) {
        return MPI_Mrecv(in, 1, MPI_BYTE, message, no_status) | MPI_Wait(&send, no_status);
      });
  check_lifetime<MPI_Info>(MPIT_BIND_MPI_INFO, "infos", MPI_Info_create, MPI_Info_free);
#if MPI_VERSION >= 4
  check_lifetime<MPI_Session>(
      MPIT_BIND_MPI_SESSION, "sessions",
      [](MPI_Session *created) { MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, created); },
      MPI_Session_finalize);
#endif
}

TEST_CASE("Predefined objects are resources, and null or invalid handles are not", "[1]") {
  CHECK(get_state(get_type_id(MPI_DOUBLE_INT)) == live);
  CHECK(get_state(get_resource(MPI_MAXLOC, MPIT_BIND_MPI_OPERATOR)) == live);
  CHECK(get_state(get_resource(MPI_ERRORS_RETURN, MPIT_BIND_MPI_ERRORHANDLER)) == live);
  CHECK(get_comm_id(MPI_COMM_WORLD) != get_comm_id(MPI_COMM_SELF));
  CHECK(get_comm_id(MPI_COMM_NULL) == MPIT_MPI_RESOURCE_NULL);
  for (int type = 1; type < MPIT_MPI_RESOURCE_TYPE_COUNT; ++type) {
    CHECK(get_resource(Count{0x1234567812345678}, type) == MPIT_MPI_RESOURCE_NULL);
  }
}

TEST_CASE("What a pending operation uses is freed first and destroyed later", "[1]") {
  struct Event {
    MPIT_MPI_Resource id;
    int type;
  };
  Listener<Event> created{"resource.created"}, freed_events{"resource.freed"},
      destroyed_events{"resource.destroyed"};
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  MPI_Datatype base = create_contiguous(2, MPI_INT), type = create_contiguous(3, base);
  const Counts ids{get_comm_id(comm), get_type_id(base), get_type_id(type)};
  const Pvar bytes{"comm.received_bytes", ids[0]};
  MPI_Request request;
  MPI_Irecv(in, 1, type, 0, 0, comm, &request);
  MPI_Send(out, 6, MPI_INT, 0, 0, comm);
  MPI_Type_free(&base);
  MPI_Type_free(&type);
  MPI_Comm_free(&comm);
  for (const Count id : ids) CHECK(get_state(id) == freed);
  CHECK(Counts{created.received.size(), freed_events.received.size(),
               destroyed_events.received.size()} == Counts{4, 3, 0});

  MPI_Wait(&request, no_status);
  for (const Count id : ids) CHECK(get_state(id) == destroyed);
  CHECK(destroyed_events.received.size() == 4);
  CHECK(destroyed_events.received.at(0).type == MPIT_BIND_MPI_REQUEST);
  const ScopedComm successor{MPI_COMM_SELF};
  CHECK(*bytes == 24);
}

TEST_CASE("A handle that is returned twice needs two frees", "[1]") {
  MPI_Group first, second;
  MPI_Comm_group(MPI_COMM_WORLD, &first);
  MPI_Comm_group(MPI_COMM_WORLD, &second);
  const MPIT_MPI_Resource id = get_resource(first, MPIT_BIND_MPI_GROUP);
  REQUIRE(get_resource(second, MPIT_BIND_MPI_GROUP) == id);
  const Pvar uses{"group.uses", id};
  MPI_Comm comm;
  MPI_Comm_create(MPI_COMM_WORLD, first, &comm);
  MPI_Comm_free(&comm);
  MPI_Group_free(&first);
  CHECK(get_state(id) == live);
  MPI_Group_free(&second);
  CHECK(get_state(id) == destroyed);
  CHECK(*uses == 1);
}

TEST_CASE("MPI_Type_get_contents may revive a freed handle, which keeps its ID", "[1]") {
  MPI_Datatype base = create_contiguous(2, MPI_INT), type = create_contiguous(3, base), revived;
  const MPI_Datatype old_handle = base;
  const MPIT_MPI_Resource id = get_type_id(base);
  const Pvar live_count{"live.datatypes"};
  Watcher watcher{MPIT_BIND_MPI_DATATYPE};
  MPI_Type_free(&base);
  int count = 0;
  MPI_Aint unused = 0;
  MPI_Type_get_contents(type, 1, 0, 1, &count, &unused, &revived);
  CHECK((get_type_id(revived) == id) == (revived == old_handle));
  MPI_Type_free(&revived);
  CHECK(get_state(id) == freed);
  MPI_Type_free(&type);
  CHECK(std::ranges::count(watcher.received, id, &Watcher::Changes::value_type::first) == 2);
  CHECK(Counts{*live_count, get_state(id) == destroyed} == Counts{0, true});
}

// As in a halo exchange through mpi_f08, which makes and frees a datatype for each strided buffer.
TEST_CASE("A datatype that an uncounted call creates is not taken for its handle's last owner",
          "[1]") {
  static std::function<void()> task;
  MPIT_Watch watch = MPIT_WATCH_NULL;
  MPIT_Resource_watch(
      MPIT_BIND_MPI_INFO,
      [](MPIT_MPI_Resource, int state, void *) { state == live ? task() : void(); }, nullptr,
      &watch);
  const auto run_uncounted = [](std::function<void()> action) {  // a tool's callback is not counted
    task = std::move(action);
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_free(&info);
  };

  const Pvar bytes{"MPI_Isend.bytes"}, live_count{"live.datatypes"};
  MPI_Request r[6];
  for (int i = 0; i < 3; ++i) MPI_Irecv(in + 100 * i, 9, MPI_INT, 0, 0, MPI_COMM_SELF, &r[3 + i]);
  MPI_Datatype type = create_contiguous(1, MPI_INT);
  MPI_Isend(out, 1, type, 0, 0, MPI_COMM_SELF, &r[0]);
  MPI_Type_free(&type);
  for (int i = 1; i < 3; ++i) {
    run_uncounted([&] { type = create_contiguous(3 * i, MPI_INT); });
    MPI_Isend(out, 1, type, 0, 0, MPI_COMM_SELF, &r[i]);
    run_uncounted([&] { MPI_Type_free(&type); });
  }
  MPI_Waitall(6, r, no_statuses);
  CHECK(Counts{*bytes, *live_count} == Counts{4 + 12 + 24, 0});
  MPIT_Watch_free(&watch);
}

TEST_CASE("A handle that live requests share stands for the oldest", "[1]") {
  Watcher watcher{MPIT_BIND_MPI_REQUEST};
  MPI_Request r[2];
  for (MPI_Request &created : r)
    MPI_Isend(out, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF, &created);
  REQUIRE(r[0] == r[1]);
  CHECK(get_resource(r[1], MPIT_BIND_MPI_REQUEST) == watcher.received.at(0).first);
  MPI_Wait(&r[1], no_status);
  CHECK(get_resource(r[0], MPIT_BIND_MPI_REQUEST) == watcher.received.at(1).first);
  MPI_Wait(&r[0], no_status);
  CHECK(watcher.received.size() == 6);
}

TEST_CASE("A long chain of datatypes is destroyed at once", "[1]") {
  MPI_Datatype type = create_contiguous(1, MPI_INT);
  const MPIT_MPI_Resource innermost = get_type_id(type);
  for (int i = 0; i < 500; ++i) {
    MPI_Datatype inner = type;
    MPI_Type_contiguous(1, inner, &type);
    MPI_Type_free(&inner);
  }
  CHECK(get_state(innermost) == freed);
  MPI_Type_free(&type);
  CHECK(get_state(innermost) == destroyed);
}

TEST_CASE("Memory follows the live objects", "[1]") {
  MPIT_Watch watches[MPIT_MPI_RESOURCE_TYPE_COUNT]{};  // so that each object gets an ID
  for (int type = 1; type < MPIT_MPI_RESOURCE_TYPE_COUNT; ++type) {
    MPIT_Resource_watch(type, [](MPIT_MPI_Resource, int, void *) {}, nullptr, &watches[type]);
  }
  const auto get_heap_after = [](int cycles) {
    for (int i = 0; i < cycles; ++i) {
      const ScopedComm comm{MPI_COMM_SELF};
      MPI_Datatype type = create_contiguous(2, MPI_INT);
      MPI_Group group;
      MPI_Op op;
      MPI_Request request;
      MPI_Comm_group(comm, &group);
      static int tag = 0;
      MPI_Comm tagged;
      MPI_Comm_create_group(MPI_COMM_SELF, group, ++tag, &tagged);
      MPI_Comm_free(&tagged);
      MPI_Op_create(reduce_nothing, 1, &op);
      MPI_Recv_init(in, 1, type, 0, 0, comm, &request);
      MPI_Type_free(&type);
      MPI_Request_free(&request);
      MPI_Op_free(&op);
      MPI_Group_free(&group);
    }
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
  };
  const size_t warm = get_heap_after(1000);
  const char *cycles = std::getenv("MPIT_TEST_CYCLES");
  CHECK(get_heap_after(cycles ? std::stoi(cycles) : 20000) <= warm + 65536);
  for (MPIT_Watch &watch : watches) MPIT_Watch_free(&watch);
}

TEST_CASE("Calls from an attribute callback count, and the outer call once", "[1]") {
  const Pvar barriers{"MPI_Barrier.calls"}, all{"mpi.calls"};
  int keyval = 0;
  MPI_Comm_create_keyval(
      [](MPI_Comm, int, void *, void *, void *, int *copied) {
        *copied = 0;
        return MPI_Barrier(MPI_COMM_SELF);
      },
      [](MPI_Comm comm, int, void *, void *) { return MPI_Barrier(comm); }, &keyval, nullptr);
  {
    const ScopedComm comm{MPI_COMM_SELF};
    MPI_Comm_set_attr(comm, keyval, nullptr);
    const ScopedComm copy{comm.comm};
  }
  MPI_Comm_free_keyval(&keyval);
  CHECK(Counts{*barriers, *all} == Counts{2, 10});
}

TEST_CASE("An error handler runs as ever, is counted, and lasts while it is set", "[1]") {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(save_error, &handler);
  const MPIT_MPI_Resource id = get_resource(handler, MPIT_BIND_MPI_ERRORHANDLER);
  const Pvar invocations{"errhandler.invocations", id}, barriers{"MPI_Barrier.calls"};
  {
    const ScopedComm comm{MPI_COMM_SELF};
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
    MPI_Send(out, 1, MPI_INT, 99, 0, comm);
    CHECK(last_error_class == MPI_ERR_RANK);
    CHECK(get_state(id) == freed);
  }
  CHECK(get_state(id) == destroyed);
  CHECK(Counts{*invocations, *barriers} == Counts{1, 1});
}

TEST_CASE("A failure that an error handler hides creates no object and no message", "[1]") {
  MPI_Errhandler file_handler, comm_handler;
  MPI_File_create_errhandler(suppress_error<MPI_File>, &file_handler);
  MPI_Comm_create_errhandler(suppress_error<MPI_Comm>, &comm_handler);
  const Pvar files{"live.files"}, messages{"p2p.sent_messages"};

  MPI_File_set_errhandler(MPI_FILE_NULL, file_handler);
  MPI_File file = MPI_FILE_NULL;
  MPI_File_open(MPI_COMM_SELF, "missing", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
  CHECK(*files == 0);
  MPI_File_close(&file);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
  MPI_File_open(MPI_COMM_SELF, "hidden.tmp",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  CHECK(*files == 1);
  MPI_File_close(&file);

  const ScopedComm comm{MPI_COMM_SELF};
  MPI_Comm_set_errhandler(comm, comm_handler);
  for (int round = 0; round < 3; ++round) MPI_Send(out, 1, MPI_INT, 99, 0, comm);
  CHECK(*messages == 0);
  MPI_Errhandler_free(&file_handler);
  MPI_Errhandler_free(&comm_handler);
}

TEST_CASE("An exception from an error handler passes through mpit", "[1]") {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(throw_error, &handler);
  const ScopedComm comm{MPI_COMM_SELF};
  MPI_Comm_set_errhandler(comm, handler);
  MPI_Errhandler_free(&handler);
  CHECK_THROWS_AS(MPI_Send(out, 1, MPI_INT, 99, 0, comm), std::runtime_error);
  const Pvar barriers{"MPI_Barrier.calls"};
  MPI_Barrier(comm);
  CHECK(*barriers == 1);
}

TEST_CASE("Tools hear of a nonblocking duplicate when it is complete", "[1]") {
  REQUIRE(Cvar{"show_tables"}.write(1) == MPIT_SUCCESS);
  const Pvar calls{"site.calls"}, types{"site.object_type"}, live_count{"site.live"};
  const int row = Pvar{"site.count"}.read_int();
  Watcher watcher{MPIT_BIND_MPI_COMMUNICATOR};
  MPI_Comm comm;
  MPI_Request request;
  MPI_Comm_idup(MPI_COMM_SELF, &comm, &request);
  CHECK(watcher.received.empty());
  MPI_Wait(&request, no_status);
  CHECK(watcher.received == Watcher::Changes{{get_comm_id(comm), live}});
  CHECK(types.read_all<int>()[row] == MPIT_BIND_MPI_COMMUNICATOR);
  CHECK(live_count.read_all()[row] == 1);
  MPI_Comm_free(&comm);
}

TEST_CASE("A generalized request's callbacks count their calls", "[1]") {
  const Pvar infos{"MPI_Info_create.calls"}, pending{"requests.pending"};
  MPI_Request request;
  MPI_Grequest_start([](void *, MPI_Status *) { return int{MPI_SUCCESS}; },
                     [](void *) {
                       MPI_Info info;
                       MPI_Info_create(&info);
                       return MPI_Info_free(&info);
                     },
                     [](void *, int) { return int{MPI_SUCCESS}; }, nullptr, &request);
  CHECK(*pending == 1);
  MPI_Grequest_complete(request);
  MPI_Wait(&request, no_status);
  CHECK(Counts{*infos, *pending} == Counts{1, 0});
}

TEST_CASE("The state is that of the call in progress", "[1]") {
  const Pvar state{"mpi.state"};
  struct Seen {
    const Pvar &state;
    int value;
  } seen{state, -1};
  MPIT_Watch watch = MPIT_WATCH_NULL;
  MPIT_Resource_watch(
      MPIT_BIND_MPI_REQUEST,
      [](MPIT_MPI_Resource, int, void *data) {
        static_cast<Seen *>(data)->value = static_cast<Seen *>(data)->state.read_int();
      },
      &seen, &watch);
  MPI_Request request;
  MPI_Ibarrier(MPI_COMM_SELF, &request);
  CHECK(seen.value == 3);
  MPI_Wait(&request, no_status);
  CHECK(seen.value == 2);
  CHECK(state.read_int() == 0);
  MPIT_Watch_free(&watch);
}

TEST_CASE("Call sites have their calls, bytes and the objects that they leak", "[1]") {
  REQUIRE(Cvar{"show_tables"}.write(1) == MPIT_SUCCESS);
  const Pvar calls{"site.calls"}, bytes{"site.bytes"}, live_count{"site.live"};
  const int first = Pvar{"site.count"}.read_int();
  for (int i = 0; i < 3; ++i) MPI_Bcast(in, 10, MPI_BYTE, 0, MPI_COMM_SELF);
  MPI_Bcast(in, 1, MPI_BYTE, 0, MPI_COMM_SELF);
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  MPI_Comm_set_name(comm, "halo");
  const auto three = [&](const Pvar &column) {
    const Counts all = column.read_all();
    return Counts(all.begin() + first, all.begin() + first + 3);
  };
  CHECK(three(calls) == Counts{3, 1, 1});
  CHECK(three(bytes) == Counts{30, 1, 0});
  CHECK(three(live_count) == Counts{0, 0, 1});
  CHECK(Pvar{"comm.creation_site", get_comm_id(comm)}.read_int() == first + 2);
  CHECK(Pvar{"comm.name", get_comm_id(comm)}.read_all<char>().data() == std::string{"halo"});
  MPI_Comm_free(&comm);
  CHECK(three(live_count) == Counts{0, 0, 0});
}

TEST_CASE("Sites that alternate keep their own requests, and get none while nobody asks", "[1]") {
  REQUIRE(Cvar{"show_tables"}.write(1) == MPIT_SUCCESS);
  const Pvar clock{"mpi.seconds"}, bytes{"site.bytes"}, live_count{"site.live"};
  const int first = Pvar{"site.count"}.read_int();
  const auto two = [&](const Pvar &column) {
    const Counts all = column.read_all();
    return Counts(all.begin() + first, all.begin() + first + 2);
  };
  const auto exchange = [&](const Counts &expected_live) {
    MPI_Request receives[2];
    MPI_Irecv(in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &receives[0]);
    MPI_Irecv(in + 8, 1, MPI_DOUBLE, 0, 1, MPI_COMM_SELF, &receives[1]);
    CHECK(two(live_count) == expected_live);
    MPI_Send(out, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Send(out, 1, MPI_DOUBLE, 0, 1, MPI_COMM_SELF);
    MPI_Waitall(2, receives, no_statuses);
    CHECK(two(live_count) == Counts{0, 0});
  };
  {
    const Pvar calls{"site.calls"};
    const volatile int rounds = 5;  // unrolled, the loop would have more sites
    for (int i = 0; i < rounds; ++i) exchange({1, 1});
    CHECK(two(calls) == Counts{5, 5});
  }
  exchange({0, 0});
  CHECK(two(bytes) == Counts{20, 40});
}

TEST_CASE("A communicator's metrics are its other variables in one", "[1]") {
  REQUIRE(Cvar{"show_tables"}.write(1) == MPIT_SUCCESS);
  const ScopedComm comm{MPI_COMM_SELF};
  MPI_Sendrecv(out, 5, MPI_BYTE, 0, 0, in, 9, MPI_BYTE, 0, MPI_ANY_TAG, comm, no_status);
  MPI_Bcast(in, 7, MPI_BYTE, 0, comm);
  const Counts all = Pvar{"comm.figures", get_comm_id(comm)}.read_all();
  const Count identity = *Pvar{"comm.identity", get_comm_id(comm)};
  const Count site = Pvar{"comm.creation_site", get_comm_id(comm)}.read_int();
  CHECK(Counts(all.begin(), all.begin() + 6) == Counts{identity, 0, 0, 1, 0, site});
  CHECK(Counts(all.begin() + 6, all.end()) == Counts{1, 5, 1, 5, 1, 7, 0, 0, 0, 0, 1, 0, 0, 1, 0});
}

TEST_CASE("MPI_Pcontrol sets the phase, or with 2 asks for a flush", "[1]") {
  const Pvar phase{"phase"};
  Listener<int> changes{"phase.changed"};
  CHECK(phase.read_int() == 1);
  MPI_Pcontrol(0);
  CHECK(phase.read_int() == 0);
  Listener<int> flushes{"flush"};
  MPI_Pcontrol(2);
  CHECK(phase.read_int() == 0);
  CHECK(flushes.received.size() == 1);
  MPI_Pcontrol(1);
  CHECK(changes.received == std::vector{0, 1});
}

TEST_CASE("A watermark misses no peak while another thread resets its own", "[1]") {
  const Pvar live_count{"live.operators"}, high{"live.operators_high"},
      other_high{"live.operators_high"};
  const Count peak = *live_count + 1;
  const std::jthread other{[&](const std::stop_token &stop) {
    while (!stop.stop_requested()) other_high.read_and_reset();
  }};
  int missed = 0;
  for (int round = 0; round < 200000; ++round) {
    MPI_Op op;
    MPI_Op_create(reduce_nothing, 1, &op);
    MPI_Op_free(&op);
    missed += high.read_and_reset() != peak;
  }
  CHECK(missed == 0);
}
