"""Running the malmaze command in a process of its own."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

MALMAZE = [sys.executable, "-m", "malmaze"]


def run(*arguments, **options):
    return subprocess.run(
        [*MALMAZE, *map(str, arguments)], capture_output=True, text=True, timeout=200, **options
    )


def output(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def result(*arguments):
    return {key: value for key, value in json.loads(output(*arguments, "--json")).items() if key != "folder"}


def refusal(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode and "Traceback" not in done.stderr and 1 <= len(done.stderr.splitlines()) <= 2, (
        done.stderr
    )
    return done.stderr


@contextmanager
def started(*command, **options):
    process = subprocess.Popen(
        list(map(str, command)),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options,
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, seconds=100):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


def saved_runs(folder):
    path = folder / "runs.csv"
    return max(0, path.read_bytes().count(b"\n") - 1) if path.exists() else 0
