"""What a learner had learned after each episode, as the reward that it could have had without exploring.

The episodes' own rewards say little of that: the explorer dies in nearly every one, on purpose. Nothing is
recorded during training, which stays as fast as it is, and no learner is asked anything that could change it.

A built-in tabular learner is trained again in the compiled loop, and its greedy policy is evaluated on the
way. For any other, the measure is the best route that uses only moves which it had tried by then. That never
gets worse, so a bisection finds the episodes at which it rose. Without a map there is only the best episode
so far.
"""

from collections.abc import Callable
from contextlib import suppress
from heapq import heappop, heappush
from math import inf
from time import process_time
from typing import NamedTuple

import numpy as np

from ..agent.flat_maze import is_compiled
from ..experiments.results import Training
from ..missions.errors import MalmazeError
from ..missions.model.actions import MOTION_BY_LETTER
from ..missions.model.decision_process import Model
from ..missions.model.maze import Maze
from ..missions.model.route_planner import plan_route
from ..missions.model.simulator import Simulator
from ..missions.model.states import unfold
from ..missions.model.transitions import ENDED
from ..missions.model.true_model import true_model
from ..missions.model.value_iteration import can_win, induce
from .wording import SAME_REWARD

_GRADES = 500  # of a greedy policy: so many evenly spaced, and so many more that crowd towards the start
_GRADED_STEPS = 3e8  # under chance a grade can take cells times steps, and all together may take this many
_SECONDS = 2.0  # for the bisection, after which the curve keeps the steps that it has
_NEVER = np.iinfo(np.int32).max


class Worth(NamedTuple):
    label: str
    runs: np.ndarray  # each value holds until the next of these
    values: np.ndarray  # NaN while there is no route
    is_exact: bool = True  # else a value may have been reached earlier than it shows

    @property
    def found(self) -> int | None:
        """The episode from which on it keeps its final value."""
        if np.isnan(self.values[-1]):
            return None
        others = np.flatnonzero(~(abs(self.values - self.values[-1]) < SAME_REWARD))
        return int(self.runs[others[-1] + 1 if others.size else 0])


def worth_of(training: Training, maze: Maze | None) -> Worth:
    if maze:
        with suppress(MalmazeError):  # a plan that is past a limit
            if worth := _of_greedy_policy(training, maze) or _of_known_route(training, maze):
                return worth
    return Worth("best run so far", *_steps_of(_best_played(training)))


def _of_greedy_policy(training: Training, maze: Maze) -> Worth | None:
    """None if the episodes do not come out the same again, as those of a live training need not."""
    if not is_compiled(maze, training.settings):
        return None
    from ..agent.compiled import grade_along  # LLVM takes a while to load

    work = len(maze.transitions.cells) * maze.max_steps if maze.rules.has_chance else maze.max_steps
    count = int(np.clip(_GRADED_STEPS / work, 10, _GRADES))
    spaced = np.linspace(1, training.runs, count), np.geomspace(1, training.runs, count)
    runs = np.unique(np.concatenate(spaced).round().astype(int))
    rewards, values = grade_along(maze, training.settings, runs.tolist())
    if not np.allclose(rewards, training.rewards, rtol=0, atol=1e-6):
        return None
    return Worth("greedy policy", runs, values, is_exact=len(runs) == training.runs)


def _of_known_route(training: Training, maze: Maze) -> Worth | None:
    if (first_tried := _first_tried(training, maze)) is None:
        return None
    model, news = true_model(maze), np.unique(first_tried[first_tried != _NEVER]).tolist()
    rises, is_exact = _find_rises(lambda run: _best_reward(maze, _only(model, first_tried <= run)), news)
    has_one_route = not (maze.rules.has_chance or maze.random_start)
    values = _best_played(training) if has_one_route else np.full(training.runs, -inf)
    for run, value in rises.items():
        values[run - 1] = max(values[run - 1], value)
    if training.reward is not None and training.reward > values.max() + SAME_REWARD:
        values[-1], is_exact = training.reward, False  # it counts on moves that it inferred and never tried
    label = "best known route" if has_one_route else "best known policy"
    return Worth(label, *_steps_of(np.maximum.accumulate(values)), is_exact)


def _first_tried(training: Training, maze: Maze) -> np.ndarray | None:
    """The episode that first tried each motion in each cell. None if today's rules lead elsewhere."""
    following, starts = maze.transitions.next_cells, {start: cell for cell, start in enumerate(maze.starts)}
    first_runs: dict[tuple[int, str], int] = {}
    seen = set()
    for number, run in enumerate(training.history, 1):
        if run in seen:
            continue
        seen.add(run)
        cell = starts.get(run.start, ENDED)
        for action, move in zip(run.actions, run.moves, strict=True):
            if cell == ENDED:
                return None
            first_runs.setdefault((cell, action), number)
            cell = following.item(cell, MOTION_BY_LETTER[move])
    motions = {action.letter: [variant.motion for variant in action.variants] for action in maze.actions}
    first_tried = np.full(following.shape[::-1], _NEVER, np.int32)
    for (cell, action), number in reversed(first_runs.items()):
        for motion in motions[action]:
            first_tried[motion, cell] = number
    return first_tried


def _only(model: Model, is_known: np.ndarray) -> Model:
    """Every other move ends the episode, and pays as badly as any can."""
    return model._replace(
        targets=np.where(is_known, model.targets, ENDED),
        payoffs=np.where(is_known, model.payoffs, min(model.payoffs.min(), 0)),
        wins=model.wins & is_known,
        prizes={move: prizes for move, prizes in model.prizes.items() if is_known[move]},
    )


def _best_reward(maze: Maze, model: Model) -> float:
    if not (model.wins.any() or maze.rules.items_needed or maze.rules.ends_by_clock):
        return -inf
    if maze.rules.has_chance or maze.random_start:
        model = unfold(model)[0] if model.has_history else model
        policy = induce(model, 0.0)
        starts = 1 if maze.rules.can_hurt or maze.rules.prizes else len(maze.starts)
        return float(policy.values[:starts].mean()) if starts > 1 or can_win(model, policy) else -inf
    route, simulator = plan_route(model).route, Simulator(maze)
    return sum(simulator.advance(action) for action, _ in route.legs) if route else -inf


def _find_rises(value_after: Callable[[int], float], runs: list[int]) -> tuple[dict[int, float], bool]:
    """Values by episode, and whether every rise is among them. The last rise is looked for first."""
    deadline, last = process_time() + _SECONDS, len(runs) - 1
    values = {-1: -inf, last: value_after(runs[last])}
    # Spans of `runs` in which the value rises. The last rise comes first, and then the longest span.
    spans: list[tuple[bool, int, int, int]] = []

    def add(low: int, high: int) -> None:
        if high - low > 1 and values[high] > values[low] + SAME_REWARD:
            heappush(spans, (values[high] < values[last] - SAME_REWARD, low - high, low, high))

    add(-1, last)
    while spans and process_time() < deadline:
        *_, low, high = heappop(spans)
        middle = (low + high) // 2
        values[middle] = value_after(runs[middle])
        add(low, middle)
        add(middle, high)
    return {runs[index]: value for index, value in values.items() if index >= 0}, not spans


def _best_played(training: Training) -> np.ndarray:
    success = training.subject.success
    return np.maximum.accumulate([run.reward if run.ending == success else -inf for run in training.history])


def _steps_of(by_run: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last episode and those at which the value changes, with their values."""
    changes = np.flatnonzero(by_run[1:] != by_run[:-1]) + 1
    kept = np.unique([0, *changes, len(by_run) - 1])
    return kept + 1, np.where(np.isfinite(by_run[kept]), by_run[kept], np.nan)
