"""The blocks of a maze, with the handlers that make something of them. Its arena's edge is a wall."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np

from .. import limits
from ..engine.handlers import Handlers, Marker, Quit, Reward
from ..engine.player import CREATIVE, MORTAL_MODES
from ..world.area import Area, Place, Position
from ..world.blocks import AIR, BARRIER, BLOCKS, Block
from ..world.scenery import Scenery, ring
from ..world.section import Section
from ..world.voxels import SIDE, Numbers, Voxels, where
from .actions import DIRECTIONS, LONGEST_REACH
from .column import Column, Stack
from .tiles import LevelMap
from .touches import Effects

PATCH = 64  # columns a side of the squares in which blocks are read as arrays
_CHUNKS_KEPT = 256  # enough for a row across the widest arena
_HEADROOM = 4  # of a jumping body, above its floor


class _Chunk(NamedTuple):
    """Its distinct columns, each a row by height. A level has few, however large it is."""

    rows: list[int]  # by x, then z
    numbers: Numbers
    solid: np.ndarray  # as bits
    is_active: np.ndarray  # it sets off a handler, or it kills


class World(dict[Place, Column]):
    """The column at each place, made when first asked for."""

    def __init__(
        self,
        scenery: Scenery,
        handlers: Handlers,
        mode: str = CREATIVE,
        level_map: LevelMap | None = None,
        can_drown: bool = True,
    ):
        super().__init__()
        self.scenery, self.handlers, self.mode, self.level_map = scenery, handlers, mode, level_map
        self.can_hurt = mode in MORTAL_MODES
        self.can_drown = can_drown and self.can_hurt
        self.effects = Effects(handlers)
        self._walled_patches: set[Place] = set()
        self._chunks: dict[Place, _Chunk] = {}
        self._stacks: dict[bytes, Stack] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the columns, since newer blocks have other numbers in another process."""
        return World, (self.scenery, self.handlers, self.mode, self.level_map, self.can_drown)

    @property
    def section(self) -> Section | None:
        """The part of a saved world that the rest is drawn on."""
        return self.scenery.ground if isinstance(self.scenery.ground, Section) else None

    @cached_property
    def voxels(self) -> Voxels:
        voxels = self.scenery.voxels()
        if self.level_map:
            self.level_map.draw(voxels)
        return voxels

    def voxels_around(self, x: int, z: int) -> Voxels:
        """For the engine to play in: with the arena's edge built, as far as it is near this column."""
        voxels, patch = self._walled_voxels, self.patch_of(x, z)
        if patch not in self._walled_patches:
            self._walled_patches.add(patch)
            near, heights = self.area_of(patch).grown(LONGEST_REACH + 1), voxels.heights
            for wall in ring(self.scenery.arena, heights.start, heights.stop + _HEADROOM, BARRIER):
                x1, z1, x2, z2 = wall.area.clipped(near)
                if x1 <= x2 and z1 <= z2:
                    voxels.fill((x1, wall.y1, z1), (x2, wall.y2, z2), wall.block)
        return voxels

    @cached_property
    def _walled_voxels(self) -> Voxels:
        return self.voxels.copy()

    @cached_property
    def palette(self) -> list[Block]:
        """Every block that is drawn, though it may be drawn over."""
        tiles = self.level_map.blocks if self.level_map else ()
        ground = self.section.palette if self.section else self.scenery.layers
        return list(dict.fromkeys([AIR, *ground, *(box.block for box in self.scenery.boxes), *tiles]))

    @cached_property
    def markers(self) -> dict[Place, tuple[Reward | Quit, ...]]:
        """The rules that go by position, in each column that they reach."""
        markers: dict[Place, tuple[Reward | Quit, ...]] = {}
        rules: tuple[Reward | Quit, ...] = (*self.handlers.rewards, *self.handlers.quits)
        for rule in rules:
            if isinstance(rule.trigger, Marker):
                for place in _reached_by(rule.trigger, self.scenery.arena):
                    markers[place] = (*markers.get(place, ()), rule)
        return markers

    @cached_property
    def goal_places(self) -> frozenset[Place]:
        goals = (rule for rule in self.handlers.quits if rule.is_goal)
        return frozenset(place for rule in goals for place in self.places_of(rule))

    def places_of(self, rule: Quit) -> list[Place]:
        """The columns that hold a quit rule's block, or that its marker reaches."""
        if isinstance(rule.trigger, Marker):
            return _reached_by(rule.trigger, self.scenery.arena)
        blocks = {block for block in self.palette if rule.trigger.covers(block, lenient=True)}
        places: list[Place] = []
        for low, high in self._boxes_around(blocks):
            holds = where(self.voxels.array(low, high), blocks.__contains__).any(axis=1)
            places += [(low[0] + x, low[2] + z) for x, z in np.argwhere(holds).tolist()]
            limits.require_within(len(places), limits.REACHED_CELLS, "columns with a goal", "draw fewer")
        return sorted(places)

    def _boxes_around(self, blocks: Collection[Block]) -> Iterator[tuple[Position, Position]]:
        """The corners of boxes, one a patch, that hold all of these blocks in the arena."""
        scenery = self.scenery
        parts = [(box.area, box.y1, box.y2) for box in scenery.boxes if box.block in blocks]
        if any(block in blocks for block in (AIR, *scenery.layers)):
            parts.append((scenery.arena, 0, scenery.height))
        if self.level_map and any(block in blocks for block in self.level_map.blocks):
            parts.append((self.level_map.area, *self.level_map.heights))
        for first, last in self.section.boxes_holding(blocks) if self.section else ():
            parts.append((Area(*first[::2], *last[::2]), first[1], last[1]))
        spans: dict[Place, tuple[int, int]] = {}
        for area, y1, y2 in parts:
            for patch in self._patches_in(area):
                low, high = spans.get(patch, (y1, y2))
                spans[patch] = min(low, y1), max(high, y2)
        for patch, (y1, y2) in spans.items():
            x1, z1, x2, z2 = self.area_of(patch)
            yield (x1, y1, z1), (x2, y2, z2)

    def bare_columns_around(self, x: int, z: int) -> int:
        """Those of the patches with nothing in them that hang together with this column's own."""
        bare, first = self._bare_patches, self.patch_of(x, z)
        joined = [first] if first in bare else []
        seen = set(joined)
        for east, south in joined:
            for dx, dz in DIRECTIONS.values():
                if (patch := (east + dx, south + dz)) in bare and patch not in seen:
                    seen.add(patch)
                    joined.append(patch)
        return sum(area.width * area.depth for area in map(self.area_of, joined))

    @cached_property
    def _bare_patches(self) -> set[Place]:
        """They are looked for only in a flat world that may be too wide to search."""
        arena = self.scenery.arena
        if self.scenery.ground or arena.width * arena.depth <= limits.REACHED_CELLS:
            return set()
        bare = set(self._patches_in(arena))
        for area in {box.area for box in self.scenery.boxes}:
            bare.difference_update(self._patches_in(area))
        return bare - {self.patch_of(*place) for place in self.markers}

    def _patches_in(self, area: Area) -> Iterable[Place]:
        x1, z1, x2, z2 = area.clipped(self.scenery.arena)
        return Area(*self.patch_of(x1, z1), *self.patch_of(x2, z2)).places() if x1 <= x2 and z1 <= z2 else ()

    def patch_of(self, x: int, z: int) -> Place:
        arena = self.scenery.arena
        return (x - arena.x1) // PATCH, (z - arena.z1) // PATCH

    def area_of(self, patch: Place) -> Area:
        arena = self.scenery.arena
        x, z = arena.x1 + patch[0] * PATCH, arena.z1 + patch[1] * PATCH
        return Area(x, z, x + PATCH - 1, z + PATCH - 1).clipped(arena)

    def array(self, area: Area, y1: int, y2: int) -> Numbers:
        """Block numbers by x, z and height, with barriers outside the arena."""
        numbers = np.full((area.width, area.depth, y2 - y1 + 1), BARRIER.number, np.uint16)
        x1, z1, x2, z2 = area.clipped(self.scenery.arena)
        if x1 <= x2 and z1 <= z2:
            inside = self.voxels.array((x1, y1, z1), (x2, y2, z2)).transpose(0, 2, 1)
            numbers[x1 - area.x1 : x2 - area.x1 + 1, z1 - area.z1 : z2 - area.z1 + 1] = inside
        return numbers

    def __missing__(self, place: Place) -> Column:
        column = self[place] = Column(
            place, self._stack_at(*place), self.handlers, self.markers.get(place, ())
        )
        return column

    def number_columns(self, area: Area) -> np.ndarray:
        """By x and z, a number that only columns with the same blocks share. It is never negative."""
        heights, numbers = self.voxels.heights, np.empty((area.width, area.depth), np.int64)
        distinct: dict[bytes, int] = {}
        for x in range(area.x1, area.x2 + 1, SIDE):  # a strip at a time, since the whole may be large
            strip = Area(x, area.z1, x + SIDE - 1, area.z2).clipped(area)
            columns = _as_bytes(self.array(strip, heights[0], heights[-1]))
            found = [distinct.setdefault(column, len(distinct)) for column in columns]
            numbers[x - area.x1 :][: strip.width] = np.reshape(found, (strip.width, strip.depth))
        return numbers

    def forget_columns(self) -> None:
        """Free their memory. Any that is asked for again is made again."""
        self.clear()
        self._chunks.clear()
        self._stacks.clear()

    def _stack_at(self, x: int, z: int) -> Stack:
        heights = self.voxels.heights
        if not self.scenery.arena.holds(x, z):
            return Stack(heights.start, np.broadcast_to(BARRIER.number, len(heights)), solid=-1, effects={})
        west, north = corner = x - x % SIDE, z - z % SIDE
        if corner not in self._chunks:
            if len(self._chunks) >= _CHUNKS_KEPT:
                self._chunks.clear()
            self._chunks[corner] = self._read_chunk(Area(west, north, west + SIDE - 1, north + SIDE - 1))
        chunk = self._chunks[corner]
        row = chunk.rows[(x - west) * SIDE + z - north]
        key = chunk.numbers[row].tobytes()
        if key not in self._stacks:
            numbers = np.frombuffer(key, np.uint16)
            indices = chunk.is_active[row].nonzero()[0].tolist()
            active = {heights[index]: BLOCKS[numbers.item(index)] for index in indices}
            self._stacks[key] = Stack(
                heights.start,
                numbers,
                solid=int.from_bytes(chunk.solid[row].tobytes(), "little"),
                effects={y: effect for y, block in active.items() if (effect := self.effects[block])},
                deadly=frozenset(y for y, block in active.items() if self._kills(block)),
            )
        return self._stacks[key]

    def _read_chunk(self, area: Area) -> _Chunk:
        heights = self.voxels.heights
        columns = self.array(area, heights[0], heights[-1])
        distinct: dict[bytes, int] = {}
        rows = [distinct.setdefault(column, len(distinct)) for column in _as_bytes(columns)]
        numbers = np.frombuffer(b"".join(distinct), np.uint16).reshape(len(distinct), -1)
        return _Chunk(
            rows,
            numbers,
            np.packbits(where(numbers, lambda block: block.is_solid), axis=1, bitorder="little"),
            where(numbers, lambda block: bool(self.effects[block]) or self._kills(block)),
        )

    def _kills(self, block: Block) -> bool:
        return self.can_hurt and block.liquid == "lava"


def _as_bytes(columns: Numbers) -> list[bytes]:
    as_bytes: list[bytes] = columns.view(f"V{columns.shape[2] * columns.itemsize}").ravel().tolist()
    return as_bytes


def _reached_by(marker: Marker, arena: Area) -> list[Place]:
    x, z = floor(marker.x), floor(marker.z)
    near = Area(x, z, x, z).grown(ceil(marker.tolerance)).clipped(arena)
    return [(x, z) for x, z in near.places() if marker.is_reached(x + 0.5, marker.y, z + 0.5)]
