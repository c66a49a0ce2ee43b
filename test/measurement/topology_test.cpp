#include "measurement/placement/topology.hpp"
#include "support/catch.hpp"

using namespace mpit::measurement;

namespace {

class SyntheticHost {
 public:
  explicit SyntheticHost(const char *description) {
    hwloc_topology_init(&topology_);
    REQUIRE(hwloc_topology_set_synthetic(topology_, description) == 0);
    REQUIRE(hwloc_topology_load(topology_) == 0);
  }
  ~SyntheticHost() { hwloc_topology_destroy(topology_); }

  Position locate(const char *list) const {
    hwloc_cpuset_t cpus = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(cpus, list);
    const Position found = get_position(topology_, cpus);
    hwloc_bitmap_free(cpus);
    return found;
  }

  /// Package, NUMA node, cache and cores.
  std::vector<int> get_parts(const char *list) const {
    const Position found = locate(list);
    return {found.package, found.numa_node, found.cache, found.cores};
  }

 private:
  hwloc_topology_t topology_;
};

constexpr const char *two_sockets = "package:2 numa:2 l3:2 l2:2 core:1 pu:2";

}  // namespace

TEST_CASE("a binding is in the parts that hold all of it") {
  const SyntheticHost host{two_sockets};
  CHECK(host.get_parts("0") == std::vector{0, 0, 0, 1});
  CHECK(host.get_parts("30-31") == std::vector{1, 3, 7, 1});
  CHECK(host.get_parts("21,22") == std::vector{1, 2, 5, 2});
  CHECK(host.get_parts("8-15") == std::vector{0, 1, -1, 4});
  CHECK(host.get_parts("0,8") == std::vector{0, -1, -1, 2});
  CHECK(host.get_parts("0-31") == std::vector{-1, -1, -1, 16});
}

TEST_CASE("the system's numbering of processors does not matter") {
  const SyntheticHost host{"package:2 [numa] l3:1 core:2 pu:2(indexes=0,4,2,6,1,5,3,7)"};
  CHECK(host.get_parts("0,4") == std::vector{0, 0, 0, 1});
  CHECK(host.get_parts("1,3") == std::vector{1, 1, 1, 2});
  CHECK(host.get_parts("0,1") == std::vector{-1, -1, -1, 2});
}

TEST_CASE("memory that is attached further up is not a process's NUMA node") {
  const SyntheticHost host{"[numa] package:2 [numa] core:2 pu:1"};
  CHECK(host.locate("0").numa_node >= 0);
  CHECK(host.locate("0").numa_node != host.locate("2").numa_node);
  CHECK(host.locate("0-3").numa_node == -1);
}

TEST_CASE("a host may lack packages, caches and cores") {
  CHECK(SyntheticHost{"pu:4"}.get_parts("1-2") == std::vector{-1, 0, -1, 2});
  CHECK(SyntheticHost{"package:1 l2:2 core:2 pu:1"}.get_parts("3") == std::vector{0, 0, 1, 1});
}

TEST_CASE("the distance is the smallest part that holds both processes") {
  const SyntheticHost host{two_sockets};
  const Position first = host.locate("0");
  CHECK(get_distance(first, first) == Distance::cache);
  CHECK(get_distance(first, host.locate("2")) == Distance::cache);
  CHECK(get_distance(first, host.locate("4")) == Distance::numa_node);
  CHECK(get_distance(first, host.locate("0-7")) == Distance::numa_node);
  CHECK(get_distance(first, host.locate("8")) == Distance::package);
  CHECK(get_distance(first, host.locate("16")) == Distance::host);
  CHECK(get_distance(host.locate("0-31"), host.locate("0-31")) == Distance::host);

  Position elsewhere = first;
  elsewhere.host = 1;
  CHECK(get_distance(first, elsewhere) == Distance::other_host);
}
