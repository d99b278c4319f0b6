"""Which cells a MazeDecorator keeps. The draws come in Malmo's order, so a seed gives Malmo's maze."""

from collections.abc import Iterator
from itertools import product
from math import ceil, floor, sqrt

from ...errors import MalmazeError
from ...world.area import Place
from .java_random import JavaRandom

_SIDES, _CORNERS = ((-1, 0), (1, 0), (0, -1), (0, 1)), ((-1, 1), (-1, -1), (1, 1), (1, -1))


class Layout:
    def __init__(self, width: int, length: int, gaps: int, diagonal: bool, random: JavaRandom):
        self._width, self._length, self._diagonal, self._random = width, length, diagonal, random
        self._longest = width * length - gaps if width * length - gaps >= 2 else length  # cells in the path
        self._ways = _SIDES + _CORNERS * diagonal
        self.cells = {(x, z) for x in range(width) for z in range(length)}
        self.start = self.end = (0, 0)
        self.path: list[Place] = []

    def place_ends(self, start_on_edge: bool, end_on_edge: bool) -> None:
        width, length, below = self._width, self._length, self._random.below
        nearest = max(0, length - self._longest) * end_on_edge
        x, z = below(width), nearest + below(length - nearest)
        if start_on_edge:
            z, self._longest = 0, length if nearest else self._longest
        self.start = (x, z)
        is_roomy = self._longest > width + length
        reach = max(width, length) if is_roomy else self._longest - 1
        xs, zs = (
            range(max(0, at - reach), min(size, at + reach + 1)) for at, size in ((x, width), (z, length))
        )
        for _ in range(100_000):
            end_x, end_z = xs[below(len(xs))], zs[below(len(zs))]
            self.end = (end_x, length - 1 if end_on_edge else end_z)
            apart = (abs(end_x - x), abs(self.end[1] - z))
            if any(apart) if is_roomy else (max(apart) if self._diagonal else sum(apart)) < self._longest:
                break
        if self.end == self.start:
            raise MalmazeError("this seed puts the end on the start; choose another")

    def cut_gaps(self) -> None:
        """Take cells away in random order, but put back any that the path cannot do without."""
        order = self._shuffled([(x, z) for z in range(self._length) for x in range(self._width)])
        on_path: set[Place] = set()
        if len(self.cells) <= self._longest:
            self.path = self._shortest_path()
        while len(self.cells) > self._longest:
            cell = next((each for each in order if each not in (self.start, self.end)), None)
            if cell is None:
                raise MalmazeError("Malmo cannot cut that many gaps with this seed; lower GapProbability")
            self.cells.remove(cell)
            if not on_path or cell in on_path:
                self.path = self._shortest_path()
                on_path = set(self.path) if len(self.path) <= self._longest else set()
                if not on_path:
                    self.cells.add(cell)

    def waypoints(self, quantity: int) -> set[Place]:
        met: dict[Place, None] = {}
        queue = [self.start]
        for x, z in queue:
            for dx, dz in self._ways:
                if (cell := (x + dx, z + dz)) in self.cells and cell not in met and cell != self.end:
                    met[cell] = None
                    queue.append(cell)
        return {cell for _, cell in zip(range(quantity), self._shuffled(list(met)), strict=False)}

    def subgoals(self, walled: bool) -> list[Place]:
        """The corners that are left of the path once it is pulled straight."""
        corners, anchor = [], self.start
        for corner, beyond in zip(self.path[1:], self.path[2:], strict=False):
            if not self._is_clear(anchor, beyond, (-0.2, 0.2) if walled else ()):
                corners.append(anchor := corner)
        return corners

    def _shuffled[T](self, items: list[T]) -> Iterator[T]:
        for done in range(len(items)):
            other = done + self._random.below(len(items) - done)
            items[done], items[other] = items[other], items[done]
            yield items[done]

    def _shortest_path(self) -> list[Place]:
        came_from, queue, cells = {self.start: self.start}, [self.start], self.cells
        for here in queue:
            if here == self.end:
                path = [here]
                while path[-1] != self.start:
                    path.append(came_from[path[-1]])
                return path[::-1]
            x, z = here
            for dx, dz in self._ways:
                if (cell := (x + dx, z + dz)) in cells and cell not in came_from:
                    came_from[cell] = here
                    queue.append(cell)
        return []

    def _is_clear(self, first: Place, last: Place, elbows: tuple[float, ...]) -> bool:
        dx, dz = last[0] - first[0], last[1] - first[1]
        samples = ceil(sqrt(dx * dx + dz * dz) * 5)
        points = (
            (first[0] + 0.5 + dx * (n / samples), first[1] + 0.5 + dz * (n / samples)) for n in range(samples)
        )
        around = [(0.0, 0.0), *product(elbows, elbows)]
        return all(
            (floor(x + east), floor(z + south)) in self.cells for x, z in points for east, south in around
        )
