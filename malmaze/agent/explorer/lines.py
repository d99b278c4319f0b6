"""Remembering answers by what is known along a motion's line, rather than by where the line is.

A motion meets only the columns on its line. Where the beliefs about those are the same, so is everything that
follows from them, shifted. A large maze has millions of moves but only some thousands of distinct lines, so
each question is worked out once for each line (memoisation). An answer must hold no absolute
position, and one `ByLine` gives the same answer for each direction.
"""

from collections.abc import Callable, Hashable, Mapping

from ...missions.model.actions import LONGEST_REACH, MOTIONS
from ...missions.world.area import Position

MOST_REMEMBERED = 10_000  # where few lines are alike, as under roofs, the answers are forgotten now and then
_LINES = [(each.kind, each.dx, each.dz, each.reach) for each in MOTIONS]
assert LONGEST_REACH <= 3, "`answer` looks at no more columns"


class ByLine[T]:
    """`rows` has the beliefs by x, for any x, and then by z, where there is one."""

    def __init__(self, rows: Mapping[int, Mapping[int, Hashable]], work_out: Callable[[Position, int], T]):
        self._rows, self._work_out = rows, work_out
        self._answers: dict[tuple[Hashable, ...], T] = {}

    def answer(self, position: Position, compass_motion: int) -> T:
        x, y, z = position
        kind, dx, dz, reach = _LINES[compass_motion]
        rows, second, last = self._rows, None, None
        if reach > 1:
            second, last = rows[x + 2 * dx].get(z + 2 * dz), rows[x + reach * dx].get(z + reach * dz)
        line = (kind, y, rows[x].get(z), rows[x + dx].get(z + dz), second, last)
        if (answer := self._answers.get(line)) is None:
            if len(self._answers) >= MOST_REMEMBERED:
                self._answers.clear()
            answer = self._answers[line] = self._work_out(position, compass_motion)
        return answer
