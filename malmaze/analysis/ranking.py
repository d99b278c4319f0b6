"""A saved sweep, summed up and ranked."""

from dataclasses import dataclass
from math import inf, isfinite
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from ..agent.settings import Settings, SweepPlan, Value
from ..experiments.data_frames import data_frame
from ..experiments.files import damaged
from ..experiments.manifests import MANIFEST, Manifest, read_manifest
from ..experiments.saved_levels import read_subject
from ..experiments.sketch import Sketch, Subject
from ..experiments.sweeps.parts import Part, read_setting, require_graded_alike
from ..experiments.sweeps.running import missing_parts
from ..missions.errors import MalmazeError
from ..missions.model.display import as_html
from ..missions.model.maze import Maze
from .intervals import FEWEST_SEEDS, median_interval, share_interval

RANKING = "ranking.csv"


class Row(msgspec.Struct, kw_only=True):
    rank: int = 0
    setting: int  # its place in the plan, which names its parts
    agent: str
    epsilon: float | None
    alpha: float | None
    gamma: float | None
    mean_reward: float | None  # None if every seed failed
    runs_to_optimum: float | None  # the median; None if that seed never got there
    runs_to_optimum_interval: tuple[float | None, float | None]
    share: float
    share_interval: tuple[float, float]
    never: int
    final_reward: float | None  # the median of what the final policies are worth; None if that has no route
    final_reward_interval: tuple[float | None, float | None]
    no_route: int | None  # seeds; None if the sweep was saved without grading its policies
    last_runs_reward: float | None
    most_runs: int
    steps: int
    level: str
    slip: float
    mistime: float
    sight: int
    failed: int  # seeds. They count among those that never get there and have no route.
    failure: str | None  # the cause for the first of them
    settings: dict[str, Value]  # what --set gave

    def flat(self) -> dict[str, object]:
        """With two columns for each interval, and one for each of the learner's own settings."""
        record = {}
        for name, value in msgspec.structs.asdict(self).items():
            if isinstance(value, tuple):
                record[name.replace("interval", "low")], record[name.replace("interval", "high")] = value
            elif name != "settings":
                record[name] = value
        return record | {
            f"set_{name}" if name in record else name: value for name, value in self.settings.items()
        }


class Band(NamedTuple):
    """How the reward of each episode is spread over the seeds."""

    runs: np.ndarray
    lowest: np.ndarray  # of the central 95%
    lower: np.ndarray  # of the central half
    median: np.ndarray
    upper: np.ndarray
    highest: np.ndarray

    @staticmethod
    def of(runs: Any, curves: Any) -> Band:
        return Band(np.asarray(runs), *np.quantile(curves, (0.025, 0.25, 0.5, 0.75, 0.975), axis=0))


@dataclass(repr=False)
class Sweep:
    subject: Subject
    plan: SweepPlan
    results: list[Row]  # the best first
    bands: list[Band | None]  # by setting; None if its seeds failed
    folder: Path | None
    time_limit: float | None = None

    @property
    def maze(self) -> Maze | Sketch:
        return self.subject.maze

    @property
    def sketch(self) -> Sketch:
        return self.subject.sketch

    def to_pandas(self) -> Any:
        return data_frame(row.flat() for row in self.results)

    @property
    def steps(self) -> int:
        return sum(row.steps for row in self.results)

    @property
    def optimum(self) -> float | None:
        return self.plan.optimum

    @property
    def target(self) -> str:
        """What an episode must reach to count."""
        return "goal" if self.plan.optimum is None else "optimum"

    @property
    def is_graded(self) -> bool:
        """Release 0.1.0 saved sweeps without what their final policies are worth."""
        return self.results[0].no_route is not None

    @property
    def has_lucky_runs(self) -> bool:
        """Under chance or without an optimum, one episode says little."""
        return self.sketch.has_chance or self.plan.optimum is None

    _repr_html_ = as_html

    def __repr__(self) -> str:
        return f"<Sweep of {len(self.results)} settings and {self.plan.seeds} seeds on {self.subject.name}>"


@dataclass(repr=False)
class Sweeps:
    """The same learners on several mazes: levels, or one level under several chances."""

    sweeps: list[Sweep]
    folder: Path | None

    @property
    def results(self) -> list[Row]:
        """Maze by maze, and on each the best first."""
        return [row for sweep in self.sweeps for row in sweep.results]

    @property
    def steps(self) -> int:
        return sum(sweep.steps for sweep in self.sweeps)

    def to_pandas(self) -> Any:
        return data_frame(row.flat() for row in self.results)

    _repr_html_ = as_html

    def __repr__(self) -> str:
        return f"<Sweep of {len(self.sweeps[0].results)} settings on {len(self.sweeps)} mazes>"


def sweep_manifest(folder: Path) -> tuple[Manifest, SweepPlan]:
    manifest = read_manifest(folder)
    if not isinstance(manifest, Manifest) or not manifest.sweep:
        raise damaged(folder / MANIFEST, "it describes no sweep")
    return manifest, manifest.sweep


def read_sweep(folder: Path, subject: Subject | None = None) -> Sweep:
    (manifest, plan), rows, bands = sweep_manifest(folder), [], []
    if missing_parts(folder, plan):
        raise MalmazeError(f"{folder}: this sweep is not finished; go on with: malmaze resume {folder}")
    route_means = []  # by setting
    for index, settings in enumerate(plan.settings):
        whole = read_setting(folder, plan, index)
        rows.append(_row(manifest, index, settings, whole))
        bands.append(Band.of(plan.curve_runs, whole.curves) if whole.curves else None)
        routes = [worth for worth in whole.policy_rewards or () if worth is not None]
        route_means.append(round(float(np.mean(routes)), 9) if routes else -inf)
    require_graded_alike(folder, [row.no_route is not None for row in rows])
    sweep = Sweep(subject or read_subject(folder, manifest), plan, rows, bands, folder, manifest.time_limit)

    def by_final_policies(row: Row) -> tuple[float, int | None, float]:
        median = -inf if row.final_reward is None else row.final_reward
        return -median, row.no_route, -route_means[row.setting]

    def by_last_runs(row: Row) -> float:
        return inf if row.last_runs_reward is None else -row.last_runs_reward

    # Each sort leaves its ties in the order of the one before.
    rows.sort(key=lambda row: (row.runs_to_optimum or inf, -row.share, by_last_runs(row)))
    if sweep.is_graded:
        rows.sort(key=by_final_policies)
    elif sweep.has_lucky_runs:
        rows.sort(key=by_last_runs)
    for rank, row in enumerate(rows, 1):
        row.rank = rank
    return sweep


def _row(manifest: Manifest, index: int, settings: Settings, part: Part) -> Row:
    failed = [None] * len(part.failures)
    needed = np.array([runs or inf for runs in [*part.runs_to_target, *failed]], dtype=float)
    hits, (median, low, high) = int(np.isfinite(needed).sum()), _median_and_interval(needed)
    if len(needed) < FEWEST_SEEDS:
        low = 1.0  # None would say "never"
    last_runs_reward = round(float(np.mean(part.final_rewards)), 9) if part.runs else None
    final_reward: float | None = last_runs_reward  # as it was saved, if the policies were not graded
    worst = best = no_route = None
    if part.policy_rewards is not None:
        worths = np.array([-inf if worth is None else worth for worth in [*part.policy_rewards, *failed]])
        final_reward, worst, best = _median_and_interval(worths)
        no_route = part.policy_rewards.count(None) + len(failed)
    return Row(
        setting=index,
        agent=settings.agent,
        epsilon=settings.epsilon if settings.has_rates else None,
        alpha=settings.alpha if settings.has_rates else None,
        gamma=settings.gamma if settings.has_rates else None,
        mean_reward=round(part.total_reward / part.runs, 9) if part.runs else None,
        runs_to_optimum=median,
        runs_to_optimum_interval=(low, high),
        share=hits / len(needed),
        share_interval=share_interval(hits, len(needed)),
        never=len(needed) - hits,
        final_reward=final_reward,
        final_reward_interval=(worst, best),
        no_route=no_route,
        last_runs_reward=last_runs_reward,
        most_runs=part.most_runs,
        steps=part.steps,
        level=manifest.name,
        slip=manifest.slip,
        mistime=manifest.mistime,
        sight=settings.sight,
        settings=dict(settings.extra),
        failed=len(failed),
        failure=next((f"seed {seed}: {cause}" for seed, cause in part.failures.items()), None),
    )


def _median_and_interval(values: np.ndarray) -> list[float | None]:
    """JSON has no infinity, so None stands for it."""
    figures = (float(np.median(values)), *median_interval(values))
    return [round(figure, 9) if isfinite(figure) else None for figure in figures]
