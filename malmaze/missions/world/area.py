"""Cells, columns and rectangles of columns."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

Position = tuple[int, int, int]  # x, y, z of a block, or of the agent's feet
Place = tuple[int, int]  # x, z of a column
SIDE = 16  # of a chunk, and of each section in it


class Area(NamedTuple):
    """A rectangle of columns, corners included."""

    x1: int
    z1: int
    x2: int
    z2: int

    def __str__(self) -> str:
        """As --area takes it."""
        return ",".join(map(str, self))

    @property
    def width(self) -> int:
        return self.x2 - self.x1 + 1

    @property
    def depth(self) -> int:
        return self.z2 - self.z1 + 1

    @property
    def longer_side(self) -> int:
        return max(self.width, self.depth)

    def holds(self, x: int, z: int) -> bool:
        return self.x1 <= x <= self.x2 and self.z1 <= z <= self.z2

    def covers(self, other: Area) -> bool:
        return self.holds(other.x1, other.z1) and self.holds(other.x2, other.z2)

    def joined(self, other: Area) -> Area:
        return Area.around([self[:2], self[2:], other[:2], other[2:]])

    def clipped(self, other: Area) -> Area:
        return Area(
            max(self.x1, other.x1), max(self.z1, other.z1), min(self.x2, other.x2), min(self.z2, other.z2)
        )

    def grown(self, margin: int) -> Area:
        return Area(self.x1 - margin, self.z1 - margin, self.x2 + margin, self.z2 + margin)

    def places(self) -> Iterator[Place]:
        return product(range(self.x1, self.x2 + 1), range(self.z1, self.z2 + 1))

    def chunks(self) -> Iterator[Place]:
        return Area(*(edge // SIDE for edge in self)).places()

    @staticmethod
    def of_chunk(x: int, z: int) -> Area:
        return Area(x * SIDE, z * SIDE, (x + 1) * SIDE - 1, (z + 1) * SIDE - 1)

    @staticmethod
    def around(places: Iterable[Place]) -> Area:
        xs, zs = set[int](), set[int]()
        for x, z in places:
            xs.add(x)
            zs.add(z)
        return Area(min(xs), min(zs), max(xs), max(zs))
