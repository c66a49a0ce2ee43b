"""Each rule of the findings, on records of 10 s runs that sit on either side of it."""

import pytest

import records
from records import Rank

pytestmark = pytest.mark.single_build
MIB = 1 << 20


@pytest.fixture
def find(report_json, tmp_path):
    def find_kinds(ranks, *kinds):
        findings = report_json(records.write(tmp_path, ranks))["findings"]
        return [f for f in findings if not kinds or f["kind"] in kinds]

    return find_kinds


def job(size=2, **header):
    return [Rank(rank, size, **header) for rank in range(size)]


@pytest.mark.parametrize("size, calls, seconds, best, late", [
    (8, 100, 2.0, {}, 2.0),
    (8, 100, 2.0, {8: 0.02}, 2.0),  # Every message was late, the best one too.
    (8, 100, 0.4, {}, None),  # It is under 5% of the run.
    (4 * MIB, 200, 2.2, {4 * MIB: 0.001}, 2.0),
    (4 * MIB, 200, 2.2, {16 * MIB: 0.002}, 1.8),  # A larger message's time is a bound,
    (4 * MIB, 200, 2.2, {8: 1e-7}, None),  # and a smaller one's is not.
    (4 * MIB, 1000, 2.0, {4 * MIB: 0.001}, None),  # A round trip.
    (4 * MIB, 20, 2.0, {}, 2.0 - 20 * 4 * MIB / 1e9),
    (8, 1, 2.0, {}, 2.0),
])
def test_lateness_is_the_time_beyond_what_the_size_needs(find, size, calls, seconds, best, late):
    ranks = job()
    ranks[1].message("receive", 0, calls, seconds, size, line=7)
    for best_size, best_seconds in best.items():
        ranks[0].best(best_size, best_seconds)
    found = [f["seconds"] for f in find(ranks, "late_sender")]
    assert found == ([pytest.approx(late, rel=0.01)] if late else [])


def test_a_slow_network_is_not_a_late_sender(find):
    ranks = [Rank(0, 2, host="a"), Rank(1, 2, host="b")]
    ranks[1].best(64 << 10, 5e-6)  # This one had arrived before its receive.
    ranks[1].message("receive", 0, 5000, 4.0, 64 << 10, line=7)
    assert not find(ranks, "late_sender")


def test_a_peer_that_waits_for_us_is_not_late(find):
    ranks = job()
    for rank, own in enumerate(ranks):
        own.best(8, 2e-8)
        own.message("receive", 1 - rank, 2000, 9 - rank, 8, line=7)
        own.collective("MPI_Barrier", 9, 100, 0.7 + rank)
    assert not find(ranks, "late_sender", "imbalance")


@pytest.mark.parametrize("stalls, seconds, found", [(100, 0.8, False), (4, 0.8, True),
                                                    (400, 4.0, True)])
def test_rare_short_stalls_are_noise(find, stalls, seconds, found):
    ranks = job()
    ranks[1].message("receive", 0, 1_000_000, 1.0, 8, line=7)
    ranks[1].message("receive", 0, stalls, seconds, 8, line=7)
    assert bool(find(ranks, "late_sender")) == found


def test_tiny_waits_do_not_make_one_stall_a_habit(find):
    ranks = job(seconds=1)
    ranks[1].message("receive", 0, 50, 0.005, 8, line=7)
    ranks[1].message("receive", 0, 1, 0.08, 8, line=7)
    assert not find(ranks, "late_sender")


def test_a_chain_of_waits_points_to_its_start(find):
    ranks = job(3)
    ranks[1].message("receive", 0, 100, 9.0, 8, line=7)
    ranks[2].message("receive", 1, 100, 8.0, 8, line=9)
    first, second = find(ranks, "late_sender")
    assert (first["peers"], second["peers"]) == ([0], [1])
    assert "what rank 1 waits for" in second["advice"] and "waits for" not in first["advice"]


def test_imbalance_is_the_time_beyond_the_last_rank_s(find):
    ranks = job(4)
    for own, seconds in zip(ranks, [4, 4, 1, 3]):
        own.collective("MPI_Allreduce", 7, 100, seconds)
    [finding] = find(ranks, "imbalance")
    assert (finding["ranks"], finding["peers"], finding["seconds"]) == ([0, 1, 3], [2], 8)
    assert finding["detail"] == "estimated" and "estimated" in finding["message"]


def test_barriers_see_ranks_that_are_late_in_turn(find):
    ranks = job()
    for own in ranks:
        own.collective("MPI_Allreduce", 7, 100, 0.001, barrier=3)
    [finding] = find(ranks, "imbalance")
    assert (finding["detail"], finding["seconds"], finding["peers"]) == ("measured", 6, [])


def test_a_costly_collective_is_no_imbalance(find):
    ranks = job(3)
    for rank, own in enumerate(ranks):
        own.collective("MPI_Alltoall", 7, 100, 3)
        own.collective("MPI_Bcast", 10 + (rank == 0), 100, 2)  # The root has its own call.
        own.collective("MPI_Reduce", 20, 100, 3 if rank == 0 else 1, size=64 * MIB)
    assert not find(ranks, "imbalance")


@pytest.mark.parametrize("calls, seconds, size, found", [
    (50_000, 0.5, 8, True), (50_000, 0.01, 8, False), (500_000, 0.1, 8, True),
    (50_000, 0.5, 4096, False), (500, 0.005, 8, False)])
def test_small_messages_must_be_many_and_small(find, calls, seconds, size, found):
    ranks = job()
    ranks[0].message("send", 1, calls, seconds, size, line=7)
    assert bool(find(ranks, "small_messages")) == found


@pytest.mark.parametrize("empty, seconds, found", [(99_000, 2, True), (50_000, 2, False),
                                                   (99_000, 0.1, False)])
def test_polling_is_busy_if_fruitless_and_costly(find, empty, seconds, found):
    ranks = job()
    ranks[0].call("MPI_Test", 7, 100_000, seconds, empty_polls=empty)
    assert bool(find(ranks, "busy_polling")) == found


@pytest.mark.parametrize("state, kinds", [("finished", ["leak", "hint"]), ("running", [])])
def test_an_unfinished_job_has_no_leaks_and_proves_no_hint(find, state, kinds):
    ranks = job(state=state)
    ranks[0].call("MPI_Comm_dup", 7, 1, 0.001, object="communicator", live=1)
    ranks[1].message("receive", 0, 100, 0.001, 8, line=9)
    assert [f["kind"] for f in find(ranks)] == kinds


def test_a_hint_needs_every_rank_to_keep_it(find):
    ranks = job()
    ranks[0].message("receive", 1, 100, 0.001, 8, line=9)
    ranks[1].comms[records.WORLD]["values"].update(any_source_probes=1, inexact_receives=1)
    [finding] = find(ranks, "hint")
    assert finding["message"] == '"MPI_COMM_WORLD" could assert mpi_assert_no_any_tag'


@pytest.mark.parametrize("seats, host_cores, expected", [
    ([("0", 1), ("1", 1)], 8, []),
    ([("0-3", 4)] * 4, 8, []),  # A package's worth of ranks on one package.
    ([("0-7", 8)], 8, []),
    ([("0-7", 8)] * 2, 8, [("unbound", [0, 1])]),
    ([("0,8", 1), ("1,9", 1), ("0,8", 1)], 8, [("overlapping", [0, 2])]),
    ([("0-1", 2)] * 3, 2, [("oversubscribed", [0, 1, 2])]),
])
def test_bindings(find, seats, host_cores, expected):
    ranks = job(len(seats))
    for own, (cpus, cores) in zip(ranks, seats):
        own.place(cpus, cores, host_cores)
    assert [(f["detail"], f["ranks"]) for f in find(ranks, "placement")] == expected


@pytest.mark.parametrize("hosts, packages, partners, found", [
    ("aabb", [0] * 4, lambda rank: [rank ^ 2], True),
    ("aaaa", [0, 0, 1, 1], lambda rank: [rank ^ 2], True),
    ("aabb", [0] * 4, lambda rank: [rank ^ 1], False),
    ("aabb", [0] * 4, lambda rank: {0, 1, 2, 3} - {rank}, False),  # No placement would help,
    ("abcd", [0] * 4, lambda rank: [rank ^ 2], False),  # nor here.
])
def test_traffic_between_distant_partners(find, hosts, packages, partners, found):
    ranks = [Rank(rank, 4, host=host) for rank, host in enumerate(hosts)]
    for rank, own in enumerate(ranks):
        own.place(str(rank), package=packages[rank])
        for peer in partners(rank):
            own.message("send", peer, 100, 0.1, MIB, line=7)
    assert [f["bytes"] for f in find(ranks, "placement")] == ([400 * MIB] if found else [])


def test_findings_with_seconds_come_first(find):
    ranks = job()
    ranks[0].call("MPI_Comm_dup", 5, 1000, 0.001, object="communicator", live=1000)
    ranks[0].message("send", 1, 100, 1.0, 8, line=7)
    ranks[0].call("MPI_Test", 8, 100_000, 3.0, empty_polls=100_000)
    ranks[1].message("receive", 0, 100, 2.0, 8, line=9)
    kinds = [f["kind"] for f in find(ranks)]
    assert kinds == ["busy_polling", "late_sender", "late_receiver", "leak", "hint"]
