"""The command under `mpit run` receives each signal exactly once, however it is sent."""

import os
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from processes import wait_until

pytestmark = pytest.mark.single_build

# Real-time signals are queued, so a duplicate cannot merge with the original.
SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGALRM, signal.SIGTSTP,
           signal.SIGCONT, signal.SIGRTMIN]
# mpit dequeues this one last, so it arrives after any duplicate.
MARKER = signal.SIGRTMAX


class LoggedJob:
    def __init__(self, process):
        self.process = process
        self.pid = process.pid
        self.command_pid = self.read_number()

    def read_number(self):
        return int(self.process.stdout.readline())

    def assert_delivered_once(self, number):
        assert self.read_number() == number
        os.kill(self.pid, MARKER)
        assert self.read_number() == MARKER


def is_stopped(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "T"


@pytest.fixture
def start_job(mpit, mpi, compile_program, record):
    """start_job(handled_signals, outer=[], inner=[]): runs `outer mpit run -- inner logger`."""
    logger = compile_program(Path(__file__).parent / "programs" / "signal_logger.c", with_mpi=False)
    with ExitStack() as stack:
        def start(handled_signals, outer=(), inner=(), stdin=subprocess.PIPE, process_group=0):
            command = ["env", "--default-signal", *outer, mpit, "run", "-o", record, "--", *inner,
                       logger, *(str(int(number)) for number in [*handled_signals, MARKER])]
            process = stack.enter_context(subprocess.Popen(
                command, env=mpi.env, stdin=stdin, stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL, process_group=process_group))
            stack.callback(
                lambda: process.poll() is None and os.killpg(process.pid, signal.SIGKILL))
            return LoggedJob(process)

        yield start


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("inner", [[], ["setsid"]], ids=["same group", "own group"])
def test_a_signal_is_delivered_once(start_job, send, inner):
    job = start_job(SIGNALS, inner=inner)
    for number in SIGNALS:
        send(job.pid, number)
        job.assert_delivered_once(number)


def test_group_and_direct_signals_alternate(start_job):
    job = start_job([signal.SIGUSR1])
    for send in [os.killpg, os.killpg, os.kill, os.killpg, os.kill]:
        send(job.pid, signal.SIGUSR1)
        job.assert_delivered_once(signal.SIGUSR1)


def test_a_signal_ignored_by_mpit_reaches_the_commands_handler(start_job):
    job = start_job([signal.SIGHUP], outer=["env", "--ignore-signal=HUP"])
    os.kill(job.pid, signal.SIGHUP)
    job.assert_delivered_once(signal.SIGHUP)


def test_terminal_signals_are_delivered_once(start_job):
    keys = {b"\x03": signal.SIGINT, b"\x1c": signal.SIGQUIT, b"\x1a": signal.SIGTSTP}
    controller, terminal = os.openpty()
    job = start_job([*keys.values(), signal.SIGHUP], outer=["setsid", "--ctty"], stdin=terminal,
                    process_group=None)
    os.close(terminal)
    for key, number in keys.items():
        os.write(controller, key)
        job.assert_delivered_once(number)
    os.write(controller, b"\n")
    assert job.process.wait(60) == 0
    os.close(controller)


@pytest.mark.parametrize("send_stop, number, send_continue", [
    (os.killpg, signal.SIGTSTP, os.killpg),
    (os.killpg, signal.SIGTTIN, os.kill),
    (os.kill, signal.SIGTSTP, os.kill),
    (os.killpg, signal.SIGSTOP, os.kill),
])
def test_mpit_stops_and_continues_with_the_command(start_job, send_stop, number, send_continue):
    job = start_job([signal.SIGCONT])
    for _ in range(2):
        send_stop(job.pid, number)
        wait_until(lambda: is_stopped(job.pid) and is_stopped(job.command_pid), job.process)
        send_continue(job.pid, signal.SIGCONT)
        job.assert_delivered_once(signal.SIGCONT)
    job.process.stdin.close()
    assert job.process.wait(60) == 0
