"""The ways that a motion can go, found by asking the model's rule of movement.

The rule is run on made-up columns that answer each question "is there room here?" both ways. That unfolds it
into a decision tree, whose leaves are the cases. The explorer reasons forwards over them (where could this
motion end?) and backwards (what must be there, if it ended so?), and needs no rule of its own.
"""

from functools import cache
from typing import NamedTuple

from ...missions.model.actions import MOTIONS, Motion
from ...missions.model.movement import Outcome, resolve
from ...missions.model.rules import Rules


class Answer(NamedTuple):
    """Whether a body fits, this many columns ahead and blocks above where the motion starts."""

    distance: int
    height: int
    is_free: bool


class Case(NamedTuple):
    answers: tuple[Answer, ...]  # what must hold for the motion to go this way
    distance: int  # of the column in which it ends
    height: int  # from which it falls there
    bump_height: int | None  # at which it runs into the next column, if it stays in its own


Cases = tuple[tuple[Case, ...], ...]  # by compass motion; the farthest case first


def cases_for(rules: Rules) -> Cases:
    return _all_cases(rules.auto_jump, rules.auto_fall, rules.one_surface)


@cache
def _all_cases(auto_jump: bool, auto_fall: bool, one_surface: bool) -> Cases:
    by_motion = [_unfold(motion, auto_jump, auto_fall, {}) for motion in MOTIONS if not motion.is_relative]
    if one_surface:
        by_motion = [[_in_the_open(case) for case in cases if not _needs_a_roof(case)] for cases in by_motion]
    return tuple(tuple(sorted(cases, key=lambda case: -case.distance)) for cases in by_motion)


class _Unanswered(Exception):
    """The rule has asked about the distance and height in `args[0]`."""


class _MadeUpColumn:
    def __init__(self, distance: int, answers: dict[tuple[int, int], bool]):
        self._distance, self._answers = distance, answers
        self.bump_height: int | None = None

    def is_free(self, y: int) -> bool:
        if (self._distance, y) not in self._answers:
            raise _Unanswered((self._distance, y))
        return self._answers[self._distance, y]

    def land(self, y: int) -> Outcome:
        return Outcome((self._distance, y, 0))

    settle = land

    def bump(self, y: int) -> None:
        self.bump_height = y


def _unfold(
    motion: Motion, auto_jump: bool, auto_fall: bool, given: dict[tuple[int, int], bool]
) -> list[Case]:
    line = [_MadeUpColumn(distance, given) for distance in range(motion.reach + 1)]
    columns = {(motion.dx * distance, motion.dz * distance): each for distance, each in enumerate(line)}
    try:
        distance, height, _ = resolve(columns, (0, 0, 0), motion, auto_jump, auto_fall).position
    except _Unanswered as question:
        branches = [{**given, question.args[0]: is_free} for is_free in (True, False)]
        return [case for answers in branches for case in _unfold(motion, auto_jump, auto_fall, answers)]
    answers = tuple(Answer(*spot, is_free) for spot, is_free in given.items())
    return [Case(answers, distance, height, line[1].bump_height if motion.reach else None)]


def _needs_a_roof(case: Case) -> bool:
    """Whether something blocks the way above a spot that is free, as the starting spot is."""
    free = [Answer(0, 0, True), *(answer for answer in case.answers if answer.is_free)]
    blocked = [answer for answer in case.answers if not answer.is_free]
    return any(low.distance == high.distance and low.height < high.height for low in free for high in blocked)


def _in_the_open(case: Case) -> Case:
    """Under the open sky there is always room to jump."""
    return case._replace(answers=tuple(answer for answer in case.answers if answer.distance))
