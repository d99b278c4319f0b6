"""Where each step of a training led, and what it paid.

Most steps repeat what an earlier one did, so only news is kept: a step is noted when its action has not been
taken from that state before, or when it comes out differently from the last time. Any episode can then be
followed from its start and its letters alone, with no simulator. The log grows with the maze, not with the
number of episodes.
"""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, count
from operator import attrgetter, ne
from typing import Any, NamedTuple

from ..agent.loop import Environment, Run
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
    def of(observation: Observation) -> State:
        return State(*observation.position, observation.life, observation.situation)


class Cause(NamedTuple):
    state: State
    action: str  # letters, as in an episode
    move: str
    ending: str  # empty unless the episode ends here. A zombie or the cut-off changes what a step pays.


class Effect(NamedTuple):
    state: State
    reward: float | None  # None in a folder of format 1, which kept only each episode's sum


class News(NamedTuple):
    """From this step of this episode on, the cause has this effect."""

    run: int
    step: int
    cause: Cause
    effect: Effect


Detail = tuple[str, str, str, float | None]  # a step's action, move, ending and reward


class NewsTable:
    """News in order. It is held in columns, since a large maze has hundreds of thousands of rows."""

    def __init__(self) -> None:
        self._runs, self._steps = array("i"), array("i")
        self._befores: list[State] = []
        self._details: list[Detail] = []
        self._afters: list[State] = []
        self._shared: dict[Detail, Detail] = {}

    def add(self, run: int, step: int, before: State, detail: Detail, after: State) -> None:
        self._runs.append(run)
        self._steps.append(step)
        self._befores.append(before)
        self._details.append(self._shared.setdefault(detail, detail))
        self._afters.append(after)

    def rows(self, first: int = 0) -> Iterator[tuple[int, int, State, Detail, State]]:
        runs, steps, befores = self._runs[first:], self._steps[first:], self._befores[first:]
        return zip(runs, steps, befores, self._details[first:], self._afters[first:], strict=True)

    def since(self, first: int) -> Iterator[News]:
        for run, step, before, (action, move, ending, reward), after in self.rows(first):
            yield News(run, step, Cause(before, action, move, ending), Effect(after, reward))

    def __iter__(self) -> Iterator[News]:
        return self.since(0)

    def __len__(self) -> int:
        return len(self._runs)


class StepLog:
    """Episodes and steps are counted from 1."""

    def __init__(self, news: Iterable[News] = ()):
        self.news = NewsTable()
        self._latest: dict[tuple[State, str, str, str], Effect] = {}  # by cause
        self._by_cause: dict[Cause, list[News]] = {}  # made only when steps are asked for
        self._indexed = 0  # how much of the news is in it
        for each in news:
            self.note(*each)

    def note(self, run: int, step: int, cause: Cause, effect: Effect) -> None:
        if self._latest.get(cause) != effect:
            self._latest[cause] = effect
            self.news.add(run, step, cause.state, (*cause[1:], effect.reward), effect.state)

    def note_run(self, number: int, run: Run, effects: Sequence[Effect]) -> None:
        befores = [State(*run.start), *map(attrgetter("state"), effects[:-1])]
        actions, moves, endings = _letters(run)
        # A plain tuple finds its named twin. The maps are lazy, so a step is compared after all earlier ones.
        expected = map(self._latest.get, zip(befores, actions, moves, endings, strict=True))
        for index in compress(count(), map(ne, expected, effects, strict=True)):
            cause = Cause(befores[index], actions[index], moves[index], endings[index])
            self.note(number, index + 1, cause, effects[index])

    def steps(self, number: int, run: Run) -> list[Effect]:
        """Raises LookupError if a step of the episode was never noted."""
        for each in self.news.since(self._indexed):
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


class Watched:
    """An environment that also tells what each step of the current episode led to."""

    def __init__(self, environment: Environment, tell: Callable[[Effect], None]):
        self._environment, self._tell = environment, tell

    def reset(self) -> tuple[Observation, dict[str, Any]]:
        return self._environment.reset()

    def step(self, action: int) -> Step:
        result = self._environment.step(action)
        after, reward = result[:2]
        self._tell(Effect(State.of(after), reward))
        return result
