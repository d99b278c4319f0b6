"""One training offline, from nothing or from saved runs."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from ..agent.coasting import coast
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
from .step_log import Effect, StepLog, Watched

_WORTH_COMPILING = 300_000  # steps, for which Python takes as long as numba takes to load


class Stage(NamedTuple):
    """An earlier training that a new one goes on from."""

    settings: Settings
    runs: list[Run]


class Replay:
    """Takes a new learner through saved runs. It thinks as it did then, and the saved choice stands."""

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
    """A learner and all its runs, which it learns from as they are drawn. Saved ones come first."""
    learner, simulator = taught(maze, settings, learner_class, earlier)
    steps = (settings.runs or 0) * min(maze.max_steps, len(maze.transitions.positions))
    if steps > _WORTH_COMPILING and is_compiled(maze, settings):
        from ..agent.compiled import play_compiled

        assert isinstance(learner, TabularLearner)
        runs = play_compiled(maze, learner, settings)
        if log is not None:
            from .compiled_log import CompiledLog

            runs = _noted(runs, CompiledLog(maze, log).note_run)
        return learner, runs
    simulator = simulator or Simulator(maze, settings.sight, settings.seed)
    at_least = (settings.runs or 1) - len(saved) if earlier and has_finished(learner) else 0
    rules = maze.rules
    replayed = islice(logged_runs(simulator, Replay(learner, rules, saved), rules, log), len(saved))
    fresh = logged_runs(simulator, learner, rules, log, at_least, first=len(saved) + 1)
    return learner, islice(chain(replayed, fresh), settings.runs or limits.RUNS)


def logged_runs(
    environment: Environment,
    learner: Learner,
    rules: Rules,
    log: StepLog | None,
    at_least: int = 0,
    first: int = 1,
) -> Iterator[Run]:
    """`first` is the number that the first of them has in the log."""
    coasting = None
    # A subclass of either may want to see every step.
    if type(environment) is Simulator and type(learner) is Explorer:
        coasting = partial(coast, environment, learner)
    if log is None:
        yield from play_runs(environment, learner, rules, at_least, coasting)
        return
    effects: list[Effect] = []  # of the current run
    watched = Watched(environment, effects.append)
    runs = play_runs(
        watched, learner, rules, at_least, partial(watched.coast, coasting) if coasting else None
    )
    for number, run in enumerate(runs, first):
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


def _noted(runs: Iterator[Run], note: Callable[[int, Run], None]) -> Iterator[Run]:
    for number, run in enumerate(runs, 1):
        note(number, run)
        yield run
