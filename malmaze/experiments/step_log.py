"""Where each step of a training led, and what it paid.

Most steps repeat what an earlier one did, so only news is kept: a step is noted when its action has not been
taken from that state before, or when it comes out differently from the last time. Any run can then be
followed from its start and its letters alone, with no simulator. The log grows with the maze, not the runs.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, count
from operator import attrgetter, ne
from typing import Any, NamedTuple

from ..agent.loop import Environment, Run, Stretch
from ..missions.model.rules import FULL_LIFE, Observation
from ..missions.model.simulator import Step
from ..missions.world.area import Position


class State(NamedTuple):
    """What is kept of an observation. A field with a default can be added: older folders lack its columns."""

    x: int
    y: int
    z: int
    life: float = FULL_LIFE
    situation: int = 0  # the number that stands for a heading, life and the prizes collected

    @property
    def position(self) -> Position:
        return self.x, self.y, self.z

    @staticmethod
    def of(observation: Observation) -> "State":
        return State(*observation.position, observation.life, observation.situation)


class Cause(NamedTuple):
    state: State
    action: str  # letters, as in a run
    move: str
    ending: str  # empty unless the run ends here. A zombie or the cut-off changes what a step pays.


class Effect(NamedTuple):
    state: State
    reward: float | None  # None in a folder of format 1, which kept only each run's sum


class News(NamedTuple):
    """From this step of this run on, the cause has this effect."""

    run: int
    step: int
    cause: Cause
    effect: Effect


class StepLog:
    """Runs and steps are counted from 1."""

    def __init__(self, news: Iterable[News] = ()):
        self.news: list[News] = []
        self._latest: dict[tuple[State, str, str, str], Effect] = {}  # by cause
        self._by_cause: dict[Cause, list[News]] = {}  # made only when steps are asked for
        self._indexed = 0  # how much of the news is in it
        for each in news:
            self.note(*each)

    def note(self, run: int, step: int, cause: Cause, effect: Effect) -> None:
        if self._latest.get(cause) != effect:
            self._latest[cause] = effect
            self.news.append(News(run, step, cause, effect))

    def note_run(self, number: int, run: Run, effects: Sequence[Effect]) -> None:
        befores = [State(*run.start), *map(attrgetter("state"), effects[:-1])]
        actions, moves, endings = _letters(run)
        # A plain tuple finds its named twin. The maps are lazy, so a step is compared after all earlier ones.
        expected = map(self._latest.get, zip(befores, actions, moves, endings, strict=True))
        for index in compress(count(), map(ne, expected, effects)):
            cause = Cause(befores[index], actions[index], moves[index], endings[index])
            self.note(number, index + 1, cause, effects[index])

    def steps(self, number: int, run: Run) -> list[Effect]:
        """Raises LookupError if a step of the run was never noted."""
        for each in self.news[self._indexed :]:
            self._by_cause.setdefault(each.cause, []).append(each)
        self._indexed = len(self.news)
        state, effects = State(*run.start), []
        for step, letters in enumerate(zip(*_letters(run), strict=True), 1):
            versions = self._by_cause[Cause(state, *letters)]
            so_far = bisect_right(versions, (number, step), key=lambda each: each[:2])
            if not so_far:
                raise LookupError(step)
            effects.append(versions[so_far - 1].effect)
            state = effects[-1].state
        return effects


def _letters(run: Run) -> tuple[str, str, list[str]]:
    """The action, the move and the ending, each by step."""
    return run.actions, run.moves, [""] * (len(run.moves) - 1) + [run.ending]


class _Effects(dict[float, dict[Position, Effect]]):
    """Those of one situation, by reward and position. Looking one up is quicker than making it."""

    def __init__(self, observation: Observation):
        self._rest = observation.life, observation.situation
        self._states: dict[Position, State] = {}

    def __missing__(self, reward: float) -> dict[Position, Effect]:
        return self.setdefault(reward, {})

    def make(self, position: Position, reward: float) -> Effect:
        state = self._states.get(position) or self._states.setdefault(position, State(*position, *self._rest))
        effect = self[reward][position] = Effect(state, reward)
        return effect


class Watched:
    """An environment that also tells what each step of the current run led to."""

    def __init__(self, environment: Environment, tell: Callable[[Effect], None]):
        self._environment, self._tell = environment, tell
        self._effects: dict[object, _Effects] = {}

    def reset(self) -> tuple[Observation, dict[str, Any]]:
        return self._environment.reset()

    def step(self, action: int) -> Step:
        result = self._environment.step(action)
        after, reward = result[:2]
        effects = self._effects_like(after)
        self._tell(effects[reward].get(after.position) or effects.make(after.position, reward))
        return result

    def coast(self, coast: Callable[[Observation], Stretch | None], before: Observation) -> Stretch | None:
        if stretch := coast(before):
            effects, tell = self._effects_like(before), self._tell
            for position, reward in zip(stretch.positions, stretch.rewards, strict=True):
                tell(effects[reward].get(position) or effects.make(position, reward))
        return stretch

    def _effects_like(self, observation: Observation) -> _Effects:
        key = observation.life, observation.collected, observation.heading
        return self._effects.get(key) or self._effects.setdefault(key, _Effects(observation))
