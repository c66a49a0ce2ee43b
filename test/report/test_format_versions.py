"""Records of format version 2: the fixture, agreement with version 1, and memory at scale."""

import json
import resource
from pathlib import Path

import pytest

pytestmark = pytest.mark.single_build
FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture
def generate(run, build_dir, tmp_path):
    def generate_record(template, rank_count, *options):
        generator = build_dir / "test" / "report" / "generate-record"
        run([generator, template, tmp_path / "generated", rank_count, *options], check=True)
        return tmp_path / "generated"

    return generate_record


def test_a_record_of_version_2(report_json):
    result = report_json(FIXTURES / "version-2")
    assert (result["ranks"], result["complete"], result["notes"]) == (2, True, [])
    assert result["variables"]["mpit.MPI_Barrier.calls"]["per_rank"] == [7, 7]
    assert "barriers (scenarios.c:17)" in {row["site"] for row in result["sites"]}


@pytest.mark.parametrize("name", ["version-1", "crowded-ping-pong", None])
def test_both_versions_give_the_same_outputs(report, report_json, generate, stencil, name):
    original = FIXTURES / name if name else stencil
    expected = report_json(original)
    converted = generate(original, expected["ranks"])
    assert report_json(converted) == expected
    for option in "--html", "--trace":
        assert report(converted, option, "-") == report(original, option, "-")


def limit_data_size(mebibytes):
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (mebibytes << 20, mebibytes << 20))


@pytest.mark.no_sanitizer
def test_the_top_peers_of_a_dense_job_need_little_memory(run, mpit, generate, stencil):
    record = generate(stencil, 640, "dense")
    command = [mpit, "report", record, "--by", "peer", "--json", "--top", 5]
    rows = json.loads(run(command, check=True, preexec_fn=limit_data_size(96)).stdout)
    waits = [row["wait_seconds"] for row in rows]
    assert len(rows) == 5 and waits == sorted(waits, reverse=True)


@pytest.mark.no_sanitizer
def test_too_little_memory_gives_a_message(run, mpit, generate, stencil):
    result = run([mpit, "report", generate(stencil, 4096)], preexec_fn=limit_data_size(8))
    assert result.returncode == 2 and "not enough memory" in result.stderr
