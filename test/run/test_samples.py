"""`mpit run --sample`, and the samples in each output."""

import json

import pytest

pytestmark = pytest.mark.single_build


def test_samples_reach_every_output(mpit, mpit_run, run, mpi, scenarios, record, report_of):
    name = "mpit.MPI_Barrier.calls"
    options = ["--sample", "mpi_barrier.CALLS", "--sample", "*p2p.[rs]e*bytes", "--sample", "xyz"]
    job = mpit_run(mpi.launch(2, scenarios, "plain"), *options, check=True)
    assert job.stderr.count("matched no") == 1 and '"xyz"' in job.stderr

    def export(*words):
        return json.loads(run([mpit, "report", record, *words], check=True).stdout)

    rows = export("--by", "sample", "--json")
    assert rows == report_of(record)["samples"]
    assert {row["variable"] for row in rows} == {
        name, "mpit.p2p.sent_bytes", "mpit.p2p.received_bytes"}
    assert {row["rank"]: row["value"] for row in rows if row["variable"] == name} == {0: 3, 1: 3}
    events = [event for event in export("--trace")["traceEvents"] if event["name"] == name]
    assert {event["pid"]: event["args"]["value"] for event in events} == {2: 3, 3: 3}
