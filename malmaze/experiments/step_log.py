"""Where each step of a training led, and what it paid.

Most steps repeat what an earlier one did, so only news is kept: a step is noted when its action has not been
taken from that state before, or when it comes out differently from the last time. Any run can then be
followed from its start and its letters alone, with no simulator. The log grows with the maze, not the runs.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import count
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

    def note_run(self, number: int, run: Run, effects: Sequence[Effect]) -> None:
        befores = [State(*run.start), *(effect.state for effect in effects[:-1])]
        for step, cause, effect in zip(count(1), zip(befores, *_letters(run), strict=True), effects):
            # A plain tuple finds its named twin, and is quicker to make.
            earlier = self._by_cause.get(cause)  # type: ignore[call-overload]
            if not earlier or earlier[-1].effect != effect:
                self.note(number, step, Cause(*cause), effect)

    def steps(self, number: int, run: Run) -> list[Effect]:
        """Raises LookupError if a step of the run was never noted."""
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
    """An environment that also tells what each step of the current run led to."""

    def __init__(self, environment: Environment, tell: Callable[[Effect], None]):
        self._environment, self._tell = environment, tell
        self._effects: dict[object, Effect] = {}  # looking one up is quicker than making it

    def reset(self) -> tuple[Observation, dict[str, Any]]:
        return self._environment.reset()

    def step(self, action: int) -> Step:
        result = self._environment.step(action)
        after, reward = result[:2]
        key = after.position, after.life, after.collected, after.heading, reward
        if (effect := self._effects.get(key)) is None:
            effect = self._effects[key] = Effect(State.of(after), reward)
        self._tell(effect)
        return result
