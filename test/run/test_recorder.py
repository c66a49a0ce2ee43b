"""The contents of the ranks' snapshots."""

import shlex
from pathlib import Path

import pytest
import rank_files

PROGRAMS = Path(__file__).parent / "programs"
PLUGIN = Path(__file__).parents[2] / "doc" / "examples" / "plugin"


def find_line(source, mark):
    return next(n for n, line in enumerate(source.read_text().splitlines(), 1) if mark in line)


def get_locations(record, rank, function):
    """The function, file name and line of each site that calls `function`."""
    versions = [module.get("build_id") or module["file_stamp"] for module in rank["module"]]
    saved = {(row["module_version"], row["offset"]): row
             for row in rank_files.run_file(record)["location"]}
    found = [saved[versions[site.get("module", 0)], site["offset"]]
             for site in rank["site"] if site["function"] == function]
    return {(row.get("function"), Path(row.get("file", "")).name, row.get("line")) for row in found}


@pytest.mark.parametrize("flags", [["-O0"], ["-O2"], ["-no-pie", "-Wl,--build-id=none"]])
def test_call_sites(mpit_run, mpi, compile_program, record, flags):
    source = PROGRAMS / "scenarios.c"
    mpit_run(mpi.launch(2, compile_program(source, *flags), "plain"), check=True)
    expected = ("barriers", source.name, find_line(source, "the site of barriers"))
    for rank in rank_files.ranks(record):
        assert get_locations(record, rank, "MPI_Barrier") == {expected}


@pytest.mark.single_build
@pytest.mark.no_sanitizer
@pytest.mark.parametrize("flags", [[], ["-gdwarf-4"], ["-gsplit-dwarf"]])
def test_optimized_call_sites(mpit_run, compile_program, record, flags):
    source = PROGRAMS / "optimized.c"
    mpit_run([compile_program(source, "-O2", *flags)], check=True)
    (rank,) = rank_files.ranks(record)
    for function, caller, marker in [
        ("MPI_Barrier", "synchronize", "a tail call"),
        ("MPI_Bcast", "broadcast", "an inlined call"),
        ("MPI_Allreduce", "main", "an ambiguous tail call"),
    ]:
        expected = (caller, source.name, find_line(source, marker))
        assert get_locations(record, rank, function) == {expected}


def test_call_sites_without_debug_information(mpit_run, mpi, compile_program, record):
    program = compile_program(PROGRAMS / "scenarios.c", "-g0")
    mpit_run(mpi.launch(1, program, "plain"), check=True)
    (rank,) = rank_files.ranks(record)
    assert get_locations(record, rank, "MPI_Barrier") == {("barriers", "", None)}


@pytest.mark.parametrize("directory", [".", ".debug"])
def test_call_sites_with_a_debug_file(mpit_run, run, scenarios, record, tmp_path, directory):
    app, debug_file = tmp_path / "app", tmp_path / directory / "app.symbols"
    debug_file.parent.mkdir(exist_ok=True)
    run(["objcopy", "--only-keep-debug", scenarios, debug_file], check=True)
    run(["objcopy", "--strip-all", f"--add-gnu-debuglink={debug_file}", scenarios, app], check=True)
    mpit_run([app, "plain"], check=True)
    source = PROGRAMS / "scenarios.c"
    expected = ("barriers", source.name, find_line(source, "the site of barriers"))
    assert get_locations(record, rank_files.ranks(record)[0], "MPI_Barrier") == {expected}


@pytest.mark.parametrize("binding", ["mpi", "mpi_f08"])
def test_fortran_call_sites(mpit_run, mpi, compile_program, record, binding):
    source = PROGRAMS / "sites.f90"
    program = compile_program(source, "-cpp", f"-DBINDING={binding}")
    mpit_run(mpi.launch(1, program), check=True)
    for function, caller in ("MPI_Barrier", "exchange"), ("MPI_Bcast", "share"):
        expected = (caller, source.name, find_line(source, function))
        assert get_locations(record, rank_files.ranks(record)[0], function) == {expected}


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_a_replaced_program_gives_no_wrong_lines(mpit_run, compile_program, record, tmp_path,
                                                 build_id):
    """The two programs have the same code, and only the second is there when they are resolved."""
    source, shifted, app = PROGRAMS / "scenarios.c", tmp_path / "shifted.c", tmp_path / "app"
    shifted.write_text("\n" + source.read_text())
    steps = []
    for path in source, shifted:
        steps += [["cp", compile_program(path, f"-Wl,--build-id={build_id}"), app], [app, "plain"]]
    mpit_run(["sh", "-ec", ";".join(shlex.join(map(str, step)) for step in steps)], check=True)
    (first,), (second,) = rank_files.jobs(record)
    assert get_locations(record, first, "MPI_Barrier") == {(None, "", None)}
    expected = ("barriers", shifted.name, find_line(shifted, "the site of barriers"))
    assert get_locations(record, second, "MPI_Barrier") == {expected}


def test_phases(mpit_run, mpi, scenarios, record):
    mpit_run(mpi.launch(1, scenarios, "phases"), check=True)
    (rank,) = rank_files.ranks(record)
    assert rank.value("mpit.MPI_Barrier.calls") == 7
    assert sum(site["calls"] for site in rank["site"] if site["function"] == "MPI_Barrier") == 7
    assert sum(comm["values"].get("collective_calls", 0) for comm in rank["comm"]) == 7
    phases = {phase.get("level", 0): phase for phase in rank["phase"]}
    assert {level: phase["entries"] for level, phase in phases.items()} == {0: 1, 1: 2, 3: 1}
    assert "calls" not in phases[0] and phases[3]["calls"] >= 4
    assert rank.head["paused_seconds"] == pytest.approx(phases[0]["seconds"])
    assert phases[0]["seconds"] >= 0.05


def test_phases_beyond_the_limit_are_summed(mpit_run, mpi, scenarios, record):
    done = mpit_run(mpi.launch(1, scenarios, "many_phases"), check=True)
    assert "levels after the first 64 are summed" in done.stderr
    phases = rank_files.ranks(record)[0]["phase"]
    assert len(phases) == 65 and phases[-1]["other"]
    assert sum(phase["entries"] for phase in phases) == 1001


def test_communicators(mpit_run, mpi, scenarios, record):
    mpit_run(mpi.launch(2, scenarios, "communicators"), check=True)
    first, second = ({comm["name"]: comm for comm in r["comm"]} for r in rank_files.ranks(record))
    odd = 'a "name"\n\ufffd'
    assert set(first) == {"MPI_COMM_WORLD", "MPI_COMM_SELF", "leaked", odd}
    assert [name for name, comm in first.items() if comm.get("live")] == ["leaked"]
    assert first[odd]["identity"] == second[odd]["identity"] != first["leaked"]["identity"]
    assert first[odd]["values"]["collective_bytes"] == 4
    assert first["leaked"]["members"] == {1: 1, 2: 2}
    assert second[odd]["members"] == {0: 1, 1: -1, 2: 2}


def test_communicators_do_not_count_while_paused(mpit_run, mpi, scenarios, record):
    mpit_run(mpi.launch(2, scenarios, "pauses"), check=True)
    for rank in rank_files.ranks(record):
        sums = {comm["name"]: comm.get("values") for comm in rank["comm"]}
        early, late = sums["freed in a pause"], sums["made in a pause"]
        assert (early["collective_bytes"], late["collective_bytes"]) == (1, 8 + 16)
        seconds = early["collective_seconds"] + late["collective_seconds"]
        assert seconds == pytest.approx(rank.value("mpit.collective.seconds"), abs=3e-9)


@pytest.fixture
def compile_provider(compile_program, prefix, libdir):
    flags = ["-shared", "-fPIC", f"-I{prefix}/include", f"-L{libdir}", "-lmpit",
             f"-Wl,-rpath,{libdir}"]
    return lambda source: compile_program(source, *flags, with_mpi=False)


def add_preload(library, *command):
    return ["sh", "-c", f'LD_PRELOAD="$LD_PRELOAD:{library}" exec "$@"', "sh", *command]


def test_values_that_are_not_finite(mpit_run, compile_provider, scenarios, record, report_of):
    library = compile_provider(PROGRAMS / "non_finite_provider.c")
    done = mpit_run(add_preload(library, scenarios, "plain"), check=True)
    variables = report_of(record)["variables"]
    assert variables["solver.residual"]["per_rank"] == ["NaN"] and "NaN" in done.stderr
    assert variables["solver.bound"]["per_rank"] == ["-Infinity"]


def test_another_providers_sums_of_a_communicator(mpit_run, compile_provider, scenarios, record):
    library = compile_provider(PROGRAMS / "early_provider.c")
    mpit_run(add_preload(library, scenarios, "plain"), check=True)
    world = next(c for c in rank_files.ranks(record)[0]["comm"] if c["name"] == "MPI_COMM_WORLD")
    assert world["values"]["reads"] > 0 and world["values"]["collective_calls"] == 3


def test_communicators_beyond_the_limit(mpit_run, mpi, scenarios, record):
    done = mpit_run(mpi.launch(1, scenarios, "churns", 5000), check=True)
    comms = rank_files.ranks(record)[0]["comm"]
    assert len(comms) == 2049
    assert "communicators after the first 1024 are summed" in done.stderr
    assert sum(comm["count"] for comm in comms) == 5002
    assert sum(comm["values"].get("collective_calls", 0) for comm in comms) == 5000


def test_threads_make_communicators_and_change_phase(mpit_run, mpi, scenarios, record):
    mpit_run(mpi.launch(1, scenarios, "threads"), check=True)
    (rank,) = rank_files.ranks(record)
    assert sum(comm["values"].get("collective_calls", 0) for comm in rank["comm"]) == 600
    assert sum(phase.get("calls", 0) for phase in rank["phase"]) == rank.value("mpit.mpi.calls")


@pytest.mark.no_sanitizer
def test_fork_harms_neither_process_nor_record(mpit_run, mpi, scenarios, record):
    mpit_run(mpi.launch(1, scenarios, "forks"), check=True)
    (rank,) = rank_files.ranks(record)
    assert rank.head["state"] == "finished" and rank.value("mpit.MPI_Barrier.calls") == 5


def test_several_jobs_under_one_command(mpit_run, mpi, scenarios, record):
    steps = [mpi.launch(ranks, scenarios, "plain", n) for ranks, n in [(1, 4), (2, 5), (2, 6)]]
    steps += [[str(scenarios), "plain", str(n)] for n in (7, 8)]
    mpit_run(["sh", "-ec", ";".join(map(shlex.join, steps))], check=True)
    counts = [[r.value("mpit.MPI_Barrier.calls") for r in job] for job in rank_files.jobs(record)]
    assert counts == [[4], [5, 5], [6, 6], [7], [8]]


@pytest.mark.library("openmpi")  # Debian's MPICH cannot spawn.
def test_a_spawned_world_is_a_job_of_its_own(mpit_run, mpi, scenarios, record):
    loopback = {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}
    mpit_run(mpi.launch(1, scenarios, "spawns"), env=loopback, check=True)
    found = {"world" in r.head: r.value("mpit.MPI_Barrier.calls") for r, in rank_files.jobs(record)}
    assert found == {False: 1, True: 4}


@pytest.mark.library("mpich")  # Open MPI 4.1 has no Sessions.
def test_a_program_that_uses_only_sessions(mpit_run, mpi, scenarios, record, report_of):
    done = mpit_run(mpi.launch(2, scenarios, "sessions"))
    report = report_of(record)
    assert done.returncode == 0 and report["complete"]
    assert report["variables"]["mpit.MPI_Barrier.calls"]["per_rank"] == [1, 1]


@pytest.fixture
def plugin(compile_provider):
    return compile_provider(PLUGIN / "cache.c")


def test_a_reloaded_plugin_continues_counting(mpit_run, scenarios, plugin, record):
    mpit_run([scenarios, "reloads", plugin], check=True)
    (rank,) = rank_files.ranks(record)
    assert [rank.value(f"cache.{name}") for name in ("misses", "used", "used_high")] == [12, 3, 5]


def test_an_unloaded_plugins_variables(mpit_run, mpi, compile_program, plugin, record, report_of):
    done = mpit_run(mpi.launch(2, compile_program(PLUGIN / "application.c"), plugin), check=True)
    assert done.stdout == "179 look-ups found their key\n"
    assert "cache.hits" in done.stderr
    variables = report_of(record)["variables"]
    assert variables["cache.hits"]["per_rank"] == [90, 89]
    assert variables["cache.misses"]["per_rank"] == variables["cache.used"]["per_rank"] == [10, 11]
    described = {line["name"]: line["class"] for line in rank_files.ranks(record)[0]["variable"]}
    assert described["cache.used_high"] == "highwatermark"


@pytest.mark.library("openmpi")
def test_the_mpi_librarys_own_variables(mpit_run, mpi, scenarios, record):
    mpit_run(mpi.launch(2, scenarios, "plain"), check=True)
    assert any("." not in line["name"] for line in rank_files.ranks(record)[0]["variable"])


def test_samples(mpit_run, scenarios, record):
    mpit_run([scenarios, "phases"], "--sample", "barrier.CALLS", "--sample", "*.live.*", check=True)
    (rank,) = rank_files.ranks(record)
    names = {row["name"] for row in rank["samples"]}
    assert {name for name in names if not name.startswith("mpit.live.")} == {
        "mpit.MPI_Barrier.calls", "mpit.MPI_Ibarrier.calls"}
    assert "mpit.live.requests" in names
    assert rank.find_row("variable", "mpit.MPI_Barrier.calls")["class"] == "counter"
    series = rank.find_row("samples", "mpit.MPI_Barrier.calls")
    values = list(series["values"].values())
    assert values == sorted(values) and values[-1] == 7 and series["count"] > 1


def test_samples_are_bounded(mpit_run, scenarios, record):
    done = mpit_run([scenarios, "sleeps", 3000], "--sample", "mpit", check=True)
    samples = rank_files.ranks(record)[0]["samples"]
    assert len(samples) == 256 and "only the first 256 variables" in done.stderr
    assert all(row["count"] <= 256 and max(row["seconds"].values()) >= 3 for row in samples)


def test_a_sample_pattern_that_matches_nothing(mpit_run, scenarios):
    done = mpit_run([scenarios, "plain"], "--sample", "nonesuch", check=True)
    assert "no performance variable matches" in done.stderr


@pytest.mark.library("openmpi")
def test_the_mpi_librarys_queue_length_is_sampled(mpit_run, mpi, compile_program, record):
    command = mpi.launch(2, compile_program(PROGRAMS / "recording.c"), "queue_messages")
    mpit_run(command, "--sample", "unexpected_msgq", check=True)
    series = rank_files.ranks(record)[1].find_row("samples", "pml_ob1_unexpected_msgq_length")
    assert max(series["maxima"].values()) in (20, 21)  # The barrier's message may be there too.
