#include "adapter/world/world.hpp"

namespace mpit::adapter {

World &get_world() {
  static auto &world = *new World;
  return world;
}

WorldGroup::WorldGroup() {
  const World &world = get_world();
  if (world.has_world_model) {
    run_unlocked([&] { pmpi.Comm_group(MPI_COMM_WORLD, &group); });
  } else if (!world.sessions.empty()) {
    MPI_Session session = world.sessions.front();
    run_unlocked([&] { pmpi.Group_from_session_pset(session, "mpi://WORLD", &group); });
  }
}

WorldGroup::~WorldGroup() {
  if (group != MPI_GROUP_NULL) run_unlocked([&] { pmpi.Group_free(&group); });
}

}  // namespace mpit::adapter
