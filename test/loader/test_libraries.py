"""One installation records the programs of every MPI library, however they reach it."""

import shutil
from pathlib import Path

import pytest

pytestmark = [pytest.mark.single_build, pytest.mark.no_sanitizer]

SYSTEM = pytest.mark.on("mpich", "openmpi")
RANDOM_PROGRAM = Path(__file__).parent.parent / "adapter/programs/random_program.c"


def find_library_file(execute, program):
    lines = execute(["ldd", program]).stdout.splitlines()
    soname, _, path, _ = next(line for line in lines if "libmpi" in line).split()
    return soname, path


def test_a_linked_program_is_recorded(library, build, record, read_metric):
    job = record(library.launch(2, build("barriers", "barriers.c", library=library), "a b"))
    assert (job.stdout, job.stderr) == ("2 ranks, argument a b\n" * 2, "")
    assert read_metric("MPI_Barrier.calls") == [5, 5]
    assert read_metric("library.name") == [library.name] * 2
    assert read_metric("library.version")[0].startswith(library.major_version)


@pytest.mark.parametrize("flag", ["RTLD_LOCAL", "RTLD_GLOBAL", "RTLD_DEEPBIND"])
@pytest.mark.on("mpich", "openmpi", "conda-standard")
def test_a_plugin_is_recorded(library, flag, build, record, read_metric):
    plugin = build("libbarriers.so", "barriers.c", library=library)
    record(library.launch(2, build("load", "load.c", f"-DFLAG={flag}"), plugin))
    assert read_metric("MPI_Barrier.calls") == [5, 5]


@SYSTEM
def test_calls_through_dlsym_are_recorded(library, build, execute, record, read_metric):
    soname, _ = find_library_file(execute, build("barriers", "barriers.c", library=library))
    program = build("lookup", "lookup.c", "-Wl,--as-needed", library=library)
    record(library.launch(2, program, soname))
    assert read_metric("MPI_Barrier.calls") == [3, 3]


@SYSTEM
@pytest.mark.parametrize("file_name", [None, "libmpitrampoline.so"])
def test_a_plugin_keeps_the_library_that_it_selects(
    library, file_name, build, execute, record, read_metric, tmp_path
):
    soname, path = find_library_file(execute, build("barriers", "barriers.c", library=library))
    (tmp_path / "private").mkdir()
    copy = tmp_path / "private" / (file_name or soname)
    shutil.copy(path, copy)
    plugin = build("libbarriers.so", "barriers.c", f"-Wl,-rpath,{copy.parent}", library=library)
    preload = ["sh", "-c", f'LD_PRELOAD=$LD_PRELOAD:{copy} exec "$@"', "sh"] if file_name else []
    job = record(library.launch(2, *preload, build("load", "load.c"), plugin))
    assert job.stdout == "2 ranks, argument none\n" * 2
    assert read_metric("library.path") == [str(copy)] * 2


@pytest.mark.on("mpich", "openmpi", "conda-mpich3")
@pytest.mark.parametrize("is_plugin", [False, True])
def test_a_function_that_the_library_lacks_stays_missing(
    library, is_plugin, build, execute, record
):
    if is_plugin:
        program = [build("load", "load.c"), build("libweak.so", "weak.c", library=library)]
    else:
        program = [build("weak", "weak.c", library=library)]
    expected = execute(library.launch(2, *program)).stdout
    has_large_counts = library.name == "MPICH" and library.major_version != "3"
    assert expected == f"weak {has_large_counts:d}, dlsym {has_large_counts:d}, value 7\n" * 2
    assert record(library.launch(2, *program)).stdout == expected


@pytest.mark.on("conda-mpich3", "conda-standard")
def test_random_programs_are_unchanged_and_counted_exactly(
    library, build, execute, record, tmp_path
):
    program = build("random_program", RANDOM_PROGRAM, "-O1", "-w", library=library)
    execute(library.launch(2, program, 1, 30, "plain"), timeout=120)
    assert record(library.launch(2, program, 1, 30, "recorded")).stdout == "metrics compared\n"
    for rank in range(2):
        results = [(tmp_path / f"{name}.{rank}").read_text() for name in ("plain", "recorded")]
        assert results[0] == results[1] != ""


@pytest.mark.on("mpich", "openmpi", "conda-standard")
def test_a_program_that_is_linked_with_mpit_gets_its_variables(
    library, build, execute, prefix, libdir
):
    flags = [f"-I{prefix}/include", f"-L{libdir}", f"-Wl,-rpath,{libdir}", "-lmpit-mpi", "-lmpit"]
    program = build("sends", Path(__file__).parent.parent / "install/tool/sends.c", *flags,
                    library=library)
    assert execute(library.launch(1, program)).stdout == "3 sends\n"


@SYSTEM
def test_without_an_adapter_the_job_runs_and_the_message_gives_the_remedy(
    library, build, execute, prefix, tmp_path
):
    reduced = shutil.copytree(
        prefix, tmp_path / "prefix", symlinks=True, ignore=shutil.ignore_patterns("*-adapter-*")
    )
    program = build("barriers", "barriers.c", library=library)
    job = execute([reduced / "bin/mpit", "run", "--", *library.launch(2, program)])
    assert job.stdout == "2 ranks, argument none\n" * 2
    soname, _ = find_library_file(execute, program)
    assert job.stderr.count(soname) == 1
    assert "-Dadapters=" + library.launcher.removeprefix("mpiexec.") in job.stderr


@SYSTEM
def test_mpi_t_works_in_a_librarys_constructor(library, build, execute, record):
    early = build("libearly.so", "early_tool.c", library=library)
    program = build("barriers", "barriers.c", "-Wl,--no-as-needed", early, library=library)
    assert record(library.launch(1, program)).stdout.splitlines()[0] == "found 1, wrote 77"
