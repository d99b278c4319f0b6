"""One training offline, from nothing or from saved episodes."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from ..agent.coasting import Coaster
from ..agent.explorer.explorer import Explorer
from ..agent.flat_maze import is_compiled
from ..agent.learners import LearnerClass
from ..agent.loop import Environment, Learner, Run, has_finished, play_runs
from ..agent.own_settings import build
from ..agent.q_learning import TabularLearner
from ..agent.settings import Settings
from ..missions import limits
from ..missions.errors import MalmazeError
from ..missions.model.maze import Maze
from ..missions.model.rules import Observation, Rules
from ..missions.model.simulator import Simulator
from .simulated_log import SimulatedLog
from .step_log import Effect, StepLog, Watched

_WORTH_COMPILING = 300_000  # steps, for which Python takes as long as numba takes to load


class Stage(NamedTuple):
    """An earlier training that a new one goes on from."""

    settings: Settings
    runs: list[Run]


class Replay:
    """Takes a new learner through saved episodes. It thinks as it did then, and the saved choice stands."""

    def __init__(self, learner: Learner, rules: Rules, saved: Sequence[Run]):
        numbers = {action.letter: number for number, action in enumerate(rules.actions)}
        self._choices = (numbers[letter] for run in saved for letter in run.actions)
        self._learner = learner

    def act(self, observation: Observation) -> int:
        return next(self._choices, self._learner.act(observation))

    def learn(self, before: Observation, action: int, reward: float, after: Observation) -> None:
        self._learner.learn(before, action, reward, after)


def train(
    maze: Maze,
    settings: Settings,
    learner_class: LearnerClass,
    saved: Sequence[Run] = (),
    log: StepLog | None = None,
    earlier: Sequence[Stage] = (),
) -> tuple[Learner, Iterator[Run]]:
    """A learner and all its episodes, which it learns from as they are drawn. Saved ones come first."""
    learner, simulator = taught(maze, settings, learner_class, earlier)
    steps = (settings.runs or 0) * min(maze.max_steps, len(maze.transitions.positions))
    if steps > _WORTH_COMPILING and is_compiled(maze, settings):
        from ..agent.compiled import play_compiled

        assert isinstance(learner, TabularLearner)
        runs = play_compiled(maze, learner, settings)
    else:
        simulator = simulator or Simulator(maze, settings.sight, settings.seed)
        at_least = (settings.runs or 1) - len(saved) if earlier and has_finished(learner) else 0
        replayed = islice(play_runs(simulator, Replay(learner, maze.rules, saved), maze.rules), len(saved))
        # A subclass of the explorer may want to see every step.
        coasting = Coaster(simulator, learner).coast if type(learner) is Explorer else None
        fresh = play_runs(simulator, learner, maze.rules, at_least, coasting)
        runs = islice(chain(replayed, fresh), settings.runs or limits.RUNS)
    return learner, runs if log is None else SimulatedLog(maze, log).noting(runs)


def logged_runs(
    environment: Environment, learner: Learner, rules: Rules, log: StepLog, at_least: int = 0, first: int = 1
) -> Iterator[Run]:
    """For a live game, where a step may come out differently each time. The log counts on from `first`."""
    effects: list[Effect] = []  # of the current episode
    watched = Watched(environment, effects.append)
    for number, run in enumerate(play_runs(watched, learner, rules, at_least), first):
        log.note_run(number, run, effects)
        effects.clear()
        yield run


def taught(
    maze: Maze,
    settings: Settings,
    learner_class: LearnerClass,
    earlier: Sequence[Stage],
    rules: Rules | None = None,
) -> tuple[Learner, Simulator | None]:
    """A learner that has been through the earlier trainings, and their simulator if its chance goes on."""
    if not earlier:
        learner = build(learner_class, rules or maze.rules, settings)
        if has_finished(learner):
            raise MalmazeError(
                f"agent {settings.agent}: it is finished before its first run; start with False"
            )
        return learner, None
    then, runs = earlier[-1]
    learner, simulator = taught(maze, then, learner_class, earlier[:-1])
    can_take_over = hasattr(learner, "take_over")
    is_same_way = then == replace(settings, runs=then.runs, seed=then.seed, start_from=then.start_from)
    if not (is_same_way or can_take_over):
        raise MalmazeError(
            f"agent {settings.agent} can go on only with the settings of {settings.start_from}, since it "
            "has no take_over method; leave the others out"
        )
    simulator = simulator or Simulator(maze, then.sight, then.seed)
    for number, (saved, run) in enumerate(
        zip(runs, play_runs(simulator, Replay(learner, maze.rules, runs), maze.rules), strict=False), 1
    ):
        if run != saved:
            raise MalmazeError(
                f"run {number} of {settings.start_from} does not come out as it was saved; train it again"
            )
    is_same_chance = (then.seed, then.sight) == (settings.seed, settings.sight)
    if can_take_over and not (is_same_way and is_same_chance):
        heir: Any = build(learner_class, maze.rules, settings)
        heir.take_over(learner)
        learner = heir
    return learner, simulator if is_same_chance else None
