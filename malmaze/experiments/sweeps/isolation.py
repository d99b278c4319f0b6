"""Training a user's learner in a process of its own, so that whatever it does costs one training only.

This guards against accidents, and is no sandbox. Python's faulthandler keeps the time limit from a thread of
its own, so it also ends a learner that is stuck in a library, and it writes down the line that was running.
"""

import faulthandler
import multiprocessing
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from pickle import PicklingError
from tempfile import TemporaryDirectory
from typing import Any

from ...agent.learners import find_learner
from ...agent.own_settings import Offer, offer_of
from ...missions.errors import MalmazeError
from ...missions.model.maze import Maze
from .failures import where
from .parts import Job, Part, failed_part, failure, joined, maze_of, one_by_one, train_seed
from .workers import Workers, new_processes, threads

_IMPORT_SECONDS = 10  # beyond the time limit, since a large library takes a while to load


class Isolation:
    """A process for each thread that trains. It is replaced when it has died, and for each learner and
    sweep, so that nothing that one learner changes in it reaches the next."""

    def __init__(self) -> None:
        self.scratch = TemporaryDirectory()
        self._processes: dict[int, Any] = {}  # by thread
        self._learners: dict[int, object] = {}  # whom each has trained
        self._lock, self._is_closed = threading.Lock(), False

    def train(self, job: Job, maze: Maze | None = None) -> Part:
        return joined([self._train_seed(each) for each in one_by_one(job)])

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for process in list(self._processes.values()):
            process.shutdown(kill_workers=True)

    def _train_seed(self, job: Job) -> Part:
        from loky.process_executor import BrokenProcessPool

        thread = threading.get_ident()
        last_words = Path(self.scratch.name, str(thread))
        last_words.write_bytes(b"")
        learner = job.sweep, job.settings.agent
        if thread in self._processes and self._learners[thread] != learner:
            self._processes.pop(thread).shutdown(kill_workers=True)
        self._learners[thread] = learner
        with self._lock:
            if self._is_closed:
                raise MalmazeError("the sweep was stopped")
            if thread not in self._processes:
                self._processes[thread] = new_processes(1)
            future = self._processes[thread].submit(_train_watched, job, last_words)
        try:
            part: Part = future.result()
        except BrokenProcessPool:
            self._processes.pop(thread).shutdown(kill_workers=True)
            return failed_part(job, _cause_of_death(last_words.read_text(errors="replace"), job))
        except PicklingError:
            return failed_part(job, "it cannot be sent to another process; define it in a file")
        return part


@contextmanager
def isolated(jobs: int) -> Iterator[tuple[Workers, Isolation]]:
    isolation = Isolation()
    with isolation.scratch, threads(jobs) as workers:
        try:
            yield workers, isolation
        finally:
            isolation.close()  # first, or the threads would wait for a learner that loops


def train_on_cluster(job: Job, maze: Maze | None = None) -> Part:
    """What a Dask worker calls. Its processes end by themselves once they have been idle for a while."""
    # Dask starts a worker as a daemon, which Python allows no processes of its own.
    multiprocessing.current_process().daemon = False
    return _workers_isolation().train(job)


@cache
def _workers_isolation() -> Isolation:
    return Isolation()


def offers_apart(names: list[str], time_limit: float | None) -> dict[str, Offer]:
    """Of learners whose files may do anything. One that cannot be imported will fail its own rows."""
    offers, process = {}, new_processes(1)
    try:
        for name in names:
            try:
                offers[name] = process.submit(_offer, name).result(
                    time_limit and time_limit + _IMPORT_SECONDS
                )
            except Exception, SystemExit:
                offers[name] = Offer({}, has_rates=True)
                process.shutdown(kill_workers=True)
                process = new_processes(1)
    finally:
        process.shutdown(kill_workers=True)
    return offers


def _offer(name: str) -> Offer:
    with _contained():
        return offer_of(name, find_learner(name))


@contextmanager
def _contained() -> Iterator[None]:
    """A learner's prints stay out of the results, and its change of folder ends with its training."""
    folder = os.getcwd()
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.chdir(folder)


def _train_watched(job: Job, last_words: Path) -> Part:
    maze = maze_of(job)
    maze.rules  # noqa: B018 - worked out before the learner's time begins
    with last_words.open("w") as stream, _contained():
        faulthandler.enable(stream)
        try:
            if job.time_limit:
                faulthandler.dump_traceback_later(job.time_limit + _IMPORT_SECONDS, exit=True, file=stream)
            find_learner(job.learner)
        except (Exception, SystemExit) as error:
            return failure(job, error)
        else:
            if job.time_limit:
                faulthandler.dump_traceback_later(job.time_limit, exit=True, file=stream)
            return train_seed(job, maze)
        finally:
            faulthandler.cancel_dump_traceback_later()
            faulthandler.disable()


def _cause_of_death(last_words: str, job: Job) -> str:
    frames = re.findall(r'File "(.*)", line (\d+)', last_words)  # the innermost first
    if last_words.startswith("Timeout"):
        cause = f"it passed the time limit of {job.time_limit:g} s"
    elif crash := re.match(r"Fatal Python error: (.*)", last_words):
        cause = f"its process crashed ({crash[1]})"
    else:
        cause = "its process died: it exited, was killed or ran out of memory"
    return where((file, int(line)) for file, line in frames) + cause
