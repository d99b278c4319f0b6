"""One training: offline or live, from nothing or from saved runs."""

from collections.abc import Callable, Iterator, Sequence
from inspect import signature
from itertools import chain, islice

from ..agent.flat_maze import can_compile
from ..agent.learners import LearnerClass
from ..agent.loop import Environment, Learner, Run, has_finished, play_runs
from ..agent.q_learning import QLearner
from ..agent.settings import TABULAR, Settings
from ..missions import limits
from ..missions.errors import MalmazeError
from ..missions.model.maze import Maze
from ..missions.model.rules import Observation
from ..missions.model.simulator import Simulator
from .step_log import Effect, StepLog, Watched

GoLive = Callable[[Simulator], Environment]
_WORTH_COMPILING = 300_000  # steps, for which Python takes as long as numba takes to load


class _Replay:
    """Takes a new learner through saved runs. It thinks as it did then, and the saved choice stands."""

    def __init__(self, learner: Learner, maze: Maze, saved: Sequence[Run]):
        numbers = {action.letter: number for number, action in enumerate(maze.actions)}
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
    live: GoLive | None = None,
    saved: Sequence[Run] = (),
    log: StepLog | None = None,
) -> tuple[Learner, Iterator[Run]]:
    """A learner and all its runs, which it learns from as they are drawn. Saved ones are replayed offline."""
    try:
        signature(learner_class).bind(maze.rules, settings)
    except TypeError:
        raise MalmazeError(f"agent {settings.agent}: it needs def __init__(self, rules, settings)") from None
    learner = learner_class(maze.rules, settings)
    if has_finished(learner):
        raise MalmazeError(f"agent {settings.agent}: it is finished before its first run; start with False")
    steps = (settings.runs or 0) * min(maze.max_steps, len(maze.transitions.positions))
    if not live and settings.agent in TABULAR and steps > _WORTH_COMPILING and can_compile(maze):
        from ..agent.compiled import play_compiled

        assert isinstance(learner, QLearner)
        runs = play_compiled(maze, learner, settings)
        if log is not None:
            from .compiled_log import CompiledLog

            runs = _noted(runs, CompiledLog(maze, log).note_run)
        return learner, runs
    simulator = Simulator(maze, settings.sight, settings.seed)
    effects: list[Effect] = []  # of the current run

    def play(environment: Environment, player: Learner) -> Iterator[Run]:
        return play_runs(
            environment if log is None else Watched(environment, effects.append), player, maze.rules
        )

    def note(number: int, run: Run) -> None:
        if log is not None:
            log.note_run(number, run, effects)
            effects.clear()

    replayed = islice(play(simulator, _Replay(learner, maze, saved)), len(saved))
    fresh = play(live(simulator) if live else simulator, learner)
    return learner, _noted(islice(chain(replayed, fresh), settings.runs or limits.RUNS), note)


def _noted(runs: Iterator[Run], note: Callable[[int, Run], None]) -> Iterator[Run]:
    for number, run in enumerate(runs, 1):
        note(number, run)
        yield run
