#include "adapter/world/lifecycle.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "adapter/importer/lifecycle.hpp"
#include "adapter/world/synchronization.hpp"
#include "adapter/world/world.hpp"
#include "measurement/base/notes.hpp"
#include "measurement/base/publisher.hpp"
#include "measurement/startup.hpp"
#include "traits.hpp"

namespace mpit::adapter {
namespace {

/// Whether tools have been told that MPI is running. Needs the lock.
constinit bool has_reported_init = false;

/// Learns the rank and size, and publishes what depends on them.
void publish_world() {
  int rank = 0, size = 0;
  {
    const WorldGroup world;
    const UnlockGuard unlocked;
    pmpi.Group_rank(world.group, &rank);
    pmpi.Group_size(world.group, &size);
  }
  if (totals.size.value) return;
  abi::prepare_after_init();
  set_world(rank, size);

  // Bad settings are reported here, and so once for the job.
  const UnlockGuard unlocked;
  const char *reason = nullptr;
  if (mpit_provider_error(get_provider(), &reason) != MPIT_SUCCESS && rank == 0) {
    std::fprintf(stderr, "mpit: %s\n", reason);
  }
}

Communicator &describe_predefined(MPI_Comm handle, int first_member, int size, int rank) {
  Communicator &comm = *table<Communicator>.find(handle);
  comm.describe(rank, Members::make_consecutive(first_member, size));
  comm.set_identity(combine_hash(totals.is_spawned.value, handle == MPI_COMM_SELF));
  return comm;
}

void report_init() {
  if (std::exchange(has_reported_init, true)) return;
  run_unlocked(importer::after_init);
  const int data[] = {totals.rank.value, totals.size.value};
  events.init.emit(data);
}

void report_finalize_if_last() {
  const World &world = get_world();
  if (!has_reported_init || world.sessions.size() + world.has_world_model != 1) return;
  has_reported_init = false;
  const bool ends_world_model = world.has_world_model;
  events.finalize.emit(&totals.rank.value);
  const UnlockGuard unlocked;
  mpit_report_finalize();
  importer::before_finalize(ends_world_model);
}

/// Attributes of MPI_COMM_SELF are deleted in reverse order, so this one's callback runs after all
/// of the application's.
void watch_for_finalize() {
  const auto on_copy = +[](MPI_Comm, int, void *, void *, void *, int *is_copied) -> int {
    *is_copied = 0;
    return MPI_SUCCESS;
  };
  const auto on_delete = +[](MPI_Comm, int, void *, void *) -> int {
    on_world_end();
    return MPI_SUCCESS;
  };
  int keyval = MPI_KEYVAL_INVALID;
  pmpi.Comm_create_keyval(reinterpret_cast<Callback>(on_copy),
                          reinterpret_cast<Callback>(on_delete), &keyval, nullptr);
  pmpi.Comm_set_attr(MPI_COMM_SELF, keyval, nullptr);
  pmpi.Comm_free_keyval(&keyval);
}

void run_locked(auto action) noexcept try {
  const UncountedScope uncounted;
  const LockGuard locked;
  action();
} catch (const std::bad_alloc &) {
  report_out_of_memory();
}

}  // namespace

void before_init() noexcept {
  importer::before_init();
  static std::once_flag once;
  std::call_once(once, library.loader->start_tools);
}

void on_world_start() noexcept {
  if (!is_library_running()) {
    return library.loader->unbind("is hidden by a stub that defines MPI_Init.");
  }
  run_locked([] {
    if (std::exchange(get_world().has_world_model, true)) return;
    int thread_level = MPI_THREAD_SINGLE;
    MPI_Comm parent = MPI_COMM_NULL;
    {
      const UnlockGuard unlocked;
      watch_for_finalize();
      pmpi.Query_thread(&thread_level);
      pmpi.Comm_get_parent(&parent);
    }
    if (thread_level == MPI_THREAD_MULTIPLE) events.required_safety = MPIT_REQUIRE_THREAD_SAFE;
    totals.is_spawned.set(parent != MPI_COMM_NULL);
    publish_world();
    const int rank = totals.rank.value;
    Communicator &world = describe_predefined(MPI_COMM_WORLD, 0, totals.size.value, rank);
    Communicator &self = describe_predefined(MPI_COMM_SELF, rank, 1, 0);
    apply_synchronization_switches();
    report_creation(world);
    report_creation(self);
    report_init();
  });
}

void on_session_start(MPI_Session session) noexcept {
  run_locked([&] {
    if (std::ranges::contains(get_world().sessions, session)) return;
    get_world().sessions.push_back(session);
    // Each session has a thread level of its own, and libraries give MPI_THREAD_MULTIPLE unasked.
    events.required_safety = MPIT_REQUIRE_THREAD_SAFE;
    publish_world();
    apply_synchronization_switches();
    report_init();
  });
}

void on_world_end() noexcept {
  run_locked([] {
    if (!get_world().has_world_model) return;
    report_finalize_if_last();
    get_world().has_world_model = false;
  });
}

void on_session_end(MPI_Session session) noexcept {
  run_locked([&] {
    if (!std::ranges::contains(get_world().sessions, session)) return;
    report_finalize_if_last();
    std::erase(get_world().sessions, session);
  });
}

}  // namespace mpit::adapter
