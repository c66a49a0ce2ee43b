"""The record of a job that crashes or is killed, or whose file system is slow or fails."""

import contextlib
import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import rank_files

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(scope="session")
def program(compile_program):
    return compile_program(PROGRAMS / "recording.c")


@pytest.fixture(scope="session")
def with_fake_system(compile_program):
    """with_fake_system(command, VARIABLE=value): the command with fake_system.c preloaded."""
    library = compile_program(PROGRAMS / "fake_system.c", "-shared", "-fPIC", with_mpi=False)
    return lambda command, **variables: [
        "env", *(f"{name}={value}" for name, value in variables.items()),
        "sh", "-c", f'LD_PRELOAD="$LD_PRELOAD:{library}" exec "$@"', "sh", *map(str, command)]


def wait_until(get_result):
    deadline = time.monotonic() + 40
    while not (result := get_result()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def wait_for_rank(record, predicate):
    return wait_until(lambda: next(
        (rank for job in rank_files.jobs(record) for rank in job if predicate(rank)), None))


@pytest.fixture
def gate(tmp_path):
    """A file whose creation lets the program continue."""
    return tmp_path / "gate"


@pytest.fixture
def start_job(mpit_run, gate):
    """A context with the future of mpit_run. Its end opens the gate and waits for the job."""

    @contextlib.contextmanager
    def start(command, **options):
        with ThreadPoolExecutor() as pool:
            try:
                yield pool.submit(mpit_run, command, **options)
            finally:
                gate.touch()

    return start


@pytest.fixture
def run_crash(mpit_run, record):
    """Runs a command again if a rank died while it held the recorder's lock, which leaves the
    previous snapshot. That is likely only on a busy machine, where the holder may be preempted."""

    def run_until_post_mortem(command):
        for _ in range(4):
            shutil.rmtree(record, ignore_errors=True)
            done = mpit_run(command)
            heads = [rank.head for job in rank_files.jobs(record) for rank in job]
            if heads and all("post_mortem" in head or head["state"] == "aborted" for head in heads):
                break
        return done

    return run_until_post_mortem


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGKILL])
def test_a_crash_keeps_exact_counts_and_the_call(run_crash, program, record, number):
    done = run_crash([program, "fail_in_call", int(number)])
    assert done.returncode == 128 + number
    assert "rank 0 crashed or got killed in MPI_Pack" in done.stderr
    (rank,) = rank_files.ranks(record)
    assert rank.head["post_mortem"] and rank.value("mpit.MPI_Barrier.calls") == 20


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("number, state", [(signal.SIGSEGV, "running"), (0, "aborted")])
def test_ranks_that_the_launcher_kills_keep_theirs(run_crash, mpi, program, record, number, state):
    assert run_crash(mpi.launch(2, program, "fail_in_call", int(number))).returncode != 0
    failed, other = rank_files.ranks(record)
    assert (failed.head["state"], other.head["function"]) == (state, "MPI_Sendrecv")
    assert failed.value("mpit.MPI_Barrier.calls") == other.value("mpit.MPI_Barrier.calls") == 20


def test_the_application_sees_no_child(mpit_run, run, mpi, program):
    command = mpi.launch(1, program, "print_children")
    assert mpit_run(command, check=True).stdout == run(command, check=True).stdout == "1 0\n"


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("setting, helper_count", [("1", 1), ("0", 0)])
def test_the_helper_shows_no_memory_and_may_be_killed(start_job, mpi, program, record, gate,
                                                      setting, helper_count):
    command = mpi.launch(1, program, "wait_between_barriers", gate)
    with start_job(command, env={"MPIT_RECORD_POST_MORTEM": setting}):
        pid = wait_for_rank(record, lambda rank: rank.value("mpit.MPI_Barrier.calls")).head["pid"]
        helpers = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if f"\nPPid:\t{pid}\n" in (process / "status").read_text():
                    helpers.append(process)
        page_counts = [set((path / "statm").read_text().split()) for path in helpers]
        assert page_counts == [{"0"}] * helper_count
        for victim in [*(int(path.name) for path in helpers), pid]:
            os.kill(victim, signal.SIGKILL)
    (rank,) = rank_files.ranks(record)
    assert "post_mortem" not in rank.head and rank.value("mpit.MPI_Barrier.calls") == 2


@pytest.mark.no_sanitizer
def test_reused_descriptors_are_not_written(start_job, program, record, gate, tmp_path):
    with start_job([program, "reuse_descriptors", gate], cwd=tmp_path):
        wait_until((tmp_path / "application-file").exists)
        start = wait_for_rank(record, bool).head.get("seconds", 0)
        wait_for_rank(record, lambda rank: rank.head.get("seconds", 0) > start + 0.5)
    assert (tmp_path / "application-file").read_bytes() == b""


def test_pcontrol_2_writes_between_the_periodic_snapshots(start_job, program, record, gate):
    with start_job([program, "flush_repeatedly", gate]):
        rank = wait_for_rank(record, lambda rank: rank.head.get("seconds", 0) > 2
                             and rank["recent"][0]["seconds"] < 0.9)
    assert rank.head["state"] == "running" and not rank["phase"]


def test_one_file_is_created_and_ends_compact(start_job, mpi, program, record, gate):
    with start_job(mpi.launch(2, program, "wait_between_barriers", gate)):
        path = wait_for_rank(record, lambda rank: rank.value("mpit.MPI_Barrier.calls")).path
        before = path.stat().st_ino, path.parent.stat().st_mtime_ns
    assert (path.stat().st_ino, path.parent.stat().st_mtime_ns) == before
    assert list(path.parent.iterdir()) == [path]
    assert path.stat().st_size == sum(40 + rank.size for rank in rank_files.ranks(record))


@pytest.mark.no_sanitizer
def test_a_blocked_file_system_delays_only_the_end(start_job, with_fake_system, scenarios, record,
                                                   gate, tmp_path, report_of):
    ready = tmp_path / "ready"
    with start_job(with_fake_system([scenarios, "meets", ready], OPEN_GATE=gate)):
        wait_until(ready.exists)
        assert not rank_files.jobs(record)
        ready.with_suffix(".go").touch()
        time.sleep(4)
        gate_time = time.time()
    report = report_of(record)
    assert report["complete"]
    assert rank_files.ranks(record)[0].head["started"] + report["seconds"] < gate_time


def test_a_write_error_is_reported_with_its_cause(mpit_run, mpi, program, record, report_of):
    done = mpit_run(mpi.launch(2, program, "limit_file_size", 65000), "--quiet", check=True)
    assert done.stderr.count("mpit: warning") == 1 and "File too large" in done.stderr
    report = report_of(record)
    assert not report["complete"]
    assert "Partial record: writing failed on rank 1: File too large." in report["notes"]
    assert not any("crashed" in note for note in report["notes"])


def test_a_failure_to_update_run_jsonl_is_reported(mpit_run, scenarios, record):
    done = mpit_run(["sh", "-c", f"{scenarios} plain; mkdir {record}/run.jsonl.new"], check=True)
    assert done.stderr.count("warning: cannot write") == 1 and "Is a directory" in done.stderr


@pytest.mark.parametrize("scenario", ["finalize_at_exit", "finalize_in_destructor"])
def test_finalizing_during_exit(mpit_run, mpi, program, record, report_of, scenario):
    mpit_run(mpi.launch(2, program, scenario), check=True)
    report = report_of(record)
    assert report["complete"]
    assert report["variables"]["mpit.MPI_Barrier.calls"]["per_rank"] == [1, 1]


@pytest.mark.library("mpich")
def test_a_rank_killed_in_finalize_has_not_finished(start_job, program, record, gate, report_of):
    with start_job([program, "block_in_finalize", gate]):
        wait_until(gate.exists)
        os.kill(rank_files.ranks(record)[0].head["pid"], signal.SIGKILL)
    report = report_of(record)
    assert not report["complete"] and report["processes"][0]["state"] == "running"


def test_concurrent_worlds_without_a_launch_mark(mpit_run, mpi, scenarios, record, tmp_path):
    launcher, *options = mpi.launch(2, scenarios, "plain")
    unmarked = " ".join([*options[:-2], "env -u MPIT_RECORD_LAUNCH", *options[-2:]])
    script = f"for n in 3 4 5; do mkdir $n; TMPDIR=$PWD/$n {launcher} {unmarked} $n & done; wait"
    mpit_run(["sh", "-c", script], check=True, cwd=tmp_path)
    counts = [[r.value("mpit.MPI_Barrier.calls") for r in job] for job in rank_files.jobs(record)]
    assert sorted(counts) == [[3, 3], [4, 4], [5, 5]]


@pytest.mark.no_sanitizer
def test_records_of_several_hosts_are_copied_together(mpit_run, mpi, with_fake_system, scenarios,
                                                      record, tmp_path, report_of):
    disk = tmp_path / "remote" / "disk"
    remote = with_fake_system([scenarios, "plain"], FAKE_HOST_NAME="remote", MPIT_RECORD=disk)
    mpit_run([*mpi.launch(1, scenarios, "plain"), ":", "-n", "1", *remote], check=True)
    assert report_of(record)["missing_ranks"] == [1]
    shutil.copytree(disk, record, dirs_exist_ok=True)
    report = report_of(record)
    assert report["complete"] and report["processes"][1]["host"] == "remote"


@pytest.mark.library("mpich", "openmpi5")
def test_an_info_that_is_freed_after_finalize_is_no_leak(
    program, mpi, mpit_run, record, report_of
):
    mpit_run(mpi.launch(2, program, "free_one_info_late"), check=True)
    report = report_of(record)
    assert report["complete"]
    assert [finding["count"] for finding in report["findings"] if finding["kind"] == "leak"] == [2]
