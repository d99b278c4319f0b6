"""Python's ways to wait and to tell the time, put on the virtual clock.

Only the script is moved onto it. Python itself and installed libraries wait for real things, such as a socket
or another process, and would give up on them at once; so each function looks at who has called it.
"""

import datetime
import selectors
import site
import sys
import sysconfig
import threading
import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from ..binding.clock import SECOND
from .virtual_clock import VirtualClock

_LIBRARY_FOLDERS = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    *site.getsitepackages(),
    site.getusersitepackages(),
    str(Path(__file__).parents[2] / "_")[:-1],  # malmaze's own folder, with its separator
    "<frozen",
)
# Libraries that wait only for the script's sake, and those that wrap Malmo.
_ON_THE_SCRIPTS_CLOCK = (
    *("sched", "asyncio.base_events", "matplotlib.pyplot", "matplotlib.backend_bases"),
    f"{__package__}.hidden_windows",
)
_WRAPPERS = ("malmo", "minecraft", "marlo")
_is_script_file: dict[str, bool] = {}


def is_script(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    if file not in _is_script_file:
        module = str(frame.f_globals.get("__name__"))
        _is_script_file[file] = (
            not file.startswith(_LIBRARY_FOLDERS)
            or module == "__main__"
            or module in _ON_THE_SCRIPTS_CLOCK
            or any(word in module.partition(".")[0].lower() for word in _WRAPPERS)
        )
    return _is_script_file[file]


def _replace(owner: object, name: str, virtual: Callable[..., Any]) -> None:
    real = getattr(owner, name)

    @wraps(real)
    def dispatch(*arguments: Any, **options: Any) -> Any:
        caller = sys._getframe().f_back
        return (virtual if caller and is_script(caller) else real)(*arguments, **options)

    # What is built into Python does not turn into a method when a class holds it, as logging's do.
    setattr(owner, name, dispatch if isinstance(owner, type) else _Builtin(real, virtual))


class _Builtin:
    def __init__(self, real: Callable[..., Any], virtual: Callable[..., Any]):
        self._real, self._virtual, self.__name__ = real, virtual, real.__name__

    def __call__(self, *arguments: Any) -> Any:
        caller = sys._getframe().f_back
        return (self._virtual if caller and is_script(caller) else self._real)(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (time, self.__name__)


def use_virtual_time(clock: VirtualClock) -> None:
    def sleep(seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        clock.sleep_until(clock.now() + max(1, round(seconds * SECOND)))

    _replace(time, "sleep", sleep)
    _replace_readings(clock)
    _replace_timed_waits(clock)
    _watch_new_threads(clock)


def _watch_new_threads(clock: VirtualClock) -> None:
    real_start = threading.Thread.start

    @wraps(real_start)
    def start(thread: threading.Thread) -> None:
        real_start(thread)
        clock.threads.watch(thread)

    threading.Thread.start = start  # type: ignore[assignment, method-assign]


def _replace_readings(clock: VirtualClock) -> None:
    def count_from(name: str, origin: int) -> None:
        _replace(time, name, lambda: (clock.read() - origin) / SECOND)
        _replace(time, f"{name}_ns", lambda: clock.read() - origin)

    def default_to_now(name: str) -> None:
        real = getattr(time, name)
        _replace(time, name, lambda seconds=None: real(clock.read() / SECOND if seconds is None else seconds))

    localtime, strftime, asctime = time.localtime, time.strftime, time.asctime
    count_from("time", 0)
    count_from("monotonic", clock.now() - time.monotonic_ns())
    count_from("perf_counter", clock.now() - time.perf_counter_ns())
    for name in ("localtime", "gmtime", "ctime"):
        default_to_now(name)
    _replace(time, "strftime", lambda form, at=None: strftime(form, at or localtime(clock.read() / SECOND)))
    _replace(time, "asctime", lambda at=None: asctime(at or localtime(clock.read() / SECOND)))
    if "timeit" in sys.modules:
        vars(sys.modules["timeit"])["default_timer"] = time.perf_counter


def _replace_timed_waits(clock: VirtualClock) -> None:
    real_wait, real_select, real_run = (
        threading.Event.wait,
        selectors.DefaultSelector.select,
        threading.Timer.run,
    )

    def wait(event: threading.Event, timeout: float | None = None) -> bool:
        if timeout is None:
            return real_wait(event)
        if not event.is_set():
            clock.sleep_until(clock.now() + round(timeout * SECOND), event.is_set)
        return event.is_set()

    def run_timer(timer: threading.Timer) -> None:
        wait(timer.finished, timer.interval)
        timer.interval = 0
        real_run(timer)

    def select(selector: selectors.DefaultSelector, timeout: float | None = None) -> Any:
        """This is where asyncio sleeps."""
        if not timeout:
            return real_select(selector, timeout)
        moment = clock.now() + round(timeout * SECOND)
        if not real_select(selector, 0):
            clock.sleep_until(moment, lambda: bool(real_select(selector, 0)))
        return real_select(selector, 0)

    _replace(threading.Event, "wait", wait)
    _replace(selectors.DefaultSelector, "select", select)
    threading.Timer.run = run_timer  # type: ignore[assignment, method-assign]


def virtual_datetime(clock: VirtualClock) -> ModuleType:
    """A copy of the module for the script. The real class is built in, and cannot be changed."""
    real = datetime.datetime

    class LikeTheReal(type):
        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, real)

    class Virtual(datetime.datetime, metaclass=LikeTheReal):
        def __new__(cls, *arguments: Any, **options: Any) -> Any:
            return real.__new__(real if cls is Virtual else cls, *arguments, **options)

        @classmethod
        def now(cls, tz: datetime.tzinfo | None = None) -> Any:
            return real.fromtimestamp(clock.read() / SECOND, tz)

        @classmethod
        def today(cls) -> Any:
            return cls.now()

        @classmethod
        def utcnow(cls) -> Any:
            return cls.now(datetime.UTC).replace(tzinfo=None)

    module = ModuleType("datetime")
    vars(module).update(vars(datetime), datetime=Virtual)
    return module
