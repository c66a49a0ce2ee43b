"""The page, as headless Chromium shows it."""

import base64
import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

import pytest

import records
from records import Rank

pytestmark = pytest.mark.single_build
CHARTS = {"time", "peers", "timeline", "sizes"}


@pytest.fixture
def view(run, report, tmp_path):
    """view(record): what drive_page.js saw on its page."""

    def view_record(record):
        page = tmp_path / "page.html"
        report(record, "--html", page)
        html = page.read_text()
        assert "default-src 'none'" in html  # The browser then refuses to load anything.
        driver = Path(__file__).with_name("drive_page.js").read_text()
        page.write_text(f"{html}<script>{driver}</script>")
        result = run([
            "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
            "--disable-background-networking", "--disable-component-update", "--disable-sync",
            *(["--no-sandbox"] if os.geteuid() == 0 else []), "--enable-logging=stderr",
            f"--user-data-dir={tmp_path / 'profile'}", "--window-size=1280,900",
            "--virtual-time-budget=5000", "--dump-dom", page.as_uri()], check=True, timeout=180)
        assert not [line for line in result.stderr.splitlines() if ":CONSOLE" in line]
        encoded = re.search('<pre id="seen">(.*?)</pre>', result.stdout)[1]
        seen = json.loads(unquote(base64.b64decode(encoded)))
        assert seen["ready"] and not seen["errors"] and not seen["overflows"]
        assert not re.search("NaN|undefined|Infinity", seen["text"])
        return seen

    return view_record


def test_a_real_record(view):
    seen = view(Path(__file__).with_name("fixtures") / "version-1")
    assert {name for name, pixels in seen["painted"].items() if pixels > 200} == CHARTS
    for text in ("late sender", "late receiver", "imbalance", '"edges"', "faults.c:"):
        assert text in seen["text"]


def test_4096_ranks_stay_readable(view, report_json, tmp_path):
    record = records.stencil(tmp_path / "record", 4096)
    seen = view(record)
    assert {name for name, pixels in seen["painted"].items() if pixels > 200} == CHARTS
    assert seen["nodes"] < 2000 and "64 by 64 ranks" in seen["text"]
    assert re.fullmatch(r"ranks 2048–2111 to ranks 2048–2111: [\d.]+ GiB", seen["tip"])
    assert "8 by 8 ranks" in seen["captions"][1]
    busiest = max(report_json(record, "--by", "rank"), key=lambda rank: rank["mpi_seconds"])
    assert seen["mostInMpi"] == str(busiest["rank"])
    assert seen["filtered"] == ["n063"] * 10


def test_names_stay_text(view, tmp_path):
    names = ["</script><script>fail()</script>", "<!--<script>", "<img src=x>", "=1+1", "@SCRIPT@"]
    own = Rank(0, 1, host=names[0], program=names[2])
    for identity, name in enumerate(names, 2):
        own.comm(identity, name)
        own.message("receive", 0, 100, 1, 8, line=identity, comm=identity)
    seen = view(records.write(tmp_path / "record", [own], functions=dict(enumerate(names, 2))))
    assert all(f'"{name}"' in seen["text"] for name in names)
    assert (seen["scripts"], seen["images"]) == (4, 0)


def test_a_record_without_ranks(view, tmp_path):
    assert "saw no MPI" in view(records.write(tmp_path / "record", []))["text"]


def test_samples_get_a_chart(view, run, mpit, compile_program, source_root, tmp_path):
    program = compile_program(source_root / "test" / "run" / "programs" / "scenarios.c")
    record = tmp_path / "record"
    run([mpit, "run", "-o", record, "--sample", "mpit.mpi.*", program, "sleeps", 600], check=True)
    seen = view(record)
    assert seen["painted"]["samples"] > 200 and "mpit.mpi.calls" in seen["text"]
