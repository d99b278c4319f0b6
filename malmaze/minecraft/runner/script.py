"""Runs a script as the main program of this process, which it then has to itself."""

import atexit
import gc
import io
import logging
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, NoReturn

from ..binding.agent_host import leave_all_missions, play_on
from ..binding.client_end import ClientEnd
from ..binding.engine_end import EngineEnd
from ..binding.notes import note
from ..binding.played import PlayedMission
from ..binding.transport import End
from ..wire import Address
from .imports import adapt_imports, provide_malmo, restore_old_names
from .script_time import use_virtual_time, virtual_datetime
from .seeding import seed_script
from .source import read_script, show_error
from .virtual_clock import VirtualClock
from .workers import invite_workers

_MOST_REFUSALS = 200  # in a row; a script that retries for ever waits for a client that will not change
_USUAL_GC_THRESHOLD = 700
_OUR_LIBRARIES = ("filelock", "numba")


class Options(NamedTuple):
    seed: int | None = None
    missions: int | None = None
    live: Address | None = None
    real_time: bool = False
    world: Path | None = None


def run_script(
    script: Path, arguments: list[str], options: Options, on_played: Callable[[PlayedMission], None] | None
) -> object:
    """Returns the script's exit status, in any form that sys.exit takes."""
    source, path = read_script(script), script.resolve()
    end = _set_up(options)
    provide_malmo(path)
    restore_old_names()
    play_on(end)
    limit = _MissionLimit(options.missions, _MOST_REFUSALS if isinstance(end, EngineEnd) else None)
    end.before_start, end.after_start, end.on_played = limit.check, limit.count, on_played
    if options.seed is not None:
        seed_script(options.seed)
    gc.set_threshold(_USUAL_GC_THRESHOLD)  # the command has raised it, and a script's garbage may be large
    for library in _OUR_LIBRARIES:  # or a script that logs all would get their chatter too
        logging.getLogger(library).setLevel(logging.WARNING)
    sys.argv = [str(script), *arguments]
    sys.path[0] = str(path.parent)
    invite_workers(path, options.live, options.world)
    sys.modules["__main__"] = main = ModuleType("__main__")
    main.__file__ = str(path)
    status: object = 0
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(main))
    except SystemExit as stop:
        status = stop.code
    except BaseException as error:
        show_error(error)
        status = 130 if isinstance(error, KeyboardInterrupt) else 1
    if limit.status is not None:
        limit.end_process()
    if threading.active_count() > 1:
        threading._shutdown()  # type: ignore[attr-defined]  # waits for the script's threads, as Python would
    leave_all_missions()
    return status


def _set_up(options: Options) -> End:
    if options.live or options.real_time:
        adapt_imports({})
        return ClientEnd(options.live) if options.live else EngineEnd(None, options.seed, options.world)
    clock = VirtualClock()
    use_virtual_time(clock)
    adapt_imports({"datetime": virtual_datetime(clock)})
    return EngineEnd(clock, options.seed, options.world)


class _MissionLimit:
    """Stops the script when it asks for one mission more, so that it has finished with the last one."""

    def __init__(self, missions: int | None, refusals: int | None):
        self._missions, self._refusals = missions, refusals
        self._started = self._tries = 0
        self.status: int | None = None

    def count(self) -> None:
        self._started, self._tries = self._started + 1, 0

    def check(self) -> None:
        if self.status is not None:  # the script has caught the exit and goes on
            self.end_process()
        if self._started == self._missions:
            self._stop(f"stopped the script after mission {self._started}", 0)
        if self._tries == self._refusals:
            self._stop(f"stopped the script, whose mission was refused {self._tries} times", 1)
        self._tries += 1

    def end_process(self) -> NoReturn:
        """Without waiting for threads, which may go on for ever too."""
        leave_all_missions()
        atexit._run_exitfuncs()
        for each in gc.get_objects():
            if issubclass(
                type(each), io.TextIOWrapper | io.BufferedWriter
            ):  # files that the script left open
                with suppress(ValueError, OSError):
                    each.flush()
        os._exit(self.status or 0)

    def _stop(self, why: str, status: int) -> NoReturn:
        note(why)
        self.status = status
        if threading.current_thread() is not threading.main_thread():
            self.end_process()
        raise SystemExit(status)
