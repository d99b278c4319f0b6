"""Remembering answers by what is known along a motion's line, rather than by where the line is.

A motion meets only the columns on its line. Where the beliefs about those are the same, so is everything that
follows from them, shifted. A large maze has millions of moves but only some thousands of distinct lines, so
each question is worked out once for each line (memoisation). An answer must hold no absolute
position, and one `ByLine` gives the same answer for each direction.
"""

from collections.abc import Callable, Hashable, Mapping

from ...missions.model.actions import MOTIONS
from ...missions.world.area import Position

MOST_REMEMBERED = 10_000  # where few lines are alike, as under roofs, the answers are forgotten now and then
# By motion: its kind, dx and dz of the next column, and those of the columns beyond.
_LINES = [
    (each.kind, each.dx, each.dz, [(each.dx * step, each.dz * step) for step in range(2, each.reach + 1)])
    for each in MOTIONS
]


class ByLine[T]:
    """`rows` has the beliefs by x, for any x, and then by z, where there is one."""

    def __init__(self, rows: Mapping[int, Mapping[int, Hashable]], work_out: Callable[[Position, int], T]):
        self._rows, self._work_out = rows, work_out
        self._answers: dict[tuple[Hashable, ...], T] = {}

    def answer(self, position: Position, compass_motion: int) -> T:
        (x, y, z), (kind, dx, dz, farther), rows = position, _LINES[compass_motion], self._rows
        line: tuple[Hashable, ...] = (kind, y, rows[x].get(z), rows[x + dx].get(z + dz))
        for dx, dz in farther:
            line += (rows[x + dx].get(z + dz),)
        if (answer := self._answers.get(line)) is None:
            if len(self._answers) >= MOST_REMEMBERED:
                self._answers.clear()
            answer = self._answers[line] = self._work_out(position, compass_motion)
        return answer
