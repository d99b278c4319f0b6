"""Whether a body is in water or lava, and where the current takes it."""

from math import floor, hypot

from ..world.area import Position
from ..world.shapes import Bounds
from ..world.voxels import Voxels
from .collision import SKIN
from .floats import single
from .player import Player, Point
from .surroundings import cells_in, shrunk

_SHALLOWS = single(0.4)  # a liquid that wets only this much of the feet or the head has no hold
_LAVA_MARGIN = single(0.1)
FALLING = 8  # a liquid's data value is 0 at a source, grows as it thins out, and is 8 or more as it falls
_WATERFALL_PULL = 6.0
SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))


def water_cells(player: Player, voxels: Voxels) -> list[Position]:
    cells = cells_in(shrunk(player.box, SKIN, _SHALLOWS + SKIN))
    return [cell for cell in cells if voxels[cell].liquid == "water"]


def is_in_lava(player: Player, voxels: Voxels) -> bool:
    return any(
        voxels[cell].liquid == "lava" for cell in cells_in(shrunk(player.box, _LAVA_MARGIN, _SHALLOWS))
    )


def is_under_water(player: Player, voxels: Voxels) -> bool:
    x, y, z = player.eye
    cell = floor(x), floor(y), floor(z)
    thinness = _thinness(voxels, cell)
    return thinness is not None and y < cell[1] + 1 - thinness / (FALLING + 1)


def holds_liquid(voxels: Voxels, box: Bounds) -> bool:
    return any(voxels[cell].liquid for cell in cells_in(box))


def current(voxels: Voxels, cells: list[Position]) -> Point:
    """The direction in which these cells of water flow, taken together; zero in still water."""
    return _unit(*map(sum, zip(*(_flow(voxels, cell) for cell in cells), strict=True)))


def _flow(voxels: Voxels, cell: Position) -> Point:
    """Water flows to where it is thinner, and over edges."""
    x, y, z = cell
    here = _thinness(voxels, cell) or 0
    flow_x = flow_z = 0
    for dx, dz in SIDES:
        there = _thinness(voxels, (x + dx, y, z + dz))
        if there is None and not voxels.collision_boxes(x + dx, y, z + dz):
            below = _thinness(voxels, (x + dx, y - 1, z + dz))
            there = None if below is None else below + FALLING
        if there is not None:
            flow_x += dx * (there - here)
            flow_z += dz * (there - here)
    level = _unit(flow_x, 0.0, flow_z)
    walls = (voxels.collision_boxes(x + dx, y + dy, z + dz) for dx, dz in SIDES for dy in (0, 1))
    if voxels[cell].meta >= FALLING and any(walls):
        return _unit(level[0], -_WATERFALL_PULL, level[2])
    return level


def _thinness(voxels: Voxels, cell: Position) -> int | None:
    block = voxels[cell]
    if block.liquid != "water":
        return None
    return 0 if block.meta >= FALLING else block.meta


def _unit(x: float, y: float, z: float) -> Point:
    length = hypot(x, y, z)
    return (x / length, y / length, z / length) if length > 1e-4 else (0.0, 0.0, 0.0)
