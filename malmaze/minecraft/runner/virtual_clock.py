"""A clock that moves only when the script waits, so that waiting takes no time.

This is discrete-event simulation. With one thread, a sleep sets the clock forward and returns. With several,
the clock may move only when none of them has work to do, and then to the earliest moment that one waits for.
So threads wake in the order in which they would on a real clock.
"""

import sys
import threading
import time
from collections.abc import Callable

from ..binding.clock import SECOND, Clock

_READING = (
    10_000  # nanoseconds that a look at the clock takes, so that a loop that watches it comes to an end
)
_GLANCE_SECONDS = 0.00005  # real; lets a thread that has just been released get going
_STUCK_SECONDS = 0.05  # real; a thread that stays on one instruction so long waits for input or for a lock
_WAITS = ("wait", "join", "_wait_for_tstate_lock", "_shutdown")


class VirtualClock(Clock):
    def __init__(self) -> None:
        self._now = time.time_ns()
        self._lock = threading.Lock()
        self._alarms: dict[
            int, tuple[int, Callable[[], bool]]
        ] = {}  # by sleeping thread, in order of arrival
        self._places: dict[int, tuple[tuple[int, int], float]] = {}  # where each other one is, and since when

    def now(self) -> int:
        return self._now

    def read(self) -> int:
        self._now += _READING
        return self._now

    def skip_to(self, moment: int) -> None:
        self.sleep_until(moment)

    def sleep_until(self, moment: int, is_woken: Callable[[], bool] = lambda: False) -> None:
        if threading.active_count() == 1:
            self._now = max(self._now, moment)
            return
        me = threading.get_ident()
        # However busy the others are, a sleep takes no longer than it would on the real clock.
        overdue = time.monotonic() + (moment - self._now) / SECOND
        with self._lock:
            self._alarms[me] = moment, is_woken
        try:
            while True:
                time.sleep(_GLANCE_SECONDS)
                with self._lock:
                    if is_woken():
                        return
                    if self._is_first(me) and (self._are_others_idle() or time.monotonic() > overdue):
                        self._now = max(self._now, moment)
                        return
        finally:
            with self._lock:
                del self._alarms[me]
                self._places.pop(me, None)

    def _is_first(self, thread: int) -> bool:
        if any(is_woken() for _, is_woken in self._alarms.values()):
            return False
        return thread == min(self._alarms, key=lambda each: self._alarms[each][0])

    def _are_others_idle(self) -> bool:
        are_idle, real_now = True, time.monotonic()
        for thread, frame in sys._current_frames().items():
            # A wait for a queue, an event or another thread is spent in the threading module.
            if thread in self._alarms or (
                frame.f_code.co_filename == threading.__file__ and frame.f_code.co_name in _WAITS
            ):
                continue
            place = id(frame), frame.f_lasti
            if thread not in self._places or self._places[thread][0] != place:
                self._places[thread] = place, real_now
            if real_now - self._places[thread][1] < _STUCK_SECONDS:
                are_idle = False
        return are_idle
