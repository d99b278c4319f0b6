"""Where each step of a training led, and what it paid.

Most steps repeat what an earlier one did, so only news is kept: a step is noted when its action has not been
taken from that state before, or when it comes out differently from the last time. Any episode can then be
followed from its start and its letters alone, with no simulator. The log grows with the maze, not with the
number of episodes.
"""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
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


# All of a step but where it began and ended: the rest of the state before, the action, the move, the ending,
# the rest of the state after, and the reward. Most steps share theirs with many others.
type Detail = tuple[tuple[Any, ...], str, str, str, tuple[Any, ...], float | None]


class NewsTable:
    """News in order. It is held in columns, since a large maze has hundreds of thousands of rows."""

    def __init__(self) -> None:
        self._runs, self._steps = array("i"), array("i")
        self._starts: list[Position] = []
        self._details: list[Detail] = []
        self._ends: list[Position] = []
        self._shared: dict[Detail, Detail] = {}

    def add(self, run: int, step: int, start: Position, detail: Detail, end: Position) -> None:
        self._runs.append(run)
        self._steps.append(step)
        self._starts.append(start)
        self._details.append(self._shared.setdefault(detail, detail))
        self._ends.append(end)

    def rows(self, first: int = 0) -> Iterator[tuple[int, int, Position, Detail, Position]]:
        runs, steps, starts = self._runs[first:], self._steps[first:], self._starts[first:]
        return zip(runs, steps, starts, self._details[first:], self._ends[first:], strict=True)

    def since(self, first: int) -> Iterator[News]:
        state = cache(lambda position, rest: State(*position, *rest))
        for run, step, start, (before, action, move, ending, after, reward), end in self.rows(first):
            cause = Cause(state(start, before), action, move, ending)
            yield News(run, step, cause, Effect(state(end, after), reward))

    def __iter__(self) -> Iterator[News]:
        return self.since(0)

    def __len__(self) -> int:
        return len(self._runs)


class StepLog:
    """Episodes and steps are counted from 1."""

    def __init__(self, news: Iterable[News] = ()):
        self.news = NewsTable()
        self._latest: dict[tuple[State, str, str, str], Effect] = {}  # by cause
        self._positions: dict[Position, Position] = {}  # one copy of each
        self._by_cause: dict[Cause, list[News]] = {}  # made only when steps are asked for
        self._indexed = 0  # how much of the news is in it
        for each in news:
            self.note(*each)

    def note(self, run: int, step: int, cause: Cause, effect: Effect) -> None:
        if self._latest.get(cause) != effect:
            self._latest[cause] = effect
            (before, action, move, ending), (after, reward) = cause, effect
            start, end = (self._positions.setdefault(each, each) for each in (before[:3], after[:3]))
            self.news.add(run, step, start, (before[3:], action, move, ending, after[3:], reward), end)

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
