"""The ground on which mazes are generated: flat arrays with a square for each maze."""

from typing import NamedTuple

import numpy as np

from ... import limits
from ...errors import MalmazeError
from ...model.actions import DEFAULT_COSTS, LONGEST_REACH, MOTION_BY_NAME, MOTIONS, action_names
from ...model.rng import next_random, random_word
from ...model.step import Table
from .tile_moves import BARRIER, FLOOR, LAVA, SHAPES, TileMoves, usual_moves

_LEAPS = ("walk", "jump", "leap2", "leap3")
ACTIONS = {1: _LEAPS[:2], 2: _LEAPS[:2], 3: _LEAPS[:2], 4: _LEAPS, 5: (*_LEAPS, "wait")}  # by style
# Ring by ring, what a level has around its map. Beyond that are barriers.
_SURROUNDINGS = {"lava": [*[LAVA] * LONGEST_REACH, FLOOR], "wall": [BARRIER, *[FLOOR] * LONGEST_REACH]}


class Plot(NamedTuple):
    """A cell is an index into `grid`. A maze goes by its origin, the cell at x = z = 0."""

    size: int
    level: int
    stride: int  # what one tile to the south adds to a cell
    grid: Table
    guard_rows: Table  # by cell, as in a FlatMaze
    rng: Table  # one number
    trail: Table  # room to work in
    # The style's own motions, at their usual costs.
    moves: TileMoves
    shapes: Table
    aheads: Table
    costs: Table


def new_plot(size: int, level: int, edge: str, mazes: int = 1, sight: int = 0) -> Plot:
    if not 3 <= size <= limits.GENERATED_SIDE:
        raise MalmazeError(
            f"size is {size}, and the limit is 3 to {limits.GENERATED_SIDE}; choose one of those"
        )
    if level not in ACTIONS:
        raise MalmazeError(f"level is {level}; choose the style of level 1, 2, 3, 4 or 5")
    if edge not in _SURROUNDINGS:
        raise MalmazeError(f"edge is {edge!r}; choose {' or '.join(_SURROUNDINGS)}")
    square = np.zeros((size, size), np.uint8)
    for tile in [*_SURROUNDINGS[edge], *[BARRIER] * sight][: margin_for(sight)]:
        square = np.pad(square, 1, constant_values=tile)
    motions = [MOTIONS[MOTION_BY_NAME[name]] for name in action_names(ACTIONS[level])]
    return Plot(
        size,
        level,
        stride=len(square),
        grid=np.tile(square.ravel(), mazes),
        guard_rows=np.zeros(square.size * mazes, np.uint16),
        rng=np.zeros(1, np.int64),
        trail=np.zeros(size * size, np.int64),
        moves=usual_moves(ACTIONS[level]),
        shapes=np.array([SHAPES.index(motion.kind) for motion in motions]),
        aheads=np.array([motion.dx + motion.dz * len(square) for motion in motions]),
        costs=np.array([DEFAULT_COSTS[motion.kind] for motion in motions], np.int64),
    )


def margin_for(sight: int) -> int:
    """A run can end a leap beyond the map, and sees from there."""
    return LONGEST_REACH + sight


def origin_of(plot: Plot, maze: int) -> int:
    return maze * plot.stride**2 + (plot.stride - plot.size) // 2 * (plot.stride + 1)


def with_lists(plot: Plot) -> Plot:
    """The form that Python reads fastest."""
    lists = {name: value.tolist() for name, value in plot._asdict().items() if isinstance(value, np.ndarray)}
    return plot._replace(**lists, moves=TileMoves(*(each.tolist() for each in plot.moves)))


def below(plot: Plot, count: int) -> int:
    """A random whole number from 0 up to `count`."""
    plot.rng[0] = rng = next_random(plot.rng[0])
    return random_word(rng) * count >> 32


def neighbour(plot: Plot, way: int) -> int:
    """What a step west, east, north or south adds to a cell."""
    ahead: int = plot.aheads[way]  # every style's first motions are the four walks
    return ahead
