"""The clock that the engine plays by. Times are in nanoseconds since 1970."""

import time

SECOND = 10**9


class Clock:
    """The real one. `malmaze run` puts a virtual one in its place."""

    def __init__(self) -> None:
        self._offset = time.time_ns() - time.perf_counter_ns()  # so that it is never set back

    def now(self) -> int:
        return self._offset + time.perf_counter_ns()

    def sleep_until(self, moment: int) -> None:
        time.sleep(max(0, moment - self.now()) / SECOND)

    def skip_to(self, moment: int) -> None:
        """The script has nothing to do before then. Real time cannot be skipped."""
