"""mpit under whole programs: other languages, other modes to start and end, random ones."""

import json
import os
import re
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"
BINDINGS = {"mpif.h": "-DMPIF_H", "use mpi": "-DUSE_MPI", "use mpi_f08": "-DMPI_F08"}


@pytest.fixture(scope="module")
def linked(compile_program, prefix, libdir):
    """Builds a program with the layer linked ahead of MPI."""
    flags = [f"-I{prefix}/include", f"-L{libdir}", f"-Wl,-rpath,{libdir}", "-Wl,--no-as-needed"]
    return lambda name: compile_program(PROGRAMS / name, *flags, "-lmpit-mpi", "-lmpit")


@pytest.fixture(scope="module")
def fortran(compile_program):
    flags = ["-fallow-argument-mismatch", "-w"]
    return lambda binding: compile_program(PROGRAMS / "languages.F90", BINDINGS[binding], *flags)


def record_and_report(run, mpit, command, record):
    job = run([mpit, "run", "-o", record, "--", *command], check=True)
    return job, json.loads(run([mpit, "report", record, "--json"], check=True).stdout)


def get_counts(report):
    return {
        name: metric["per_rank"]
        for name, metric in report["variables"].items()
        if name.endswith(("calls", "bytes", "messages")) and metric.get("sum")
    }


@pytest.mark.parametrize("binding", BINDINGS)
def test_fortran_counts_as_c_does(binding, fortran, compile_program, mpi, run, mpit, tmp_path):
    in_c = mpi.launch(2, compile_program(PROGRAMS / "languages.c"))
    c_job, c_report = record_and_report(run, mpit, in_c, tmp_path / "c")
    command = mpi.launch(2, fortran(binding))
    job, report = record_and_report(run, mpit, command, tmp_path / "fortran")

    expected = get_counts(c_report)
    assert expected["mpit.p2p.received_bytes"] == [152, 152]
    assert expected["mpit.MPI_Barrier.calls"] == [4, 4]
    counted = get_counts(report)
    if "mpit.MPI_Comm_create_keyval.calls" not in counted:  # see doc/fortran.md
        assert mpi.name == "openmpi" or mpi.version >= (5, 0)
        del expected["mpit.MPI_Comm_create_keyval.calls"]
        expected["mpit.mpi.calls"] = [calls - 1 for calls in expected["mpit.mpi.calls"]]
    assert counted == expected
    assert job.stdout == c_job.stdout


@pytest.mark.no_sanitizer  # The spy reads arguments that are not there.
@pytest.mark.parametrize("binding", BINDINGS)
def test_the_manual_says_what_each_binding_calls(
    binding, fortran, compile_program, mpi, run, source_root
):
    spy = compile_program(PROGRAMS / "spy.c", "-shared", "-fPIC", with_mpi=False)
    job = run(mpi.launch(2, "env", f"LD_PRELOAD={spy}", fortran(binding)), check=True)
    reached = set(re.findall(r"reached (\w+)", job.stderr))

    def describe_entry(*functions):
        found = {
            prefix
            for prefix in ("MPI_", "PMPI_")
            for function in functions
            if {prefix + function, prefix + function + "_c"} & reached
        }
        return " or ".join(f"`{prefix}`" for prefix in sorted(found)) or "neither"

    name = {"mpich": "MPICH", "openmpi": "Open MPI"}[mpi.name]
    cells = [
        f"{name} {mpi.version[0]}",
        f"`{binding}`",
        describe_entry("Send", "Allreduce"),
        describe_entry("Init", "Wait", "Comm_dup", "Finalize"),
        describe_entry("Comm_create_keyval"),
        describe_entry("Comm_set_attr"),
    ]
    assert f"| {' | '.join(cells)} |" in (source_root / "doc/fortran.md").read_text().splitlines()


@pytest.mark.no_sanitizer  # TSan does not know OpenMP's synchronisation.
def test_the_first_fortran_call_of_a_thread_counts(compile_program, mpi, run, mpit, tmp_path):
    command = mpi.launch(1, compile_program(PROGRAMS / "second_thread.f90", "-fopenmp"))
    _, report = record_and_report(run, mpit, command, tmp_path / "record")
    assert get_counts(report)["mpit.MPI_Bcast.bytes"] == [12]


def test_finalize_callbacks_run_newest_first_after_the_attributes(linked, mpi, run):
    job = run(mpi.launch(1, linked("finalizing.c")), check=True)
    assert job.stdout.splitlines() == [
        "event mpit.init",
        "attribute newer",
        "attribute older",
        "event mpit.finalize",
        "callback newer: 2 barriers, result 0",
        "callback older: 2 barriers, result 0",
    ]


def test_an_abort_emits_its_event(linked, mpi, run):
    job = run(mpi.launch(1, linked("finalizing.c"), "abort"))
    assert job.returncode == 3
    assert "event mpit.abort" in job.stdout


@pytest.mark.library("mpich", "openmpi5")
def test_a_program_with_only_sessions_is_counted(compile_program, mpi, run, mpit, tmp_path):
    command = mpi.launch(2, compile_program(PROGRAMS / "sessions.c"))
    _, report = record_and_report(run, mpit, command, tmp_path / "record")
    counts = get_counts(report)
    assert report["complete"]
    assert counts["mpit.p2p.sent_bytes"] == [40, 0]
    assert counts["mpit.p2p.received_bytes"] == [0, 40]
    assert counts["mpit.MPI_Session_init.calls"] == [2, 2]
    assert [finding for finding in report["findings"] if finding["kind"] == "leak"] == []


@pytest.mark.library("mpich5", "openmpi")  # Debian's MPICH cannot spawn.
def test_a_spawned_peer_get_counts_the_totals_alone(linked, mpi, run):
    # Open MPI's shared memory does not reach into another job.
    loopback = {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}
    job = run(mpi.launch(1, linked("spawning.c")), loopback)
    assert job.stdout == "40 in all, 0 to world ranks\n", job.stderr


@pytest.mark.library("mpich")  # Open MPI has no large counts.
def test_three_gibibytes_are_counted_exactly(linked, mpi, run):
    job = run(mpi.launch(1, linked("huge.c")), timeout=180)
    assert job.stdout == "3221225472 3221225472\n", job.stderr


def test_a_bad_setting_gets_one_message_with_the_legal_values(compile_program, mpi, run, libdir):
    preload = f"LD_PRELOAD={libdir}/libmpit-mpi.so"
    command = mpi.launch(2, "env", preload, compile_program(PROGRAMS / "languages.c"))
    job = run(command, env={"MPIT_SYNC_COLLECTIVES": "perhaps"}, check=True)
    [message] = job.stderr.splitlines()
    assert "MPIT_SYNC_COLLECTIVES" in message and "true" in message


def test_a_loader_that_is_loaded_too_late_says_so(compile_program, mpi, run, libdir):
    library = {"mpich": "-lmpich", "openmpi": "-lmpi"}[mpi.name]
    flags = ["-Wl,--no-as-needed", library, f"-L{libdir}", f"-Wl,-rpath,{libdir}", "-lmpit-mpi"]
    job = run(mpi.launch(2, compile_program(PROGRAMS / "languages.c", *flags)), check=True)
    assert "loaded after the MPI library" in job.stderr


@pytest.mark.parametrize("switch", ["sync_collectives", "exchange_placement"])
@pytest.mark.parametrize("asking_rank, other_has_mpit", [(0, True), (1, False)])
def test_a_switch_on_one_rank_stays_off(
    switch, asking_rank, other_has_mpit, compile_program, mpi, run, mpit, tmp_path
):
    program = compile_program(PROGRAMS / "languages.c")
    commands = [["env", program] if other_has_mpit else ["env", "-u", "LD_PRELOAD", program]] * 2
    commands[asking_rank] = ["env", f"MPIT_{switch.upper()}=1", program]
    launch = mpi.launch(1, *commands[0], ":", "-n", 1, *commands[1])
    _, report = record_and_report(run, mpit, launch, tmp_path / "record")
    notes = report["variables"]["mpit.process.notes"]["per_rank"][asking_rank]
    assert f"mpit.{switch} stayed off, because not every rank" in notes


def test_a_communicator_from_an_uncounted_call_gets_no_barrier(compile_program, mpi, run, libdir):
    preload = f"LD_PRELOAD={libdir}/libmpit-mpi.so"
    command = mpi.launch(2, "env", preload, compile_program(PROGRAMS / "uncounted_comm.c"))
    job = run(command, env={"MPIT_SYNC_COLLECTIVES": 1}, check=True)
    assert job.stdout == "sum 2\n" * 2


@pytest.mark.parametrize("call", ["wait", "test"])
@pytest.mark.parametrize("request_kind", ["persistent", "nonblocking"])
def test_ignored_statuses_give_the_librarys_own_result(
    call, request_kind, compile_program, mpi, run, mpit, tmp_path
):
    command = mpi.launch(2, compile_program(PROGRAMS / "truncated.c"), call, request_kind)
    job, report = record_and_report(run, mpit, command, tmp_path / "record")
    assert job.stdout == run(command, check=True).stdout != ""
    assert get_counts(report)["mpit.p2p.received_bytes"] == [4, 0]


@pytest.mark.library("openmpi")
def test_open_mpis_components_print_at_finalize(compile_program, mpi, run, mpit, tmp_path):
    monitoring = {
        "OMPI_MCA_pml": "ob1,monitoring",
        "OMPI_MCA_pml_monitoring_enable": 1,
        "OMPI_MCA_pml_monitoring_enable_output": 1,
    }
    command = mpi.launch(2, compile_program(PROGRAMS / "languages.c"))
    outputs = [
        run([*prefix, *command], monitoring, check=True).stdout
        for prefix in ([], [mpit, "run", "-o", tmp_path / "record", "--"])
    ]
    assert [output.count("# POINT TO POINT") for output in outputs] == [2, 2]


@pytest.mark.parametrize("ranks, seeds", [(2, 40), (3, 3), (4, 2)])
def test_random_programs_are_unchanged_and_counted_exactly(
    ranks, seeds, compile_program, mpi, run, libdir, mpit, tmp_path
):
    """SEED_FACTOR multiplies the number of seeds."""
    seeds *= int(os.environ.get("SEED_FACTOR", 1))
    program = compile_program(PROGRAMS / "random_program.c", "-O1", "-w")
    modes = {
        "plain": ([], []),
        "counting": ([], ["env", f"LD_PRELOAD={libdir}/libmpit-mpi.so"]),
        "recording": ([mpit, "run", "-o", tmp_path / "record", "--"], []),
    }
    results = {}
    for mode, (outside, inside) in modes.items():
        command = mpi.launch(ranks, *inside, program, 1000000 * ranks, seeds, tmp_path / mode)
        job = run([*outside, *command], check=True, timeout=120 + 5 * seeds)
        assert job.stdout == ("no metrics\n" if mode == "plain" else "metrics compared\n")
        results[mode] = [(tmp_path / f"{mode}.{rank}").read_text() for rank in range(ranks)]
    assert results["plain"][0].count("\n") == seeds
    assert results["counting"] == results["plain"] == results["recording"]
