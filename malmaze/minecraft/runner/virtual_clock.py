"""A clock that moves only when the script waits, so that waiting takes no time.

This is discrete-event simulation. With one thread, a sleep sets the clock forward and returns. With several,
the clock may move only when none of them has work to do, and then to the earliest moment that one waits for.
So threads wake in the order in which they would on a real clock.
"""

import threading
import time
from collections.abc import Callable

from ..binding.clock import SECOND, Clock
from .idle_threads import IdleThreads

_READING = (
    10_000  # nanoseconds that a look at the clock takes, so that a loop that watches it comes to an end
)
_GLANCE_SECONDS = 0.00005  # real; between looks at the other threads, in which they can run


class VirtualClock(Clock):
    def __init__(self) -> None:
        self._now = time.time_ns()
        self._lock = threading.Lock()
        # By sleeping thread, in order of arrival.
        self._alarms: dict[int, tuple[int, Callable[[], bool]]] = {}
        self.threads = IdleThreads()

    def now(self) -> int:
        return self._now

    def read(self) -> int:
        self._now += _READING
        return self._now

    def skip_to(self, moment: int) -> None:
        self.sleep_until(moment)

    def sleep_until(self, moment: int, is_woken: Callable[[], bool] = lambda: False) -> None:
        if self.threads.is_alone():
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
                    if self._is_first(me) and (
                        self.threads.are_all_idle(self._alarms) or time.monotonic() > overdue
                    ):
                        self._now = max(self._now, moment)
                        return
        finally:
            with self._lock:
                del self._alarms[me]
                self.threads.forget(me)

    def _is_first(self, thread: int) -> bool:
        if any(is_woken() for _, is_woken in self._alarms.values()):
            return False
        return thread == min(self._alarms, key=lambda each: self._alarms[each][0])
