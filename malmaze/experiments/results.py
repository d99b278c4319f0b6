"""What a training came to."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

import msgspec

from ..agent.evaluation import Evaluation, PolicyTable, evaluate
from ..agent.explorer.explorer import Explorer
from ..agent.explorer.packed_table import PackedTable
from ..agent.loop import Learner, Run
from ..agent.q_learning import QTable
from ..agent.settings import Settings
from ..missions.errors import MalmazeError
from ..missions.model.display import as_html
from ..missions.model.exact_solver import Solution
from ..missions.model.maze import Maze
from ..missions.world.area import Position
from .data_frames import data_frame
from .format_1 import Tracer
from .sketch import Sketch, Subject
from .step_log import Effect, StepLog


class Result(msgspec.Struct, kw_only=True):
    level: str
    agent: str
    seed: int
    actions: list[str]
    path: list[Position]
    reward: float | None
    optimum: float | None
    rewards: list[float]
    first_optimal_run: int | None
    runs: int
    steps: int
    proved: bool = False
    confidence: float | None = None
    notes: list[str] = []
    differences: list[str] = []  # between a live game and the rules
    # With a random start there is no one route. These are rows of the map instead.
    values: list[list[float | None]] | None = None
    policy: list[list[str | None]] | None = None


class Training(Result, kw_only=True):
    """A result, with all that led to it."""

    subject: Subject
    settings: Settings
    history: list[Run]
    log: StepLog | Tracer
    table: QTable | PackedTable = {}  # the Q-table, which the explorer hands over packed
    choices: PolicyTable = {}
    finished: bool = True
    folder: Path | None = None

    @property
    def q_table(self) -> QTable:
        if isinstance(self.table, PackedTable):
            self.table = self.table.unpacked()
        return self.table

    @q_table.setter
    def q_table(self, table: QTable) -> None:
        self.table = table

    @property
    def maze(self) -> Maze | Sketch:
        return self.subject.maze

    @property
    def sketch(self) -> Sketch:
        return self.subject.sketch

    def steps_of(self, number: int) -> list[Effect]:
        """The state after each step of an episode, and what the step paid. Episodes are counted from 1."""
        if not 1 <= number <= len(self.history):
            raise MalmazeError(f"there is no run {number}; give a number from 1 to {len(self.history):,}")
        try:
            return self.log.steps(number, self.history[number - 1])
        except LookupError:
            raise MalmazeError(
                f"{self.folder}: damaged (it lacks steps of run {number}); restore it from a copy"
            ) from None

    def path_of(self, number: int) -> list[Position]:
        """An episode's positions, from its start on."""
        steps = self.steps_of(number)
        return [self.history[number - 1].start, *(each.state.position for each in steps)]

    def to_pandas(self) -> Any:
        return data_frame(
            {"run": number, "reward": run.reward, "ending": run.ending, "steps": len(run.moves)}
            for number, run in enumerate(self.history, 1)
        )

    @property
    def result(self) -> Result:
        return Result(**{name: getattr(self, name) for name in Result.__struct_fields__})

    _repr_html_ = as_html

    def __repr__(self) -> str:
        return f"<Training of {self.agent} on {self.level}: reward {self.reward} after {self.runs} runs>"


def unfinished(
    subject: Subject, settings: Settings, history: list[Run], log: StepLog | Tracer, optimum: float | None
) -> Training:
    """All that can be said from the episodes alone."""
    success = subject.success
    optimal = (
        number for number, run in enumerate(history, 1) if run.ending == success and run.reward == optimum
    )
    return Training(
        level=subject.name,
        agent=settings.agent,
        seed=settings.seed,
        actions=[],
        path=[],
        reward=None,
        optimum=optimum,
        rewards=[run.reward for run in history],
        first_optimal_run=next(optimal, None),
        runs=len(history),
        steps=sum(len(run.moves) for run in history),
        notes=list(subject.notes),
        subject=subject,
        log=log,
        settings=settings,
        history=history,
        finished=False,
    )


def conclude(
    training: Training, maze: Maze, learner: Learner, solution: Solution, played: Evaluation | None = None
) -> Training:
    """Add what the learner has learned to an unfinished training. `played` is its route in a live game."""
    training.finished = True
    if solution.note and not maze.random_start:
        training.notes.append(solution.note)
    try:
        if type(learner) is Explorer:
            training.table = learner.packed_table
        else:
            training.table = _tidy_table(getattr(learner, "q_table", {}), len(maze.actions))
    except AttributeError, TypeError, ValueError:
        training.notes.append(
            "The learner's q_table was left out: it must map positions to one value an action."
        )
    if maze.random_start:
        training.values, training.policy = _values_and_policy(maze, training.q_table)
        return training
    training.actions, training.path, training.reward, training.choices = played or evaluate_learner(
        maze, learner, training.settings
    )
    if type(learner) is Explorer:  # nobody has checked another learner's claims
        if training.optimum is not None:
            training.proved, training.confidence = learner.proved, learner.confidence
        if learner.waiting_for:
            training.notes.append(f"The explorer was still waiting for {learner.waiting_for}.")
    return training


def evaluate_learner(maze: Maze, learner: Learner, settings: Settings) -> Evaluation:
    return evaluate(maze, getattr(learner, "best_action", learner.act), settings.sight)


def _tidy_table(table: Mapping[tuple, list[float]], actions: int) -> QTable:  # type: ignore[type-arg]
    """A user's learner may key its table by position alone, or by position and anything else."""
    tidied, scenes = {}, dict[object, int]()
    for state, values in table.items():
        (x, y, z), scene = (state, 0) if len(state) == 3 else state
        if len(values) != actions:
            raise ValueError
        number = scene if isinstance(scene, int) else scenes.setdefault(scene, len(scenes))
        tidied[(int(x), int(y), int(z)), int(number)] = list(map(float, values))
    return tidied


def _values_and_policy(maze: Maze, table: QTable) -> tuple[list[list[float | None]], list[list[str | None]]]:
    assert maze.map_area
    width, depth = maze.map_area.width, maze.map_area.depth
    values: list[list[float | None]] = [[None] * width for _ in range(depth)]
    policy: list[list[str | None]] = [[None] * width for _ in range(depth)]
    for x, z in maze.world.goal_places:
        values[z][x] = 0.0
    for (x, z), row in mean_by_place(table).items():
        if maze.map_area.holds(x, z) and (x, z) not in maze.world.goal_places:
            values[z][x], policy[z][x] = max(row), maze.action_names[row.index(max(row))]
    return values, policy


def mean_by_place(table: QTable) -> dict[tuple[int, int], list[float]]:
    """Each column's action values, averaged over the floors and zombie scenes that were met there."""
    rows: dict[tuple[int, int], list[list[float]]] = {}
    for ((x, _, z), _), values in table.items():
        rows.setdefault((x, z), []).append(values)
    return {
        place: each[0] if len(each) == 1 else list(map(fmean, zip(*each, strict=True)))
        for place, each in rows.items()
    }
