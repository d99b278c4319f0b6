"""Trying again when a client is busy or drops out."""

from collections.abc import Callable
from time import monotonic, sleep

from ...minecraft.control import Absent, HungUp
from ...minecraft.host import Host
from ...minecraft.wire import Dropped
from ...missions.errors import MalmazeError

RETRY_SECONDS = 30
_FIRST_HANG_UPS = 3
_PAUSE, _LONGEST_PAUSE = 0.004, 0.25  # seconds between tries
_BACKOFF = 1.5  # each pause is this much longer than the last
_SHORTER, _LONGER = 0.98, 1.1  # the most that one mission changes the guess of how long a client is busy


class Retrying:
    def __init__(self, host: Host, on_drop: Callable[[], None] = lambda: None):
        self._host, self._on_drop = host, on_drop
        self._has_answered = False
        self._busy_seconds = self._failed_at = 0.0

    def when_free[T](self, work: Callable[[], T]) -> T:
        """A client is busy after each mission for about as long as before, so asking sooner is wasted."""
        began = self._failed_at = monotonic()
        sleep(self._busy_seconds)
        result = self.until_done(work)
        least, most = _SHORTER * self._busy_seconds, _LONGER * self._busy_seconds + _PAUSE
        self._busy_seconds = min(max(self._failed_at - began, least), most)
        return result

    def until_done[T](self, work: Callable[[], T]) -> T:
        deadline, pause, failures = None, _PAUSE, 0
        while True:
            try:
                return work()
            except Dropped as error:
                self._host.close()
                self._on_drop()
                failures, self._failed_at = failures + 1, monotonic() + _PAUSE
                # What has never answered is not a client that dropped out.
                is_hopeless = isinstance(error, Absent) or (
                    isinstance(error, HungUp) and failures >= _FIRST_HANG_UPS
                )
                if is_hopeless and not (self._has_answered or self._host.has_played):
                    raise MalmazeError(str(error)) from None
                self._has_answered |= not isinstance(error, Absent | HungUp)
                deadline = deadline or monotonic() + RETRY_SECONDS
                if monotonic() > deadline:
                    raise MalmazeError(
                        f"gave up on the client at {self._host.address} after {RETRY_SECONDS} s: {error}"
                    ) from None
                sleep(pause := min(_BACKOFF * pause, _LONGEST_PAUSE))
