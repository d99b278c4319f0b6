"""The shapes of a DrawingDecorator, as boxes."""

from collections.abc import Iterable, Iterator
from itertools import product
from math import isqrt

import numpy as np

from ... import limits
from ...world.area import Area, Position
from ...world.blocks import BLOCK_TYPES, COLOURS, Block
from ...world.scenery import Box, Scenery
from ...world.voxels import SIDE, WORLD_HEIGHT
from .markup import Node

_FACES = ("DOWN", "UP", "NORTH", "SOUTH", "WEST", "EAST", "UP_X", "DOWN_X", "UP_Z", "DOWN_Z")
_ENTITIES = ("DrawItem", "DrawEntity")
_FILLED = ("DrawContainer", "DrawSign")  # blocks with something in them


class Canvas:
    """All that a mission has drawn so far. It refuses a drawing as soon as that is too large."""

    def __init__(self) -> None:
        self.boxes: list[Box] = []
        self.things: list[tuple[int, Node]] = []  # entities, containers and signs, after so many boxes
        self.area: Area | None = None
        self.maze_cells = self._blocks = self._shapes = 0
        self._sections: set[Position] = set()
        self._sparing: set[int] = set()

    def scenery(self, generator: str, layers: tuple[Block, ...], arena: Area) -> Scenery:
        return Scenery(generator, layers, tuple(self.boxes), arena, sparing=frozenset(self._sparing))

    def add(self, node: Node, boxes: Iterable[Box]) -> None:
        for area, y1, y2, block, line in boxes:
            self._shapes += 1
            if y2 >= 0 and y1 < WORLD_HEIGHT:  # Minecraft ignores what is drawn above or below its world
                box = Box(area, max(y1, 0), min(y2, WORLD_HEIGHT - 1), block, line)
                self._count(node, box)
                if not (self.area and self.area.covers(area)):
                    self.area = area.joined(self.area or area)
                self.boxes.append(box)
            node.require_within(self._shapes, limits.DRAWN_SHAPES, "cuboids and columns drawn", "draw less")

    def _count(self, node: Node, box: Box) -> None:
        """Memory goes by the sections drawn in. Time goes by the blocks, or for a thin box by sections."""
        (x1, z1, x2, z2), y1, y2, _, _ = box
        xs = range(x1 // SIDE, x2 // SIDE + 1)
        ys = range(y1 // SIDE, y2 // SIDE + 1)
        zs = range(z1 // SIDE, z2 // SIDE + 1)
        sections = len(xs) * len(ys) * len(zs)
        if sections <= limits.DRAWN_SECTIONS:
            self._sections.update(product(xs, ys, zs))
        what = "sections of 16 x 16 x 16 drawn in"
        node.require_within(max(sections, len(self._sections)), limits.DRAWN_SECTIONS, what, "draw less")
        self._blocks += max((x2 - x1 + 1) * (z2 - z1 + 1) * (y2 - y1 + 1), sections * SIDE**2)
        node.require_within(self._blocks, limits.DRAWN_BLOCKS, "blocks drawn", "draw less")

    def draw(self, shape: Node) -> None:
        tag, before = shape.tag, len(self.boxes)
        if tag in _SHAPES:
            self.add(shape, _SHAPES[tag](shape))
        elif tag not in _ENTITIES:
            raise shape.mistake(f"{tag} is not a drawing element of Malmo; remove it")
        if tag in _FILLED:
            self._sparing.update(range(before, len(self.boxes)))
        if tag in _FILLED or tag in _ENTITIES:
            self.things.append((len(self.boxes), shape))


def _block(shape: Node, attribute: str = "type") -> Block:
    name = shape.choice(attribute, BLOCK_TYPES)
    if name == "standing_sign" and shape.tag == "DrawSign":
        return Block.from_meta(name, shape.whole("rotation", 0))
    colour = shape.choice("colour", COLOURS) if shape.element.get("colour") else None
    face = shape.choice("face", _FACES) if shape.element.get("face") else None
    variant = shape.text("variant", "").strip() or None
    return Block(name, colour, variant, face if face and shape.tag != "DrawSphere" else None)  # as in Malmo


def _point(shape: Node, suffix: str = "") -> tuple[int, int, int]:
    return shape.whole("x" + suffix), shape.whole("y" + suffix), shape.whole("z" + suffix)


def _single(shape: Node) -> Iterator[Box]:
    x, y, z = _point(shape)
    yield Box(Area(x, z, x, z), y, y, _block(shape), shape.line)


def _cuboid(shape: Node) -> Iterator[Box]:
    (x1, y1, z1), (x2, y2, z2) = _point(shape, "1"), _point(shape, "2")
    yield Box(Area.around([(x1, z1), (x2, z2)]), min(y1, y2), max(y1, y2), _block(shape), shape.line)


def _sphere(shape: Node) -> Iterator[Box]:
    (x, y, z), radius, block = _point(shape), shape.whole("radius"), _block(shape)
    shape.require_within(max(2 * radius + 1, 0) ** 2, limits.DRAWN_SHAPES, "columns", "draw a smaller one")
    for dx, dz in Area(0, 0, 0, 0).grown(radius).places():
        if (room := radius**2 - dx**2 - dz**2) >= 0:
            yield Box(
                Area(x + dx, z + dz, x + dx, z + dz), y - isqrt(room), y + isqrt(room), block, shape.line
            )


def _line(shape: Node) -> Iterator[Box]:
    """Malmo steps in single precision, rounds halves up, and fills each diagonal so that it can be walked."""
    first, last, block = _point(shape, "1"), _point(shape, "2"), _block(shape)
    stair = _block(shape, "steptype") if shape.text("steptype", "") else block
    span = np.subtract(last, first)
    steps = max(1, int(abs(span).max()))
    shape.require_within(steps, limits.DRAWN_SHAPES, "blocks in a line", "draw a shorter one")
    along = np.arange(steps + 1, dtype=np.float32)[:, None] * (span.astype(np.float32) / np.float32(steps))
    before = first
    for x, y, z in np.floor((np.array(first, np.float32) + along).astype(float) + 0.5).astype(int).tolist():
        for row in dict.fromkeys((z, before[2] if x != before[0] else z)):
            yield Box(Area(x, row, x, row), y, y, block if y == before[1] else stair, shape.line)
        before = (x, y, z)


_SHAPES = {
    "DrawBlock": _single,
    "DrawContainer": _single,
    "DrawSign": _single,
    "DrawCuboid": _cuboid,
    "DrawSphere": _sphere,
    "DrawLine": _line,
}
