"""A section of a saved world as the cuboids that rebuild it in an empty one.

Equal blocks are joined into runs upwards, and equal runs into rows and then slabs (greedy meshing). A small
section is drawn as it is. Of a large one, nothing is drawn below the agent's reach, and blocks that are
buried on all sides are drawn as stone, so that ores do not break the runs.
"""

from collections.abc import Iterator
from math import ceil

import numpy as np

from ...engine.block_updates import is_loose
from ...engine.handlers import BlockMatch, Handlers
from ...errors import MalmazeError, located
from ...model.maze import Maze
from ...model.terrain import World
from ...world.area import Area
from ...world.blocks import AIR, BARRIER, BLOCK_TYPES, BLOCKS, Block
from ...world.joins import is_full_cube
from ...world.scenery import WORLD_HEIGHT, Box, ring
from ...world.voxels import Numbers, by_block, where
from .drawable import drawable

EMPTY_WORLD = "3;minecraft:air;127;"
_SMALL_SECTION = 100_000  # blocks
_HEADROOM = 3  # of a jumping body, above its feet cell
_SEE_THROUGH = ("leaves", "leaves2", "ice")
_STONE = Block("stone")
_X1, _Z1, _Y1, _X2, _Z2, _Y2, _NUMBER = range(7)  # the columns of an array of cuboids


def lift_of(maze: Maze) -> int:
    """What is added to every height in the mission, since Malmo's world reaches from 0 to 255 only."""
    if maze.world.section is None:
        return 0
    low, high = _heights_in_reach(maze)
    if high - low >= WORLD_HEIGHT:
        cause = f"the agent can get from y = {low} to {high}, and Malmo's world is {WORLD_HEIGHT} high"
        raise MalmazeError(located(maze.file, None, f"{cause}; give a smaller --area"))
    return -low if low < 0 else min(0, WORLD_HEIGHT - 1 - high)


def section_boxes(maze: Maze) -> Iterator[Box]:
    world, lift = maze.world, lift_of(maze)
    assert world.section
    area, (low, high) = world.scenery.arena, _heights_in_reach(maze)
    top = min(max(world.section.top, world.scenery.height - 1, high), WORLD_HEIGHT - 1 - lift)
    bottom = max(world.voxels.heights.start, -lift)
    is_small = area.width * area.depth * (top - bottom + 1) <= _SMALL_SECTION
    yield Box(area, bottom, top, AIR)  # what earlier missions left
    bottom = bottom if is_small else low
    yield from ring(area, bottom, top, BARRIER)
    for patch in Area(0, 0, *world.patch_of(area.x2, area.z2)).places():
        part = world.area_of(patch)
        cuboids = _cuboids(_as_drawn(world, part, bottom, top, hides_buried=not is_small))
        cuboids[:, :_NUMBER] += (part.x1, part.z1, bottom) * 2
        # From the ground up, since plants and torches drop off where nothing holds them.
        for x1, z1, y1, x2, z2, y2, number in cuboids[np.argsort(cuboids[:, _Y1], kind="stable")].tolist():
            yield Box(Area(x1, z1, x2, z2), y1, y2, BLOCKS[number])


def drawn_handlers(maze: Maze) -> Handlers:
    """The handlers, naming each block as it is drawn."""
    handlers, palette = maze.world.handlers, maze.world.palette
    if maze.world.section is None:
        return handlers

    def renamed(trigger: object) -> BlockMatch | None:
        if not isinstance(trigger, BlockMatch):
            return None
        match = trigger
        meant = {drawable(block) for block in palette if match.covers(block)} - {AIR}
        if not BLOCK_TYPES.keys() >= set(match.names):
            match = BlockMatch(
                tuple(sorted({block.name for block in meant})),
                tuple(sorted({block.actual_colour for block in meant if block.actual_colour})),
            )
        others = (block for block in palette if not trigger.covers(block))
        if twin := next((block for block in others if match.covers(drawable(block))), None):
            cause = f"Malmo cannot tell {trigger} from {twin.name}, since it draws both alike"
            raise MalmazeError(located(maze.file, None, f"{cause}; give the goal as X,Y,Z"))
        return match

    return handlers._replace(
        rewards=tuple(
            each._replace(trigger=renamed(each.trigger) or each.trigger) for each in handlers.rewards
        ),
        quits=tuple(each._replace(trigger=renamed(each.trigger) or each.trigger) for each in handlers.quits),
    )


def _heights_in_reach(maze: Maze) -> tuple[int, int]:
    table = maze.transitions
    ends = [table.ends_of(motion)[:, 1] for motion in table.motions]
    start = ceil(maze.placement[1]) if maze.placement else maze.starts[0][1]
    low, high = min(start, *map(np.min, ends)) - 1, max(start, *map(np.max, ends)) + _HEADROOM
    return max(int(low), maze.world.voxels.heights.start), int(high)


def _as_drawn(world: World, area: Area, bottom: int, top: int, hides_buried: bool) -> Numbers:
    """Block numbers by x, z and height."""
    around = world.array(area.grown(1), bottom - 1, top + 1)
    around[:, :, 0] = AIR.number  # nothing is drawn there
    around = by_block(around, lambda block: drawable(block).number, np.uint16)
    inner, below = np.s_[1:-1, 1:-1, 1:-1], np.s_[1:-1, 1:-1, :-2]
    numbers: Numbers = around[inner].copy()
    would_fall = where(numbers, lambda block: is_loose(block) and not block.liquid)
    numbers[would_fall & ~where(around[below], lambda block: bool(block.boxes))] = _STONE.number
    if hides_buried:
        is_opaque = where(around, lambda block: is_full_cube(block) and block.kind not in _SEE_THROUGH)
        is_opaque[:, :, 0] = True
        is_buried = is_opaque[inner].copy()
        for axis in range(3):
            is_buried &= np.roll(is_opaque, 1, axis)[inner] & np.roll(is_opaque, -1, axis)[inner]
        numbers[is_buried] = _STONE.number
    return numbers


def _cuboids(numbers: Numbers) -> np.ndarray:
    changes = numbers[:, :, 1:] != numbers[:, :, :-1]
    is_drawn = numbers != AIR.number
    begins, ends = is_drawn.copy(), is_drawn.copy()
    begins[:, :, 1:] &= changes
    ends[:, :, :-1] &= changes
    runs = np.column_stack([np.argwhere(begins), np.argwhere(ends), numbers[begins]])
    return _joined(_joined(runs, _Z1, _Z2), _X1, _X2)


def _joined(cuboids: np.ndarray, first: int, last: int) -> np.ndarray:
    """Join those that differ only along one axis, and follow each other on it."""
    others = [column for column in range(_NUMBER + 1) if column not in (first, last)]
    cuboids = cuboids[np.lexsort(cuboids[:, [first, *others]].T)]
    goes_on = np.zeros(len(cuboids), bool)
    goes_on[1:] = (cuboids[1:, others] == cuboids[:-1, others]).all(axis=1)
    goes_on[1:] &= cuboids[1:, first] == cuboids[:-1, last] + 1
    joined: np.ndarray = cuboids[~goes_on]
    joined[:, last] = cuboids[~np.roll(goes_on, -1), last]
    return joined
