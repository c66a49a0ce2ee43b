"""Fixtures for the tests that use mpit as its users do: installed, on real MPI processes.

MPIT_BUILD_DIR names the build to test; the default is build/.
"""

import configparser
import functools
import hashlib
import json
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("MPIT_BUILD_DIR", "build")


@dataclass(frozen=True)
class MpiLibrary:
    """The MPI library that the build is for."""

    name: str  # "mpich" or "openmpi"
    version: tuple
    mpiexec: list
    mpicc: str
    mpifort: str  # empty if it has no Fortran binding
    sanitize: str  # "none", or what -fsanitize= was given
    libdir: str  # mpit's, within its prefix
    env: dict  # the whole environment in which to run its programs

    def launch(self, ranks, *command):
        return [*self.mpiexec, "-n", str(ranks), *map(str, command)]


@pytest.fixture(scope="session")
def source_root():
    return ROOT


@pytest.fixture(scope="session")
def build_dir():
    return BUILD


@functools.cache
def read_build_settings():
    settings = configparser.ConfigParser(interpolation=None)
    settings.optionxform = str
    settings.read_string((BUILD / "test" / "build.ini").read_text())
    fields = dict(settings["mpi"])
    del fields["prefix"]
    fields["mpiexec"] = fields["mpiexec"].split()
    fields["version"] = tuple(int(n) for n in fields["version"].split(".")[:2])
    return MpiLibrary(**fields, env={**os.environ, **settings["environment"]})


def is_applicable(item):
    """Whether a test's markers allow this build."""
    build = read_build_settings()
    names = {build.name, f"{build.name}{build.version[0]}"}
    if any(names.isdisjoint(marker.args) for marker in item.iter_markers("library")):
        return False
    if item.get_closest_marker("root") and os.geteuid() != 0:
        return False
    return build.sanitize == "none" or not item.get_closest_marker("no_sanitizer")


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not is_applicable(item)])
    items[:] = filter(is_applicable, items)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """Markers select the tests, so a skip can only hide something that is missing."""
    report = (yield).get_result()
    if report.skipped:
        report.outcome = "failed"
        report.longrepr = f"unexpected skip: {report.longrepr}"


@pytest.fixture(scope="session")
def mpi():
    return read_build_settings()


@pytest.fixture(scope="session")
def prefix():
    """The product, freshly installed. It is not where it was configured to be."""
    subprocess.run([ROOT / "dev", "stage", BUILD], check=True)
    return (BUILD / "prefix").resolve()


@pytest.fixture(scope="session")
def libdir(prefix, mpi):
    return prefix / mpi.libdir


@pytest.fixture(scope="session")
def mpit(prefix):
    return prefix / "bin" / "mpit"


@pytest.fixture(scope="session")
def run(mpi):
    """run(command, env={additions}, timeout=60, check=False, input=None, cwd=...).

    Runs in the MPI library's environment and returns a CompletedProcess with text. A command that
    times out is ended along with its children.
    """

    def run_command(command, env=None, timeout=60, check=False, input="", **options):
        command = [str(word) for word in command]
        with subprocess.Popen(
            command,
            env={**mpi.env, **{name: str(value) for name, value in (env or {}).items()}},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
            start_new_session=True,
            **options,
        ) as process:
            try:
                out, err = process.communicate(input, timeout)
            except subprocess.TimeoutExpired:
                # A launcher passes SIGTERM on to its ranks, which have groups of their own.
                os.killpg(process.pid, signal.SIGTERM)
                try:
                    process.wait(5)
                finally:
                    process.kill()
                raise
        assert not check or process.returncode == 0, f"{' '.join(command)} failed:\n{out}{err}"
        return subprocess.CompletedProcess(command, process.returncode, out, err)

    return run_command


@pytest.fixture(scope="session")
def compile_program(mpi, run, tmp_path_factory):
    """compile_program(source, *flags, with_mpi=True): the path of a C or Fortran program.

    It is built with debug information, once in a run of the tests: its headers may differ in the
    next.
    """

    def compile_source(source, *flags, with_mpi=True):
        source = Path(source)
        compiler = mpi.mpifort if source.suffix != ".c" else mpi.mpicc if with_mpi else "cc"
        flags = ["-g", *map(str, flags)]
        if mpi.sanitize != "none":
            flags.append(f"-fsanitize={mpi.sanitize}")
        key = repr([compiler, str(source), flags]).encode() + source.read_bytes()
        digest = hashlib.sha256(key).hexdigest()[:16]
        directory = tmp_path_factory.getbasetemp() / "programs" / digest
        program = directory / source.stem
        if not program.exists():
            directory.mkdir(parents=True, exist_ok=True)
            run([compiler, source, "-o", program, *flags], cwd=directory, check=True, timeout=300)
        return program

    return compile_source


@pytest.fixture
def profile(run, tmp_path):
    """profile(mpit, command, env): the finished job and its report's variables."""

    def profile_command(mpit, command, env=None):
        record = tmp_path / "record"
        job = run([mpit, "run", "-o", record, "--", *command], env=env, check=True, cwd=tmp_path)
        report = json.loads(run([mpit, "report", record, "--json"], check=True).stdout)
        assert report["complete"]
        return job, report["variables"]

    return profile_command
