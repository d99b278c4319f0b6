"""A part of a sweep: one setting and a range of seeds. It is trained, saved and read as one piece."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from math import isnan
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from ...agent.evaluation import decimal_places
from ...agent.flat_maze import Layout, lay_out
from ...agent.learners import LearnerClass, Pinned, find_learner, require_unedited
from ...agent.loop import has_finished
from ...agent.neighbours import LOCK
from ...agent.settings import FINAL_RUNS, Settings, SweepPlan
from ...missions import limits
from ...missions.formats.recipes import Recipe
from ...missions.model.maze import Maze
from ...missions.model.step import ENDINGS
from ..files import Damaged, explaining, read_json
from ..results import evaluate_learner
from ..training import train
from .entrants import checksums_unread
from .failures import cause_of

PARTS, _UNGRADED = "parts", "ungraded"
_SAME_REWARD, _SAME_EXPECTATION = 1e-7, 1e-4  # what rounding can leave between equals


class Part(msgspec.Struct, omit_defaults=True):
    runs: int
    most_runs: Annotated[int, msgspec.Meta(ge=0, le=limits.RUNS)]
    steps: int
    total_reward: float
    # By seed, of those that did not fail:
    runs_to_target: list[int | None]
    final_rewards: list[float]  # the mean of the last episodes
    curves: list[list[float]]
    # What each final policy is worth, or None if it has no route. Release 0.1.0 did not grade policies.
    policy_rewards: list[float | None] | None = None
    failures: dict[int, str] = {}  # the cause, by seed


class PartId(NamedTuple):
    setting: int
    offsets: range  # of its seeds from the first

    def path(self, folder: Path) -> Path:
        return folder / PARTS / f"{self.setting}-{self.offsets.start}.json"


class Job(NamedTuple):
    """All that a worker on another machine needs."""

    sweep: str  # tells one sweep from the next, on workers that outlast them
    level: Recipe
    settings: Settings
    learner: str | LearnerClass
    seeds: range
    optimum: float | None
    curve_seeds: int
    curve_runs: list[int]
    time_limit: float | None


def part_ids(plan: SweepPlan, setting: int) -> Iterator[PartId]:
    size = plan.part_sizes[setting]
    return (
        PartId(setting, range(first, min(first + size, plan.seeds))) for first in range(0, plan.seeds, size)
    )


def read_setting(folder: Path, plan: SweepPlan, setting: int) -> Part:
    """All of a setting's seeds as one part."""
    parts = [_read_part(folder, plan, which) for which in part_ids(plan, setting)]
    require_graded_alike(folder, [part.policy_rewards is not None for part in parts])
    return joined(parts)


def require_graded_alike(folder: Path, graded: list[bool]) -> None:
    if any(graded) and not all(graded):
        raise Damaged(
            f"{folder}: its parts come from different releases; "
            f"delete its ranking.csv, and go on with: malmaze resume {folder}"
        )


def is_ungraded(folder: Path, plan: SweepPlan, which: PartId) -> bool:
    return which.path(folder).exists() and _read_part(folder, plan, which).policy_rewards is None


def set_aside(folder: Path, which: PartId) -> None:
    path, aside = which.path(folder), folder / PARTS / _UNGRADED
    with explaining(folder):
        aside.mkdir(exist_ok=True)
        path.replace(aside / path.name)


def _read_part(folder: Path, plan: SweepPlan, which: PartId) -> Part:
    path, first_seed = which.path(folder), plan.settings[which.setting].seed
    with suppress(Damaged):
        part = read_json(path, Part)
        failed = [seed - first_seed for seed in part.failures if seed - first_seed in which.offsets]
        trained = len(which.offsets) - len(failed)
        has_its_seeds = len(part.runs_to_target) == len(part.final_rewards) == trained <= part.runs
        if part.policy_rewards is not None and len(part.policy_rewards) != trained:
            has_its_seeds = False
        with_curves = range(which.offsets.start, min(which.offsets.stop, plan.curve_seeds))
        curves = len(with_curves) - sum(offset in with_curves for offset in failed)
        if has_its_seeds and [len(curve) for curve in part.curves] == [len(plan.curve_runs)] * curves:
            return part
    raise Damaged(f"{path}: damaged; delete this one file, and train it again with: malmaze resume {folder}")


def maze_of(job: Job) -> Maze:
    return _maze(job.level)


@lru_cache(maxsize=1)
def _maze(recipe: Recipe) -> Maze:
    return recipe.maze()


@lru_cache(maxsize=1)
def layout_of(maze: Maze) -> Layout:
    return lay_out(maze)


def train_compiled(job: Job, maze: Maze | None = None) -> Part:
    from ...agent.compiled import train_seeds

    maze = maze or maze_of(job)
    log = train_seeds(maze, layout_of(maze), job.settings, job.seeds)
    rewards = log.policy_rewards.round(decimal_places(maze)) + 0.0
    worth = [None if isnan(each) else each for each in rewards.tolist()]
    wins, steps = log.endings == ENDINGS.index(maze.rules.success), int(log.steps.sum(dtype=np.int64))
    return _summary(job, maze, log.rewards, wins, steps, worth)


def train_stepwise(job: Job, maze: Maze | None = None) -> Part:
    return joined([train_seed(each, maze or maze_of(job)) for each in one_by_one(job)])


def one_by_one(job: Job) -> Iterator[Job]:
    for done, seed in enumerate(job.seeds):
        yield job._replace(seeds=range(seed, seed + 1), curve_seeds=int(done < job.curve_seeds))


def train_seed(job: Job, maze: Maze) -> Part:
    """A job of one seed. Whatever the learner raises is that training's failure."""
    settings = msgspec.structs.replace(job.settings, seed=job.seeds.start)
    with LOCK:  # a program may run sweeps in several threads
        try:
            learner, playing = train(maze, settings, find_learner(job.learner))
            runs = list(playing)
            worth = evaluate_learner(maze, learner, settings).reward
            # A learner that stops by itself would play its route from then on.
            worth_after = worth if has_finished(learner) else None
        except (Exception, SystemExit) as error:
            return failure(job, error)
    rewards, wins = (
        np.array([[run.reward for run in runs]]),
        np.array([[run.ending == maze.rules.success for run in runs]]),
    )
    return _summary(job, maze, rewards, wins, sum(len(run.moves) for run in runs), [worth], worth_after)


def failure(job: Job, error: BaseException) -> Part:
    """An edit since the sweep began is no failure of the learner, and stops the whole sweep."""
    if isinstance(job.learner, Pinned) and (now := checksums_unread(job.learner.name)):
        require_unedited(job.learner.name, job.learner.checksums, now)
    return failed_part(job, cause_of(error))


def failed_part(job: Job, cause: str) -> Part:
    return Part(0, 0, 0, 0.0, [], [], [], [], dict.fromkeys(job.seeds, cause))


def joined(parts: list[Part]) -> Part:
    return Part(
        runs=sum(part.runs for part in parts),
        most_runs=max(part.most_runs for part in parts),
        steps=sum(part.steps for part in parts),
        total_reward=sum(part.total_reward for part in parts),
        runs_to_target=[each for part in parts for each in part.runs_to_target],
        final_rewards=[each for part in parts for each in part.final_rewards],
        curves=[each for part in parts for each in part.curves],
        policy_rewards=None
        if parts[0].policy_rewards is None
        else [each for part in parts for each in part.policy_rewards or ()],
        failures={seed: cause for part in parts for seed, cause in part.failures.items()},
    )


def _summary(
    job: Job,
    maze: Maze,
    rewards: np.ndarray,
    wins: np.ndarray,
    steps: int,
    policy_rewards: list[float | None],
    worth_after: float | None = None,
) -> Part:
    """The arrays are by seed, then episode. `worth_after` only continues a curve beyond its end."""
    runs, sampled = rewards.shape[1], np.array(job.curve_runs)
    finals, kept = rewards[:, -FINAL_RUNS:].mean(axis=1), slice(job.curve_seeds)
    beyond = finals[kept, None] if worth_after is None else worth_after
    curves = np.where(sampled <= runs, rewards[kept, np.minimum(sampled, runs) - 1], beyond)
    return Part(
        runs=rewards.size,
        most_runs=runs,
        steps=steps,
        total_reward=float(rewards.sum()),
        runs_to_target=_runs_to_target(maze, job.optimum, rewards, wins, policy_rewards),
        final_rewards=finals.round(7).tolist(),
        curves=curves.round(7).tolist(),
        policy_rewards=policy_rewards,
    )


def _runs_to_target(
    maze: Maze,
    optimum: float | None,
    rewards: np.ndarray,
    wins: np.ndarray,
    policy_rewards: list[float | None],
) -> list[int | None]:
    if optimum is not None and maze.rules.has_chance:
        # A reckless policy beats the optimum in a lucky episode, so only the final policy counts.
        enough, runs = optimum - _SAME_EXPECTATION, rewards.shape[1]
        return [runs if worth is not None and worth >= enough else None for worth in policy_rewards]
    hits = wins if optimum is None else wins & (rewards >= optimum - _SAME_REWARD)
    return [first or None for first in ((hits.argmax(axis=1) + 1) * hits.any(axis=1)).tolist()]
