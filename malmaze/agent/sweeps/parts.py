"""A part of a sweep: one setting and a range of seeds. It is trained, saved and read as one piece."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from ...missions.loading import parse, read
from ...missions.maze import Maze
from ...missions.movement import GOAL
from ..folders import Damaged, read_json
from ..learners import LearnerClass, find_learner
from ..loop import has_finished
from ..results import grade_learner
from ..settings import FINAL_RUNS, Settings, SweepPlan
from ..tables import ENDINGS, Tables, tabulate
from ..training import train

PARTS = "parts"


class Part(msgspec.Struct):
    runs: int
    most_runs: int
    steps: int
    total_reward: float
    # By seed:
    runs_to_target: list[int | None]
    final_rewards: list[float]
    curves: list[list[float]]


class PartId(NamedTuple):
    setting: int
    offsets: range  # of its seeds from the first

    def path(self, folder: Path) -> Path:
        return folder / PARTS / f"{self.setting}-{self.offsets.start}.json"


class Job(NamedTuple):
    """All that a worker on another machine needs."""

    level: tuple[bytes, str, float, float]  # source, file, slip, mistime
    settings: Settings
    learner: str | LearnerClass
    seeds: range
    optimum: float | None
    curve_seeds: int
    curve_runs: list[int]


def part_ids(plan: SweepPlan, setting: int) -> Iterator[PartId]:
    size = plan.part_sizes[setting]
    return (
        PartId(setting, range(first, min(first + size, plan.seeds))) for first in range(0, plan.seeds, size)
    )


def read_setting(folder: Path, plan: SweepPlan, setting: int) -> Part:
    """All of a setting's seeds as one part."""
    return _joined([_read_part(folder, plan, which) for which in part_ids(plan, setting)])


def _read_part(folder: Path, plan: SweepPlan, which: PartId) -> Part:
    path, curves = (
        which.path(folder),
        len(range(which.offsets.start, min(which.offsets.stop, plan.curve_seeds))),
    )
    with suppress(Damaged):
        part = read_json(path, Part)
        has_its_seeds = len(part.runs_to_target) == len(part.final_rewards) == len(which.offsets) <= part.runs
        if has_its_seeds and [len(curve) for curve in part.curves] == [len(plan.curve_runs)] * curves:
            return part
    raise Damaged(f"{path}: damaged; delete this one file, and train it again with: malmaze resume {folder}")


@lru_cache(maxsize=1)
def _maze(source: bytes, file: str, slip: float, mistime: float) -> Maze:
    return read(parse(source, file), slip, mistime)


@lru_cache(maxsize=1)
def tables_of(maze: Maze) -> Tables:
    return tabulate(maze)


def train_compiled(job: Job, maze: Maze | None = None) -> Part:
    from ..compiled import train_seeds

    log = train_seeds(tables_of(maze or _maze(*job.level)), job.settings, job.seeds)
    return _summary(job, log.rewards, log.endings == ENDINGS.index(GOAL), int(log.steps.sum(dtype=np.int64)))


def train_stepwise(job: Job, maze: Maze | None = None) -> Part:
    maze, parts = maze or _maze(*job.level), []
    for done, seed in enumerate(job.seeds):
        settings = msgspec.structs.replace(job.settings, seed=seed)
        learner, playing = train(maze, settings, find_learner(job.learner))
        runs = list(playing)
        # A learner that stops by itself would play its route from then on.
        settled = grade_learner(maze, learner, settings).reward if has_finished(learner) else None
        rewards, wins = (
            np.array([[run.reward for run in runs]]),
            np.array([[run.ending == GOAL for run in runs]]),
        )
        one_seed = job._replace(curve_seeds=int(done < job.curve_seeds))
        parts.append(_summary(one_seed, rewards, wins, sum(len(run.moves) for run in runs), settled))
    return _joined(parts)


def _joined(parts: list[Part]) -> Part:
    return Part(
        runs=sum(part.runs for part in parts),
        most_runs=max(part.most_runs for part in parts),
        steps=sum(part.steps for part in parts),
        total_reward=sum(part.total_reward for part in parts),
        runs_to_target=[each for part in parts for each in part.runs_to_target],
        final_rewards=[each for part in parts for each in part.final_rewards],
        curves=[each for part in parts for each in part.curves],
    )


def _summary(
    job: Job, rewards: np.ndarray, wins: np.ndarray, steps: int, settled: float | None = None
) -> Part:
    """The arrays are by seed, then run."""
    runs, sampled = rewards.shape[1], np.array(job.curve_runs)
    hits = wins if job.optimum is None else wins & (rewards >= job.optimum - 1e-7)
    if settled is not None and job.optimum is not None:
        hits[:, -1] |= settled >= job.optimum - 1e-4  # under chance, no single run need reach the expectation
    finals = rewards[:, -FINAL_RUNS:].mean(axis=1) if settled is None else np.array([settled])
    kept = slice(job.curve_seeds)
    curves = np.where(sampled <= runs, rewards[kept, np.minimum(sampled, runs) - 1], finals[kept, None])
    return Part(
        runs=rewards.size,
        most_runs=runs,
        steps=steps,
        total_reward=float(rewards.sum()),
        runs_to_target=[first or None for first in ((hits.argmax(axis=1) + 1) * hits.any(axis=1)).tolist()],
        final_rewards=finals.round(7).tolist(),
        curves=curves.round(7).tolist(),
    )
