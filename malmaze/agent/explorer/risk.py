"""How likely an unknown column is to kill, judged from the columns met so far.

It only orders the explorer's probes. It assumes that a maze is a rectangle with deadly surroundings,
and that hazards tend to lie next to one another.
"""

from collections import defaultdict

from ...missions.model.actions import LONGEST_REACH
from ...missions.world.area import Place

_USUAL_SHARE = 0.15  # of deadly columns, before any has been met


class Risk:
    def __init__(self, start: Place):
        self._start = start
        self._deadly: dict[Place, bool] = {}
        self._safe_low, self._safe_high = list(start), list(start)
        self._lines: tuple[dict[int, list[int]], ...] = (
            defaultdict(lambda: [0, 0]),
            defaultdict(lambda: [0, 0]),
        )
        self._around: dict[Place, list[int]] = defaultdict(lambda: [0, 0])
        self._outside: dict[tuple[int, int], float] = {}
        self._share = _USUAL_SHARE

    def note(self, place: Place, deadly: bool) -> None:
        if place in self._deadly:
            return
        self._deadly[place] = deadly
        x, z = place
        neighbours = [self._around[each] for each in ((x - 1, z), (x + 1, z), (x, z - 1), (x, z + 1))]
        for counts in (self._lines[0][x], self._lines[1][z], *neighbours):
            counts[0] += deadly
            counts[1] += 1
        if not deadly:
            for axis in (0, 1):
                self._safe_low[axis] = min(self._safe_low[axis], place[axis])
                self._safe_high[axis] = max(self._safe_high[axis], place[axis])
        if self._is_inside(0, x) and self._is_inside(1, z):
            self._share += (deadly - self._share) / (len(self._deadly) + 10)
        self._outside.clear()

    def __call__(self, place: Place) -> float:
        if place in self._deadly:
            return float(self._deadly[place])
        x, z = place
        share = self._share
        deadly, met = self._around.get(place, (0, 0))
        (column_deadly, column_met), (row_deadly, row_met) = self._lines[0][x], self._lines[1][z]
        in_line = (column_deadly + row_deadly + 8 * share) / (column_met + row_met + 8)
        inside = (deadly + 4 * in_line) / (met + 4)
        return 1 - (1 - inside) * (1 - self._beyond_edge(0, x)) * (1 - self._beyond_edge(1, z))

    def _is_inside(self, axis: int, line: int) -> bool:
        return self._safe_low[axis] <= line <= self._safe_high[axis]

    def _beyond_edge(self, axis: int, line: int) -> float:
        """The chance that a whole row or column lies outside the maze."""
        if self._is_inside(axis, line):
            return 0.0
        if (axis, line) not in self._outside:
            inward = 1 if line < self._safe_low[axis] else -1
            travelled = abs(line - self._start[axis])
            # A start tends to lie at one side, so the side that has not opened up is the likely edge.
            other_way = abs((self._safe_high if inward > 0 else self._safe_low)[axis] - self._start[axis])
            odds = 0.5 + min(other_way, 2) if travelled == 1 else 1 / (travelled + 3)
            odds /= max(self._share, 0.3) ** min(self._lines[axis][line][0], 20)
            near = self._is_inside(axis, line + inward * LONGEST_REACH) or travelled <= 2 * LONGEST_REACH
            after_edge = 0.8 * self._beyond_edge(axis, line + inward) if near else 0.5
            self._outside[axis, line] = max(odds / (1 + odds), after_edge)
        return self._outside[axis, line]
