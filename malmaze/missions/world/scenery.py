"""What a mission draws: flat layers, and boxes of blocks over them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .area import SIDE, Area, Position
from .blocks import Block
from .voxels import WORLD_HEIGHT as WORLD_HEIGHT
from .voxels import Background, FlatLayers, Voxels


class Box(NamedTuple):
    area: Area
    y1: int
    y2: int
    block: Block
    line: int | None = None


def ring(area: Area, y1: int, y2: int, block: Block) -> list[Box]:
    """Four walls just outside an area."""
    x1, z1, x2, z2 = area.grown(1)
    sides = (Area(x1, z1, x2, z1), Area(x1, z2, x2, z2), Area(x1, z1, x1, z2), Area(x2, z1, x2, z2))
    return [Box(side, y1, y2, block) for side in sides]


class Extent(NamedTuple):
    """The room that an entity takes up."""

    point: tuple[float, float, float]  # the middle of its base
    width: float
    height: float
    since: int = 0  # how many of the mission's boxes were drawn before it


class Scenery(NamedTuple):
    """What a mission draws. Later boxes cover earlier ones."""

    generator: str
    layers: tuple[Block, ...]
    boxes: tuple[Box, ...]
    arena: Area
    ground: Background | None = None  # a saved world, in place of the layers
    sparing: frozenset[int] = frozenset()  # the boxes that delete no entities: containers and signs

    @property
    def height(self) -> int:
        return max([len(self.layers), *(box.y2 + 1 for box in self.boxes)])

    def draw(self, voxels: Voxels) -> None:
        for (x1, z1, x2, z2), y1, y2, block, _ in self.boxes:
            voxels.fill((x1, y1, z1), (x2, y2, z2), block)

    def voxels(self) -> Voxels:
        """A fresh world with all this drawn in it."""
        voxels = Voxels(self.ground or FlatLayers(self.layers))
        self.draw(voxels)
        return voxels

    def deletes(self, entities: Sequence[Extent]) -> list[bool]:
        """Before Malmo draws a shape, be it of air, it removes the entities that reach into it."""
        if not entities or not self.boxes:
            return [False] * len(entities)
        corners = [(x1, y1, z1, x2 + 1, y2 + 1, z2 + 1) for (x1, z1, x2, z2), y1, y2, _, _ in self.boxes]
        low, high = np.hsplit(np.array(corners), 2)
        clears = np.ones(len(corners), bool)
        clears[list(self.sparing)] = False
        firsts = np.array([(x - width / 2, y, z - width / 2) for (x, y, z), width, _, _ in entities])
        lasts = np.array(
            [(x + width / 2, y + height, z + width / 2) for (x, y, z), width, height, _ in entities]
        )
        by_chunk = defaultdict(list)
        for number, ((x, _, z), *_) in enumerate(entities):
            by_chunk[x // SIDE, z // SIDE].append(number)

        deleted = [False] * len(entities)
        for numbers in by_chunk.values():  # so that an entity is not compared with every box
            first, last = firsts[numbers].min(axis=0), lasts[numbers].max(axis=0)
            near = np.flatnonzero(clears & ((low < last) & (high > first)).all(axis=1))
            for number in numbers:
                later = near[near >= entities[number].since]
                overlaps = (low[later] < lasts[number]) & (high[later] > firsts[number])
                deleted[number] = bool(overlaps.all(axis=1).any())
        return deleted

    def line_of(self, position: Position) -> int | None:
        x, y, z = position
        drawn = (box for box in reversed(self.boxes) if box.y1 <= y <= box.y2 and box.area.holds(x, z))
        return next((box.line for box in drawn), None)
