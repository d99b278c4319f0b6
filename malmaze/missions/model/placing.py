"""Putting the agent, or a goal, somewhere in a world."""

from math import floor
from typing import NamedTuple

from ..engine.handlers import DIED
from ..engine.player import Point
from ..world.area import Position
from ..world.voxels import where
from .played import STUCK, play_placement, plays_as_on_top, resting_height
from .terrain import World

_LEAVES = ("leaves", "leaves2")


class Start(NamedTuple):
    placement: Point  # in the middle of its column
    position: Position  # where the agent comes to rest
    problem: str | None = None


def place_agent(world: World, point: Point) -> Start:
    heights = world.voxels.heights
    height = min(max(point[1], heights.start), heights.stop)
    x, y, z = cell = floor(point[0]), floor(height), floor(point[2])
    placement = x + 0.5, height, z + 0.5
    buried = Start(
        placement, cell, f"the start at {list(cell)} is inside a solid block; draw air there, or move it"
    )
    if any(world.voxels[x, level, z].shape == "cube" for level in (y, y + 1)):
        return buried
    landing = play_placement(world, placement)
    if landing.reason == STUCK:
        return buried
    if landing.ending:
        cause = (
            "there is no safe floor under it" if landing.reason == DIED else f"it sets off '{landing.reason}'"
        )
        problem = f"the start at {list(cell)} ends the run at once, since {cause}; move it, or draw a floor"
        return Start(placement, cell, problem)
    if landing.position == cell and not plays_as_on_top(world, cell, height):
        return buried
    return Start(placement, landing.position)


def surface_height(world: World, x: int, z: int) -> float | None:
    """The highest y at which a body can rest in this column; but under a tree, that of the ground."""
    voxels = world.voxels
    supports = where(voxels.column(x, z), lambda block: bool(block.boxes or block.joins))
    treetop = None
    for index in supports.nonzero()[0][::-1].tolist():
        y = voxels.heights[index]
        height = resting_height(voxels, (x, y + 1, z))
        height = resting_height(voxels, (x, y, z)) if height is None else height
        if any(voxels[x, level, z].kind in _LEAVES for level in (y, y - (voxels[x, y, z].shape != "cube"))):
            treetop = height if treetop is None else treetop  # of the leaves, or of the snow on them
        elif height is not None or treetop is not None:
            return treetop if height is None else height
    return treetop
