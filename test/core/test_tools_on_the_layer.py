"""MPIT tools in C, those in doc/examples among them, run on the installed layer."""

import shutil

import pytest


@pytest.fixture
def tool(prefix, libdir, source_root, compile_program):
    flags = [f"-I{prefix}/include", f"-L{libdir}", f"-Wl,-rpath,{libdir}", "-lmpit-mpi", "-lmpit"]
    return lambda path: compile_program(source_root / path, *flags)


def test_list_shows_the_tree_with_its_variables(tool, mpi, run):
    lines = run(mpi.launch(1, tool("doc/examples/list.c")), check=True).stdout.splitlines()
    members = [line.split(":")[0] for line in lines]
    assert members[members.index("mpit.MPI_Send") + 1] == "  performance mpit.MPI_Send.calls"
    assert "  category mpit.p2p" in members
    assert "  control mpit.sync_collectives" in members


def test_region_counts_its_own_communicator_only(tool, mpi, run):
    out = run(mpi.launch(2, tool("doc/examples/region.c")), check=True).stdout
    assert out == "the region sent 2400 bytes on the ring\n" * 2


def test_a_signal_handler_samples_while_its_thread_is_inside_mpi(tool, mpi, run):
    out = run(mpi.launch(1, tool("test/core/sampler.c")), check=True).stdout
    sent, taken, taken_by_size, samples_in_mpi, failures = map(int, out.split())
    assert (taken, taken_by_size, failures) == (sent, sent, 0)
    assert samples_in_mpi > 0


@pytest.fixture
def tracer(prefix, libdir, source_root, compile_program):
    flags = ["-shared", "-fPIC", f"-I{prefix}/include", f"-L{libdir}", f"-Wl,-rpath,{libdir}"]
    return compile_program(source_root / "doc/examples/tracer.c", *flags, "-lmpit", with_mpi=False)


@pytest.mark.no_sanitizer
def test_the_tracer_prints_calls_and_messages_in_order(tool, tracer, mpi, run):
    command = mpi.launch(1, "env", f"LD_PRELOAD={tracer}", tool("test/core/traced.c"))
    lines = [line.split()[1:] for line in run(command, check=True).stdout.splitlines()]
    seconds = [float(line[0]) for line in lines]
    assert seconds == sorted(seconds)
    events = [" ".join(line[1:3]) for line in lines]
    first = events.index("enter MPI_Irecv")
    assert events[first:][:8] == [
        *("enter MPI_Irecv", "exit MPI_Irecv"),
        *("enter MPI_Send", "sent peer=0", "exit MPI_Send"),
        *("enter MPI_Wait", "received peer=0", "exit MPI_Wait"),
    ]
    sent, received = (dict(word.split("=") for word in lines[first + i][2:]) for i in (3, 6))
    assert [(message["tag"], message["bytes"]) for message in (sent, received)] == [("7", "12")] * 2
    assert sent["comm"] == received["comm"]
    assert sent["request"] == "0" != received["request"]
    assert seconds[first - 1] <= float(received["start"]) <= seconds[first + 1]


@pytest.mark.no_sanitizer
def test_tools_and_the_recorder_survive_a_surplus_finalize(tool, tracer, mpi, mpit, profile):
    second_tracer = shutil.copy(tracer, tracer.with_name("second_tracer"))
    command = mpi.launch(1, tool("test/core/traced.c"))
    job, variables = profile(mpit, command, {"LD_PRELOAD": f"{tracer}:{second_tracer}"})
    assert job.stdout.count("enter MPI_Send") == 2
    assert variables["mpit.MPI_Send.calls"]["sum"] == 1
