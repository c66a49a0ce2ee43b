"""Helpers for tests that interact with a running process."""

import subprocess
import time
from contextlib import contextmanager


def wait_until(condition, process, timeout=60):
    """Polls `condition`, and fails if `process` exits first."""
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline and process.poll() is None
        time.sleep(0.02)


@contextmanager
def start_process(command, env):
    """Yields a Popen with captured output, and terminates it on exit."""
    with subprocess.Popen(
        [str(word) for word in command],
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
