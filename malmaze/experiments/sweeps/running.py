"""Training the parts of a sweep that its folder does not have yet."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path
from queue import SimpleQueue

import msgspec

from ...agent.learners import LearnerClass, find_learner
from ...agent.settings import SweepPlan
from ...missions import limits
from ...missions.model.maze import Maze
from ..folders import explaining, write_whole
from ..progress import progress_bar
from .parts import PARTS, Job, Part, PartId, is_ungraded, part_ids, set_aside, train_compiled, train_stepwise
from .plan import is_compiled
from .workers import Workers, all_cores, cluster, processes, threads


def _every_part(plan: SweepPlan) -> Iterator[PartId]:
    return (which for setting in range(len(plan.settings)) for which in part_ids(plan, setting))


def missing_parts(folder: Path, plan: SweepPlan) -> list[PartId]:
    return [which for which in _every_part(plan) if not which.path(folder).exists()]


def require_jobs(jobs: int | None) -> None:
    limits.require_between("jobs", jobs, 1, 1024)


def complete_sweep(
    folder: Path,
    maze: Maze,
    plan: SweepPlan,
    learners: Mapping[str, str | LearnerClass],
    jobs: int | None,
    scheduler: str | None,
    progress: bool,
) -> None:
    """`learners` has the classes that were given as such, and cannot be found by their names."""
    # Parts without graded policies cannot share a column with new ones, so they are trained again.
    ungraded = [which for which in _every_part(plan) if is_ungraded(folder, plan, which)]
    missing = ungraded + missing_parts(folder, plan)
    for agent in {plan.settings[which.setting].agent for which in missing}:
        find_learner(learners.get(agent, agent))
    for which in ungraded:
        set_aside(folder, which)

    def job(which: PartId) -> Job:
        settings, (first, stop) = plan.settings[which.setting], (which.offsets.start, which.offsets.stop)
        return Job(
            level=(maze.source, maze.file, maze.slip, maze.mistime),
            settings=settings,
            learner=learners.get(settings.agent, settings.agent),
            seeds=range(settings.seed + first, settings.seed + stop),
            optimum=plan.optimum,
            curve_seeds=max(0, plan.curve_seeds - first),
            curve_runs=plan.curve_runs,
        )

    total = len(plan.settings) * plan.seeds
    with progress_bar(
        progress, total, "trainings", total - sum(len(each.offsets) for each in missing)
    ) as advance:
        for compiled, work in ((True, train_compiled), (False, train_stepwise)):
            wanted = [each for each in missing if is_compiled(maze, plan.settings[each.setting]) == compiled]
            size = min(jobs or all_cores(), len(wanted))
            for which, part in _trained(_workers(compiled, size, scheduler), work, job, wanted, maze):
                with explaining(folder):
                    (folder / PARTS).mkdir(exist_ok=True)
                write_whole(which.path(folder), msgspec.json.encode(part))
                advance(len(which.offsets))


def _workers(compiled: bool, size: int, scheduler: str | None) -> AbstractContextManager[Workers] | None:
    if scheduler and size:
        return cluster(scheduler)
    return None if size <= 1 else threads(size) if compiled else processes(size)


def _trained(
    pool: AbstractContextManager[Workers] | None,
    work: Callable[[Job, Maze | None], Part],
    job: Callable[[PartId], Job],
    wanted: list[PartId],
    maze: Maze,
) -> Iterator[tuple[PartId, Part]]:
    """Parts as they are finished. Only a few are under way at a time, so memory stays flat."""
    if pool is None:
        yield from ((which, work(job(which), maze)) for which in wanted)
        return
    waiting, done = iter(wanted), SimpleQueue[Future[Part]]()
    under_way: dict[Future[Part], PartId] = {}
    with pool as workers:
        for _ in wanted:
            for which in islice(waiting, 2 * workers.size - len(under_way)):
                future = workers.executor.submit(work, job(which), maze if workers.share_memory else None)
                under_way[future] = which
                future.add_done_callback(done.put)
            future = done.get()
            yield under_way.pop(future), future.result()
