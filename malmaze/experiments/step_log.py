"""Where each step of a training led, and what it paid.

Most steps repeat what an earlier one did, so only news is kept: a step is noted when its action has not been
taken from that state before, or when it comes out differently from the last time. Any run can then be
followed from its start and its letters alone, with no simulator. The log grows with the maze, not the runs.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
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
        self._by_cause: dict[Cause, list[News]] = {}
        for each in news:
            self.note(*each)

    def note(self, run: int, step: int, cause: Cause, effect: Effect) -> None:
        earlier = self._by_cause.setdefault(cause, [])
        if not earlier or earlier[-1].effect != effect:
            earlier.append(News(run, step, cause, effect))
            self.news.append(earlier[-1])

    def note_run(self, number: int, run: Run, effects: Iterable[Effect]) -> None:
        state = State(*run.start)
        for step, (letters, effect) in enumerate(zip(_letters(run), effects, strict=True), 1):
            # A plain tuple finds its named twin, and is quicker to make.
            earlier = self._by_cause.get((state, *letters))  # type: ignore[call-overload]
            if not earlier or earlier[-1].effect != effect:
                self.note(number, step, Cause(state, *letters), Effect(State(*effect[0]), effect[1]))
            state = effect[0]

    def steps(self, number: int, run: Run) -> list[Effect]:
        """Raises LookupError if a step of the run was never noted."""
        state, effects = State(*run.start), []
        for step, letters in enumerate(_letters(run), 1):
            versions = self._by_cause[Cause(state, *letters)]
            so_far = bisect_right(versions, (number, step), key=lambda each: each[:2])
            if not so_far:
                raise LookupError(step)
            effects.append(versions[so_far - 1].effect)
            state = effects[-1].state
        return effects


def _letters(run: Run) -> Iterator[tuple[str, str, str]]:
    endings = [""] * (len(run.moves) - 1) + [run.ending]
    return zip(run.actions, run.moves, endings, strict=True)


class Watched:
    """An environment that also tells what each step of the current run led to."""

    def __init__(self, environment: Environment, tell: Callable[[Effect], None]):
        self._environment, self._tell = environment, tell

    def reset(self) -> tuple[Observation, dict[str, Any]]:
        return self._environment.reset()

    def step(self, action: int) -> Step:
        result = self._environment.step(action)
        self._tell(Effect(State.of(result[0]), result[1]))
        return result
