"""What one step adds to the explorer's memory, counted from where the step began.

A lesson holds no absolute position. So the same step with the same result, on a line of which the same is
known, teaches the same lesson, and in a large maze few steps have to be reasoned about.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from ...missions.model.movement import HAZARD
from ...missions.model.rules import Observation
from ...missions.world.area import Place, Position
from .beliefs import Beliefs
from .column_beliefs import Belief
from .inference import OUT_OF_LIFE, Explanation, Fact, Kind
from .lines import ByLine
from .tried import Result, relative


class Lesson(NamedTuple):
    beliefs: list[tuple[int, int, Belief]]  # dx and dz of a column, and what is now known of it
    dangers: list[tuple[int, int, bool]]  # dx and dz of a column that was met, and whether it kills
    results: list[Result]


class Lessons:
    """Those that were learned so far from moves without chance."""

    def __init__(self, beliefs: Beliefs):
        self._by_line = ByLine[dict[Hashable, Lesson]](beliefs.rows, lambda *_: {})

    def look_up(
        self, before: Observation, action: int, compass_motion: int, reward: float, after: Observation
    ) -> tuple[dict[Hashable, Lesson], Hashable]:
        """The lessons of a step's line, and the step's key among them."""
        (x, y, z), (to_x, to_y, to_z) = before.position, after.position
        result = (to_x - x, to_y - y, to_z - z, reward, after.ending, after.heading, after.life)
        lessons = self._by_line.answer(before.position, compass_motion)
        return lessons, (action, before.heading, before.life, result)


def lesson_of(
    beliefs: Beliefs, start: Position, facts: Iterable[Fact], explanations: Iterable[Explanation] = ()
) -> Lesson:
    changed: dict[Place, Belief] = {}
    is_deadly: dict[Place, bool] = {}
    for fact in facts:
        changed[fact.place] = _with(changed.get(fact.place, beliefs[fact.place]), fact)
        if fact.kind is not Kind.FREE:
            is_deadly.setdefault(fact.place, fact.outcome is not None and fact.outcome.ending == HAZARD)
    results = []
    for motion, outcome, _, _ in explanations:
        results.append((motion, relative(outcome, start)))
        if outcome.position != start and outcome.reason != OUT_OF_LIFE:
            is_deadly.setdefault(outcome.position[::2], outcome.ending == HAZARD)
    return Lesson(_from(start, changed), _from(start, is_deadly), results)


def _with(belief: Belief, fact: Fact) -> Belief:
    kind, _, y, outcome = fact
    if kind is Kind.FREE:
        return belief.with_free(y)
    if kind is Kind.BLOCKED:
        return belief.with_blocked(y)
    if kind is Kind.LANDING and outcome:
        return belief.with_landing(y, outcome)
    return belief.with_bump(y, outcome)


def _from[T](start: Position, by_place: dict[Place, T]) -> list[tuple[int, int, T]]:
    return [(x - start[0], z - start[2], value) for (x, z), value in by_place.items()]
