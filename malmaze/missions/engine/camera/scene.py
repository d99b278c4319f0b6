"""The blocks around a viewpoint, in the arrays that the ray caster reads.

Sections that are alike are prepared and held once, so flat ground costs next to nothing however far it goes.
"""

from functools import cache, lru_cache
from itertools import pairwise, product
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ...world.area import Position
from ...world.blocks import AIR, BLOCKS, Block
from ...world.shapes import FULL, Shape
from ...world.voxels import SIDE, Numbers, Voxels
from .empty_boxes import find_empty_boxes
from .looks import INVISIBLE, Look, look_of, shape_of, surface_of

_STRIDE = 4  # a scene serves every viewpoint within a square of this many sections
_SCENES_KEPT = 4  # of each world, since a vector environment draws from many worlds in turn
_LOOKS: list[Look] = []
_scenes: WeakKeyDictionary[Voxels, dict[tuple[int, int, int], Scene]] = WeakKeyDictionary()


class Scene(NamedTuple):
    origin: Position  # of the lowest corner
    top: int  # above the origin; nothing is higher
    arrays: tuple[NDArray[np.generic], ...]  # the first arguments of caster.cast
    map_colours: NDArray[np.uint8]  # by look


class _Section(NamedTuple):
    codes: NDArray[np.int32]  # see caster.py
    top: int  # of its highest block, or 0
    joined: list[list[int]]  # the cells whose shape depends on their neighbours


def scene_around(frozen: Voxels, x: float, z: float, distance: float) -> Scene:
    """`frozen` must never change."""
    square = SIDE * _STRIDE
    key = int((x + SIDE) // square), int((z + SIDE) // square), -int(-distance // SIDE)
    scenes = _scenes.setdefault(frozen, {})
    if key not in scenes:
        if len(scenes) == _SCENES_KEPT:
            del scenes[next(iter(scenes))]
        scenes[key] = _scene(frozen, *key)
    return scenes[key]


def _scene(voxels: Voxels, square_x: int, square_z: int, reach: int) -> Scene:
    xs, zs = (
        range(square * _STRIDE - 1 - reach, (square + 1) * _STRIDE - 1 + reach)
        for square in (square_x, square_z)
    )
    ys = range(voxels.heights[0] // SIDE, voxels.heights[-1] // SIDE + 1)
    pool: list[NDArray[np.int32]] = []
    known: dict[
        tuple[int, int], tuple[int, _Section, Numbers, Numbers]
    ] = {}  # the arrays keep their ids taken
    table, top = [], 1
    for x, z in product(xs, zs):
        column = [voxels.section((x, y, z)) for y in range(ys.start, ys.stop + 1)]
        for level, (numbers, above) in enumerate(pairwise(column)):
            key = id(numbers), id(above)
            if key not in known:
                section = _section(np.concatenate((numbers, above[:, :1]), axis=1).tobytes())
                known[key] = len(pool), section, numbers, above
                pool.append(section.codes)
            index, section, _, _ = known[key]
            if section.joined:
                index = len(pool)
                pool.append(_with_joins(section, voxels, (x * SIDE, ys[level] * SIDE, z * SIDE)))
            table.append(index)
            if section.top:
                top = max(top, level * SIDE + section.top)
    sections = np.array(table, np.int32).reshape(len(xs), len(zs), len(ys))
    _look_number(AIR, FULL)  # the tables are never empty
    facts, boxes, textures, map_colours = _look_tables(len(_LOOKS))
    origin = xs.start * SIDE, ys.start * SIDE, zs.start * SIDE
    return Scene(
        origin, top, (sections, np.stack(pool).reshape(len(pool), -1), facts, boxes, textures), map_colours
    )


@lru_cache(2048)
def _section(content: bytes) -> _Section:
    """From the block numbers of a section and of the layer above it."""
    numbers = np.frombuffer(content, np.uint16).reshape(SIDE, SIDE + 1, SIDE)
    own = numbers[:, :-1]
    blocks = [BLOCKS[number] for number in np.unique(numbers).tolist()]
    codes = np.zeros(own.shape, np.int32)
    for block in blocks:
        if block.kind not in INVISIBLE:
            cells = own == block.number
            codes[cells] = ~_look_number(block, shape_of(block))
            if block.liquid:
                is_covered = np.isin(numbers[:, 1:], [each.number for each in blocks if each.liquid])
                codes[cells & ~is_covered] = ~_look_number(block, surface_of(block))
    top = int(np.nonzero(codes)[1].max(initial=-1)) + 1
    find_empty_boxes(codes)
    joined = np.argwhere(np.isin(own, [block.number for block in blocks if block.joins]))
    return _Section(codes, top, joined.tolist())


def _with_joins(section: _Section, voxels: Voxels, corner: Position) -> NDArray[np.int32]:
    codes = section.codes.copy()
    for x, y, z in section.joined:
        cell = corner[0] + x, corner[1] + y, corner[2] + z
        # A fence looks one block high, though it stops a body at one and a half.
        shape = tuple((*box[:4], min(box[4], 1.0), box[5]) for box in voxels.collision_boxes(*cell))
        codes[x, y, z] = ~_look_number(voxels[cell], shape)
    return codes


@cache
def _look_number(block: Block, shape: Shape) -> int:
    _LOOKS.append(look_of(block, shape))
    return len(_LOOKS) - 1


@lru_cache(1)
def _look_tables(
    count: int,
) -> tuple[NDArray[np.int32], NDArray[np.float64], NDArray[np.float32], NDArray[np.uint8]]:
    looks = _LOOKS[:count]
    facts, boxes = [], [*FULL]
    for look in looks:
        first = len(boxes)
        if look.shape != FULL:
            boxes += look.shape
        facts.append((first, len(boxes), look.glows, look.substance))
    textures = np.stack([look.texture.reshape(-1, 4) for look in looks])
    map_colours = np.array([look.map_colour for look in looks], np.uint8)
    return np.array(facts, np.int32), np.array(boxes, np.float64), textures, map_colours
