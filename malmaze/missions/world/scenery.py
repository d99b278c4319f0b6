"""What a mission draws: flat layers, and boxes of blocks over them."""

from typing import NamedTuple

from .area import Area, Position
from .blocks import Block
from .voxels import WORLD_HEIGHT as WORLD_HEIGHT
from .voxels import FlatLayers, Voxels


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


class Scenery(NamedTuple):
    """What a mission draws. Later boxes cover earlier ones."""

    generator: str
    layers: tuple[Block, ...]
    boxes: tuple[Box, ...]
    arena: Area

    @property
    def height(self) -> int:
        return max([len(self.layers), *(box.y2 + 1 for box in self.boxes)])

    def draw(self, voxels: Voxels) -> None:
        for (x1, z1, x2, z2), y1, y2, block, _ in self.boxes:
            voxels.fill((x1, y1, z1), (x2, y2, z2), block)

    def voxels(self) -> Voxels:
        """A fresh world with all this drawn in it."""
        voxels = Voxels(FlatLayers(self.layers))
        self.draw(voxels)
        return voxels

    def line_of(self, position: Position) -> int | None:
        x, y, z = position
        drawn = (box for box in reversed(self.boxes) if box.y1 <= y <= box.y2 and box.area.holds(x, z))
        return next((box.line for box in drawn), None)
