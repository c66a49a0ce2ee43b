"""`mpit tune` from end to end. Its statistics are tested in tune_test.cpp."""

import shlex
from pathlib import Path

import pytest
import rank_files

PROGRAMS = Path(__file__).parent / "programs"
QUICK = ["--repeats", "1", "--confirm", "5"]


@pytest.fixture
def tune(mpit, run, tmp_path):
    return lambda *words: run([mpit, "tune", *words], cwd=tmp_path, timeout=300)


def dispatch_on_value(name, **actions):
    """A command that does one thing for each value of the variable, and `other` for the rest."""
    cases = "".join(f"{value.replace('other', '*')}) {do};;" for value, do in actions.items())
    return ["sh", "-c", f'case "${name}$OMPI_MCA_{name}" in {cases} esac']


@pytest.mark.single_build
def test_a_winner_is_confirmed_and_written(
    tune, mpit_run, run, scenarios, allreduce_choice, record, tmp_path
):
    name, fast, failing = allreduce_choice
    sleep = shlex.join([str(scenarios), "sleeps"])
    actions = {fast: f"{sleep} 1", failing: "exit 3"}
    command = dispatch_on_value(name, **actions, other=f"{sleep} 300")
    (tmp_path / "mpit-tuned.conf").write_text("mine")
    # With nine fresh runs, the verdict stands even if the machine stalls in one.
    result = tune("--confirm", "9", "--vary", f"{name}={failing},{fast}", "--", *command)
    assert result.returncode == 0 and result.stderr == ""
    assert "failed with status 3" in result.stdout
    assert f"Confirmed: {fast}" in result.stdout and "99% interval" in result.stdout

    files = {"mpit-tuned.conf", "mpit-tuned-2.conf", "mpit-tuned-2.env"}
    assert {path.name for path in tmp_path.iterdir()} == files
    assert (tmp_path / "mpit-tuned.conf").read_text() == "mine"
    mpit_run([scenarios, "plain"], "--config", tmp_path / "mpit-tuned-2.conf", check=True)
    assert {s["name"]: s["value"] for s in rank_files.ranks(record)[0]["setting"]}[name] == fast
    shell = run(["sh", "-c", ". ./mpit-tuned-2.env; env"], cwd=tmp_path)
    assert f"{name}={fast}\n" in shell.stdout


@pytest.mark.single_build
def test_a_slower_or_hanging_candidate_is_not_recommended(
    tune, scenarios, allreduce_choice, tmp_path
):
    name, slow, hanging = allreduce_choice
    program = shlex.quote(str(scenarios))
    actions = {slow: f"{program} sleeps 300", hanging: f"{program} hangs"}
    command = dispatch_on_value(name, **actions, other=f"{program} sleeps 1")
    result = tune(*QUICK,  "--vary", f"{name}={slow},{hanging}", "--", *command)
    assert result.returncode == 0
    assert "did not end" in result.stdout and "Nothing to recommend" in result.stdout
    assert not list(tmp_path.iterdir())


def test_it_picks_the_collective_that_matters(tune, mpi, scenarios, allreduce_choice):
    only_once = ["sh", "-c", 'mkdir first && exec "$@"', "sh"]
    result = tune("--", *only_once, *mpi.launch(2, scenarios, "reduces", 200))
    assert result.returncode == 1 and "fails also with nothing changed" in result.stdout
    lines = result.stdout.splitlines()
    tried = [line.split(":")[0] for line in lines if "of the time" in line]
    assert tried == [allreduce_choice[0]]


@pytest.mark.single_build
def test_too_small_a_budget_gives_no_verdict(tune, scenarios, allreduce_choice):
    options = ["--budget", "0.25m", "--vary", allreduce_choice[0]]
    result = tune(*options, "--", scenarios, "sleeps", 1000)
    assert result.returncode == 1 and "needs a --budget" in result.stdout


@pytest.mark.single_build
def test_nothing_to_tune(tune, scenarios, allreduce_choice, tmp_path):
    assert "No collective" in tune("--", scenarios, "sleeps", 1).stdout
    assert "used no MPI" in tune("--", "true").stderr
    failed = tune("--", "sh", "-c", "echo no input >&2; exit 4")
    assert failed.returncode == 2 and "status 4" in failed.stderr and "no input" in failed.stderr
    assert "Its choices" in tune("--vary", f"{allreduce_choice[0]}=x", "--", "touch", "ran").stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.single_build
@pytest.mark.parametrize("candidate, options, message", [
    ("{fast}; echo result 0; echo took $$", [], 'changed the output (--check can decide instead)'),
    ("{fast}; echo result 42", ["--check", "grep -q took"], "failed --check"),
    ("{mpmd}; echo result 42; echo took $$", [], "left no record of rank 1"),
    ("{fast}; echo took $$; echo result 42", [], "Confirmed"),
], ids=["wrong result", "check", "lost rank", "correct"])
def test_only_a_valid_candidate_counts(
    tune, mpi, scenarios, allreduce_choice, tmp_path, candidate, options, message
):
    name, value, _ = allreduce_choice
    fast = [str(scenarios), "sleeps", "1"]
    mpmd = [*mpi.launch(1, *fast), ":", "-n", "1", "env", "-u", "LD_PRELOAD", *fast]
    actions = {value: candidate.format(fast=shlex.join(fast), mpmd=shlex.join(mpmd))}
    baseline = f"{shlex.quote(str(scenarios))} sleeps 300; echo result 42; echo took $$"
    command = dispatch_on_value(name, **actions, other=baseline)
    result = tune("--repeats", 1, "--confirm", 8, *options, "--vary", f"{name}={value}", *command)
    assert message in result.stdout
    assert (tmp_path / "mpit-tuned.conf").exists() == (message == "Confirmed")


@pytest.mark.library("openmpi")
def test_an_algorithm_that_reorders_operands_is_not_tried(tune, compile_program):
    program = compile_program(PROGRAMS / "user_operator.c")
    result = tune(*QUICK, "--vary", "coll_tuned_allreduce_algorithm=ring,segmented_ring", program)
    assert result.stdout.count("not tried") == 2 and "Nothing to recommend" in result.stdout
