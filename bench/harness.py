"""Runs benchmark programs in interleaved repeats, and prints their figures."""

import configparser
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

Figures = dict[str, float]
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Mode:
    """A way to run an MPI program: what stands before the launcher, and before each rank."""

    name: str
    outer: Command = ()
    inner: Command = ()


@dataclass
class Bench:
    build: Path
    scratch: Path
    repeats: int
    profilers: list[Mode] = field(default_factory=list)
    other_mpis: list[list[str]] = field(default_factory=list)  # name, mpicc, NAME=VALUE...
    programs: list[list[str]] = field(default_factory=list)  # name, command...

    def __post_init__(self) -> None:
        settings = configparser.ConfigParser(interpolation=None)
        settings.optionxform = str  # type: ignore[assignment]
        settings.read(self.build / "test" / "build.ini")
        library = settings["mpi"]
        self.environment = {**settings["environment"], **os.environ}
        self.library_name = f"{library['name']} {library['version']}"
        self.mpiexec = library["mpiexec"].split()
        self.mpit = self.build / "prefix" / "bin" / "mpit"
        self.record = self.scratch / "record"
        layer = self.build / "prefix" / library["libdir"] / "libmpit-mpi.so"
        self.plain = Mode("plain")
        self.counting = Mode("counting", inner=["env", f"LD_PRELOAD={layer}"])
        self.recording = Mode("recording", outer=[self.mpit, "run", "-o", self.record, "--"])

    def program(self, name: str) -> Path:
        return self.build / "bench" / name

    def output(self, command: Command) -> str:
        done = subprocess.run(
            command,
            cwd=self.scratch,
            env=self.environment,
            input="",
            capture_output=True,
            text=True,
        )
        if done.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def figures(self, command: Command) -> Figures:
        """The "name value" lines of a command, which a profiler may mix with its own."""
        lines = (line.split() for line in self.output(command).splitlines())
        return {
            words[0]: float(words[1])
            for words in lines
            if len(words) == 2 and words[1].replace(".", "", 1).isdigit()
        }

    def milliseconds(self, command: Command) -> float:
        start = time.perf_counter()
        self.output(command)
        return (time.perf_counter() - start) * 1e3

    def job(self, mode: Mode, ranks: int, *command: str | Path) -> Command:
        """The command line of a job, with the way cleared for its record."""
        shutil.rmtree(self.record, ignore_errors=True)
        launch = [*self.mpiexec, "--bind-to", "core", "-n", str(ranks)]
        return [*mode.outer, *launch, *mode.inner, *command]

    def measure_paired(
        self, runs: Mapping[str, Callable[[], Figures]], repeats: int = 0
    ) -> dict[str, Figures]:
        """The median of each figure. The runs take turns, and where the first run has the figure
        too, the result is the first run's median times the median of the paired ratios."""
        rounds = [
            {name: run() for name, run in runs.items()} for _ in range(repeats or self.repeats)
        ]
        first = next(iter(runs))

        def get_median(name: str, figure: str) -> float:
            values = [results[name][figure] for results in rounds]
            bases = [results[first].get(figure, 0) for results in rounds]
            if not all(bases):
                return median(values)
            return median(bases) * median(value / base for value, base in zip(values, bases))

        return {
            name: {figure: get_median(name, figure) for figure in figures}
            for name, figures in rounds[0].items()
        }


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.{1 if abs(value) >= 10 else 2}f}"


def verdict(value: float, target: float | None) -> str:
    if target is None:
        return ""
    return f"{number(target)} {'met' if value <= target else '**missed**'}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    cells = [header, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * width for width in widths])
    print(f"\n### {title}\n")
    for row in cells:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths)), "|")
    sys.stdout.flush()


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(models, os.uname().machine)}, {len(os.sched_getaffinity(0))} processors"
