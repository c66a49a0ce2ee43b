"""Findings for real jobs whose faults are known."""

import json
import subprocess
import time
from pathlib import Path

import pytest

FIXTURES = Path(__file__).with_name("fixtures")
SOURCE = Path(__file__).with_name("faults.c")
PLANTED_SECONDS = 0.6
WAITING = {"late_sender", "late_receiver", "imbalance"}


def find_site_line(site):
    lines = SOURCE.read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if f"/* site: {site} */" in line)


def find_one(findings, **expected):
    matches = [f for f in findings if expected.items() <= f.items()]
    assert len(matches) == 1, findings
    return matches[0]


@pytest.fixture
def command(mpit, mpi, compile_program, tmp_path):
    def make(*faults, options=()):
        job = mpi.launch(2, compile_program(SOURCE), *faults)
        return [mpit, "run", "-o", tmp_path / "record", *options, "--", *job]

    return make


@pytest.fixture
def profile(run, command, report_json, tmp_path):
    """The findings for some faults, and the waits as the program timed them."""

    def profile_faults(*faults, options=()):
        output = run(command(*faults, options=options), check=True).stdout
        timed = {name: float(seconds) for name, seconds in map(str.split, output.splitlines())}
        return report_json(tmp_path / "record")["findings"], timed

    return profile_faults


@pytest.mark.parametrize("sync", [0, 1])
def test_waits_are_named_with_their_time_and_place(profile, sync):
    findings, timed = profile(*sorted(WAITING), options=["--set", f"mpit.sync_collectives={sync}"])
    for kind, rank, communicator in [("late_sender", 0, "edges"), ("late_receiver", 1, "fields"),
                                     ("imbalance", 1, "solver")]:
        finding = find_one(findings, kind=kind, communicator=communicator)
        assert rank in finding["ranks"]
        # A busy machine moves the time; the kept record of this program pins it down.
        assert PLANTED_SECONDS / 3 < finding["seconds"] < 2 * timed[kind]
        site = finding["site"]
        assert (site["function"], Path(site["file"]).name) == (kind, "faults.c")
        assert site["line"] == find_site_line(kind)
    imbalance = find_one(findings, kind="imbalance", communicator="solver")
    assert imbalance["detail"] == ["estimated", "measured"][sync]


def test_kept_waits_are_named_as_planted(report_json):
    """This record is of a run with 8 pauses of 40 ms in each fault."""
    findings = report_json(FIXTURES / "version-1")["findings"]
    assert {f["kind"]: (f["ranks"], f["peers"], f["communicator"], f["seconds"])
            for f in findings if f["seconds"]} == {
        "late_sender": ([0], [1], "edges", pytest.approx(0.32, rel=0.05)),
        "late_receiver": ([1], [0], "fields", pytest.approx(0.32, rel=0.05)),
        "imbalance": ([1], [0], "solver", pytest.approx(0.32, rel=0.05))}


def test_a_ping_pong_on_a_busy_machine_has_nobody_late(report_json):
    """This record is of the ping_pong case, with both ranks on one core."""
    result = report_json(FIXTURES / "crowded-ping-pong")
    assert result["mpi_share"] > 0.9 and result["seconds"] > 1
    assert not [f for f in result["findings"] if f["kind"] in WAITING]


def test_small_messages(profile):
    finding = find_one(profile("small_messages")[0], kind="small_messages")
    assert (finding["ranks"], finding["count"], finding["bytes"]) == ([0], 20000, 80000)
    assert finding["site"]["line"] == find_site_line("small_messages")


def test_busy_polling(profile):
    finding = find_one(profile("busy_polling")[0], kind="busy_polling")
    assert (finding["ranks"], finding["site"]["line"]) == ([1], find_site_line("busy_polling"))


def test_leaks_are_named_with_their_origin(profile):
    leaks = [f for f in profile("leak", "hint")[0] if f["kind"] == "leak"]
    assert [(f["detail"], f["count"], f["ranks"], f["communicator"], f["site"]["line"])
            for f in leaks] == [("datatype", 3, [1], None, find_site_line("leak")),
                                ("communicator", 2, [0, 1], "forgotten", find_site_line("named"))]


def test_hints(profile):
    findings, _ = profile("hint")
    possible = find_one(findings, kind="hint", detail="possible")
    assert possible["communicator"] == "tagged"
    assert "no_any_tag" in possible["message"] and "no_any_source" not in possible["message"]
    broken = find_one(findings, kind="hint", detail="broken")
    assert (broken["communicator"], broken["ranks"], broken["count"]) == ("promised", [1], 1)


def test_top_shows_where_a_running_job_is_stuck(run, mpit, mpi, command, tmp_path):
    def status():
        result = run([mpit, "top", tmp_path / "record", "--json"])
        return json.loads(result.stdout) if result.returncode == 0 else {"rates": []}

    def stuck(rates):
        doing = [(rank["now"], round(rank["mpi_share"])) for rank in rates]
        return doing == [("outside MPI", 0), ("MPI_Barrier", 1)] and rates[1]["call_seconds"] > 1

    with subprocess.Popen(command("stall"), env=mpi.env, cwd=tmp_path) as job:
        try:
            deadline = time.monotonic() + 60
            while not stuck((seen := status())["rates"]) and time.monotonic() < deadline:
                time.sleep(0.2)
        finally:
            (tmp_path / "go").touch()
    assert job.returncode == 0
    assert seen["running"] and stuck(seen["rates"]), seen
    assert not status()["running"]
