// Bindings and the distances between them, in a hwloc topology. Needs no MPI.
#pragma once

#include <hwloc.h>

#include <cstdint>

namespace mpit::measurement {

/// The parts of its host that hold a binding: hwloc's logical indices, or -1 if it spans several.
struct Position {
  uint64_t host = 0;  ///< Equal for the processes of one host.
  int package = -1;
  int numa_node = -1;
  int cache = -1;  ///< The last level.
  int cores = 0;   ///< How many it may run on.
};

enum class Distance : uint8_t { self, cache, numa_node, package, host, other_host };
inline constexpr int distance_count = static_cast<int>(Distance::other_host) + 1;

/// The position of the processors `cpus`, with `host` left 0.
Position get_position(hwloc_topology_t topology, hwloc_const_cpuset_t cpus);

/// The smallest part that two different processes are both confined to.
Distance get_distance(const Position &a, const Position &b);

}  // namespace mpit::measurement
