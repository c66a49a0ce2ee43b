"""Runs mixed traffic and object churn under `mpit run`, and checks that memory stays flat, the
record bounded and the counts exact. The test suite runs it for seconds. For ten minutes:

    SOAK_SECONDS=600 python3 -m pytest -s test/run/test_soak.py
"""

import os
from pathlib import Path

import rank_files

SECONDS = float(os.environ.get("SOAK_SECONDS", 3))
RANKS = int(os.environ.get("SOAK_RANKS", 2))


def test_a_long_job_stays_flat_bounded_and_exact(mpit, run, mpi, compile_program, tmp_path):
    soak = compile_program(Path(__file__).parent / "programs" / "soak.c")
    command = [mpit, "run", "-o", tmp_path, "--", *mpi.launch(RANKS, soak, SECONDS)]
    done = run(command, check=True, timeout=SECONDS + 120)
    reports = [[int(word) for word in line.split()] for line in done.stdout.splitlines()]
    ranks = rank_files.ranks(tmp_path)
    assert len(reports) == len(ranks) == RANKS
    print("rounds, early KiB, late KiB:", reports)
    print("record bytes:", [rank.size for rank in ranks])

    rounds = reports[0][0]
    sent_bytes = sum((4 << i % 13) + 3 * 8 for i in range(rounds))
    for rank in ranks:
        assert rank.head["state"] == "finished"
        assert rank.value("mpit.MPI_Comm_dup.calls") == rounds
        assert rank.value("mpit.MPI_Waitall.calls") == 4 * rounds
        assert rank.value("mpit.collective.bytes") == (16 + 4) * rounds
        for direction in "sent", "received":
            assert rank.value(f"mpit.p2p.{direction}_messages") == 4 * rounds
            assert sum(rank.array(f"mpit.peer.{direction}_bytes").values()) == sent_bytes
            by_comm = (comm["values"].get(f"{direction}_bytes", 0) for comm in rank["comm"])
            assert sum(by_comm) == sent_bytes
        assert rank.get_total("timeline", "sent_bytes") == sent_bytes
        assert sum(phase.get("sent_bytes", 0) for phase in rank["phase"]) == sent_bytes
        assert sum(site.get("calls", 0) for site in rank["site"]) == rank.value("mpit.mpi.calls")
        assert not any(line.get("live") for line in rank["site"] + rank["comm"])

        assert len(rank["comm"]) <= 2049 and len(rank["phase"]) <= 65
        assert len(rank["timeline"]) <= 128
        assert rank.size < 256 << 10

    # A sanitizer keeps freed memory.
    if mpi.sanitize == "none":
        assert all(late - early < 4096 for _, early, late in reports)
