"""What a motion comes to among the tiles of generated mazes, as a table.

A motion depends only on a strip: the tile under the agent and the three ahead. So the model's rule of
movement is asked once about every strip, and a new maze needs no transition table of its own.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ...model import tiles
from ...model.actions import LONGEST_REACH, MOTION_BY_NAME, MOTIONS
from ...model.column import Column
from ...model.movement import Outcome, resolve
from ...model.step import ENDINGS, Table
from ...model.terrain import World
from ..level_file import read_level

LETTERS = tiles.FLOOR + tiles.LAVA + tiles.WALL + tiles.TRAP + "12" + tiles.START + tiles.GOAL_TILE
FLOOR, LAVA, WALL, TRAP, LOW_HILL, HIGH_HILL, START, GOAL, BARRIER = range(len(LETTERS) + 1)
KINDS_OF_TILE = BARRIER + 1
STRIP = LONGEST_REACH + 1
SHAPES = ("walk", "jump", "leap2", "leap3", "wait")  # the kinds of compass motion


class TileMoves(NamedTuple):
    """The arrays after the first are by outcome."""

    outcomes: Table  # by a shape and then the tiles of a strip, as the digits of one number
    distances: Table
    heights: Table  # of the feet afterwards
    endings: Table
    payoffs: Table


def outcome_of(moves: TileMoves, grid: Table, cell: int, shape: int, ahead: int) -> int:
    """`ahead` is what one tile in the motion's direction adds to a cell."""
    strip = shape
    for distance in range(STRIP):
        strip = strip * KINDS_OF_TILE + grid[cell + distance * ahead]
    outcome: int = moves.outcomes[strip]
    return outcome


def sample_level() -> str:
    """A level with a strip of each tile, a row each."""
    return "\n".join(
        letter + (tiles.FLOOR if letter == tiles.START else letter) * LONGEST_REACH for letter in LETTERS
    )


def sample_column(world: World, tile: int, distance: int) -> Column:
    """From the world of `sample_level`."""
    if tile == BARRIER:
        return world[distance, world.scenery.arena.z1 - 1]
    return world[distance, FLOOR if tile == START and distance else tile]


def tabulate(world: World, shapes: tuple[str, ...] = SHAPES) -> TileMoves:
    """From the world of `sample_level`, with whatever rewards it has been given."""
    numbers = {Outcome((0, 0, 0)): 0}  # for strips that no agent stands at the start of
    table = np.zeros((len(SHAPES), *[KINDS_OF_TILE] * STRIP), np.uint8)
    columns = [
        [((x, 0), sample_column(world, tile, x)) for tile in range(KINDS_OF_TILE)] for x in range(STRIP)
    ]
    for shape in shapes:
        motion = MOTIONS[MOTION_BY_NAME[shape if shape == "wait" else f"{shape}-east"]]
        for here in (FLOOR, WALL, TRAP, LOW_HILL, HIGH_HILL, START):
            feet = (0, tiles.FLOOR_Y + 1 + tiles.TILES[LETTERS[here]].height, 0)
            found = []
            for strip in product([columns[0][here]], *columns[1 : motion.reach + 1]):
                (distance, y, _), payoff, ending, *_ = resolve(dict(strip), feet, motion, auto_jump=False)
                found.append(numbers.setdefault(Outcome((distance, y, 0), payoff, ending), len(numbers)))
            sides = [KINDS_OF_TILE] * motion.reach + [1] * (LONGEST_REACH - motion.reach)
            table[SHAPES.index(shape), here] = np.reshape(found, sides)
    return TileMoves(
        table.ravel(),
        np.array([each.position[0] for each in numbers]),
        np.array([each.position[1] for each in numbers]),
        np.array([ENDINGS.index(each.ending) for each in numbers]),
        np.array([each.payoff for each in numbers], float),
    )


@cache
def usual_moves(shapes: tuple[str, ...]) -> TileMoves:
    return tabulate(read_level(sample_level().encode(), "sample").world, shapes)
