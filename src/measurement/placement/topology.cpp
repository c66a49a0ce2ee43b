#include "measurement/placement/topology.hpp"

#include <initializer_list>

namespace mpit::measurement {
namespace {

// Only NUMA nodes overlap, when memory of another kind is attached further up: the nearest counts.
int find_container(hwloc_topology_t topology, hwloc_obj_type_t type, hwloc_const_cpuset_t cpus) {
  hwloc_obj_t nearest = nullptr;
  for (hwloc_obj_t part = nullptr; (part = hwloc_get_next_obj_by_type(topology, type, part));) {
    if (!hwloc_bitmap_intersects(part->cpuset, cpus)) continue;
    if (!nearest || hwloc_bitmap_weight(part->cpuset) < hwloc_bitmap_weight(nearest->cpuset))
      nearest = part;
  }
  const bool contains_all = nearest && hwloc_bitmap_isincluded(cpus, nearest->cpuset);
  return contains_all ? static_cast<int>(nearest->logical_index) : -1;
}

hwloc_obj_type_t get_last_cache_level(hwloc_topology_t topology) {
  for (auto type : {HWLOC_OBJ_L5CACHE, HWLOC_OBJ_L4CACHE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE})
    if (hwloc_get_nbobjs_by_type(topology, type) > 0) return type;
  return HWLOC_OBJ_L1CACHE;
}

// Where the system reports no cores, each processor is one.
int count_cores(hwloc_topology_t topology, hwloc_const_cpuset_t cpus) {
  const int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
  int cores = 0;
  for (hwloc_obj_t core = nullptr; (core = hwloc_get_next_obj_by_depth(topology, depth, core));)
    cores += hwloc_bitmap_intersects(core->cpuset, cpus);
  return cores;
}

}  // namespace

Position get_position(hwloc_topology_t topology, hwloc_const_cpuset_t cpus) {
  return {.package = find_container(topology, HWLOC_OBJ_PACKAGE, cpus),
          .numa_node = find_container(topology, HWLOC_OBJ_NUMANODE, cpus),
          .cache = find_container(topology, get_last_cache_level(topology), cpus),
          .cores = count_cores(topology, cpus)};
}

Distance get_distance(const Position &a, const Position &b) {
  const auto shares = [&](int Position::*part) { return a.*part >= 0 && a.*part == b.*part; };
  if (a.host != b.host) return Distance::other_host;
  if (shares(&Position::cache)) return Distance::cache;
  if (shares(&Position::numa_node)) return Distance::numa_node;
  if (shares(&Position::package)) return Distance::package;
  return Distance::host;
}

}  // namespace mpit::measurement
