"""What is in the world besides blocks and the player: items, falling blocks, and mobs that stand still."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from math import dist, floor
from random import Random
from typing import cast
from uuid import UUID

from ..world.area import Position
from ..world.blocks import Block
from ..world.shapes import FULL, Bounds
from ..world.voxels import Voxels
from .collision import slide
from .health import VOID_DEPTH
from .items import Stack
from .liquids import current
from .mobs import MobType
from .motion import CURRENT
from .player import Point
from .surroundings import boxes_in, cells_in, swept

ITEM, FALLING_BLOCK = "Item", "FallingSand"
ITEM_SIZE, _FALLING_BLOCK_SIZE = 0.25, 0.98
ITEM_LIFETIME = 6000  # ticks
_WAKING_REACH = 3  # blocks
_CUBE = 4  # blocks a side
_GRAVITY, _DRAG = 0.04, 0.98
_SQUEEZE_SPEEDS, _SQUEEZE_DRAG = (0.1, 0.3), 0.75  # out of a block, and along the other two axes
_STILL = 1e-4  # blocks a tick
_STALLED_REACH, _STALLED_TICKS = 0.1, 20


@dataclass(eq=False, slots=True)
class Entity:
    kind: str  # ITEM, FALLING_BLOCK, or the name of a mob's type
    x: float
    y: float
    z: float
    velocity: Point = (0.0, 0.0, 0.0)
    yaw: float = 0.0
    pitch: float = 0.0
    stack: Stack | None = None  # of an item
    block: Block | None = None  # that is falling
    mob: MobType | None = None
    custom_name: str | None = None
    has_ai: bool = False
    line: int | None = None
    id: str = ""
    born: int = 0  # this and the next are in the world's total time
    collectable_from: int = 0
    on_ground: bool = False
    stalled: int = 0  # ticks since it last got further than _STALLED_REACH from its anchor
    anchor: Point = (0.0, 0.0, 0.0)

    @property
    def name(self) -> str:
        return self.stack.name if self.stack else self.custom_name or self.kind

    @property
    def size(self) -> tuple[float, float]:
        """Width and height."""
        if self.mob:
            return self.mob.width, self.mob.height
        return (ITEM_SIZE, ITEM_SIZE) if self.stack else (_FALLING_BLOCK_SIZE, _FALLING_BLOCK_SIZE)

    @property
    def box(self) -> Bounds:
        width, height = self.size
        half = width / 2
        return self.x - half, self.y, self.z - half, self.x + half, self.y + height, self.z + half

    @property
    def cell(self) -> Position:
        return floor(self.x), floor(self.y), floor(self.z)


class Entities:
    """In the order that they came. Only those that are moving cost any time.

    They are also filed by the cube of the world that they are in (a spatial hash), so that finding those near
    a place does not take longer as the world fills up. Whoever moves one must call `wake`.
    """

    def __init__(self) -> None:
        self._all: dict[Entity, int] = {}  # each with the version at which it came
        self._cubes: dict[Position, set[Entity]] = {}
        self._cube_of: dict[Entity, Position] = {}
        self.moving: dict[Entity, None] = {}
        self.version = 0  # rises whenever one comes, goes or changes cell

    def __iter__(self) -> Iterator[Entity]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    def __contains__(self, entity: Entity) -> bool:
        return entity in self._all

    def add(self, entity: Entity, now: int, rng: Random) -> None:
        entity.id, entity.born = new_id(rng), now
        self._all[entity] = self.version
        self.wake(entity)

    def remove(self, entity: Entity) -> None:
        del self._all[entity]
        self._unfile(entity)
        self.moving.pop(entity, None)
        self.version += 1

    def wake(self, entity: Entity) -> None:
        """It was moved, or the blocks around it have changed. A mob without AI hangs where it is put."""
        if entity.mob is None or entity.has_ai:
            self.moving[entity], entity.stalled = None, 0
        self._file(entity)

    def wake_around(self, cell: Position) -> None:
        """A block has changed."""
        for entity in self.within(cell, _WAKING_REACH):
            if entity not in self.moving or entity.stalled:
                self.wake(entity)

    def within(self, cell: Position, reach: float) -> list[Entity]:
        x, y, z = cell
        near: Iterable[Entity] = self._all
        if len(self._all) > (2 * reach / _CUBE + 2) ** 3:  # more than there are cubes to look into
            spans = (range(floor((at - reach) / _CUBE), floor((at + reach) / _CUBE) + 1) for at in cell)
            near = (each for cube in product(*spans) for each in self._cubes.get(cast(Position, cube), ()))
        found = [e for e in near if abs(e.x - x) < reach and abs(e.z - z) < reach and abs(e.y - y) < reach]
        return sorted(found, key=self._all.__getitem__)

    def fall(self, voxels: Voxels, rng: Random) -> list[Entity]:
        """Move all that move by one tick. Returns those that have come to rest."""
        resting = []
        for entity in list(self.moving):
            cell = entity.cell
            _advance(entity, voxels, rng)
            if entity.cell != cell:
                self._file(entity)
            block = voxels[entity.cell]
            burns = entity.stack and (block.liquid == "lava" or block.kind == "fire")
            if burns or entity.y < VOID_DEPTH:
                self.remove(entity)
            elif _has_settled(entity):
                entity.velocity = (0.0, 0.0, 0.0)
                del self.moving[entity]
                resting.append(entity)
        return resting

    def _file(self, entity: Entity) -> None:
        self._unfile(entity)
        x, y, z = entity.cell
        cube = self._cube_of[entity] = x // _CUBE, y // _CUBE, z // _CUBE
        self._cubes.setdefault(cube, set()).add(entity)
        self.version += 1

    def _unfile(self, entity: Entity) -> None:
        if cube := self._cube_of.pop(entity, None):
            self._cubes[cube].remove(entity)
            if not self._cubes[cube]:
                del self._cubes[cube]


def new_id(rng: Random) -> str:
    return str(UUID(int=rng.getrandbits(128), version=4))


def _has_settled(entity: Entity) -> bool:
    """It lies still, or a current only rocks it or holds it against a wall."""
    entity.stalled += 1
    if dist(point := (entity.x, entity.y, entity.z), entity.anchor) > _STALLED_REACH:
        entity.anchor, entity.stalled = point, 0
    is_still = abs(entity.velocity[0]) + abs(entity.velocity[2]) < _STILL
    return entity.on_ground and (is_still or entity.stalled > _STALLED_TICKS)


def _advance(entity: Entity, voxels: Voxels, rng: Random) -> None:
    vx, vy, vz = entity.velocity
    vy -= _GRAVITY
    box = entity.box
    if entity.stack and boxes_in(voxels, box):
        vx, vy, vz = dx, dy, dz = _squeezed_out(entity, (vx, vy, vz), voxels, rng)
    else:
        _, dx, dy, dz = slide(box, boxes_in(voxels, swept(box, vx, vy, vz)), vx, vy, vz)
    entity.x, entity.y, entity.z = entity.x + dx, round(entity.y + dy, 12), entity.z + dz
    entity.on_ground = vy < dy
    friction = _DRAG
    if entity.on_ground:
        friction *= voxels[floor(entity.x), floor(entity.y) - 1, floor(entity.z)].slipperiness
    entity.velocity = (
        vx * friction if dx == vx else 0.0,
        vy * _DRAG if dy == vy else 0.0,
        vz * friction if dz == vz else 0.0,
    )
    if entity.stack and (wet := [cell for cell in cells_in(entity.box) if voxels[cell].liquid == "water"]):
        vx, vy, vz = (
            own + CURRENT * push for own, push in zip(entity.velocity, current(voxels, wet), strict=True)
        )
        entity.velocity = vx, vy, vz


def _squeezed_out(item: Entity, velocity: Point, voxels: Voxels, rng: Random) -> Point:
    """An item inside a block drifts to the nearest open side, or else upwards."""
    x, y, z = item.cell
    inside = (item.x - x, item.y + ITEM_SIZE / 2 - y, item.z - z)
    ways = {
        (-1, 0, 0): inside[0],
        (1, 0, 0): 1 - inside[0],
        (0, 0, -1): inside[2],
        (0, 0, 1): 1 - inside[2],
        (0, 1, 0): 1 - inside[1],
    }
    open_ways = [way for way in ways if voxels[x + way[0], y + way[1], z + way[2]].boxes != FULL]
    way, speed = min(open_ways, key=ways.__getitem__, default=(0, 1, 0)), rng.uniform(*_SQUEEZE_SPEEDS)
    vx, vy, vz = (
        sign * speed if sign else _SQUEEZE_DRAG * old for sign, old in zip(way, velocity, strict=True)
    )
    return vx, vy, vz
