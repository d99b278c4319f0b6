"""How water and lava flow.

A liquid block has a level: 0 at a source, rising with the distance from it to 7, and 8 more while it falls.
At its turn a block takes the level that its neighbours can feed, and then pours down if it can. If not, it
spreads sideways, towards the nearest drop within a few blocks, or else all ways.
"""

from ..world.area import Position
from ..world.blocks import AIR, Block
from ..world.voxels import Voxels
from .digging import spill_drops
from .liquids import FALLING, SIDES
from .state import State

DELAYS = {"water": 5, "lava": 30}  # ticks for each block
_STEPS = {"water": 1, "lava": 2}  # levels for each block
_DROP_SEARCH = {"water": 4, "lava": 2}  # blocks beyond the first
_THICKEST_COBBLE = 4  # thinner lava is not hardened by water
_DAMS = (
    "standing_sign",
    "wall_sign",
    "standing_banner",
    "wall_banner",
    "reeds",
    "portal",
    "end_portal",
    "structure_void",
)
_TOO_FRAIL = ("carpet", "snow_layer", "web", "flower_pot", "skull", "end_rod", "waterlily")


def is_washed_away(block: Block) -> bool:
    """Whether a liquid takes its place: air, plants, torches and the like."""
    is_frail = block.kind in _TOO_FRAIL or not (block.boxes or block.liquid)
    return is_frail and block.kind not in _DAMS and not block.kind.endswith(("pressure_plate", "fence_gate"))


def harden(state: State, cell: Position) -> bool:
    """Lava with water beside or above it turns to stone."""
    (x, y, z), level = cell, state.voxels[cell].meta
    around = [(x, y + 1, z), *((x + dx, y, z + dz) for dx, dz in SIDES)]
    if level > _THICKEST_COBBLE or not any(state.voxels[each].liquid == "water" for each in around):
        return False
    state.set_block(cell, Block("cobblestone" if level else "obsidian"))
    return True


def spread(state: State, cell: Position) -> None:
    voxels, (x, y, z) = state.voxels, cell
    block, below = voxels[cell], (x, y - 1, z)
    liquid = block.liquid
    assert liquid
    level = _fed_level(voxels, cell, liquid) if block.meta else 0
    if level is None:
        state.set_block(cell, AIR)
        return
    if level != block.meta:
        state.set_block(cell, Block.from_meta(f"flowing_{liquid}", level))
    elif block.kind != liquid:
        voxels[cell] = Block.from_meta(liquid, level)  # it has settled, which wakes no neighbour

    if liquid == "lava" and voxels[below].liquid == "water":
        state.set_block(below, Block("stone"))
    elif is_washed_away(voxels[below]):
        _pour(state, below, liquid, level | FALLING)
    elif level == 0 or _is_dam(voxels[below]):
        thinner = 1 if level >= FALLING else level + _STEPS[liquid]
        for side in _ways_on(voxels, cell, liquid) if thinner < FALLING else ():
            if is_washed_away(voxels[side]):
                _pour(state, side, liquid, thinner)


def _pour(state: State, cell: Position, liquid: str, level: int) -> None:
    if liquid == "water" and state.voxels[cell] is not AIR:
        spill_drops(state, cell, state.voxels[cell])
    state.set_block(cell, Block.from_meta(f"flowing_{liquid}", level))


def _is_dam(block: Block) -> bool:
    return not (block.liquid or is_washed_away(block))


def _fed_level(voxels: Voxels, cell: Position, liquid: str) -> int | None:
    """None if it dries up."""
    x, y, z = cell
    beside = [block.meta for dx, dz in SIDES if (block := voxels[x + dx, y, z + dz]).liquid == liquid]
    above, below = voxels[x, y + 1, z], voxels[x, y - 1, z]
    is_held_up = _is_dam(below) or (below.liquid == liquid and below.meta == 0)
    if liquid == "water" and beside.count(0) >= 2 and is_held_up:
        return 0
    if above.liquid == liquid:
        return above.meta | FALLING
    level = min((each if each < FALLING else 0 for each in beside), default=FALLING) + _STEPS[liquid]
    return level if level < FALLING else None


def _ways_on(voxels: Voxels, cell: Position, liquid: str) -> list[Position]:
    """The neighbouring cells that are nearest to a drop."""
    distances = {
        side: _distance_to_drop(voxels, side, cell, liquid) for side in _open_sides(voxels, cell, liquid)
    }
    return [side for side, distance in distances.items() if distance == min(distances.values())]


def _open_sides(voxels: Voxels, cell: Position, liquid: str) -> list[Position]:
    sides = [(cell[0] + dx, cell[1], cell[2] + dz) for dx, dz in SIDES]
    return [
        side
        for side in sides
        if not _is_dam(block := voxels[side]) and (block.liquid, block.meta) != (liquid, 0)
    ]


def _distance_to_drop(voxels: Voxels, start: Position, source: Position, liquid: str) -> int:
    """A breadth-first search."""
    frontier, seen = [start], {start, source}
    for distance in range(_DROP_SEARCH[liquid] + 1):
        if any(not _is_dam(voxels[x, y - 1, z]) for x, y, z in frontier):
            return distance
        frontier = list({side for cell in frontier for side in _open_sides(voxels, cell, liquid)} - seen)
        seen.update(frontier)
    return _DROP_SEARCH[liquid] + 1
