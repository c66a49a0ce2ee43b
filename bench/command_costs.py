"""What the mpit command takes."""

import sys
from functools import partial
from pathlib import Path

from harness import Bench, Command, Figures, number, print_table, verdict

RANKS = [2, 1000, 10000]
REPORT_TARGET_MS = 5000
RECORD_WRITER = Path(__file__).resolve().parent.parent / "test" / "report" / "records.py"


def command(bench: Bench) -> None:
    """each subcommand, on small and large records"""

    def measure(commands: dict[str, Command]) -> Figures:
        return {name: bench.milliseconds([bench.mpit, *line]) for name, line in commands.items()}

    runs = {}
    for ranks in RANKS:
        record = bench.scratch / f"ranks-{ranks}"
        bench.output([sys.executable, RECORD_WRITER, record, str(ranks)])
        readers: dict[str, Command] = {
            "report": ["report", record],
            "report --by peer --csv": ["report", record, "--by", "peer", "--csv"],
            "report --json": ["report", record, "--json"],
            "report --html": ["report", record, "--html", "page.html"],
            "report --trace": ["report", record, "--trace", "trace.json"],
            "diff": ["diff", record, record],
            "top --once": ["top", record, "--once"],
        }
        runs[f"{ranks:,} ranks"] = partial(measure, readers)
    results = bench.measure_paired(runs, repeats=min(bench.repeats, 2))
    rows = []
    for name in readers:
        times = [figures[name] for figures in results.values()]
        target = REPORT_TARGET_MS if name == "report" else None
        rows.append([name, *map(number, times), verdict(times[-1], target)])
    print_table("Reading a record, in milliseconds", ["", *results, "target"], rows)

    def others() -> Figures:
        nothing = bench.job(bench.recording, 1, "true")
        return {
            "list": bench.milliseconds([bench.mpit, "list"]),
            "run, of a job without MPI": bench.milliseconds(nothing),
            "that job alone": bench.milliseconds(bench.job(bench.plain, 1, "true")),
        }

    rows = [[name, number(ms)] for name, ms in bench.measure_paired({"": others})[""].items()]
    print_table("Other subcommands", ["", "ms"], rows)
