import json
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(scope="session")
def scenarios(compile_program):
    return compile_program(PROGRAMS / "scenarios.c")


@pytest.fixture
def record(tmp_path):
    return tmp_path / "record"


@pytest.fixture
def mpit_run(mpit, run, record):
    """mpit_run(command, *options, **as_for_run): runs it under `mpit run`, into `record`."""

    def run_command(command, *options, **rest):
        return run([mpit, "run", "-o", record, *options, "--", *command], **rest)

    return run_command


@pytest.fixture
def report_of(mpit, run):
    return lambda record: json.loads(run([mpit, "report", "--json", record], check=True).stdout)


@pytest.fixture(scope="session")
def allreduce_choice(mpi):
    """The library's variable for the algorithm of MPI_Allreduce, and two of its choices."""
    if mpi.name == "mpich":
        return "MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM", "recursive_doubling", "nb"
    return "coll_tuned_allreduce_algorithm", "recursive_doubling", "ring"
