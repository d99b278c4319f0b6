"""Training the parts of a sweep that its folder does not have yet."""

import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from queue import SimpleQueue

import msgspec

from ...agent.catalogue import BUILT_IN
from ...agent.flat_maze import is_compiled
from ...agent.learners import LearnerClass
from ...agent.settings import SweepPlan
from ...missions import limits
from ...missions.formats.recipes import recipe_of
from ...missions.model.maze import Maze
from ..files import explaining, write_whole
from ..manifests import Manifest
from ..progress import progress_bar
from .isolation import isolated, train_on_cluster
from .parts import PARTS, Job, Part, PartId, is_ungraded, part_ids, set_aside, train_compiled, train_stepwise
from .workers import Workers, all_cores, cluster, processes, threads

Work = Callable[[Job, Maze | None], Part]


@dataclass(frozen=True)
class Machines:
    """Where a sweep is trained, and whether it shows progress. Neither bears on its results."""

    jobs: int | None
    scheduler: str | None
    progress: bool

    def __post_init__(self) -> None:
        limits.require_between("jobs", self.jobs, 1, limits.JOBS)


def _every_part(plan: SweepPlan) -> Iterator[PartId]:
    return (which for setting in range(len(plan.settings)) for which in part_ids(plan, setting))


def missing_parts(folder: Path, plan: SweepPlan) -> list[PartId]:
    return [which for which in _every_part(plan) if not which.path(folder).exists()]


def complete_sweep(
    folder: Path,
    maze: Maze,
    manifest: Manifest,
    learners: Mapping[str, str | LearnerClass],
    machines: Machines,
) -> None:
    """`learners` has the classes that were given as such, and cannot be found by their names."""
    plan = manifest.sweep
    assert plan
    sweep = os.urandom(8).hex()
    # Parts without graded policies cannot share a column with new ones, so they are trained again.
    ungraded = [which for which in _every_part(plan) if is_ungraded(folder, plan, which)]
    missing = ungraded + missing_parts(folder, plan)
    for which in ungraded:
        set_aside(folder, which)

    def job(which: PartId) -> Job:
        settings, (first, stop) = plan.settings[which.setting], (which.offsets.start, which.offsets.stop)
        return Job(
            sweep=sweep,
            level=recipe_of(maze),
            settings=settings,
            learner=learners.get(settings.agent, settings.agent),
            seeds=range(settings.seed + first, settings.seed + stop),
            optimum=plan.optimum,
            curve_seeds=max(0, plan.curve_seeds - first),
            curve_runs=plan.curve_runs,
            time_limit=manifest.time_limit,
        )

    def way(which: PartId) -> str:
        settings = plan.settings[which.setting]
        if is_compiled(maze, settings):
            return "compiled"
        return "stepwise" if settings.agent in BUILT_IN and not manifest.time_limit else "isolated"

    total = len(plan.settings) * plan.seeds
    done = total - sum(len(each.offsets) for each in missing)
    with progress_bar(machines.progress, total, "trainings", done) as advance:
        for each_way in ("compiled", "stepwise", "isolated"):
            wanted = [each for each in missing if way(each) == each_way]
            with _workers(each_way, len(wanted), machines) as (workers, work):
                for which, part in _trained(workers, work, job, wanted, maze):
                    with explaining(folder):
                        (folder / PARTS).mkdir(exist_ok=True)
                    write_whole(which.path(folder), msgspec.json.encode(part))
                    advance(len(which.offsets))


@contextmanager
def _workers(way: str, parts: int, machines: Machines) -> Iterator[tuple[Workers | None, Work]]:
    """None stands for this very thread."""
    size = min(machines.jobs or all_cores(), parts)
    work = train_compiled if way == "compiled" else train_stepwise
    if machines.scheduler and size:
        with cluster(machines.scheduler) as workers:
            yield workers, train_on_cluster if way == "isolated" else work
    elif way == "isolated" and size:
        with isolated(size) as (workers, isolation):
            yield workers, isolation.train
    elif size > 1:
        with threads(size) if way == "compiled" else processes(size) as workers:
            yield workers, work
    else:
        yield None, work


def _trained(
    workers: Workers | None, work: Work, job: Callable[[PartId], Job], wanted: list[PartId], maze: Maze
) -> Iterator[tuple[PartId, Part]]:
    """Parts as they are finished. Only a few are under way at a time, so memory stays flat."""
    if workers is None:
        yield from ((which, work(job(which), maze)) for which in wanted)
        return
    waiting, done = iter(wanted), SimpleQueue[Future[Part]]()
    under_way: dict[Future[Part], PartId] = {}
    for _ in wanted:
        for which in islice(waiting, 2 * workers.size - len(under_way)):
            future = workers.executor.submit(work, job(which), maze if workers.share_memory else None)
            under_way[future] = which
            future.add_done_callback(done.put)
        future = done.get()
        yield under_way.pop(future), future.result()
