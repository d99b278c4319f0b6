"""A maze seen from above, as tiles, text or pixels. It is read from the blocks, so missions have one too."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..world.area import Area, Place, Position
from .maze import Maze
from .movement import HAZARD, Outcome
from .tiles import FLOOR, GOAL_TILE, LAVA, START, TILES, TRAP, WALL

PRIZE = "+"  # a block that pays and ends nothing, which only missions have
COLOURS = {tile: each.colour for tile, each in TILES.items()} | {PRIZE: "#f3dc6b"}
AGENT_COLOUR, ZOMBIE_COLOUR = "#111827", "#2e8b3d"
_HIGHEST_HILL = 9


class TopView(NamedTuple):
    area: Area
    rows: list[str]
    meanings: dict[str, str]  # of the tiles that occur

    def text(self, marks: Mapping[Place, str]) -> str:
        gap = " " if self.area.width <= 50 else ""
        return "\n".join(
            gap.join(marks.get((x, z), tile) for x, tile in enumerate(row, self.area.x1))
            for z, row in enumerate(self.rows, self.area.z1)
        )

    def pixels(self, scale: int = 1) -> np.ndarray:
        """RGB, with a faint grid where there is room for one."""
        palette = np.zeros((128, 3), np.uint8)
        for tile, colour in COLOURS.items():
            palette[ord(tile)] = rgb(colour)
        tiles = np.array([list(row.encode()) for row in self.rows])
        image: np.ndarray = palette[tiles].repeat(scale, axis=0).repeat(scale, axis=1)
        if scale >= 8:
            for lines in (image[::scale], image[:, ::scale]):
                lines -= lines // 12
        return image


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def place_of(position: Sequence[int]) -> Place:
    return position[0], position[2]


def actor_marks(position: Position, zombies: Sequence[Position]) -> dict[Place, str]:
    return dict.fromkeys(map(place_of, zombies), "Z") | {place_of(position): "@"}


def top_view(maze: Maze) -> TopView:
    ground = maze.starts[0][1]
    landings: dict[Place, Outcome] = {}
    area = maze.map_area
    if area is None:  # of a column's several floors, show the one nearest to the start's height
        met = sorted(maze.transitions.distinct_outcomes, key=lambda each: -abs(each.position[1] - ground))
        landings = {place_of(each.position): each for each in met if not each.ending}
        places = [place_of(each.position) for each in met]
        area = Area.around([*places, *maze.world.goal_places]).grown(1).clipped(maze.world.scenery.arena)
    xs, zs = range(area.x1, area.x2 + 1), range(area.z1, area.z2 + 1)
    rows = ["".join(_tile(maze, (x, z), landings.get((x, z))) for x in xs) for z in zs]
    meanings = {tile: each.meaning for tile, each in TILES.items()} | {PRIZE: "reward"}
    if not maze.map_area:
        meanings |= {LAVA: "hazard", WALL: "wall", TRAP: "penalty"}
    present = set().union(*rows)
    return TopView(area, rows, {tile: meaning for tile, meaning in meanings.items() if tile in present})


def _tile(maze: Maze, place: Place, reached: Outcome | None) -> str:
    column, ground = maze.world[place], maze.starts[0][1]
    if place in maze.world.goal_places:
        return GOAL_TILE
    if place == place_of(maze.starts[0]) and not maze.random_start:
        return START
    climb = _HIGHEST_HILL if maze.map_area else 1
    free = (
        reached.position[1]
        if reached
        else next(filter(column.is_free, range(ground, ground + climb + 1)), None)
    )
    if free is None:
        bump = column.bump(ground)
        return LAVA if bump and bump.ending == HAZARD else WALL
    landing = column.land(free)
    height, floor = landing.position[1] - ground, column.block(landing.position[1] - 1)
    if landing.ending:
        return LAVA
    if landing.payoff or (maze.map_area and floor == TILES[TRAP].blocks[-1]):
        return PRIZE if landing.payoff > 0 and not maze.map_area else TRAP
    if height > 0:
        return WALL if floor == "glass" and not reached else str(min(height, _HIGHEST_HILL))
    return FLOOR
