"""The functions that notebooks and the command line call. Each imports only what it needs."""

# So that help() and notebooks can show signatures without the heavy libraries that they name.
from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import product
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from msgspec.structs import replace

from .agent.learners import LearnerClass
from .agent.neighbours import imports_restored
from .agent.settings import RUNS_WITHOUT_MAP, Value
from .experiments.arguments import real_number, setting_value, whole_number
from .experiments.routes import BestRoute, best_route
from .experiments.sketch import Sketch
from .missions import limits
from .missions.errors import MalmazeError
from .missions.formats import loading
from .missions.formats.changes import ChangeKeywords, changes_from
from .missions.formats.loading import Level
from .missions.model.display import display_with
from .missions.model.maze import Maze

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .analysis.ranking import Sweep, Sweeps
    from .analysis.sources import Source
    from .experiments.results import Training

type Location = str | PathLike[str]
type Values = float | Iterable[float] | None
type Agent = str | LearnerClass


def load(
    level: Level, slip: float | None = None, mistime: float | None = None, **changes: Unpack[ChangeKeywords]
) -> Maze:
    """Read a built-in level, a level file, a mission or a saved world, and make sure that it can be solved.

    Here and wherever a level is taken, `actions`, `costs`, `rewards`, `start`, `goal`, `area` and `world`
    change it, like the flags of those names.
    """
    if isinstance(level, Sketch):
        raise MalmazeError(
            f"{level.file}: this release no longer reads that saved level as it was trained on"
        )
    return loading.load(
        level, real_number("slip", slip), real_number("mistime", mistime), changes_from(**changes)
    )


def generate(size: int, level: int = 3, seed: int = 0) -> str:
    """The text of a solvable level file with `size` × `size` tiles."""
    from .missions.formats import generator

    return generator.generate(
        whole_number("size", size), whole_number("level", level), whole_number("seed", seed)
    )


def route(
    level: Level, slip: float | None = None, mistime: float | None = None, **changes: Unpack[ChangeKeywords]
) -> BestRoute:
    """The exact best route, with no learning."""
    return best_route(load(level, slip, mistime, **changes))


@imports_restored()
def solve(
    level: Level,
    agent: Agent | None = None,
    *,
    runs: int | None = None,
    seed: int = 0,
    sight: int = 0,
    slip: float | None = None,
    mistime: float | None = None,
    epsilon: float | None = None,
    alpha: float | None = None,
    gamma: float | None = None,
    settings: Mapping[str, Value] | None = None,
    start_from: Location | None = None,
    live: str | None = None,
    binding: str | None = None,
    tick_ms: int | None = None,
    out: Location | bool = False,
    progress: bool = False,
    **changes: Unpack[ChangeKeywords],
) -> Training:
    """Learn a level. It is saved in the folder `out`, or in a new one under runs/ if `out` is True."""
    from .experiments.going_on import plan_training
    from .experiments.saved_training import start_training

    tick_ms, has_map = whole_number("tick_ms", tick_ms), True
    if live and not isinstance(level, Sketch):
        from .agent.live.choosing import load_for_live

        limits.require_between("tick_ms", tick_ms, 1, limits.TICK_MS)
        chances = real_number("slip", slip), real_number("mistime", mistime)
        maze, has_map = load_for_live(level, *chances, changes_from(**changes))
    elif tick_ms is not None:
        raise MalmazeError("--tick-ms is for live runs; add --live HOST:PORT")
    else:
        maze = load(level, slip, mistime, **changes)
    if start_from is not None and not has_map:
        raise MalmazeError(f"with no map, a training goes on by: malmaze resume {start_from} --runs N")
    given = {"epsilon": epsilon, "alpha": alpha, "gamma": gamma}
    rates = {name: real_number(name, value) for name, value in given.items()}
    own = {str(name): setting_value(name, value) for name, value in (settings or {}).items()}
    chosen = rates | _whole_numbers(runs=runs, seed=seed, sight=sight)
    manifest, learner_class, earlier = plan_training(
        maze, agent, own, chosen, None if start_from is None else Path(start_from)
    )
    assert manifest.settings
    planned = manifest.settings
    if not has_map and runs is None and planned.runs:
        planned = replace(planned, runs=RUNS_WITHOUT_MAP)
    manifest = replace(
        manifest, settings=planned, live=live, binding=binding, tick_ms=tick_ms, has_map=has_map
    )
    destination = _destination(out, f"{maze.name}-{planned.agent.rpartition(':')[2]}")
    return start_training(maze, manifest, learner_class, destination, progress, earlier)


@imports_restored()
def sweep(
    level: Level | Iterable[Level],
    agent: Agent | Iterable[Agent] = "q",
    *,
    epsilon: Values = None,
    alpha: Values = None,
    gamma: Values = None,
    settings: Mapping[str, Value | Iterable[Value]] | None = None,
    seeds: int = 100,
    runs: int | None = None,
    seed: int = 0,
    sight: int | Iterable[int] = 0,
    slip: Values = None,
    mistime: Values = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Location | bool = False,
    progress: bool = False,
    **changes: Unpack[ChangeKeywords],
) -> Sweep | Sweeps:
    """Train every combination of levels, agents and values, with `seeds` seeds from `seed` on."""
    from .analysis.sweeping import Planned, start_sweep
    from .experiments.manifests import manifest_for
    from .experiments.sweeps.entrants import named, offers_of, usable_checksums
    from .experiments.sweeps.plan import plan_sweep
    from .experiments.sweeps.running import Machines

    machines = Machines(whole_number("jobs", jobs), scheduler, progress)
    time_limit = real_number("time_limit", time_limit)
    if time_limit is not None and not 0 < time_limit < limits.TRAINING_SECONDS:
        raise MalmazeError(
            f"the time limit is {time_limit:g}; give seconds above 0 and below {limits.TRAINING_SECONDS:,}"
        )
    mazes = _mazes(_listed(level), _real_numbers("slip", slip), _real_numbers("mistime", mistime), changes)
    learners = usable_checksums(agents := named(_listed(agent)))
    given = {"epsilon": epsilon, "alpha": alpha, "gamma": gamma}
    rates = {name: _real_numbers(name, values) for name, values in given.items()}
    sights, fixed = (
        [whole_number("sight", each) for each in _listed(sight)],
        _whole_numbers(runs=runs, seed=seed),
    )
    own = {
        str(name): [setting_value(name, each) for each in _listed(values)]
        for name, values in (settings or {}).items()
    }
    offers, planned = offers_of(agents, own, time_limit), []
    for maze in mazes:
        plan = plan_sweep(maze, offers, own, rates, sights, whole_number("seeds", seeds), **fixed)
        planned.append(
            Planned(maze, replace(manifest_for(maze), sweep=plan, learners=learners, time_limit=time_limit))
        )
    return start_sweep(planned, agents, _destination(out, f"{mazes[0].name}-sweep"), machines)


@imports_restored()
def resume(
    folder: Location,
    agent: LearnerClass | Iterable[LearnerClass] | None = None,
    *,
    runs: int | None = None,
    live: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Training | Sweep | Sweeps:
    """Go on with a training or a sweep. `agent` is needed for classes that cannot be imported.

    `runs` is a new total of episodes for a training, finished or not.
    """
    from .experiments.manifests import Manifest, ScriptManifest, SweepsManifest, read_manifest
    from .experiments.saved_training import resume_training

    path, classes = Path(folder), _listed(agent) if agent else []
    manifest = read_manifest(path)
    if isinstance(manifest, ScriptManifest):
        raise MalmazeError(f"{folder} holds a script's missions, which cannot be resumed; use plot or report")
    if isinstance(manifest, Manifest) and manifest.settings:
        manifest = replace(manifest, live=live or manifest.live)
        return resume_training(
            path, manifest, next(iter(classes), None), whole_number("runs", runs), progress
        )
    if runs is not None:
        raise MalmazeError(f"{folder} is a sweep, which cannot be given more runs; start a new one")
    from .analysis.sweeping import resume_sweep, resume_sweeps
    from .experiments.sweeps.running import Machines

    machines = Machines(whole_number("jobs", jobs), scheduler, progress)
    if isinstance(manifest, SweepsManifest):
        return resume_sweeps(path, manifest, classes, machines)
    return resume_sweep(path, classes, machines)


def read_folder(folder: Location) -> Source | Sweeps:
    """What a folder holds, without training."""
    from .analysis import sources

    return sources.read_folder(Path(folder))


def describe(subject: Maze | BestRoute | Source | Sweeps) -> str:
    """The text that the command line prints for it."""
    from .analysis.summaries import log_text, maze_text, route_text, training_text
    from .experiments.logs import Log
    from .experiments.results import Training

    if isinstance(subject, Maze):
        return maze_text(subject)
    if isinstance(subject, BestRoute):
        return route_text(subject)
    if isinstance(subject, Training):
        return training_text(subject)
    if isinstance(subject, Log):
        return log_text(subject)
    from .analysis.ranking import Sweep
    from .analysis.sweep_summary import sweep_text, sweeps_text

    return sweep_text(subject) if isinstance(subject, Sweep) else sweeps_text(subject)


def export(
    level: Level, slip: float | None = None, mistime: float | None = None, **changes: Unpack[ChangeKeywords]
) -> str:
    """A level as Malmo mission XML."""
    from .missions.formats.malmo.exporter import mission_xml

    return mission_xml(load(level, slip, mistime, **changes)).decode()


def plot(
    *sources: Location | Source | Sweeps,
    out: Location | None = None,
    column: str | None = None,
    format: str = "png",
) -> list[Path]:
    """Write pictures of trainings, sweeps, their folders or other programs' logs, and return their paths."""
    from .analysis.gallery import save_pictures
    from .analysis.sources import open_sources

    opened = open_sources(sources, column and str(column))
    return save_pictures(opened, None if out is None else Path(out), format)


def figures(*sources: Location | Source | Sweeps, column: str | None = None) -> dict[str, Figure]:
    """The matplotlib figures that `plot` would write, by name."""
    from .analysis.gallery import figures_of
    from .analysis.sources import open_sources

    return figures_of(open_sources(sources, column and str(column)))


def report(
    *sources: Location | Source | Sweeps, out: Location | None = None, column: str | None = None
) -> Path:
    """Write one self-contained HTML page about the same kinds of source, and return its path."""
    from .analysis.report import save_report
    from .analysis.sources import open_sources

    return save_report(open_sources(sources, column and str(column)), None if out is None else Path(out))


def _html(subject: Maze | BestRoute | Training | Sweep | Sweeps) -> str:
    from .analysis.notebook import html_of

    return html_of(subject)


display_with(_html)


def _mazes(
    levels: list[Level], slips: list[float | None], mistimes: list[float | None], changes: ChangeKeywords
) -> list[Maze]:
    count = len(levels) * len(slips) * len(mistimes)
    limits.require_within(count, limits.SWEEP_MAZES, "mazes", "list fewer levels or chances")
    if not count:
        raise MalmazeError("a list of levels or chances is empty; give at least one of each")
    return [load(*each, **changes) for each in dict.fromkeys(product(levels, slips, mistimes))]


def _destination(out: Location | bool, stem: str) -> Path | str | None:
    """The user's folder, or the stem of a new one under runs/, or None to save nothing."""
    if out is True:
        return stem
    return None if out is False or out is None else Path(out)


def _whole_numbers(**values: int | None) -> dict[str, int | None]:
    return {name: whole_number(name, value) for name, value in values.items()}


def _listed(values: Any) -> list[Any]:
    is_one = isinstance(values, str) or getattr(values, "ndim", None) == 0
    return list(values) if isinstance(values, Iterable) and not is_one else [values]


def _real_numbers(name: str, values: Values) -> list[float | None]:
    return [real_number(name, each) for each in _listed(values)]
