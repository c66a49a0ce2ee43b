"""Several MPI libraries for one installation of mpit."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"
CONDA_ROOT = Path(__file__).resolve().parents[2] / "build-libraries"
ENVIRONMENT = {
    "MPICH_CC": "cc",
    "OMPI_CC": "cc",
    "OMPI_ALLOW_RUN_AS_ROOT": 1,
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
    "OMPI_MCA_rmaps_base_oversubscribe": 1,
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "UCX_TLS": "self,sm",
}


@dataclass(frozen=True)
class Library:
    name: str
    major_version: str  # empty for the system's, which may be any
    compiler: tuple
    launcher: str
    python: str

    def launch(self, rank_count, *command):
        return [self.launcher, "-n", rank_count, *command]


def get_system_library(name, suffix):
    return Library(name, "", (f"mpicc.{suffix}",), f"mpiexec.{suffix}", "/usr/bin/python3")


def get_conda_library(name, major_version, directory, compiler="mpicc"):
    prefix = CONDA_ROOT / directory
    command = (prefix / "bin" / compiler, f"-Wl,-rpath,{prefix}/lib")
    return Library(name, major_version, command, prefix / "bin/mpiexec", prefix / "bin/python")


LIBRARIES = {
    "mpich": get_system_library("MPICH", "mpich"),
    "openmpi": get_system_library("Open MPI", "openmpi"),
    "conda-mpich3": get_conda_library("MPICH", "3", "mpich3"),
    "conda-mpich5": get_conda_library("MPICH", "5", "mpich5"),
    "conda-openmpi5": get_conda_library("Open MPI", "5", "openmpi5"),
    "conda-standard": get_conda_library("MPICH", "5", "mpich5", "mpicc_abi"),
}


def pytest_generate_tests(metafunc):
    """The parameter `library` takes those of the marker `on`, or else all."""
    if "library" not in metafunc.fixturenames:
        return
    marker = metafunc.definition.get_closest_marker("on")
    metafunc.parametrize("library", [
        pytest.param(LIBRARIES[key], id=key, marks=[pytest.mark.conda] * key.startswith("conda"))
        for key in (marker.args if marker else LIBRARIES)
    ])


@pytest.fixture
def execute(run, tmp_path):
    """Runs a command that must succeed, in the test's directory."""
    return lambda command, env=None, **options: run(
        command, {**ENVIRONMENT, **(env or {})}, check=True, cwd=tmp_path, **options
    )


@pytest.fixture
def build(execute, tmp_path):
    """build(output, source, *flags, library=None): a program, or with ".so" a shared library."""

    def build_file(output, source, *flags, library=None):
        compiler = library.compiler if library else ["cc"]
        kind = ["-shared", "-fPIC"] if ".so" in output else []
        execute([*compiler, "-g", "-D_GNU_SOURCE", *kind, PROGRAMS / source, "-o", output, *flags])
        return tmp_path / output

    return build_file


@pytest.fixture
def record(execute, mpit):
    """record(command, env): the finished job, under `mpit run`."""
    return lambda command, env=None: execute(
        [mpit, "run", "--quiet", "-o", "record", "--", *command], env, timeout=120
    )


@pytest.fixture
def read_report(execute, mpit):
    """read_report(): the report of what `record` has recorded, which must be complete."""

    def read_complete_report():
        report = json.loads(execute([mpit, "report", "record", "--json"]).stdout)
        assert report["complete"]
        return report

    return read_complete_report


@pytest.fixture
def read_metric(read_report):
    """read_metric(name): the value of mpit.NAME on each rank."""
    return lambda name: read_report()["variables"][f"mpit.{name}"]["per_rank"]
