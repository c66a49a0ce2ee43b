"""Real bindings, on hwloc's synthetic hosts. They need CPUs 0 and 1."""

import os
from pathlib import Path

import pytest

SELF, CACHE, NUMA_NODE, PACKAGE, HOST, OTHER_HOST = range(6)


@pytest.fixture
def run_placed(mpit, mpi, profile, compile_program):
    """run_placed(topology, cpus of each rank, settings): each place.* variable, by rank."""
    program = compile_program(Path(__file__).parent / "programs/sends_near_and_far.c")

    def run_job(topology, cpus, **settings):
        synthetic = ["env", f"HWLOC_SYNTHETIC={topology}", "HWLOC_THISSYSTEM=1"]
        first, second = ([*synthetic, "taskset", "-c", own, program] for own in cpus)
        launch = [*mpi.mpiexec, "--bind-to", "none", "-n", 1, *first, ":", "-n", 1, *second]
        _, variables = profile(mpit, launch, settings)
        return lambda name: variables[f"mpit.place.{name}"]["per_rank"]

    return run_job


def test_each_rank_knows_its_binding(run_placed):
    get_values = run_placed("package:2 l3:1 core:1 pu:1", ["1", "0,1"])
    assert get_values("cores") == [1, 2]
    assert get_values("host_cores") == [2, 2]
    assert get_values("package") == [1, -1]
    assert get_values("cache") == [1, -1]
    assert get_values("numa_node") == [0, 0]
    assert get_values("cpus") == ["1", "0-1"]
    assert get_values("host") == [os.uname().nodename] * 2
    assert get_values("sent_bytes_by_distance")[0] == [0] * 6


@pytest.mark.parametrize(
    "topology, distance",
    [
        ("package:1 l3:1 core:2 pu:1", CACHE),
        ("package:1 l3:2 core:1 pu:1", NUMA_NODE),
        ("package:1 numa:2 l3:1 core:1 pu:1", PACKAGE),
        ("package:2 numa:1 l3:1 core:1 pu:1", HOST),
    ],
)
def test_traffic_is_summed_by_distance(run_placed, topology, distance):
    get_values = run_placed(topology, ["0", "1"], MPIT_EXCHANGE_PLACEMENT=1)
    expected = [0] * 6
    expected[SELF], expected[distance] = 100, 1000
    assert get_values("sent_bytes_by_distance") == [expected, [0] * 6]
