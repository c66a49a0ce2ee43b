// Whether MPI is running: it is while the world model or any session is. All of this needs the
// measurement lock.
#pragma once

#include <vector>

#include "adapter/library/handles.hpp"

namespace mpit::adapter {

struct World {
  bool has_world_model = false;
  std::vector<MPI_Session> sessions;

  /// Whether MPI may be called.
  bool is_running() const { return has_world_model || !sessions.empty(); }
};

/// Never destroyed.
World &get_world();

/// The group of MPI_COMM_WORLD, also for a program that uses only sessions. It is not kept, since
/// it must not outlive the session that it came from. It releases the lock meanwhile.
struct WorldGroup {
  WorldGroup();
  WorldGroup(const WorldGroup &) = delete;
  ~WorldGroup();

  MPI_Group group = MPI_GROUP_NULL;  // stays null unless MPI is running
};

}  // namespace mpit::adapter
