"""The blocks near a body.

A tick asks the same few dozen cells again and again, so they are read once for each cell that the feet enter.
Most surroundings are plain (nothing but air and blocks to bump into), and a tick in them skips most rules.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import ceil, floor
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..world.area import Position
from ..world.blocks import BLOCKS
from ..world.shapes import FULL, Bounds
from ..world.voxels import Voxels

# Surroundings hold every box that a move of up to this length along each axis can meet.
SHORT_MOVE = 0.65
_SIDEWAYS, _UPWARDS = range(-1, 2), range(-2, 4)  # from the cell of the feet
_ACTIVE = frozenset({"fire", "cactus", "magma", "web", "soul_sand", "slime", "ladder", "vine"})
_CELLS_REMEMBERED = 4096


class Surroundings(NamedTuple):
    cell: Position
    version: int  # of the voxels
    boxes: list[Bounds]
    slipperiness: float
    is_plain: bool


class _Pattern(NamedTuple):
    """What the numbers of the nearby blocks tell, wherever in the world they are."""

    boxes: list[Bounds]
    joined: list[Position]  # blocks whose shape depends on their neighbours
    slipperiness: float
    is_plain: bool


_remembered: WeakKeyDictionary[Voxels, dict[Position, Surroundings]] = WeakKeyDictionary()


def surroundings_of(voxels: Voxels, cell: Position) -> Surroundings:
    known = _remembered.setdefault(voxels, {})
    near = known.get(cell)
    if near is None or near.version != voxels.version:
        if len(known) >= _CELLS_REMEMBERED:
            known.clear()
        x, y, z = cell
        low = x + _SIDEWAYS[0], y + _UPWARDS[0], z + _SIDEWAYS[0]
        high = x + _SIDEWAYS[-1], y + _UPWARDS[-1], z + _SIDEWAYS[-1]
        pattern = _pattern(voxels.array(low, high).tobytes())
        boxes = [shifted(box, x, y, z) for box in pattern.boxes]
        for dx, dy, dz in pattern.joined:
            boxes += _boxes_of(voxels, (x + dx, y + dy, z + dz))
        near = known[cell] = Surroundings(cell, voxels.version, boxes, pattern.slipperiness, pattern.is_plain)
    return near


@lru_cache(_CELLS_REMEMBERED)
def _pattern(numbers: bytes) -> _Pattern:
    cells = product(_SIDEWAYS, _UPWARDS, _SIDEWAYS)
    blocks = {cell: BLOCKS[number] for cell, number in zip(cells, memoryview(numbers).cast("H"), strict=True)}
    joined = [cell for cell, block in blocks.items() if block.joins]
    boxes: list[Bounds] = []
    for y in _UPWARDS[1:]:  # nothing but a fence, which is joined, reaches up from the lowest layer
        layer = {(x, y, z): blocks[x, y, z] for x, z in product(_SIDEWAYS, _SIDEWAYS)}
        if all(block.boxes == FULL for block in layer.values()):  # a whole floor is one box
            boxes.append((-1.0, float(y), -1.0, 2.0, y + 1.0, 2.0))
        else:
            for cell, block in layer.items():
                boxes += [shifted(box, *cell) for box in block.boxes if not block.joins]
    is_plain = not any(block.liquid or block.kind in _ACTIVE for block in blocks.values())
    return _Pattern(boxes, joined, blocks[0, -1, 0].slipperiness, is_plain)


def _boxes_of(voxels: Voxels, cell: Position) -> list[Bounds]:
    return [shifted(box, *cell) for box in voxels.collision_boxes(*cell)]


def cells_in(box: Bounds) -> Iterator[Position]:
    x1, y1, z1, x2, y2, z2 = box
    return product(range(floor(x1), ceil(x2)), range(floor(y1), ceil(y2)), range(floor(z1), ceil(z2)))


def boxes_in(voxels: Voxels, box: Bounds) -> list[Bounds]:
    """The collision boxes that overlap a box."""
    x1, y1, z1, x2, y2, z2 = box
    cells = cells_in((x1, y1 - 0.5, z1, x2, y2, z2))  # a fence reaches half a block into the cell above
    boxes = []
    for cell in cells:
        if (block := voxels[cell]).boxes or block.joins:  # most are air
            boxes += _boxes_of(voxels, cell)
    return overlapping(boxes, box) if boxes else []


def overlapping(boxes: list[Bounds], box: Bounds) -> list[Bounds]:
    x1, y1, z1, x2, y2, z2 = box
    return [
        b for b in boxes if b[0] < x2 and b[3] > x1 and b[2] < z2 and b[5] > z1 and b[4] > y1 and b[1] < y2
    ]


def shifted(box: Bounds, dx: float, dy: float, dz: float) -> Bounds:
    x1, y1, z1, x2, y2, z2 = box
    return x1 + dx, y1 + dy, z1 + dz, x2 + dx, y2 + dy, z2 + dz


def shrunk(box: Bounds, sides: float, ends: float) -> Bounds:
    x1, y1, z1, x2, y2, z2 = box
    return x1 + sides, y1 + ends, z1 + sides, x2 - sides, y2 - ends, z2 - sides


def swept(box: Bounds, dx: float, dy: float, dz: float) -> Bounds:
    """All the space that a box may pass through in a move."""
    x1, y1, z1, x2, y2, z2 = box
    return (
        x1 + dx if dx < 0 else x1,
        y1 + dy if dy < 0 else y1,
        z1 + dz if dz < 0 else z1,
        x2 + dx if dx > 0 else x2,
        y2 + dy if dy > 0 else y2,
        z2 + dz if dz > 0 else z2,
    )


def neighbours(cell: Position) -> tuple[Position, ...]:
    x, y, z = cell
    return (x, y + 1, z), (x, y - 1, z), (x, y, z - 1), (x + 1, y, z), (x, y, z + 1), (x - 1, y, z)
