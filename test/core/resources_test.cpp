// The contract for objects, watches and finalize callbacks.
#include <cstring>
#include <optional>
#include <set>

#include "support.hpp"

namespace {

int get_state(MPIT_MPI_Resource resource) {
  int state = -1;
  OK(MPIT_Resource_get_state(resource, &state));
  return state;
}

/// A watch that runs a function object.
struct Watcher {
  using Action = std::function<void(MPIT_MPI_Resource, int)>;

  Watcher(int type, Action on_change) : action(std::move(on_change)) {
    const auto call = [](MPIT_MPI_Resource resource, int state, void *self) {
      static_cast<Watcher *>(self)->action(resource, state);
    };
    OK(MPIT_Resource_watch(type, call, this, &watch));
  }

  /// Of finalization.
  explicit Watcher(const std::function<void()> &on_finalize)
      : action([=](MPIT_MPI_Resource, int) { on_finalize(); }) {
    OK(MPIT_Finalize_watch([](void *self) { static_cast<Watcher *>(self)->action(0, 0); }, this,
                           &watch));
  }

  ~Watcher() { MPIT_Watch_free(&watch); }
  Watcher(const Watcher &) = delete;
  Watcher &operator=(const Watcher &) = delete;

  Action action;
  MPIT_Watch watch = MPIT_WATCH_NULL;
};

Watcher::Action record_in(std::string &log, char who) {
  return [&log, who](MPIT_MPI_Resource, int state) { log += {who, "LFD"[state], ' '}; };
}

struct Comm {
  u64 sends = 0;
  int size = 0;
  char name[16] = "";
  mpit_level queue{};
};

}  // namespace

TEST_CASE("an ID is never reused, and its type and state stay available") {
  const Tool tool;
  int object = 0;
  std::set<MPIT_MPI_Resource> issued{MPIT_MPI_RESOURCE_NULL};
  for (int type = comm_type; type < MPIT_MPI_RESOURCE_TYPE_COUNT; ++type) {
    const auto first = create_object(&object, type);
    CHECK(get_state(first) == MPIT_RESOURCE_LIVE);
    OK(mpit_object_report(first, MPIT_RESOURCE_FREED));
    CHECK(get_state(first) == MPIT_RESOURCE_FREED);
    OK(destroy_object(first));
    CHECK(get_state(first) == MPIT_RESOURCE_DESTROYED);

    const auto second = create_object(&object, type);
    CHECK(issued.insert(first).second);
    CHECK(issued.insert(second).second);
    CHECK(get_state(first) == MPIT_RESOURCE_DESTROYED);
    CHECK(get_state(second) == MPIT_RESOURCE_LIVE);
    int reported = -1;
    OK(MPIT_Resource_get_type(first, &reported));
    CHECK(reported == type);
    CHECK(MPIT_Resource_get_state(second + (second - first), &reported) ==
          MPIT_ERR_INVALIDRESOURCE);
    OK(destroy_object(second));
  }
}

TEST_CASE("an MPI handle resolves only to an object of the requested type that is not destroyed") {
  const Library library;
  const Tool tool;
  Comm comm;
  const auto handle = create_object(&comm);
  MPIT_MPI_Resource found = MPIT_MPI_RESOURCE_NULL;
  CHECK(MPIT_Get_resource(&handle, comm_type, &found) == MPIT_ERR_INVALIDRESOURCE);
  OK(library.own_objects());
  CHECK(Library().own_objects() == MPIT_ERR_INVALID);
  OK(MPIT_Get_resource(&handle, comm_type, &found));
  CHECK(found == handle);
  CHECK(MPIT_Get_resource(&handle, MPIT_BIND_MPI_FILE, &found) == MPIT_ERR_INVALIDRESOURCE);
  OK(destroy_object(handle));
  CHECK(MPIT_Get_resource(&handle, comm_type, &found) == MPIT_ERR_INVALIDRESOURCE);
}

TEST_CASE("watches get each state once: creation oldest first, free and destruction newest first") {
  const Tool tool;
  const int type = GENERATE(range(comm_type, int{MPIT_MPI_RESOURCE_TYPE_COUNT}));
  std::string log;
  const Watcher a(type, record_in(log, 'a'));
  const Watcher other(type % (MPIT_MPI_RESOURCE_TYPE_COUNT - 1) + 1, record_in(log, 'x'));
  const Watcher b(type, record_in(log, 'b'));
  const auto resource = create_object(&log, type);
  CHECK(mpit_object_report(resource, MPIT_RESOURCE_LIVE) == MPIT_ERR_INVALID);
  if (type % 2) {  // Otherwise destruction implies it.
    OK(mpit_object_report(resource, MPIT_RESOURCE_FREED));
    CHECK(mpit_object_report(resource, MPIT_RESOURCE_FREED) == MPIT_ERR_INVALID);
  }
  OK(destroy_object(resource));
  CHECK(destroy_object(resource) == MPIT_ERR_INVALIDRESOURCE);
  CHECK(log == "aL bL bF aF bD aD ");
}

TEST_CASE("an object that was only identified is live, and its destruction is reported") {
  const Tool tool;
  std::string log;
  const Watcher watcher(comm_type, record_in(log, 'a'));
  const auto resource = mpit_object_identify(comm_type, &log);
  CHECK(get_state(resource) == MPIT_RESOURCE_LIVE);
  OK(destroy_object(resource));
  CHECK(log == "aF aD ");
}

TEST_CASE("a callback may free its own watch or another, and add one") {
  const Tool tool;
  std::string log;
  std::optional<Watcher> added;
  MPIT_Watch *target = nullptr;
  Watcher first(comm_type, [&](MPIT_MPI_Resource, int) {
    log += "first ";
    MPIT_Watch_free(&first.watch);
    MPIT_Watch_free(target);
    added.emplace(comm_type, record_in(log, 'n'));
  });
  Watcher second(comm_type, record_in(log, 'v'));
  target = &second.watch;
  const Watcher third(comm_type, record_in(log, 't'));
  OK(destroy_object(create_object(&log)));
  CHECK(first.watch == MPIT_WATCH_NULL);
  CHECK(log == "first tL nF tF nD tD ");
}

TEST_CASE("finalize callbacks run newest first, and may finalize MPIT") {
  std::string log;
  OK(MPIT_Init());
  const Watcher never([&] { log += "never"; });
  const Watcher last([&] { log += MPIT_Finalize() == MPIT_SUCCESS ? "last" : "failed"; });
  const Watcher first([&] { log += "first "; });
  mpit_report_finalize();
  CHECK(log == "first last");
}

TEST_CASE("the owner of the objects gets the number of watches") {
  std::array<int, MPIT_MPI_RESOURCE_TYPE_COUNT> watchers{};
  const Library library;
  const Tool tool;
  const Watcher earlier(comm_type, [](MPIT_MPI_Resource, int) {});
  OK(library.own_objects(watchers.data()));
  {
    const Watcher later(comm_type, [](MPIT_MPI_Resource, int) {});
    CHECK(watchers[comm_type] == 2);
  }
  CHECK(watchers == decltype(watchers){0, 1});
  library.retire();
  const Watcher unseen(comm_type, [](MPIT_MPI_Resource, int) {});
  CHECK(watchers[comm_type] == 1);
}

TEST_CASE("a handle outlives its object, with the final value") {
  const Library library;
  const Tool tool;
  const Session session;
  const int sends =
      library.perfvar(Declaration("sends", counter_class).in(comm_type, offsetof(Comm, sends)));
  const int name = library.perfvar(Declaration("name")
                                       .in(comm_type, offsetof(Comm, name))
                                       .typed(MPIT_CHAR)
                                       .with(&mpit_variable::count, 16));
  const int queue =
      library.publish_level(Declaration("queue").in(comm_type, offsetof(Comm, queue)));
  const int size =
      library.controlvar(Declaration("size").in(comm_type, offsetof(Comm, size)).typed(MPIT_INT));

  std::vector<PerfvarHandle> perfvar_handles;
  u64 sends_at_destruction = 0;
  const Watcher watcher(comm_type, [&](MPIT_MPI_Resource resource, int state) {
    if (state == MPIT_RESOURCE_DESTROYED) perfvar_handles.front().read(&sends_at_destruction);
    if (state != MPIT_RESOURCE_LIVE || !perfvar_handles.empty()) return;
    for (const int index : {sends, name, queue, queue + 1})
      perfvar_handles.push_back(session.allocate(index, resource));
    session.all().start();
  });
  auto comm = std::make_unique<Comm>();
  const auto resource = create_object(comm.get());
  REQUIRE(perfvar_handles.size() == 4);
  const ControlHandle control(size, resource);
  OK(control.write(4));
  CHECK(comm->size == 4);
  comm->sends += 2;
  std::strcpy(comm->name, "rows");
  mpit_level_set(&comm->queue, 8);
  OK(mpit_object_report(resource, MPIT_RESOURCE_FREED));
  MPIT_Perfvar_handle is_rejected = MPIT_PERFVAR_HANDLE_NULL;
  CHECK(MPIT_Perfvar_handle_allocate(session.id, sends, resource, &is_rejected) ==
        MPIT_ERR_INVALIDRESOURCE);
  comm->sends += 1;  // a pending operation
  mpit_level_set(&comm->queue, 1);
  OK(destroy_object(resource));
  std::memset(static_cast<void *>(comm.get()), 0x55, sizeof(Comm));
  comm.reset();

  CHECK(sends_at_destruction == 3);
  CHECK(perfvar_handles[0].value() == 3);
  CHECK(perfvar_handles[1].value<std::array<char, 16>>().data() == std::string("rows"));
  CHECK(perfvar_handles[2].value() == 1);
  CHECK(perfvar_handles[3].value() == 8);
  CHECK(control.write(5) == MPIT_ERR_INVALIDVAR);
  OK(session.all().stop());
  OK(session.all().start());
  CHECK(perfvar_handles[0].read_and_reset() == 3);
  CHECK(perfvar_handles[0].value() == 0);
}

TEST_CASE("where the count depends on the object, the handle returns it") {
  std::function<int(void *, void *)> get = [](void *object, void *value) {
    std::fill_n(static_cast<int *>(value), static_cast<Comm *>(object)->size, 7);
    return MPIT_SUCCESS;
  };
  const Library library;
  const Tool tool;
  const Session session;
  Declaration declared("members");
  declared.in(comm_type, 0)
      .typed(MPIT_INT)
      .from(get)
      .with(&mpit_variable::count, MPIT_COUNT_VARIES);
  declared.count_of = [](void *, void *object) { return static_cast<Comm *>(object)->size; };
  Comm comm;
  comm.size = GENERATE(0, 3, 5000);
  const auto resource = create_object(&comm);
  const PerfvarHandle perfvar_handle = session.allocate(library.perfvar(declared), resource);
  const ControlHandle control(library.controlvar(declared), resource);
  int count = -1;
  OK(MPIT_Controlvar_handle_get_count(control.handle, &count));
  CHECK(count == comm.size);
  OK(destroy_object(resource));
  count = -1;
  OK(MPIT_Perfvar_handle_get_count(session.id, perfvar_handle.handle, &count));
  CHECK(count == comm.size);
  std::vector<int> members(comm.size + 1);
  OK(perfvar_handle.read(members.data()));
  CHECK(std::count(members.begin(), members.end(), 7) == comm.size);
}

TEST_CASE("memory is proportional to the live objects and handles") {
  const Library library;
  const Tool tool;
  const Session session;
  const int index = library.perfvar(Declaration("sends", counter_class).in(comm_type, 0));
  Comm comm;
  int failures = 0;
  const long before = get_private_kib();
  for (int cycle = 0; cycle < (sanitized ? 10'000 : 1'000'000); ++cycle) {
    MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL;
    PerfvarHandle perfvar_handle{session.id, MPIT_PERFVAR_HANDLE_NULL};
    failures += mpit_object_create(comm_type, &comm, &resource) ||
                MPIT_Perfvar_handle_allocate(session.id, index, resource, &perfvar_handle.handle) ||
                destroy_object(resource) || perfvar_handle.free();
  }
  CHECK(failures == 0);
  if (!sanitized) CHECK(get_private_kib() - before < 4096);
}
