"""Blocks that need another: a ladder its wall, a door its floor, a flower its soil.

Such a block breaks when a neighbour changes and it finds its support gone. So one that a mission draws in
mid-air stays until something is drawn next to it. Only torches and fire look as soon as they are set.
"""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from .. import limits
from ..world.area import Area, Position
from ..world.blocks import AIR, BLOCKS, Block
from ..world.joins import is_full_cube
from ..world.scenery import Box, Extent, Scenery
from ..world.shapes import STEPS
from ..world.voxels import Voxels
from .fire import has_fuel
from .surroundings import neighbours

_BELOW = (0, -1, 0)
_EARTH = ("grass", "dirt", "farmland")
_SOILS = {
    **dict.fromkeys(("sapling", "tallgrass", "yellow_flower", "red_flower"), _EARTH),
    **dict.fromkeys(("wheat", "carrots", "potatoes", "beetroots"), ("farmland",)),
    "double_plant": (*_EARTH, "double_plant"),
    "cactus": ("sand", "cactus"),
    "reeds": ("grass", "dirt", "sand", "reeds"),
    "waterlily": ("water", "flowing_water", "ice", "frosted_ice"),
}
_HANGS = re.compile(r"ladder|wall_sign|wall_banner|.*torch")
_STANDS = re.compile(
    r".*(_door|pressure_plate|rail|_mushroom|repeater|comparator)|standing_(sign|banner)"
    r"|carpet|snow_layer|fire|cake|deadbush|flower_pot|redstone_wire"
)
_SEE_THROUGH = ("leaves", "leaves2", "ice", "frosted_ice", "tnt", "glowstone", "sea_lantern")
_BOARDS = ("_sign", "_banner")  # they hold each other, though a body passes through them


@cache
def way_to_support(block: Block) -> Position | None:
    if _HANGS.fullmatch(block.kind):
        dx, dz = STEPS.get(block.properties.get("facing", ""), (0, 0))
        return (-dx, 0, -dz) if dx or dz else _BELOW
    return _BELOW if block.kind in _SOILS or _STANDS.fullmatch(block.kind) else None


def is_unsupported(voxels: Voxels, cell: Position) -> bool:
    (x, y, z), block = cell, voxels[cell]
    way = way_to_support(block)
    if way is None:
        return False
    if block.kind == "fire" and has_fuel(voxels, cell):
        return False
    if block.kind == "cactus" and any(_crowds(voxels[x + dx, y, z + dz]) for dx, dz in STEPS.values()):
        return True
    return not _holds(voxels[x + way[0], y + way[1], z + way[2]], block)


def break_as_drawn(scenery: Scenery, voxels: Voxels) -> list[tuple[Position, Block]]:
    """Takes away what the drawing has left without support, and returns it."""
    shaken: list[Position] = []
    lone: list[tuple[Position, int]] = []
    for number, box in enumerate(scenery.boxes, 1):
        if way := way_to_support(box.block):
            is_alone = box.y1 == box.y2 and box.area.longer_side == 1
            if is_alone and not box.block.kind.endswith(("torch", "fire")):
                lone += [(cell, number) for cell in _unsupported_in(voxels, box, way)]
            else:
                shaken += _unsupported_in(voxels, box, way)
    shaken += drawn_beside(scenery, lone)
    broken = []
    while shaken:
        if is_unsupported(voxels, cell := shaken.pop()):
            broken.append((cell, voxels[cell]))
            voxels[cell] = AIR
            shaken += neighbours(cell)
    return broken


def without_unsupported(scenery: Scenery) -> Scenery:
    """The scenery as it stands once the drawing is over."""
    if not any(way_to_support(box.block) for box in scenery.boxes):
        return scenery
    broken = break_as_drawn(scenery, scenery.voxels())
    gaps = (Box(Area(x, z, x, z), y, y, AIR) for (x, y, z), _ in broken)
    return scenery._replace(boxes=(*scenery.boxes, *gaps))


def drawn_beside(scenery: Scenery, cells: list[tuple[Position, int]]) -> Iterator[Position]:
    """Those cells, each drawn as box number so-and-so, at or next to which something is drawn later."""
    around = [(cell, near, since) for cell, since in cells for near in (cell, *neighbours(cell))]
    middles = [Extent((x + 0.5, y + 0.25, z + 0.5), 0.5, 0.5, since) for _, (x, y, z), since in around]
    return (around[index][0] for index in np.flatnonzero(scenery.deletes(middles)).tolist())


def _unsupported_in(voxels: Voxels, box: Box, way: Position) -> list[Position]:
    (x1, z1, x2, z2), y1, y2, block, _ = box
    supports = voxels.array((x1 + way[0], y1 + way[1], z1 + way[2]), (x2 + way[0], y2 + way[1], z2 + way[2]))
    present = np.unique(supports).tolist()
    doubtful = [each for each in present if block.kind == "cactus" or not _holds(BLOCKS[each], block)]
    if not doubtful:
        return []
    is_doubtful = np.isin(supports, doubtful)
    what = f"blocks of {block.name} with nothing to hold them"
    limits.require_within(int(is_doubtful.sum()), limits.DRAWN_SHAPES, what, "draw what they stand on")
    cells = [(x + x1, y + y1, z + z1) for x, y, z in np.argwhere(is_doubtful).tolist()]
    return [cell for cell in cells if voxels[cell] is block and is_unsupported(voxels, cell)]


def _holds(support: Block, block: Block) -> bool:
    if block.kind in _SOILS:
        return support.kind in _SOILS[block.kind]
    if block.kind == "carpet":
        return support is not AIR
    if block.kind.endswith(_BOARDS) and support.kind.endswith(_BOARDS):
        return True
    if block.kind.endswith(("ladder", "torch")) and way_to_support(block) != _BELOW:
        is_wall = is_full_cube(support) and support.kind not in _SEE_THROUGH
        return is_wall or support.joins == "stairs" or support.kind == "farmland"
    return bool(support.boxes) and support.kind != "ladder"


def _crowds(block: Block) -> bool:
    return block.liquid == "lava" or (
        bool(block.boxes) and block.kind not in ("carpet", "snow_layer", "ladder")
    )
