"""Records that are old, damaged, too large or no records at all."""

import json
import os
import resource
import shutil
from pathlib import Path

import pytest

import records

pytestmark = pytest.mark.single_build
VERSION_1 = Path(__file__).with_name("fixtures") / "version-1"


@pytest.fixture
def record(tmp_path):
    return records.stencil(tmp_path / "record", 4)


def test_a_record_of_version_1(report_json):
    result = report_json(VERSION_1)
    assert (result["ranks"], result["complete"], result["notes"]) == (2, True, [])
    assert result["variables"]["mpit.MPI_Issend.bytes"]["per_rank"] == [0, 8 << 20]
    assert result["sites"][0]["site"] == "imbalance (faults.c:63)"
    assert {row["name"] for row in result["communicators"]} >= {"edges", "fields", "solver"}


def test_line_ends_and_unknown_additions_change_nothing(report_json, record):
    expected = report_json(record)
    (record / "job-1" / "rank-1.jsonl.tmp").write_text("half")
    for file in record.rglob("*.jsonl"):
        text = file.read_text().replace("}\n", ',"novel":[1]}\r\n\r\n{"type":"novel"}\r\n', 2)
        file.write_text(text, encoding="utf-8-sig")
    assert report_json(record) == expected


def replace(old, new):
    return lambda file: file.write_text(file.read_text().replace(old, new, 1))


def insert(make_line):
    return lambda file: replace("\n", f"\n{make_line()}\n")(file)


def replace_file(make):
    return lambda file: (file.unlink(), make(file))


@pytest.mark.parametrize("damage, problem, survives", [
    (lambda file: file.write_text(""), "is empty", False),
    (lambda file: file.write_bytes(bytes(range(256)) * 9), "line 1", False),
    (lambda file: os.truncate(file, 1000), "cut short", True),
    (lambda file: os.truncate(file, 1 << 40), "limit of 256 MiB", False),
    (lambda file: shutil.copy(file.with_name("rank-0.jsonl"), file), "another rank", False),
    (replace_file(os.mkfifo), "cannot be read", False),
    (replace_file(Path.mkdir), "cannot be read", False),
    (replace('"version":1', '"version":2'), "version 2", False),
    (replace('"size":4', '"size":4000'), "job of 4,000 ranks", False),
    (replace('"size":4', '"size":4000000000'), "to 4194304", False),
    (replace('"index":[', '"index":[-5,'), "differ in length", True),
    (replace('"count":4', '"count":"four"'), "wrong type", True),
    (insert(lambda: "[" * 100_000 + "]" * 100_000), "limit of 16", True),
    (insert(lambda: json.dumps({"type": "x" * (33 << 20)})), "limit of 32.0 MiB", True),
    (insert(lambda: '{"type":"phase"}\n' * 70_000), "65536 rows", True),
])
def test_a_damaged_file_is_named_and_the_rest_reported(run, mpit, mpi, report, record, damage,
                                                       problem, survives):
    def cap_memory():
        if mpi.sanitize == "none":
            resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))

    damage(record / "job-1" / "rank-2.jsonl")
    command = [mpit, "report", record, "--json"]
    result = json.loads(run(command, check=True, preexec_fn=cap_memory).stdout)
    [damaged] = result["damage"]
    assert damaged["file"] == "job-1/rank-2.jsonl" and problem in damaged["problem"]
    assert (result["ranks"], result["complete"]) == (4, False)
    assert result["missing_ranks"] == ([] if survives else [2])
    assert result["variables"]["mpit.MPI_Bcast.calls"]["per_rank"][3] == 12
    assert "job-1/rank-2.jsonl" in report(record)


def test_what_is_no_record_gets_a_clear_error(run, mpit, record, tmp_path):
    replace('"version":1', '"version":3')(record / "run.jsonl")
    for path, message in [(record, "use a newer mpit"), (tmp_path, "is not a record"),
                          (tmp_path / "absent", "No such file")]:
        for words in (["report", path], ["top", path], ["diff", VERSION_1, path]):
            result = run([mpit, *words])
            assert (result.returncode, result.stdout) == (2, "")
            assert message in result.stderr and str(path) in result.stderr


def test_a_record_without_mpi_says_so(report, report_json, tmp_path):
    records.write(tmp_path, [])
    assert "no MPI" in report(tmp_path)
    assert report_json(tmp_path)["ranks"] == 0
