"""Timing the malmaze command as users run it."""

import os
import subprocess
import sys
from tempfile import TemporaryFile
from time import perf_counter
from typing import NamedTuple

MALMAZE = [sys.executable, "-m", "malmaze"]


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    cpu_seconds: float


def timed(*arguments, folder=None):
    """Wall time, start-up included, and peak memory. It needs Linux."""
    with TemporaryFile("w+") as output:
        start = perf_counter()
        process = subprocess.Popen([*MALMAZE, *map(str, arguments)], stdout=output, cwd=folder)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = perf_counter() - start, os.waitstatus_to_exitcode(status)
        assert not process.returncode, arguments
        output.seek(0)
        return Timed(seconds, usage.ru_maxrss / 1024, output.read(), usage.ru_utime + usage.ru_stime)
