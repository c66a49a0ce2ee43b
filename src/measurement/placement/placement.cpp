#include "measurement/placement/placement.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "measurement/base/publisher.hpp"
#include "measurement/profile/peers.hpp"

namespace mpit::measurement {
namespace {

constexpr int cpu_list_size = 4096;
constexpr int host_name_size = HOST_NAME_MAX + 1;

// By world rank. Never freed, since tools read until the process ends.
std::atomic<const std::vector<Distance> *> distances{nullptr};

// Null if it cannot be loaded. With the processors that a cgroup withholds, all ranks of a host
// number its parts alike.
hwloc_topology_t get_topology() {
  static hwloc_topology *const loaded = []() -> hwloc_topology_t {
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0) return nullptr;
    hwloc_topology_set_flags(
        topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED | HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    if (hwloc_topology_load(topology) == 0) return topology;
    hwloc_topology_destroy(topology);
    return nullptr;
  }();
  return loaded;
}

using CpuSet = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

// The processors that any of the process's threads may use now, or null if that is unknown.
CpuSet get_binding() {
  CpuSet cpus{hwloc_bitmap_alloc(), hwloc_bitmap_free};
  if (!cpus || !get_topology() ||
      hwloc_get_cpubind(get_topology(), cpus.get(), HWLOC_CPUBIND_PROCESS) != 0)
    cpus.reset();
  return cpus;
}

template <int Position::*part>
int get_part(void *, void *, void *value) {
  *static_cast<int *>(value) = get_own_position().*part;
  return MPIT_SUCCESS;
}

int get_host_cores(void *, void *, void *value) {
  hwloc_topology_t topology = get_topology();
  *static_cast<int *>(value) =
      topology ? get_position(topology, hwloc_topology_get_topology_cpuset(topology)).cores : 0;
  return MPIT_SUCCESS;
}

int get_cpus(void *, void *, void *value) {
  auto *list = static_cast<char *>(value);
  list[0] = '\0';
  if (const CpuSet cpus = get_binding())
    hwloc_bitmap_list_snprintf(list, cpu_list_size, cpus.get());
  return MPIT_SUCCESS;
}

int get_host(void *, void *, void *value) {
  auto *name = static_cast<char *>(value);
  if (gethostname(name, host_name_size) != 0) name[0] = '\0';
  return MPIT_SUCCESS;
}

int get_sent_bytes(void *, void *, void *value) {
  auto *bytes = static_cast<unsigned long long *>(value);
  std::fill_n(bytes, distance_count, 0);
  if (const auto *known = distances.load()) {
    int rank = 0;
    for (const Distance peer : *known)
      bytes[static_cast<int>(peer)] += peers[rank++].sent_bytes.get();
  }
  return MPIT_SUCCESS;
}

}  // namespace

void publish_placement() {
  const Publisher tuner{MPIT_VERBOSITY_TUNER_BASIC};
  Publisher::add_category("place", "Where this process runs, from hwloc");
  tuner.add_generic("place.cores", {MPIT_INT, get_part<&Position::cores>},
                    "Cores that this process may run on");
  tuner.add_generic(
      "place.numa_node", {MPIT_INT, get_part<&Position::numa_node>},
      "Logical index of the NUMA node that this process is bound within; -1 if it spans several");
  tuner.add_generic(
      "place.package", {MPIT_INT, get_part<&Position::package>},
      "Logical index of the package that this process is bound within; -1 if it spans several");
  tuner.add_generic(
      "place.cache", {MPIT_INT, get_part<&Position::cache>},
      "Logical index of the last-level cache that this process is bound within; -1 if it spans "
      "several");
  tuner.add_generic("place.host_cores", {MPIT_INT, get_host_cores}, "Cores of this host");
  tuner.add_generic(
      "place.cpus", {MPIT_CHAR, get_cpus, cpu_list_size},
      "The system's numbers of the processors that this process may run on, such as 0-3,8");
  tuner.add_generic("place.host", {MPIT_CHAR, get_host, host_name_size}, "Name of this host");
  tuner.add_bytes(
      "place.sent_bytes_by_distance", {MPIT_UNSIGNED_LONG_LONG, get_sent_bytes, distance_count},
      "Point-to-point bytes sent, by the receiver's position at start-up: self, shared cache, same "
      "NUMA node, same package, same host, other host; 0 unless mpit.exchange_placement is on");
}

Position get_own_position() {
  const CpuSet cpus = get_binding();
  Position position = cpus ? get_position(get_topology(), cpus.get()) : Position{};
  char host[host_name_size];
  get_host(nullptr, nullptr, host);
  position.host = std::hash<std::string_view>{}(host);
  return position;
}

void set_peer_positions(std::span<const Position> positions, int own_rank) {
  auto *by_rank = new std::vector<Distance>(positions.size());
  std::ranges::transform(positions, by_rank->begin(), [&](const Position &peer) {
    return get_distance(positions[own_rank], peer);
  });
  (*by_rank)[own_rank] = Distance::self;
  distances = by_rank;
}

}  // namespace mpit::measurement
