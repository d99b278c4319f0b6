"""Putting the agent, or a goal, somewhere in a world."""

from math import floor
from typing import NamedTuple

from ..engine.handlers import DIED
from ..engine.player import Point
from ..world.area import Position
from .played import STUCK, play_placement, plays_as_on_top, resting_height
from .terrain import World, where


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
    """The highest y at which a body can rest in this column."""
    voxels = world.voxels
    supports = where(voxels.column(x, z), lambda block: bool(block.boxes or block.joins))
    for index in supports.nonzero()[0][::-1].tolist():
        for y in (voxels.heights[index] + 1, voxels.heights[index]):
            if (height := resting_height(voxels, (x, y, z))) is not None:
                return height
    return None
