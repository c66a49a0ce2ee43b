"""The standard API in whole processes: start-up orders, settings, other tools and embedding."""

import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def linked(compile_program, prefix, libdir):
    """linked(source): a program that is linked with the installed layer."""
    flags = [f"-I{prefix}/include", f"-L{libdir}", f"-Wl,-rpath,{libdir}", "-lmpit-mpi", "-lmpit"]
    return lambda source: compile_program(source, "-Wl,--no-as-needed", *flags)


@pytest.fixture(scope="module")
def settings(run, linked):
    """settings(kind, env): the lines that settings.c prints, by variable."""
    program = linked(HERE / "settings.c")

    def read_settings(kind, env=None):
        lines = [line.split(" ", 2) for line in run([program], env, check=True).stdout.splitlines()]
        return {name: rest for found, name, rest in lines if found == kind and name[:4] == "MPIR"}

    return read_settings


@pytest.mark.parametrize(
    "order",
    ["TMtm", "TMmt", "MTtm", "MTmt", "TtMm", "MmTt", "TtMTtbmTt", "TTMtTmtt", "DMTdtbDmTdt"],
)
def test_every_order_of_initialisation_works(mpi, run, linked, order):
    job = run(mpi.launch(1, linked(HERE / "orders.c"), order), check=True)
    counts = [int(line) for line in job.stdout.split()]
    assert counts == sorted(counts)
    assert counts[0] > 300


@pytest.mark.library("openmpi")
@pytest.mark.parametrize(
    "env",
    [
        {"OMPI_MCA_pml": "ob1,monitoring", "OMPI_MCA_pml_monitoring_enable": 1},
        {"OMPI_MCA_pml": "ucx,ob1", **{f"OMPI_MCA_pml_ucx_{x}": "any" for x in ("tls", "devices")}},
    ],
)
def test_the_variables_of_unused_transports_are_harmless(mpi, run, linked, env):
    env = {**env, "UCX_TLS": "self,sm"}
    run(mpi.launch(1, linked(HERE / "orders.c"), "MTbmt"), env, check=True)


@pytest.mark.library("mpich")
def test_each_choice_set_by_name_reads_back_as_its_number(settings):
    choices = {
        name: [item.split("=") for item in rest.split()[1:]]
        for name, rest in settings("enum").items()
    }
    algorithms = {name for name in choices if name.endswith("_ALGORITHM")}
    assert len(algorithms) >= 88
    for index in range(max(map(len, choices.values()))):
        requested = {name: items[index] for name, items in choices.items() if index < len(items)}
        found = settings("enum", {name: item for name, (item, _) in requested.items()})
        assert {name: found[name].split()[0] for name in requested} == {
            name: number for name, (_, number) in requested.items()
        }


@pytest.mark.library("mpich")
def test_a_string_reads_as_the_environment_set_it(settings):
    assert settings("string")["MPIR_CVAR_DEFAULT_THREAD_LEVEL"] == "MPI_THREAD_SINGLE"
    found = settings(
        "string",
        {
            "MPIR_CVAR_DEFAULT_THREAD_LEVEL": "MPI_THREAD_MULTIPLE",
            "MPICH_DEFAULT_THREAD_LEVEL": "MPI_THREAD_FUNNELED",
            "MPICH_IBCAST_TREE_TYPE": "knomial_1",
            "MPIR_CVAR_NAMEPUB_DIR": "/long" * 200,
        },
    )
    assert found["MPIR_CVAR_DEFAULT_THREAD_LEVEL"] == "MPI_THREAD_MULTIPLE"
    assert found["MPIR_CVAR_IBCAST_TREE_TYPE"] == "knomial_1"
    assert found["MPIR_CVAR_NAMESERV_FILE_PUBDIR"] == "/long" * 200


@pytest.mark.library("mpich")
def test_an_invalid_algorithm_is_rejected_and_broadcasts_still_deliver(mpi, run, linked):
    command = [linked(HERE / "settings.c"), "MPIR_CVAR_BCAST_INTRA_ALGORITHM", 999]
    assert run(mpi.launch(2, *command), check=True).stdout == "rejected 42\n"


@pytest.mark.library("mpich")
def test_a_write_reaches_the_library(mpi, run, linked, settings):
    """Asked for `smp` within one host, MPICH falls back, and is told to say so."""
    name = "MPIR_CVAR_BCAST_INTRA_ALGORITHM"
    smp = dict(item.split("=") for item in settings("enum")[name].split()[1:])["smp"]
    env = {"MPIR_CVAR_COLLECTIVE_FALLBACK": "print", "MPIR_CVAR_DEVICE_COLLECTIVES": "none"}
    jobs = [
        run(mpi.launch(2, linked(HERE / "settings.c"), name, number), env, check=True)
        for number in (0, smp)
    ]
    assert [job.stdout for job in jobs] == ["accepted 42\n"] * 2
    assert ["not usable" in job.stderr for job in jobs] == [False, True]


@pytest.mark.library("mpich")
def test_a_setting_that_the_library_rejects_still_ends_the_job(mpi, run, linked):
    command = mpi.launch(1, linked(HERE / "orders.c"), "TMmt")
    job = run(command, {"MPIR_CVAR_BCAST_MIN_PROCS": "many"})
    assert job.returncode != 0
    assert "MPIR_CVAR_BCAST_MIN_PROCS" in job.stderr


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("profiler_first", [True, False])
def test_a_pmpi_profiler_works_beside_mpit(mpi, run, compile_program, libdir, profiler_first):
    profiler = compile_program(HERE / "profiler.c", "-shared", "-fPIC")
    libraries = [profiler, libdir / "libmpit-mpi.so"]
    preload = ":".join(map(str, libraries if profiler_first else reversed(libraries)))
    program = compile_program(HERE / "profiled.c")
    lines = run(mpi.launch(1, "env", f"LD_PRELOAD={preload}", program), check=True).stdout
    assert "mpit: 5 barriers" in lines
    assert "profiler: 5 barriers" in lines
    assert f"profiler: {int(profiler_first)} reads" in lines


def test_no_tool_function_is_left_to_the_library(mpi, run, libdir):
    header = run([mpi.mpicc, "-E", "-x", "c", "-"], input="#include <mpi.h>", check=True).stdout
    declared = set(re.findall(r"\bint\s+(P?MPI_T_\w+)\s*\(", header))
    exported = run(["nm", "-D", "--defined-only", libdir / "libmpit-mpi.so"], check=True).stdout
    assert len(declared) >= 62
    assert declared <= set(re.findall(r"P?MPI_T_\w+", exported))


def test_an_info_result_before_mpi_init_is_a_new_object_where_possible(mpi, run, linked):
    lacks_info_objects = mpi.name == "openmpi" and mpi.version < (5, 0)
    output = run(mpi.launch(1, linked(HERE / "early_info.c")), check=True).stdout
    assert output == ("null\n" if lacks_info_objects else "0\n")


def test_the_event_example_prints_its_messages(mpi, run, linked, source_root):
    job = run(mpi.launch(1, linked(source_root / "doc/examples/events.c")), check=True)
    assert re.sub(r" at tick \d+", "", job.stdout).splitlines() == [
        *(f"{8 * tag} bytes to rank 0 with tag {tag}" for tag in (1, 2, 3)),
        "3 messages",
    ]


@pytest.mark.single_build
def test_a_library_embeds_installed_sources(run, compile_program, prefix, libdir, source_root):
    tinympi = source_root / "doc/examples/tinympi"
    sources = [*sorted(tinympi.glob("*.c")), *sorted(prefix.glob("share/mpit/api/mpi_t/*.c"))]
    flags = [f"-I{tinympi}", f"-I{prefix}/include", f"-L{libdir}", f"-Wl,-rpath,{libdir}", "-lmpit"]
    program = compile_program(HERE / "tinympi_user.c", *sources, *flags, with_mpi=False)
    assert run([program], check=True).stdout == "1024\n"
    assert run([program], {"TINYMPI_EAGER_LIMIT": 77}, check=True).stdout == "77\n"
    assert not re.search("hwloc|libmpi[c.]|libmpit-mpi", run(["ldd", program], check=True).stdout)
