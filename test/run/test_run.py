"""`mpit run` leaves the job alone, and gives a record however the job ends."""

import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import rank_files
from processes import start_process, wait_until


def has_hung(record):
    heads = [job[0].head for job in rank_files.jobs(record)]
    return any(h.get("function") == "MPI_Recv" and h.get("call_seconds", 0) > 0.4 for h in heads)


def test_output_and_counts(mpit_run, mpi, scenarios, record, report_of):
    result = mpit_run(mpi.launch(2, scenarios, "plain"), check=True)
    assert result.stdout == "out\n"
    assert "err\n" in result.stderr and "MPI_Barrier" in result.stderr
    assert "\x1b" not in result.stderr
    report = report_of(record)
    assert report["ranks"] == 2 and report["complete"]
    assert report["variables"]["mpit.MPI_Barrier.calls"]["per_rank"] == [3, 3]
    assert report["variables"]["mpit.MPI_Bsend.calls"]["sum"] == 0
    assert rank_files.run_file(record).head["command"] == mpi.launch(2, scenarios, "plain")


@pytest.mark.single_build
@pytest.mark.parametrize("script, status", [("cat", 0), ("cat; exit 3", 3), ("cat; kill $$", 143)])
def test_a_command_without_mpi_runs_unchanged(mpit_run, record, script, status):
    result = mpit_run(["sh", "-c", script], input="typed")
    assert (result.returncode, result.stdout) == (status, "typed")
    assert "saw no MPI" in result.stderr
    assert not record.exists()


@pytest.mark.single_build
def test_other_programs_keep_their_signals(mpit_run, run, mpit, record):
    command = ["grep", "^SigBlk", "/proc/self/status"]
    assert mpit_run(command).stdout == run(command).stdout
    hang_up = ["sh", "-c", "kill -HUP $$"]
    assert bool(mpit_run(hang_up).returncode) == bool(run(hang_up).returncode)
    assert run(["nohup", mpit, "run", "-o", record, "--", *hang_up]).returncode == 0


@pytest.mark.single_build
def test_a_command_that_cannot_start(mpit_run, record, tmp_path):
    result = mpit_run(["no-such-program"])
    assert result.returncode == 127 and "no-such-program" in result.stderr
    assert mpit_run([tmp_path]).returncode == 126
    assert not record.exists()


@pytest.mark.single_build
def test_the_commands_words_reach_it_untouched(mpit, run, tmp_path):
    script = tmp_path / "no-shebang"
    script.write_text('printf "%s|" "$@"')
    script.chmod(0o755)
    words = ["-o", "--", "", "[a,b]", "run", "list", "--help", "a b", "++"]
    for separator in ["--"], []:
        result = run([mpit, "run", *separator, script, *words], cwd=tmp_path)
        assert result.stdout.split("|")[:-1] == words


@pytest.mark.single_build
@pytest.mark.no_sanitizer
def test_the_users_preload_is_kept(mpit_run):
    preload = "libm.so.6 libdl.so.2"
    result = mpit_run(["printenv", "LD_PRELOAD"], env={"LD_PRELOAD": preload})
    assert result.stdout.endswith(f":{preload}\n")


@pytest.mark.single_build
def test_an_unusable_directory_is_refused_before_the_job(mpit, run, tmp_path):
    (tmp_path / "file").touch()
    result = run([mpit, "run", "-o", tmp_path / "file" / "record", "--", "echo", "ran"])
    assert result.returncode == 2 and result.stdout == "" and "file/record" in result.stderr


@pytest.mark.single_build
def test_a_prefix_with_spaces(prefix, run, mpi, scenarios, tmp_path):
    moved = shutil.copytree(prefix, tmp_path / "my tools", symlinks=True)
    command = [moved / "bin" / "mpit", "run", "-o", "my record", "--"]
    run([*command, *mpi.launch(1, scenarios, "plain")], cwd=tmp_path, check=True)
    assert rank_files.ranks(tmp_path / "my record")[0].value("mpit.MPI_Barrier.calls") == 3


@pytest.mark.parametrize(
    "scenario, state, status",
    [("aborts", "aborted", 7), ("crashes", "running", 139), ("exits", "exited", 5)],
)
def test_a_job_that_fails(mpit_run, scenarios, record, report_of, scenario, state, status):
    result = mpit_run([scenarios, scenario])
    assert result.returncode == status
    assert "partial" in result.stderr.lower()
    (rank,) = rank_files.ranks(record)
    assert rank.head["state"] == state
    assert rank.head.get("abort_code") == (7 if scenario == "aborts" else None)
    assert rank_files.run_file(record)["exit"][0]["status"] == result.returncode
    report = report_of(record)
    assert not report["complete"] and report["variables"]["mpit.MPI_Barrier.calls"]["sum"] == 3


@pytest.mark.no_sanitizer
def test_a_handler_may_exit_within_the_recorder(mpit_run, mpi, scenarios, record, report_of):
    assert mpit_run([scenarios, "is_interrupted"]).returncode == signal.SIGALRM
    assert not report_of(record)["complete"]


@pytest.mark.parametrize("target, number", [("mpit", signal.SIGTERM), ("rank", signal.SIGKILL)])
def test_a_job_that_is_killed(mpit, mpi, scenarios, record, report_of, target, number):
    with start_process([mpit, "run", "-o", record, "--", scenarios, "hangs"], mpi.env) as process:
        wait_until(lambda: has_hung(record), process)
        rank_pid = rank_files.ranks(record)[0].head["pid"]
        os.kill(process.pid if target == "mpit" else rank_pid, number)
        assert "partial" in process.communicate(timeout=60)[1].lower()
    assert process.returncode == 128 + number
    (rank,) = rank_files.ranks(record)
    assert rank.head["function"] == "MPI_Recv" and rank.head["call_seconds"] > 0
    assert rank.get_total("timeline", "mpi_seconds") > 0.1
    assert report_of(record)["variables"]["mpit.MPI_Barrier.calls"]["sum"] == 3


def test_a_signal_passes_through_the_launcher(mpit, mpi, scenarios, record, report_of):
    command = [mpit, "run", "-o", record, "--", *mpi.launch(2, scenarios, "hangs")]
    with start_process(command, mpi.env) as process:
        wait_until(lambda: has_hung(record), process)
        process.terminate()
        process.communicate(timeout=60)
    assert rank_files.run_file(record)["exit"][0].get("status", 0) == process.returncode
    assert not report_of(record)["complete"]


def test_only_one_program_of_an_mpmd_launch_carries_mpit(mpit_run, mpi, scenarios, record):
    bare = ["env", "-u", "LD_PRELOAD", scenarios, "plain"]
    result = mpit_run([*mpi.launch(1, *bare), ":", "-n", "1", scenarios, "plain"], check=True)
    (rank,) = rank_files.ranks(record)
    assert (rank.head["rank"], rank.head["size"]) == (1, 2)
    assert any("missing" in line.lower() and "0" in line for line in result.stderr.splitlines())


@pytest.mark.parametrize("options", [[], ["-o", "same"]])
def test_two_runs_at_once_give_two_records(mpit, run, mpi, scenarios, tmp_path, options):
    def run_once(count):
        command = [mpit, "run", *options, "--", *mpi.launch(1, scenarios, "plain", count)]
        run(command, cwd=tmp_path, check=True)

    with ThreadPoolExecutor() as pool:
        list(pool.map(run_once, [5, 6]))
    found = [rank_files.ranks(path.parent)[0] for path in tmp_path.rglob("run.jsonl")]
    assert sorted(rank.value("mpit.MPI_Barrier.calls") for rank in found) == [5, 6]


def test_a_record_is_never_overwritten(mpit_run, mpi, scenarios, record):
    mpit_run(mpi.launch(1, scenarios, "plain"), check=True)
    before = {path: path.read_bytes() for path in record.rglob("*.*")}
    result = mpit_run(mpi.launch(1, scenarios, "plain", 8), check=True)
    assert {path: path.read_bytes() for path in before} == before
    assert str(record / "run-2") in result.stderr
    assert rank_files.ranks(record / "run-2")[0].value("mpit.MPI_Barrier.calls") == 8


def test_a_directory_that_is_moved(mpit, mpi, scenarios, record, report_of, tmp_path):
    command = mpi.launch(2, scenarios, "meets", tmp_path / "ready")
    with start_process([mpit, "run", "-o", record, "--", *command], mpi.env) as process:
        wait_until((tmp_path / "ready").exists, process)
        wait_until(lambda: sum(map(len, rank_files.jobs(record))) == 2, process)
        record.rename(tmp_path / "elsewhere")
        (tmp_path / "ready.go").touch()
        out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (0, "out\n")
    assert "was removed" in err and "saw no MPI" not in err
    assert report_of(tmp_path / "elsewhere")["complete"]


def test_a_directory_that_fills_up(mpit_run, mpi, scenarios, record, report_of):
    result = mpit_run(mpi.launch(2, scenarios, "fills"), check=True)
    assert result.stdout == "out\n" and result.stderr.count("mpit: warning") == 1
    assert not report_of(record)["complete"]
    assert not list(record.rglob("*.new"))


@pytest.mark.single_build
@pytest.mark.no_sanitizer
def test_an_asan_program_starts_with_its_own_options(mpit_run, compile_program, record, report_of):
    source = Path(__file__).parent / "programs" / "scenarios.c"
    program = compile_program(source, "-fsanitize=address")
    job = mpit_run(["env", "ASAN_OPTIONS=detect_leaks=0", program, "plain"], check=True)
    assert job.stdout == "out\n" and report_of(record)["complete"]


@pytest.mark.single_build
@pytest.mark.parametrize("options", [[], ["--quiet"]])
def test_the_reason_for_an_unrecorded_job_is_shown(mpit_run, record, report_of, options):
    job = mpit_run(["sh", "-c", 'echo No adapter. > "$MPIT_RECORD/unrecorded.txt"'], *options)
    assert (job.returncode, job.stderr) == (0, "mpit: No adapter.\n")
    assert report_of(record)["notes"] == ["No adapter."]


@pytest.mark.single_build
def test_a_sites_preload_is_replaced(mpit_run, libdir):
    site = f"{libdir}/./libmpit-mpi.so.0"
    job = mpit_run(["printenv", "LD_PRELOAD"], env={"LD_PRELOAD": site})
    assert job.stdout.count("libmpit-mpi") == 1 and site not in job.stdout
