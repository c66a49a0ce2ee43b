"""Processes with no MPI library, a stub of one, two of them, or other preloaded libraries."""

import pytest

pytestmark = [pytest.mark.single_build, pytest.mark.no_sanitizer]

ON_MPICH = pytest.mark.on("mpich")
KEEP = "-Wl,--no-as-needed"


def test_a_process_without_mpi_gets_only_the_loader_and_the_core(execute, record):
    def get_files(job):
        return {line.rpartition("/")[2] for line in job.stdout.splitlines() if ".so" in line}

    command = ["cat", "/proc/self/maps"]
    added = get_files(record(command)) - get_files(execute(command))
    assert {name.partition(".")[0] for name in added} == {"libmpit-mpi", "libmpit"}


def test_a_preloaded_tool_needs_no_run_path_to_the_core(build, record, libdir):
    tool = build("libtool.so", "starting_tool.c", "-DNUMBER=1", KEEP, f"-L{libdir}", "-lmpit")
    assert record(["sh", "-c", f"LD_PRELOAD=$LD_PRELOAD:{tool} /bin/echo ran"]).stdout == "ran\n"


def test_a_process_without_mpi_finds_no_mpi_function(build, record):
    assert record([build("probe", "probe.c")]).stdout == "weak 0, dlsym 0, error 1\n"


@ON_MPICH
@pytest.mark.parametrize("has_real_library", [False, True])
def test_a_program_with_a_stub_runs_unchanged(library, has_real_library, build, record):
    stub = build("libstub.so", "stub.c")
    flags = [] if has_real_library else ["-Wl,--as-needed"]
    program = build("barriers", "barriers.c", KEEP, stub, *flags, library=library)
    job = record([program])
    assert job.stdout == "1 ranks, argument none\n"
    assert "ran without mpit" in job.stderr and "stub" in job.stderr


@ON_MPICH
def test_a_second_library_gets_its_own_calls(library, build, record, read_metric):
    real = build("libreal.so", "barriers.c", library=library)
    stub = build("libstub.so", "stub.c")
    serial = build("libserial.so", "barriers.c", stub, "-Wl,--as-needed", library=library)
    job = record(library.launch(2, build("load", "load.c"), real, serial))
    assert sorted(line[:7] for line in job.stdout.splitlines()) == ["1 ranks"] * 2 + ["2 ranks"] * 2
    assert read_metric("MPI_Barrier.calls") == [5, 5]


@ON_MPICH
@pytest.mark.parametrize("order", ["$LD_PRELOAD:{0}:{1}", "{0}:$LD_PRELOAD:{1}"])
def test_every_tool_starts_once(library, order, build, record, read_metric):
    tools = [build(f"libmpitrace{n}.so", "starting_tool.c", f"-DNUMBER={n}") for n in (1, 2)]
    script = f'LD_PRELOAD={order.format(*tools)} exec "$0"'
    job = record(library.launch(1, "sh", "-c", script, build("app", "barriers.c", library=library)))
    assert job.stdout.splitlines() == ["tool 1", "tool 2", "1 ranks, argument none"]
    assert read_metric("MPI_Barrier.calls") == [5]


@ON_MPICH
def test_a_program_that_is_linked_only_with_mpit_gets_the_default_library(
    library, build, execute, libdir
):
    flags = ["-Wl,--as-needed", f"-L{libdir}", f"-Wl,-rpath,{libdir}", "-lmpit-mpi"]
    program = build("init", "init.c", *flags, library=library)
    assert "libmpich" not in execute(["ldd", program]).stdout
    execute(library.launch(2, program))
