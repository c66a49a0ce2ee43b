"""`list`, `--set` and `tune` use the job's own MPI library."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def detect(mpit, run):
    """detect(*words): the library that `mpit list` selects."""

    def detect_library(*words, **options):
        listing = run([mpit, "list", "--json", "mpit.version", *words], check=True, **options)
        return Path(json.loads(listing.stdout)["library_path"])

    return detect_library


@pytest.fixture(scope="module")
def library(detect, mpi):
    return detect("--mpi", mpi.name)


@pytest.fixture(scope="module")
def other_prefix(library, mpi, tmp_path_factory):
    """A second installation of the same implementation. Its launcher must not be run."""
    prefix = tmp_path_factory.mktemp("other prefix")
    for directory in "bin", "lib":
        (prefix / directory).mkdir()
    (prefix / "lib" / library.name).symlink_to(library)
    launcher = prefix / "bin" / ("mpiexec.hydra" if mpi.name == "mpich" else "orterun")
    launcher.write_text(f"#!/bin/sh\ntouch '{prefix}/ran'\n")
    launcher.chmod(0o755)
    (prefix / "bin" / "mpiexec").symlink_to(launcher.name)
    yield prefix
    assert not (prefix / "ran").exists()


def test_the_detected_library_is_the_one_that_the_job_loads(
    detect, library, mpit_run, scenarios, record, report_of
):
    mpit_run([scenarios, "plain"], check=True)
    (loaded,) = report_of(record)["variables"]["mpit.library.path"]["per_rank"]
    assert library.samefile(loaded) and detect("--", scenarios).samefile(loaded)


def test_a_program_precedes_its_launcher(detect, library, scenarios, other_prefix):
    launcher = other_prefix / "bin" / "mpiexec"
    for program in [scenarios], ["sh", "-c", f"{shlex.quote(str(scenarios))} plain"]:
        detected = detect("--", launcher, "-n", 2, *program)
        assert detected.samefile(library) and other_prefix not in detected.parents


def test_a_launcher_identifies_its_installation(detect, library, mpi, other_prefix):
    expected = other_prefix / "lib" / library.name
    assert detect("--", *mpi.launch(2, "true")).samefile(library)
    assert detect("--", other_prefix / "bin" / "mpiexec", "./job.sh") == expected
    assert detect(env={"PATH": f"{other_prefix}/bin:{mpi.env['PATH']}"}) == expected


def test_the_mpi_option_overrides_the_command(detect, mpit, run, library, scenarios, other_prefix):
    expected = other_prefix / "lib" / library.name
    for path in other_prefix, expected:
        assert detect("--mpi", path, "--", scenarios) == expected
    for value, message in [("nosuch", "--mpi: expected"), (shutil.which("sh"), "cannot read")]:
        result = run([mpit, "list", "--mpi", value])
        assert result.returncode == 2 and message in result.stderr


def test_python_is_asked_what_mpi4py_loads(detect, library, tmp_path):
    package = tmp_path / "mpi4py"
    package.mkdir()
    (package / "__init__.py").write_text("class rc: pass")
    (package / "MPI.py").write_text(f"import ctypes; ctypes.CDLL({str(library)!r})")
    script = tmp_path / "job"
    script.write_text(f"#!{sys.executable}\nopen(__file__ + '.ran', 'w')")
    script.chmod(0o755)
    for command in [script], [sys.executable, script]:
        assert detect("--", *command, env={"PYTHONPATH": tmp_path}) == library.resolve()
    assert not script.with_suffix(".ran").exists()


def test_a_refusal_names_the_library(mpit_run, library, scenarios):
    result = mpit_run([scenarios, "plain"], "--set", "nosuch=1")
    assert result.returncode == 2 and f"{library.name} (linked by {scenarios})" in result.stderr
