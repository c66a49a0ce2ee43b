#include "adapter/objects/queries.hpp"

#include <algorithm>
#include <numeric>

#include "adapter/world/world.hpp"
#include "measurement/objects/rank_search.hpp"

namespace mpit::adapter {
namespace {

/// A RankTranslator for `group`.
void translate_ranks(MPI_Group group, MPI_Group world, int first_member,
                     std::span<const int> candidates, std::span<int> world_ranks) {
  std::vector<int> members(world_ranks.size());
  std::ranges::iota(members, first_member);
  MPI_Group searched = world;
  if (!candidates.empty()) {
    pmpi.Group_incl(world, static_cast<int>(candidates.size()), candidates.data(), &searched);
  }
  pmpi.Group_translate_ranks(group, static_cast<int>(members.size()), members.data(), searched,
                             world_ranks.data());
  if (!candidates.empty()) pmpi.Group_free(&searched);
  for (int &rank : world_ranks) {
    rank = rank == MPI_UNDEFINED ? no_peer : candidates.empty() ? rank : candidates[rank];
  }
}

Members query_members(MPI_Comm comm, int (*get_group)(MPI_Comm, MPI_Group *), MPI_Group world) {
  constexpr int max_directly_searched_size = 256;
  MPI_Group group = MPI_GROUP_NULL;
  int size = 0;
  get_group(comm, &group);
  pmpi.Group_size(group, &size);
  std::vector<int> world_ranks(size, no_peer);
  // The size is 0 if there was no memory for the metrics of peers.
  if (const int world_size = totals.size.get(); world_size > 0 && world != MPI_GROUP_NULL) {
    const auto translate = std::bind_front(translate_ranks, group, world);
    if (library.quirks.has_linear_rank_search && world_size > max_directly_searched_size) {
      search_world_ranks(world_ranks, world_size, translate);
    } else {
      translate(0, std::span<const int>{}, world_ranks);
    }
  }
  pmpi.Group_free(&group);
  return Members{world_ranks};
}

struct Neighbors {
  std::vector<int> sources, destinations;
};

Neighbors query_neighbors(MPI_Comm comm, int own_rank) {
  int topology = MPI_UNDEFINED, count = 0;
  pmpi.Topo_test(comm, &topology);
  if (topology == MPI_CART) {
    pmpi.Cartdim_get(comm, &count);
    std::vector<int> ranks(2 * static_cast<size_t>(count));
    for (int dimension = 0; dimension < count; ++dimension) {
      pmpi.Cart_shift(comm, dimension, 1, &ranks[2 * dimension], &ranks[2 * dimension + 1]);
    }
    return {ranks, ranks};
  }
  if (topology == MPI_GRAPH) {
    pmpi.Graph_neighbors_count(comm, own_rank, &count);
    std::vector<int> ranks(count);
    if (count > 0) pmpi.Graph_neighbors(comm, own_rank, count, ranks.data());
    return {ranks, ranks};
  }
  if (topology != MPI_DIST_GRAPH) return {};
  int source_count = 0, is_weighted = 0;
  pmpi.Dist_graph_neighbors_count(comm, &source_count, &count, &is_weighted);
  // One more element each, since libraries refuse a null array.
  Neighbors neighbors{std::vector<int>(source_count + 1), std::vector<int>(count + 1)};
  std::vector<int> weights(source_count + count + 2);
  pmpi.Dist_graph_neighbors(comm, source_count, neighbors.sources.data(), weights.data(), count,
                            neighbors.destinations.data(), &weights[source_count + 1]);
  neighbors.sources.pop_back();
  neighbors.destinations.pop_back();
  return neighbors;
}

std::vector<int> get_process_indices(const std::vector<int> &ranks) {
  std::vector<int> indices;
  for (int index = 0; index < std::ssize(ranks); ++index) {
    if (ranks[index] != MPI_PROC_NULL) indices.push_back(index);
  }
  return indices;
}

}  // namespace

void describe(Datatype &datatype) {
  MPI_Count size = 0;
  run_unlocked([&] { pmpi.Type_size_x(get_handle(datatype), &size); });
  datatype.size = std::max<MPI_Count>(size, 0);
  datatype.is_described = true;
}

void describe(Communicator &comm) {
  MPI_Comm handle = get_handle(comm);
  int own_rank = 0, is_inter = 0;
  Members local, remote;
  {
    const WorldGroup world;
    const UnlockGuard unlocked;
    pmpi.Comm_rank(handle, &own_rank);
    pmpi.Comm_test_inter(handle, &is_inter);
    local = query_members(handle, pmpi.Comm_group, world.group);
    if (is_inter) remote = query_members(handle, pmpi.Comm_remote_group, world.group);
  }
  comm.describe(own_rank, local, remote);
  if (comm.ownership == Ownership::adopted) comm.reserve_identity(totals.is_spawned.value);
}

void query_neighbor_blocks(Communicator &comm) {
  const Neighbors neighbors =
      run_unlocked([&] { return query_neighbors(get_handle(comm), comm.rank.get()); });
  // Another thread may be using what it has queried meanwhile.
  if (comm.neighbor_blocks) return;
  comm.neighbor_blocks = {get_process_indices(neighbors.sources),
                          get_process_indices(neighbors.destinations)};
}

}  // namespace mpit::adapter
