"""The tiles of a map, and the blocks that each is built from."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ..world.area import Area
from ..world.blocks import AIR, BARRIER, Block
from ..world.scenery import Box, Scenery, ring
from .actions import LONGEST_REACH

FLOOR_Y = 45
CLEARED_TO_Y = FLOOR_Y + 16
GENERATOR = f"3;7,{FLOOR_Y - 1}*1;1;"
LAYERS = (Block("bedrock"), *[Block("stone")] * (FLOOR_Y - 1))


class Tile(NamedTuple):
    meaning: str
    blocks: tuple[str, ...]  # from the floor up
    colour: str


START, GOAL_TILE, FLOOR, LAVA, WALL, TRAP = "SG.~#^"
TILES = {
    START: Tile("start", ("lapis_block",), "#3f6fd1"),
    GOAL_TILE: Tile("goal", ("redstone_block",), "#c4172c"),
    FLOOR: Tile("floor", ("cobblestone",), "#e9e7e2"),
    LAVA: Tile("lava", ("lava",), "#f5a04c"),
    WALL: Tile("glass", ("cobblestone", "glass", "glass"), "#a9d6e5"),
    TRAP: Tile("trap", ("obsidian",), "#5b4380"),
    **{
        str(height): Tile("hill", ("cobblestone",) * (height + 1), "#" + f"{188 - 11 * height:02x}" * 3)
        for height in range(1, 10)
    },
}


def build_scenery(rows: Sequence[str], walled: bool) -> Scenery:
    area = Area(0, 0, len(rows[0]) - 1, len(rows) - 1)
    moat = area.grown(LONGEST_REACH)
    site = moat.grown(1)
    # Minecraft keeps the blocks of earlier missions, and lava spreads unless it has a bed and a rim.
    boxes = [
        Box(site, FLOOR_Y + 1, CLEARED_TO_Y, AIR),
        Box(site, FLOOR_Y - 1, FLOOR_Y, Block("cobblestone")),
        *(
            ring(area, FLOOR_Y + 1, CLEARED_TO_Y, BARRIER)
            if walled
            else [Box(moat, FLOOR_Y, FLOOR_Y, Block("lava"))]
        ),
    ]
    for z, row in enumerate(rows):
        x = 0
        for tile, run in groupby(row):
            strip = Area(x, z, x + len(list(run)) - 1, z)
            y = FLOOR_Y
            for name, pile in groupby(TILES[tile].blocks):
                top = y + len(list(pile)) - 1
                boxes.append(Box(strip, y, top, Block(name)))
                y = top + 1
            x = strip.x2 + 1
    return Scenery(GENERATOR, LAYERS, tuple(boxes), site)
