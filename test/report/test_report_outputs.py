"""The summary, the views, and the formats for other programs; `mpit diff` and `mpit top`."""

import csv
import io
import json
import re
import os
import pty
import time

import pytest

import records
from records import Rank

pytestmark = pytest.mark.single_build


def on_terminal(run, command, **env):
    """What a short command writes to a terminal."""
    reader, writer = pty.openpty()
    with open(reader, "rb", buffering=0) as screen, open(writer, "wb"):
        run(["sh", "-c", 'exec "$@" > "$0"', os.ttyname(writer), *command], env=env, check=True)
        os.write(writer, b"\0")
        output = b""
        while not output.endswith(b"\0"):
            output += screen.read(4096)
    return output.decode()


def test_the_summary_is_one_screen_that_shows_every_kind(report, report_json, tmp_path):
    ranks = [Rank(rank, 2) for rank in range(2)]
    for line in range(100, 115):
        ranks[1].message("receive", 0, 100, 0.6, 8, line)
        ranks[0].call(f"MPI_Type_{line}", line + 100, 1, 0.001, object="datatype", live=1)
    ranks[0].call("MPI_Test", 7, 100_000, 0.55, empty_polls=100_000)
    lines = report(records.write(tmp_path, ranks)).splitlines()
    assert len(lines) <= 40 and max(map(len, lines[:-1])) <= 100
    assert lines[2].startswith("Findings") and lines[3].startswith("late_sender")
    assert {"busy_polling", "leak"} <= {line.split(" ")[0] for line in lines}
    everything = report(tmp_path, "--by", "finding").splitlines()
    assert len([line for line in everything if line[0] != " "]) == 32
    assert len(report_json(tmp_path)["findings"]) == 32


def test_colour_is_only_for_terminals(run, mpit, report, stencil):
    command = [mpit, "report", stencil]
    assert "\033[" in on_terminal(run, command, TERM="xterm", NO_COLOR="")
    assert "\033[" not in on_terminal(run, command, TERM="xterm", NO_COLOR="1")
    assert "\033[" not in report(stencil)


def test_json_has_every_variable_by_world_rank(report_json, tmp_path):
    ranks = [Rank(0, 3), Rank(2, 3)]
    ranks[0].values.update({"mpit.MPI_Bsend.calls": 0, "big": 2**63 + 1})
    ranks[0].message("send", 2, 5, 0.25, 8, line=7)
    ranks[1].message("send", 0, 7, 0.5, 8, line=7)
    ranks[1].place("4-7")
    result = report_json(records.write(tmp_path, ranks))
    assert (result["ranks"], result["complete"], result["missing_ranks"]) == (3, False, [1])
    variables = result["variables"]
    assert variables["mpit.MPI_Send.calls"] == {"sum": 12, "per_rank": [5, None, 7]}
    assert variables["mpit.MPI_Bsend.calls"] == {"sum": 0, "per_rank": [0, None, 0]}
    assert variables["big"]["sum"] == 2**63 + 1
    assert variables["mpit.place.cpus"]["per_rank"] == ["", None, "4-7"]
    assert variables["mpit.peer.sent_bytes"] == {
        "count": 3, "sum": [56, 0, 40], "per_rank": [[0, 0, 40], None, [56, 0, 0]]}
    assert result["functions"] == [{
        "function": "MPI_Send", "calls": 12, "bytes": 96, "seconds": 0.75, "share": 0.0375,
        "min_seconds": 0.25, "mean_seconds": 0.375, "max_seconds": 0.5, "max_rank": 2}]


def test_long_arrays_list_only_what_is_not_zero(report_json, tmp_path):
    own = Rank(0, 1000)
    own.message("send", 999, 5, 0.25, 8, line=7)
    sent = report_json(records.write(tmp_path, [own]))["variables"]["mpit.peer.sent_bytes"]
    assert (sent["count"], sent["sum"], sent["per_rank"][0]) == (1000, {"999": 40}, {"999": 40})


@pytest.mark.parametrize("view, column, variable", [
    ("function", "calls", "mpi.calls"), ("site", "seconds", "mpi.seconds"),
    ("communicator", "sent_bytes", "p2p.sent_bytes"), ("peer", "sent_bytes", "p2p.sent_bytes"),
    ("rank", "mpi_seconds", "mpi.seconds"), ("size", "messages", "p2p.sent_messages")])
def test_views_add_up_alike_in_each_format(report, report_json, stencil, view, column, variable):
    total = pytest.approx(report_json(stencil)["variables"][f"mpit.{variable}"]["sum"])
    rows = report_json(stencil, "--by", view)
    assert sum(row[column] for row in rows) == total
    table = csv.DictReader(io.StringIO(report(stencil, "--by", view, "--csv")))
    assert sum(float(row[column]) for row in table) == total
    assert len(report(stencil, "--by", view).splitlines()) == 1 + len(rows)
    assert report_json(stencil, "--by", view, "--top", "1") == rows[:1]


@pytest.mark.parametrize("name, cell", [
    ("=1+1", "'=1+1"), (" @SUM(A1)", "' @SUM(A1)"), ("-2", "'-2"), ("+2", "'+2"),
    ('a,"b"', 'a,"b"'), ("</script>", "</script>"), ("a\n=1\033[2J", "a =1 [2J")])
def test_a_name_stays_text(report, report_json, tmp_path, name, cell):
    own = Rank(0, 1)
    own.comm(2, name)
    own.message("receive", 0, 100, 0.001, 8, line=7, comm=2)
    records.write(tmp_path, [own])
    rows = list(csv.reader(io.StringIO(report(tmp_path, "--by", "communicator", "--csv"))))
    assert rows[1][0] == cell
    assert report_json(tmp_path)["communicators"][0]["name"] == name
    assert "\033" not in report(tmp_path) + report(tmp_path, "--by", "communicator")


def test_the_summary_shows_settings_phases_and_other_variables(report, tmp_path):
    own = Rank(0, 1)
    own.values["cache.hits"] = 1234
    own.arrays["cache.ways"].update({0: 70, 3: 7})
    own.extra += [{"type": "setting", "name": "LIMIT", "asked": "9", "value": "8"},
                  {"type": "phase", "level": 2, "entries": 3, "seconds": 4, "mpi_seconds": 1}]
    rows = [line.split() for line in report(records.write(tmp_path, [own])).splitlines()]
    assert ["LIMIT", "9", "8", "0"] in rows
    assert ["2", "3", "4.00", "s", "1.00", "s", "25%"] in rows
    assert ["cache.hits", *["1,234"] * 4] in rows
    assert ["cache.ways", "(all", "elements)", *["77"] * 4] in rows


def test_a_hung_job_says_where_its_ranks_were(report, tmp_path):
    ranks = [Rank(rank, 4, state="running", function="MPI_Recv", call_seconds=9) for rank in (0, 1)]
    text = report(records.write(tmp_path, [*ranks, Rank(2, 4, state="aborted", abort_code=7)]))
    assert "ranks 0-1 crashed or got killed, last seen in MPI_Recv for 9.00 s" in text
    assert "rank 2 called MPI_Abort with code 7" in text and "rank 3 is missing" in text


def test_the_largest_of_several_jobs_is_the_default(run, mpit, report_json, tmp_path):
    records.write(tmp_path, [Rank(0, 1, started=5)], job="job-z")
    records.write(tmp_path, [Rank(rank, 2, started=6) for rank in range(2)], job="job-a")
    result = report_json(tmp_path)
    assert (result["job"], result["jobs"], result["ranks"]) == (2, 2, 2)
    assert "--job" in result["notes"][0]
    assert report_json(tmp_path, "--job", "1")["ranks"] == 1
    assert "no job 3" in run([mpit, "report", tmp_path, "--job", "3"]).stderr


def test_lone_copies_of_a_program_point_at_the_launcher(report, tmp_path):
    for job in "job-a", "job-b":
        records.write(tmp_path, [Rank(0, 1)], job=job)
    assert "launcher" in report(tmp_path)
    records.write(tmp_path, [Rank(0, 1, program="/made/up/other")], job="job-c")
    assert "launcher" not in report(tmp_path)


def test_the_first_findings_look_as_all_do(report, stencil):
    first, every = (report(stencil, "--by", "finding", *top) for top in (["--top", "1"], []))
    assert first.splitlines()[0] == every.splitlines()[0] and len(first) < len(every)


def test_a_misspelt_subcommand(run, mpit):
    done = run([mpit, "reprot", "first"])
    assert done.returncode == 2 and "Did you mean report?" in done.stderr


def test_the_trace_s_rates_add_up_to_the_totals(report, tmp_path):
    ranks = [Rank(rank, 2) for rank in range(2)]
    ranks[0].extra.append({"type": "timeline", "time": [1, 2, 2.5], "sent_bytes": [10, 0, 30]})
    ranks[1].extra.append({"type": "timeline", "time": [2], "sent_bytes": [100]})
    report(records.write(tmp_path, ranks), "--trace", tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    sent = {}
    for process in (event for event in events if event["ph"] == "M"):
        track = [e for e in events if e["ph"] == "C" and e["pid"] == process["pid"]]
        sent[process["args"]["name"]] = sum(
            a["args"]["value"] * (b["ts"] - a["ts"]) / 1e6 for a, b in zip(track, track[1:]))
    assert sent == pytest.approx({"all ranks": 140, "rank 0 (n0)": 40, "rank 1 (n0)": 100}, 1e-4)
    assert json.loads(report(tmp_path, "--trace"))["traceEvents"] == events


def test_an_output_that_cannot_be_written_is_an_error(run, mpit, stencil, tmp_path):
    for path in (tmp_path / "absent" / "page.html", "/dev/full"):
        result = run([mpit, "report", stencil, "--html", path])
        assert result.returncode == 2 and f"cannot write {path}" in result.stderr


def test_diff_follows_a_call_that_moved(run, mpit, tmp_path):
    def record(name, line, late, limit):
        ranks = [Rank(rank, 2, seconds=6 + late) for rank in range(2)]
        ranks[1].message("receive", 0, 100, late, 8, line)
        ranks[0].extra.append({"type": "setting", "name": "LIMIT", "value": limit})
        ranks[0].call("MPI_Barrier", 3, 1, 0.5)
        return records.write(tmp_path / name, ranks)

    command = [mpit, "diff", record("a", 7, 4, "1"), record("b", 9, 0.002, "2")]
    result = json.loads(run([*command, "--json"], check=True).stdout)
    assert result["seconds"] == {"before": 10, "after": 6.002}
    assert result["settings"] == [{"name": "LIMIT", "before": "1", "after": "2"}]
    assert [(f["name"].split()[0], f["status"]) for f in result["findings"]] == [
        ("late_sender", "gone")]
    for table, name in [("functions", "MPI_Recv"), ("sites", "MPI_Recv in main")]:
        assert [(row["name"], row["seconds_change"]) for row in result[table]] == [(name, -1.999)]
    assert "-40%" in run(command, check=True).stdout
    assert "No function" in run([*command[:3], command[2]], check=True).stdout


def test_top_shows_rates_and_silent_ranks(run, mpit, tmp_path):
    ranks = [Rank(rank, 3, state="running", started=time.time() - age, function="MPI_Wait")
             for rank, age in enumerate([-500, 500])]
    ranks[0].extra.append({"type": "recent", "seconds": 2, "mpi_seconds": 1, "sent_bytes": 4096})
    records.write(tmp_path, ranks)
    records.write_lines(tmp_path / "run.jsonl", [{"type": "run", **records.HEADER}])
    lines = run([mpit, "top", tmp_path], check=True).stdout.splitlines()
    assert "running" in lines[0] and "rank 2" in lines[1]
    assert lines[3].split()[:5] == ["0", "n0", "50%", "2.00", "KiB"]
    assert "silent" in lines[4]


@pytest.mark.parametrize("age, running", [(-500, True), (500, False)])
def test_top_goes_by_the_ranks_once_mpit_run_is_killed(run, mpit, tmp_path, age, running):
    records.write(tmp_path, [Rank(0, 1, state="running", started=time.time() - age)])
    gone = {"host": os.uname().nodename, "pid": 2**31 - 1}
    records.write_lines(tmp_path / "run.jsonl", [{"type": "run", **records.HEADER, **gone}])
    assert json.loads(run([mpit, "top", tmp_path, "--json"]).stdout)["running"] == running


def test_top_on_a_terminal_fits_it_and_ends_with_the_job(run, mpit, stencil):
    screen = on_terminal(run, [mpit, "top", stencil])
    assert "ended" in screen and 10 < len(screen.splitlines()) <= 50


def test_a_name_has_one_meaning_in_all_outputs(run, mpit, report_json, stencil):
    whole = report_json(stencil)
    assert report_json(stencil, "--by", "finding") == whole["findings"] != []
    totals = json.loads(run([mpit, "diff", stencil, stencil, "--json"], check=True).stdout)
    assert totals["mpi_seconds"]["before"] == whole["mpi_seconds"]
    assert totals["mean_mpi_seconds"]["before"] == pytest.approx(whole["mpi_seconds"] / 64)


@pytest.fixture
def write_timed_record(tmp_path):
    def write(seconds, mpi_seconds=1.0, **header):
        rank = Rank(0, 1, seconds, **header)
        rank.collective("MPI_Barrier", 5, 1, mpi_seconds)
        return records.write(tmp_path / f"record-{len(list(tmp_path.iterdir()))}", [rank])

    return write


def test_a_huge_change_stays_in_its_column(run, mpit, write_timed_record):
    command = [mpit, "diff", write_timed_record(10, 2e-4), write_timed_record(10, 2.5)]
    assert re.search(r" 200 us +2\.50 s +x12,500\n", run(command, check=True).stdout)


@pytest.mark.parametrize("before, after, status", [
    ([10], [10.4], 0), ([10], [10.6], 1), ([10], [5], 0),
    ([10, 2, 10], [10, 30, 10.2], 0), ([10, 30, 10], [11, 2, 11], 1),
])
def test_fail_above_compares_median_run_times(run, mpit, write_timed_record, before, after, status):
    sides = [*map(write_timed_record, before), "--after", *map(write_timed_record, after)]
    result = run([mpit, "diff", "--fail-above", 5, *sides])
    assert result.returncode == status and ("exceeds" in result.stderr) == bool(status)


def test_fail_above_rejects_an_incomplete_run(run, mpit, write_timed_record, tmp_path):
    before = write_timed_record(10)
    for after in write_timed_record(2, state="aborted"), records.write(tmp_path / "empty", []):
        result = run([mpit, "diff", before, after, "--fail-above", 5])
        assert result.returncode == 1 and "incomplete" in result.stderr


def test_the_library_and_the_ranks_notes(report, report_json, stencil, tmp_path):
    ranks = [Rank(rank, 2) for rank in range(2)]
    for rank, notes in zip(ranks, ["First.\nSecond.", "Second.\nThird.\n"]):
        for name, text in [("library.name", "Open MPI"), ("library.version", "4.1.4"),
                           ("process.notes", notes)]:
            rank.values[f"mpit.{name}"] = text
    (records.write(tmp_path, ranks) / "unrecorded.txt").write_text("No adapter.\n")
    whole = report_json(tmp_path)
    assert whole["library"] == {"name": "Open MPI", "version": "4.1.4"}
    assert whole["notes"] == ["No adapter.", "First.", "Second.", "Third."]
    assert "Library: Open MPI 4.1.4" in report(tmp_path)
    assert report_json(stencil)["library"] is None
