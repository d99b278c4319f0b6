"""The shapes of a DrawingDecorator, as boxes."""

from collections.abc import Iterable, Iterator
from math import isqrt

import numpy as np

from ... import limits
from ...world.area import Area
from ...world.blocks import BLOCK_TYPES, COLOURS, Block
from ...world.scenery import WORLD_HEIGHT, Box
from .markup import Node

_HARMLESS = (
    *("Bat", "Chicken", "Cow", "Donkey", "Horse", "Llama", "Mule", "MushroomCow", "Ozelot", "Pig", "Rabbit"),
    *("Sheep", "SkeletonHorse", "SnowMan", "Squid", "Villager", "VillagerGolem", "Wolf", "ZombieHorse"),
)


class Canvas:
    """All that a mission has drawn so far. It refuses a drawing as soon as that is too large."""

    def __init__(self) -> None:
        self.boxes: list[Box] = []
        self.items: set[str] = set()
        self.entities: list[Node] = []
        self.area: Area | None = None
        self.maze_cells = self._blocks = self._shapes = 0

    def cover(self, node: Node, area: Area) -> Area:
        self.area = area.joined(self.area or area)
        columns = self.area.width * self.area.depth
        node.require_within(columns, limits.ARENA_COLUMNS, "columns in the arena", "draw a smaller one")
        return self.area

    def add(self, node: Node, boxes: Iterable[Box]) -> None:
        for area, y1, y2, block, line in boxes:
            self._shapes += 1
            if y2 >= 0 and y1 < WORLD_HEIGHT:  # Minecraft ignores what is drawn above or below its world
                box = Box(area, max(y1, 0), min(y2, WORLD_HEIGHT - 1), block, line)
                if not (self.area and self.area.covers(area)):
                    self.cover(node, area)
                self._blocks += area.width * area.depth * (box.y2 - box.y1 + 1)
                self.boxes.append(box)
            node.require_within(self._blocks, limits.DRAWN_BLOCKS, "blocks drawn", "draw less")
            node.require_within(self._shapes, limits.DRAWN_SHAPES, "cuboids and columns drawn", "draw less")

    def draw(self, shape: Node) -> None:
        if shape.tag == "DrawItem":
            self.items.add(shape.text("type").strip())
        elif shape.tag == "DrawEntity":
            if (kind := shape.text("type").strip()) not in _HARMLESS:
                raise shape.mistake(
                    f"DrawEntity: a {kind[:40]} acts by itself and is not simulated; remove it"
                )
            self.entities.append(shape)
        elif shape.tag in _SHAPES:
            self.add(shape, _SHAPES[shape.tag](shape))
        else:
            raise shape.mistake(f"{shape.tag} is not a drawing element of Malmo; remove it")


def _block(shape: Node, attribute: str = "type") -> Block:
    colours = shape.choices("colour", COLOURS, "")
    return Block(
        shape.choice(attribute, BLOCK_TYPES), (*colours, None)[0], shape.text("variant", "").strip() or None
    )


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
    shape.require_within(max(2 * radius + 1, 0) ** 2, limits.ARENA_COLUMNS, "columns", "draw a smaller one")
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
    shape.require_within(steps, limits.ARENA_COLUMNS, "blocks in a line", "draw a shorter one")
    along = np.arange(steps + 1, dtype=np.float32)[:, None] * (span.astype(np.float32) / np.float32(steps))
    before = first
    for x, y, z in np.floor((np.array(first, np.float32) + along).astype(float) + 0.5).astype(int).tolist():
        for row in {z, before[2] if x != before[0] else z}:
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
