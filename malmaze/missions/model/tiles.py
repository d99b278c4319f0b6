"""The tiles of a map, and the blocks that each is built from."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..world.area import Area, Place
from ..world.blocks import AIR, BARRIER, Block
from ..world.scenery import Box, Scenery, ring
from ..world.voxels import Voxels
from .actions import LONGEST_REACH

FLOOR_Y = 45
HIGHEST_TILE = 9
CLEARED_TO_Y = FLOOR_Y + 16
GENERATOR = f"3;7,{FLOOR_Y - 1}*1;1;"
LAYERS = (Block("bedrock"), *[Block("stone")] * (FLOOR_Y - 1))
GROUND = Block("cobblestone")


class Tile(NamedTuple):
    meaning: str
    colour: str
    block: Block
    height: int = 0  # so many of the block stand on the floor; with 0 it is the floor
    reward: float = 0.0
    ends: bool = False
    is_goal: bool = False
    once: bool = False  # each such tile pays once an episode, not on every landing


START, GOAL_TILE, FLOOR, LAVA, WALL, TRAP = "SG.~#^"
TILES = {
    START: Tile("start", "#3f6fd1", Block("lapis_block")),
    GOAL_TILE: Tile("goal", "#c4172c", Block("redstone_block"), reward=100.0, ends=True, is_goal=True),
    FLOOR: Tile("floor", "#e9e7e2", GROUND),
    LAVA: Tile("lava", "#f5a04c", Block("lava"), reward=-100.0, ends=True),
    WALL: Tile("glass", "#a9d6e5", Block("glass"), height=2),
    TRAP: Tile("trap", "#5b4380", Block("obsidian"), reward=-20.0),
    **{
        str(height): Tile("hill", "#" + f"{188 - 11 * height:02x}" * 3, GROUND, height)
        for height in range(1, HIGHEST_TILE + 1)
    },
}


class LevelMap:
    """Rows of tiles, with the first at x = z = 0."""

    def __init__(self, rows: Sequence[str], tiles: Mapping[str, Tile]):
        self.rows, self.tiles = rows, tiles
        self.area = Area(0, 0, len(rows[0]) - 1, len(rows) - 1)
        self._used = {letter: tile for letter, tile in tiles.items() if any(letter in row for row in rows)}
        self.blocks = [tile.block for tile in self._used.values()]
        self.has_usual_tiles = tiles.keys() == TILES.keys()
        self.heights = FLOOR_Y, FLOOR_Y + max(tile.height for tile in self._used.values())

    @cached_property
    def _letters(self) -> np.ndarray:
        """Their codes, by z and x."""
        return np.frombuffer("".join(self.rows).encode("ascii"), np.uint8).reshape(len(self.rows), -1)

    def find(self, letters: str) -> list[Place]:
        return [(x, z) for z, x in np.argwhere(np.isin(self._letters, list(letters.encode()))).tolist()]

    def site(self, walled: bool) -> Scenery:
        """What is built under and around the tiles."""
        moat = self.area.grown(LONGEST_REACH)
        site = moat.grown(1)
        # Minecraft keeps the blocks of earlier missions, and lava spreads unless it has a bed and a rim.
        boxes = [Box(site, FLOOR_Y + 1, CLEARED_TO_Y, AIR), Box(site, FLOOR_Y - 1, FLOOR_Y, GROUND)]
        if walled:
            boxes += ring(self.area, FLOOR_Y + 1, CLEARED_TO_Y, BARRIER)
        else:
            boxes += [Box(moat, FLOOR_Y, FLOOR_Y, Block("lava")), Box(self.area, FLOOR_Y, FLOOR_Y, GROUND)]
        return Scenery(GENERATOR, LAYERS, tuple(boxes), site)

    def draw(self, voxels: Voxels) -> None:
        low = (0, FLOOR_Y, 0)
        numbers = voxels.array(low, (self.area.x2, self.heights[1], self.area.z2))
        for letter, tile in self._used.items():
            zs, xs = np.nonzero(self._letters == ord(letter))
            y1, y2 = _heights_of(tile)
            numbers[xs, y1 - FLOOR_Y : y2 - FLOOR_Y + 1, zs] = tile.block.number
        voxels.paste(low, numbers)

    def boxes(self) -> Iterator[Box]:
        """What `draw` draws, as a mission says it."""
        for z, row in enumerate(self.rows):
            x = 0
            for letter, run in groupby(row):
                tile, strip = self.tiles[letter], Area(x, z, x + len(list(run)) - 1, z)
                if tile.height or tile.block is not GROUND:
                    yield Box(strip, *_heights_of(tile), tile.block)
                x = strip.x2 + 1


def _heights_of(tile: Tile) -> tuple[int, int]:
    return FLOOR_Y + min(tile.height, 1), FLOOR_Y + tile.height
