"""Where a sweep's parts are trained: on threads, on processes or on a Dask cluster."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

from ...missions.errors import MalmazeError

_CONNECT_SECONDS, _FIRST_WORKER_SECONDS = 5, 20
_IDLE_SECONDS = 10  # after which a process ends, so that none outlives a sweep that was killed
_FEWEST_CLUSTER_THREADS = 8  # to hand out work for, since more workers may still be joining


class Workers(NamedTuple):
    executor: Executor
    size: int
    share_memory: bool = False


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def threads(jobs: int) -> Iterator[Workers]:
    """Enough for compiled loops, which let go of Python's lock."""
    executor = ThreadPoolExecutor(jobs)
    try:
        yield Workers(executor, jobs, share_memory=True)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def processes(jobs: int) -> Iterator[Workers]:
    """loky needs no main guard in the user's script, and can send a class that a notebook defines."""
    from loky.process_executor import BrokenProcessPool

    executor = new_processes(jobs)
    try:
        yield Workers(executor, jobs)
    except BrokenProcessPool:
        raise MalmazeError("a worker process died, perhaps for lack of memory; try fewer --jobs") from None
    finally:
        executor.shutdown(kill_workers=True)


def new_processes(jobs: int) -> Any:
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(jobs, timeout=_IDLE_SECONDS, initializer=_leave_interrupts_to_the_parent)


def _leave_interrupts_to_the_parent() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    from concurrent.futures import CancelledError

    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise MalmazeError(
            '--scheduler needs Dask; in the malmaze checkout, run: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError, ValueError:
        raise MalmazeError(
            f"no Dask scheduler answers at {address}; start one with: dask scheduler"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise MalmazeError(f"the cluster has no workers; start one with: dask worker {address}") from None
        try:
            size = max(_FEWEST_CLUSTER_THREADS, sum(client.nthreads().values()))
            yield Workers(client.get_executor(pure=False), size)
        except (CancelledError, KilledWorker, OSError, TimeoutError) as error:
            raise MalmazeError(
                f"the cluster at {address} failed ({type(error).__name__}); see its log"
            ) from None
