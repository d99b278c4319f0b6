"""Telling whether a script's threads have work to do, from where each one stands.

A thread that has been started or released has work to do even if the system has not yet let it run, which on
a busy machine can take long. So a wait counts as idle only while what it waits for has not happened.
"""

import sys
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from traceback import walk_stack
from types import FrameType
from typing import NamedTuple
from weakref import WeakSet

_STUCK_SECONDS = 0.05  # real; a thread that stays on one instruction so long waits for input or for a lock
_STUCK_LOOKS = 10  # at the least, since the whole process may have been held up between two


class _Stay(NamedTuple):
    place: tuple[int, int]  # the frame and its instruction
    since: float
    looks: int


class IdleThreads:
    def __init__(self) -> None:
        self._stays: dict[int, _Stay] = {}
        # Python takes a thread off its own lists a moment before `is_alive` says that it has ended.
        self._started: WeakSet[threading.Thread] = WeakSet()

    def watch(self, thread: threading.Thread) -> None:
        self._started.add(thread)

    def is_alone(self) -> bool:
        """Whether the calling thread is the only one."""
        return threading.active_count() == 1 and not (self._started and self._alive())

    def forget(self, thread: int) -> None:
        self._stays.pop(thread, None)

    def are_all_idle(self, sleeping: Collection[int]) -> bool:
        frames = sys._current_frames()
        awake = {thread: frame for thread, frame in frames.items() if thread not in sleeping}
        waits = {thread: frame for thread, frame in awake.items() if _is_wait(frame)}
        self._stays = {thread: stay for thread, stay in self._stays.items() if thread in frames}
        # All are looked at, so that their stays are timed together, and before the waits, which they may end.
        are_stuck = [self._is_stuck(thread, frame) for thread, frame in awake.items() if thread not in waits]
        is_one_ending = any(thread.ident not in frames for thread in self._alive())
        return all(are_stuck) and not is_one_ending and all(map(_goes_on, waits.values()))

    def _alive(self) -> list[threading.Thread]:
        self._started -= {thread for thread in self._started if not thread.is_alive()}
        return list(self._started)

    def _is_stuck(self, thread: int, frame: FrameType) -> bool:
        is_ready = _is_ready_to_run(thread)
        place, now = (id(frame), frame.f_lasti), time.monotonic()
        stay = self._stays.get(thread)
        if is_ready or stay is None or stay.place != place:
            stay = _Stay(place, now, 0)
        self._stays[thread] = stay._replace(looks=stay.looks + 1)
        return now - stay.since >= _STUCK_SECONDS and stay.looks >= _STUCK_LOOKS


def _is_wait(frame: FrameType) -> bool:
    """A wait for a queue, an event or another thread is spent in the threading module."""
    code = frame.f_code
    return code is threading.Condition.wait.__code__ or (
        code.co_filename == threading.__file__ and code.co_name in ("join", "_shutdown")
    )


def _goes_on(wait: FrameType) -> bool:
    if wait.f_code.co_name == "_shutdown":  # the script is over, but for its threads
        return True
    if any(caller.f_code is threading.Thread.start.__code__ for caller, _ in walk_stack(wait)):
        return False  # for a new thread, which has no frame until it runs
    variables = wait.f_locals
    awaited = variables.get("self")
    if wait.f_code.co_name == "join":
        return awaited in threading.enumerate()
    # A condition takes a waiter off its list as it releases it.
    return awaited is not None and variables.get("waiter") in awaited._waiters


def _is_ready_to_run(thread: int) -> bool:
    """Whether it computes, or waits only for a processor or the disk. Only Linux tells."""
    for each in threading.enumerate():
        if each.ident == thread:
            with suppress(OSError):
                status = Path(f"/proc/self/task/{each.native_id}/stat").read_bytes()
                return status.rpartition(b") ")[2].startswith((b"R", b"D"))
    return False
