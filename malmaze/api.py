"""The functions that notebooks and the command line call. Each imports only what it needs."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec.structs import replace

from .agent.learners import LearnerClass, find_learner, learner_name
from .agent.neighbours import imports_restored
from .agent.settings import settings_for
from .experiments.arguments import real_number, whole_number
from .experiments.folders import (
    Manifest,
    created,
    discarded_unless,
    locked,
    manifest_for,
    read_manifest,
    read_maze,
)
from .experiments.progress import resumable
from .experiments.results import Training
from .experiments.resuming import checksums_of, pinned, require_same_class, require_same_code
from .experiments.run_files import is_finished, read_history, read_training
from .experiments.saved_training import resume_training, start_training
from .missions.errors import MalmazeError
from .missions.formats import generator, loading
from .missions.formats.loading import Level
from .missions.model.maze import Maze

if TYPE_CHECKING:
    from .analysis.ranking import Sweep
    from .analysis.sources import Source

Location: TypeAlias = str | PathLike[str]
Values: TypeAlias = float | Iterable[float] | None
Agent: TypeAlias = str | LearnerClass


def load(level: Level, slip: float | None = None, mistime: float | None = None) -> Maze:
    """Read a built-in level, a level file or a Malmo mission file, and make sure that it can be solved."""
    return loading.load(level, real_number("slip", slip), real_number("mistime", mistime))


def generate(size: int, level: int = 3, seed: int = 0) -> str:
    """The text of a solvable level file with `size` × `size` tiles."""
    return generator.generate(
        whole_number("size", size), whole_number("level", level), whole_number("seed", seed)
    )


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
    live: str | None = None,
    binding: str | None = None,
    out: Location | bool = False,
    progress: bool = False,
) -> Training:
    """Learn a level. It is saved in the folder `out`, or in a new one under runs/ if `out` is True."""
    maze = load(level, slip, mistime)
    given = {"epsilon": epsilon, "alpha": alpha, "gamma": gamma}
    rates = {name: real_number(name, value) for name, value in given.items()}
    settings = settings_for(
        maze, learner_name(agent), **_whole_numbers(runs=runs, seed=seed, sight=sight), **rates
    )
    learners = checksums_of({settings.agent: agent or settings.agent})
    manifest = replace(manifest_for(maze), settings=settings, live=live, binding=binding, learners=learners)
    destination = _destination(out, f"{maze.name}-{settings.agent.rpartition(':')[2]}")
    return start_training(maze, manifest, find_learner(agent or settings.agent), destination, progress)


@imports_restored()
def sweep(
    level: Level,
    agent: Agent | Iterable[Agent] = "q",
    *,
    epsilon: Values = None,
    alpha: Values = None,
    gamma: Values = None,
    seeds: int = 100,
    runs: int | None = None,
    seed: int = 0,
    sight: int = 0,
    slip: float | None = None,
    mistime: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Location | bool = False,
    progress: bool = False,
) -> Sweep:
    """Train every combination of agents and values, with `seeds` seeds from `seed` on."""
    from tempfile import TemporaryDirectory

    from .experiments.sweeps.parts import PARTS
    from .experiments.sweeps.plan import plan_sweep
    from .experiments.sweeps.running import require_jobs

    require_jobs(jobs := whole_number("jobs", jobs))
    maze = load(level, slip, mistime)
    agents: dict[str, Agent] = {}
    for each in _listed(agent):
        find_learner(each)
        if agents.setdefault(name := str(learner_name(each)), each) != each:
            raise MalmazeError(f"two different agents are both called {name}; rename one class")
    given = {"epsilon": epsilon, "alpha": alpha, "gamma": gamma}
    rates = {name: [real_number(name, each) for each in _listed(values)] for name, values in given.items()}
    fixed = _whole_numbers(runs=runs, seed=seed, sight=sight)
    plan = plan_sweep(maze, list(agents), rates, whole_number("seeds", seeds), **fixed)
    manifest = replace(manifest_for(maze), sweep=plan, learners=checksums_of(agents))
    agents = pinned(agents, manifest.learners)
    destination = _destination(out, f"{maze.name}-sweep")
    if destination is None:
        with TemporaryDirectory() as scratch:
            result = _finish_sweep(Path(scratch), manifest, maze, agents, jobs, scheduler, progress)
        result.folder = None
        return result
    with (
        created(destination, manifest, maze) as folder,
        resumable(folder),
        discarded_unless(lambda: (folder / PARTS).exists(), folder, manifest),
    ):
        return _finish_sweep(folder, manifest, maze, agents, jobs, scheduler, progress)


@imports_restored()
def resume(
    folder: Location,
    agent: LearnerClass | None = None,
    *,
    live: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Training | Sweep:
    """Go on with an interrupted training or sweep. `agent` is needed for a class that cannot be imported."""
    path = Path(folder)
    manifest = read_manifest(path)
    if manifest.sweep:
        return _resume_sweep(path, manifest, agent, whole_number("jobs", jobs), scheduler, progress)
    assert manifest.settings
    name = manifest.settings.agent
    if agent and not is_finished(path):
        require_same_class(name, agent)
    if manifest.learners and not is_finished(path):
        with locked(path):
            begun = {name} if read_history(path, read_maze(path, manifest)) else set()
            require_same_code(path, checksums_of({name: agent or name}), begun)
    return resume_training(path, replace(manifest, live=live or manifest.live), agent, progress)


def read_folder(folder: Location) -> Training | Sweep:
    """What a folder holds, without training."""
    manifest = read_manifest(Path(folder))
    if manifest.sweep is None:
        return read_training(Path(folder), manifest)
    from .analysis.ranking import read_sweep

    return read_sweep(Path(folder), manifest)


def describe(subject: Maze | Training | Sweep) -> str:
    """The text that the command line prints for it."""
    from .analysis.summaries import maze_text, training_text

    if isinstance(subject, Maze | Training):
        return maze_text(subject) if isinstance(subject, Maze) else training_text(subject)
    from .analysis.sweep_summary import sweep_text

    return sweep_text(subject)


def export(level: Level, slip: float | None = None, mistime: float | None = None) -> str:
    """A level as Malmo mission XML."""
    from .missions.formats.malmo.exporter import mission_xml

    return mission_xml(load(level, slip, mistime)).decode()


def plot(*sources: Location | Source, out: Location | None = None) -> list[Path]:
    """Write pictures of trainings, sweeps, their folders or plain reward files, and return their paths."""
    from .analysis.gallery import save_pictures

    return save_pictures(_opened(sources), None if out is None else Path(out))


def report(*sources: Location | Source, out: Location | None = None) -> Path:
    """Write one self-contained HTML page about the same kinds of source, and return its path."""
    from .analysis.report import save_report

    return save_report(_opened(sources), None if out is None else Path(out))


def _resume_sweep(
    folder: Path,
    manifest: Manifest,
    agent: LearnerClass | None,
    jobs: int | None,
    scheduler: str | None,
    progress: bool,
) -> Training | Sweep:
    from .analysis.ranking import RANKING
    from .experiments.sweeps.parts import part_ids
    from .experiments.sweeps.running import missing_parts, require_jobs

    require_jobs(jobs)
    plan = manifest.sweep
    assert plan
    if (folder / RANKING).exists() and not missing_parts(folder, plan):
        return read_folder(folder)
    with locked(folder):
        maze, missing = read_maze(folder, manifest), set(missing_parts(folder, plan))
        names = sorted({plan.settings[part.setting].agent for part in missing})
        agents: dict[str, Agent] = {
            name: agent if agent and name == learner_name(agent) else name for name in names
        }
        begun = {
            settings.agent
            for index, settings in enumerate(plan.settings)
            if not missing.issuperset(part_ids(plan, index))
        }
        require_same_code(folder, checksums := checksums_of(agents), begun)
        with resumable(folder):
            return _finish_sweep(folder, manifest, maze, pinned(agents, checksums), jobs, scheduler, progress)


def _finish_sweep(
    folder: Path,
    manifest: Manifest,
    maze: Maze,
    agents: dict[str, Agent],
    jobs: int | None,
    scheduler: str | None,
    progress: bool,
) -> Sweep:
    from .analysis.ranking import read_sweep, save_ranking
    from .experiments.sweeps.running import complete_sweep

    assert manifest.sweep
    complete_sweep(folder, maze, manifest.sweep, agents, jobs, scheduler, progress)
    save_ranking(folder, result := read_sweep(folder, manifest, maze))
    return result


def _destination(out: Location | bool, stem: str) -> Path | str | None:
    return stem if out is True else None if out is False or out is None else Path(out)


def _whole_numbers(**values: int | None) -> dict[str, int | None]:
    return {name: whole_number(name, value) for name, value in values.items()}


def _listed(values: Any) -> list[Any]:
    is_one = isinstance(values, str) or getattr(values, "ndim", None) == 0
    return list(values) if isinstance(values, Iterable) and not is_one else [values]


def _opened(sources: Iterable[Location | Source]) -> list[Source]:
    from .analysis.sources import read_reward_file

    opened = [
        (read_reward_file(Path(each)) if Path(each).is_file() else read_folder(each))
        if isinstance(each, str | PathLike)
        else each
        for each in sources
    ]
    if not opened:
        raise MalmazeError("there is nothing to draw; give a run folder, a sweep folder or a file of rewards")
    return opened
