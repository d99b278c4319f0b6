"""Saying how long a live training may take. With a map, a built-in learner rehearses it offline."""

import logging
from time import process_time
from typing import NamedTuple

from msgspec.structs import replace

from ..agent.catalogue import BUILT_IN, entry_of
from ..agent.learners import LearnerClass
from ..agent.loop import play_runs
from ..agent.settings import Settings
from ..missions.engine.mission import TICK_MS
from ..missions.model.maze import Maze
from ..missions.model.simulator import Simulator
from .manifests import Manifest
from .simulated_log import SimulatedLog
from .step_log import StepLog
from .training import taught

_MISSION_SECONDS = 1  # to end a mission and begin the next; a guess, since it depends on the machine
_NEW_TICKS, _KNOWN_TICKS = 4, 0.5  # for an action, with its share of the waits around it
_LONG_SECONDS = 120
_REHEARSAL_SECONDS = 1


class _Estimate(NamedTuple):
    seconds: float
    is_whole: bool

    def __str__(self) -> str:
        return f"{'about' if self.is_whole else 'over'} {_duration(self.seconds)}"


def announce(maze: Maze | None, manifest: Manifest, learner_class: LearnerClass, runs_done: int) -> None:
    settings, tick = manifest.settings, (manifest.tick_ms or TICK_MS) / 1000
    assert settings
    can_see_more = not settings.sight and not entry_of(settings.agent).has_rates
    if settings.runs and 2 * (settings.runs - runs_done) * _MISSION_SECONDS < _LONG_SECONDS:
        return
    if maze and settings.agent in BUILT_IN:
        estimate = _rehearse(maze, settings, learner_class, tick, runs_done)
        if estimate.is_whole and estimate.seconds < _LONG_SECONDS:
            return
        text = f"this may take {estimate}"
        if can_see_more:
            text += f"; with --sight 2, {_rehearse(maze, replace(settings, sight=2), learner_class, tick, 0)}"
    elif settings.runs and not entry_of(settings.agent).stops_by_itself:
        if (seconds := (settings.runs - runs_done) * _MISSION_SECONDS) < _LONG_SECONDS:
            return
        text = f"this may take over {_duration(seconds)}"
    else:
        text = "how long this takes cannot be told beforehand: "
        text += f"each run takes about {_MISSION_SECONDS} s, and each new action {_NEW_TICKS * tick:g} s"
        if can_see_more:
            text += "; --sight 2 spares most of both"
    if not maze:
        text = f"there is no map of this world, and {text}"
    if not manifest.tick_ms:
        text += "; --tick-ms 10 speeds the game up"
    logging.getLogger("malmaze").warning("malmaze: %s", text)


def _rehearse(
    maze: Maze, settings: Settings, learner_class: LearnerClass, tick: float, skipped: int
) -> _Estimate:
    learner, log, deadline = (
        taught(maze, settings, learner_class, ())[0],
        StepLog(),
        process_time() + _REHEARSAL_SECONDS,
    )
    runs = steps = old_news = 0
    is_whole = True
    played = play_runs(Simulator(maze, settings.sight, settings.seed), learner, maze.rules)
    for runs, run in enumerate(SimulatedLog(maze, log).noting(played), 1):
        steps += len(run.moves)
        if runs <= skipped:
            steps, old_news = 0, len(log.news)
        if runs == settings.runs or not (is_whole := process_time() < deadline):
            break
    ticks = _NEW_TICKS * (len(log.news) - old_news) + _KNOWN_TICKS * steps
    runs = max((runs if is_whole else settings.runs or runs) - skipped, 0)
    return _Estimate(runs * _MISSION_SECONDS + ticks * tick, is_whole)


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 100 * 60 else f"{seconds / 3600:,.0f} hours"
