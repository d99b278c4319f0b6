"""How likely an unknown column is to kill, judged from the columns met so far.

It only orders the explorer's probes. It assumes that a maze is a rectangle with deadly surroundings,
and that hazards tend to lie next to one another.
"""

from collections import defaultdict
from typing import NamedTuple

from ...missions.model.actions import LONGEST_REACH
from ...missions.world.area import Place

_USUAL_SHARE = 0.15  # of deadly columns, before any has been met
# Each estimate starts from the wider one, as if that had been seen in this many columns: the usual share for
# the maze, the maze's for a row and a column, and theirs for a column's four neighbours.
_MAZE_PRIOR, _LINE_PRIOR, _NEIGHBOUR_PRIOR = 10, 8, 4
_MOST_DEATHS = 20  # in one line; by then it is certain
_AFTER_AN_EDGE, _FAR_OUTSIDE = 0.8, 0.5  # a leap may yet find land beyond what looks like the edge


_EDGE_BEHIND = 0.5  # the odds that the line next to the start is outside
_LINES_AHEAD = 2  # safe lines on the other side, beyond which more say nothing new


class _Layout(NamedTuple):
    """What to expect of a maze's edges."""

    usual_width: int  # the odds that the nth line from the start is outside are 1 in n plus this
    per_line_ahead: float  # what a safe line on the other side adds to _EDGE_BEHIND
    least_share: float  # of deadly columns in a line inside; it limits what one death says of an edge


# A maze that starts in a corner was likely drawn by hand, with long ways and lakes of lava. Once it has
# opened up on both sides of the start, its edges can be anywhere.
_FROM_A_CORNER = _Layout(usual_width=3, per_line_ahead=1.0, least_share=0.3)
_FROM_ANYWHERE = _Layout(usual_width=1, per_line_ahead=0.0, least_share=_USUAL_SHARE)


class Risk:
    def __init__(self, start: Place):
        self._start = start
        self._deadly: defaultdict[int, dict[int, bool]] = defaultdict(dict)  # by x, then z
        self._met = 0  # columns
        self._safe_low, self._safe_high = list(start), list(start)
        self._lines: tuple[dict[int, list[int]], ...] = (
            defaultdict(lambda: [0, 0]),
            defaultdict(lambda: [0, 0]),
        )
        self._outside: dict[tuple[int, int], float] = {}
        self._estimates: dict[Place, float] = {}  # until the next column is met
        self.share = _USUAL_SHARE  # of deadly columns in the maze
        self.is_start_in_a_corner = True  # of the safe ground that is known

    def note(self, place: Place, deadly: bool) -> None:
        x, z = place
        if z in self._deadly[x]:
            return
        self._deadly[x][z] = deadly
        self._met += 1
        for counts in (self._lines[0][x], self._lines[1][z]):
            counts[0] += deadly
            counts[1] += 1
        is_inside = self._is_among_safe_ground(x, z)
        if not (deadly or is_inside):
            for axis in (0, 1):
                self._safe_low[axis] = min(self._safe_low[axis], place[axis])
                self._safe_high[axis] = max(self._safe_high[axis], place[axis])
                if self._safe_low[axis] < self._start[axis] < self._safe_high[axis]:
                    self.is_start_in_a_corner = False
        if is_inside or not deadly:
            self.share += (deadly - self.share) / (self._met + _MAZE_PRIOR)
        self._outside.clear()
        self._estimates.clear()

    def at(self, x: int, z: int) -> float:
        if (estimate := self._estimates.get((x, z))) is None:
            estimate = self._estimates[x, z] = self._estimate(x, z)
        return estimate

    def _estimate(self, x: int, z: int) -> float:
        rows, share = self._deadly, self.share
        row = rows[x]
        if z in row:
            return float(row[z])
        deadly = met = 0
        for kills in (rows[x - 1].get(z), rows[x + 1].get(z), row.get(z - 1), row.get(z + 1)):
            if kills is not None:
                met += 1
                deadly += 1 if kills else 0
        (column_deadly, column_met), (row_deadly, row_met) = self._lines[0][x], self._lines[1][z]
        in_line = (column_deadly + row_deadly + _LINE_PRIOR * share) / (column_met + row_met + _LINE_PRIOR)
        inside = (deadly + _NEIGHBOUR_PRIOR * in_line) / (met + _NEIGHBOUR_PRIOR)
        if self._is_among_safe_ground(x, z):
            return inside
        return 1 - (1 - inside) * (1 - self._beyond_edge(0, x)) * (1 - self._beyond_edge(1, z))

    def _is_among_safe_ground(self, x: int, z: int) -> bool:
        (west, north), (east, south) = self._safe_low, self._safe_high
        return west <= x <= east and north <= z <= south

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
            layout = _FROM_A_CORNER if self.is_start_in_a_corner else _FROM_ANYWHERE
            odds = 1 / (travelled + layout.usual_width)
            if travelled == 1:
                odds = _EDGE_BEHIND + layout.per_line_ahead * min(other_way, _LINES_AHEAD)
            odds /= max(self.share, layout.least_share) ** min(self._lines[axis][line][0], _MOST_DEATHS)
            near = self._is_inside(axis, line + inward * LONGEST_REACH) or travelled <= 2 * LONGEST_REACH
            after_edge = _AFTER_AN_EDGE * self._beyond_edge(axis, line + inward) if near else _FAR_OUTSIDE
            self._outside[axis, line] = max(odds / (1 + odds), after_edge)
        return self._outside[axis, line]
