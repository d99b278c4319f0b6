"""A maze seen from above, as tiles, text or pixels. It is read from the blocks, so missions have one too."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..world.area import Area, Place, Position
from .maze import Maze
from .movement import HAZARD
from .tiles import FLOOR, GOAL_TILE, HIGHEST_TILE, LAVA, START, TILES, TRAP, WALL, LevelMap

PRIZE = "+"  # a block that pays and ends nothing, which only missions have
COLOURS = {tile: each.colour for tile, each in TILES.items()} | {PRIZE: "#f3dc6b"}
AGENT_COLOUR, ZOMBIE_COLOUR = "#111827", "#2e8b3d"
_FARTHEST_GOAL = 256  # columns beyond the agent's reach, at which a goal is still drawn


class TopView(NamedTuple):
    area: Area
    rows: list[str]
    meanings: dict[str, str]  # of the tiles that occur
    own_colours: tuple[tuple[str, str], ...] = ()  # of a level's own tiles

    @property
    def colours(self) -> dict[str, str]:
        return COLOURS | dict(self.own_colours)

    def text(self, marks: Mapping[Place, str]) -> str:
        gap = " " if self.area.width <= 50 else ""
        return "\n".join(
            gap.join(marks.get((x, z), tile) for x, tile in enumerate(row, self.area.x1))
            for z, row in enumerate(self.rows, self.area.z1)
        )

    def pixels(self, scale: int = 1) -> np.ndarray:
        """RGB, with a faint grid where there is room for one."""
        palette = np.zeros((128, 3), np.uint8)
        for tile, colour in self.colours.items():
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
    if maze.world.level_map and maze.is_as_mapped:
        return _level_view(maze.world.level_map, maze.random_start)
    area, landings = maze.map_area, {}
    if area is None:  # of a column's several floors, show the one nearest to the start's height
        table = maze.transitions
        farthest_first = np.argsort(-abs(table.cells[:, 1] - maze.starts[0][1]), kind="stable")
        landings = {(x, z): y for x, y, z in table.cells[farthest_first].tolist()}
        ends = np.concatenate([table.ends_of(motion) for motion in table.motions])
        corners = [place_of(ends.min(axis=0).tolist()), place_of(ends.max(axis=0).tolist())]
        area = Area.around(corners)
        with_goals = Area.around([*corners, *maze.world.goal_places])
        if with_goals.longer_side <= area.longer_side + _FARTHEST_GOAL:
            area = with_goals
        area = area.grown(1).clipped(maze.world.scenery.arena)
    xs, zs = range(area.x1, area.x2 + 1), range(area.z1, area.z2 + 1)
    rows = ["".join(_tile(maze, (x, z), landings.get((x, z))) for x in xs) for z in zs]
    meanings = {tile: each.meaning for tile, each in TILES.items()} | {PRIZE: "reward"}
    if not maze.map_area:
        meanings |= {LAVA: "hazard", WALL: "wall", TRAP: "penalty"}
    present = set().union(*rows)
    return TopView(area, rows, {tile: meaning for tile, meaning in meanings.items() if tile in present})


def _level_view(level_map: LevelMap, random_start: bool) -> TopView:
    rows = [row.replace(START, FLOOR) if random_start else row for row in level_map.rows]
    present = set().union(*rows)
    meanings = {letter: tile.meaning for letter, tile in level_map.tiles.items() if letter in present}
    own = tuple((letter, level_map.tiles[letter].colour) for letter in meanings if letter not in TILES)
    return TopView(level_map.area, rows, meanings, own)


def _tile(maze: Maze, place: Place, reached: int | None) -> str:
    """`reached` is a height at which the agent can stand in this column."""
    column, ground = maze.world[place], maze.starts[0][1]
    if place in maze.world.goal_places:
        return GOAL_TILE
    if place == place_of(maze.starts[0]) and not maze.random_start:
        return START
    climb = HIGHEST_TILE if maze.map_area else 1
    free = (
        next(filter(column.is_free, range(ground, ground + climb + 1)), None) if reached is None else reached
    )
    if free is None:
        bump = column.bump(ground)
        return LAVA if bump and bump.ending == HAZARD else WALL
    landing = column.land(free)
    height, floor = landing.position[1] - ground, column.block(landing.position[1] - 1)
    if landing.ending and reached is None:
        return LAVA
    if landing.payoff or (maze.map_area and floor == TILES[TRAP].block.name):
        return PRIZE if landing.payoff > 0 and not maze.map_area else TRAP
    if height > 0:
        return WALL if floor == "glass" and reached is None else str(min(height, HIGHEST_TILE))
    return FLOOR
