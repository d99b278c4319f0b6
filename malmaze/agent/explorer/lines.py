"""Remembering answers by what is known along a motion's line, rather than by where the line is.

A motion meets only the columns on its line. Where the beliefs about those are the same, so is everything that
follows from them, shifted. A large maze has millions of moves but only some thousands of distinct lines, so
each question is worked out once for each line (memoisation). An answer must hold no absolute
position, and one `ByLine` gives the same answer for each direction.

The answers are the leaves of a tree of dictionaries (a trie), with a level for each column on the line.
"""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from ...missions.model.actions import MOTIONS
from ...missions.world.area import Position

MOST_REMEMBERED = 10_000  # where few lines are alike, as under roofs, the answers are forgotten now and then
_LINES = [
    (motion.kind, [(motion.dx * step, motion.dz * step) for step in range(motion.reach + 1)])
    for motion in MOTIONS
]


class ByLine[T]:
    """`rows` has the beliefs by x, for any x, and then by z, where there is one."""

    def __init__(self, rows: Mapping[int, Mapping[int, Hashable]], work_out: Callable[[Position, int], T]):
        self._rows, self._work_out = rows, work_out
        self._tree: dict[Hashable, Any] = {}
        self._size = 0

    def answer(self, position: Position, compass_motion: int) -> T:
        (x, y, z), (kind, offsets), rows = position, _LINES[compass_motion], self._rows
        try:
            branch = self._tree[kind][y]
            for dx, dz in offsets:
                branch = branch[rows[x + dx].get(z + dz)]
        except KeyError:
            return self._add(position, compass_motion)
        return branch  # type: ignore[no-any-return]

    def _add(self, position: Position, compass_motion: int) -> T:
        if self._size >= MOST_REMEMBERED:
            self._tree, self._size = {}, 0
        (x, y, z), (kind, offsets), branch = position, _LINES[compass_motion], self._tree
        *path, last = [kind, y] + [self._rows[x + dx].get(z + dz) for dx, dz in offsets]
        for key in path:
            self._size += key not in branch
            branch = branch.setdefault(key, {})
        self._size += 1
        answer = branch[last] = self._work_out(position, compass_motion)
        return answer
