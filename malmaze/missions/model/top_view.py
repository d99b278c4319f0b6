"""A maze seen from above, as tiles, text or pixels. It is read from the blocks, so missions have one too."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..world.area import Area, Place, Position
from ..world.blocks import AIR, Block
from ..world.voxels import where
from .maze import Maze
from .movement import HAZARD
from .terrain import World
from .tiles import FLOOR, GOAL_TILE, HIGHEST_TILE, LAVA, START, TILES, TRAP, WALL, LevelMap
from .transitions import ENDED

PRIZE = "+"  # a block that pays and ends nothing, which only missions have
COLOURS = {tile: each.colour for tile, each in TILES.items()} | {PRIZE: "#f3dc6b"}
AGENT_COLOUR, ZOMBIE_COLOUR = "#111827", "#2e8b3d"
_WIDEST_SPACED = 50  # tiles; a wider map is printed without spaces between them
_LEAST_GRID_SCALE = 8  # pixels a tile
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
        gap = " " if self.area.width <= _WIDEST_SPACED else ""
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
        if scale >= _LEAST_GRID_SCALE:
            for lines in (image[::scale], image[:, ::scale]):
                lines -= lines // 12  # a shade darker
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
    if maze.world.section:
        return _section_view(maze)
    area, cells = maze.map_area, np.zeros((0, 3), int)
    if area is None:  # of a column's several floors, show the one nearest to the start's height
        table = maze.transitions
        cells = table.cells[np.argsort(-abs(table.cells[:, 1] - maze.starts[0][1]), kind="stable")]
        corners = []
        for ends in map(table.ends_of, table.motions):
            corners += [place_of(ends.min(axis=0).tolist()), place_of(ends.max(axis=0).tolist())]
        area = Area.around(corners)
        with_goals = Area.around([*corners, *maze.world.goal_places])
        if with_goals.longer_side <= area.longer_side + _FARTHEST_GOAL:
            area = with_goals
        area = area.grown(1).clipped(maze.world.scenery.arena)
    rows = _rows_of_tiles(maze, area, cells)
    meanings = {tile: each.meaning for tile, each in TILES.items()} | {PRIZE: "reward"}
    if not maze.map_area:
        meanings |= {LAVA: "hazard", WALL: "wall", TRAP: "penalty"}
    present = set().union(*rows)
    return TopView(area, rows, {tile: meaning for tile, meaning in meanings.items() if tile in present})


def _rows_of_tiles(maze: Maze, area: Area, cells: np.ndarray) -> list[str]:
    """Columns that are alike get one tile. In each, the agent stands in the last of the cells there."""
    world = maze.world
    numbers = world.number_columns(area)
    for index, (x, z) in enumerate({*world.markers, *world.goal_places, place_of(maze.starts[0])}):
        if area.holds(x, z):
            numbers[x - area.x1, z - area.z1] = -1 - index  # it is like no other
    unreached = cells[:, 1].min(initial=0) - 1
    heights = np.full(numbers.shape, unreached)
    heights[cells[:, 0] - area.x1, cells[:, 2] - area.z1] = cells[:, 1]
    keys = numbers * (heights.max() - unreached + 1) + heights
    _, examples, alike = np.unique(keys, return_index=True, return_inverse=True)
    tiles = []
    for x, z in np.column_stack(np.unravel_index(examples, keys.shape)).tolist():
        height = heights.item(x, z)
        tiles.append(_tile(maze, (x + area.x1, z + area.z1), None if height == unreached else height))
    return ["".join(row) for row in np.array(tiles)[alike.reshape(keys.shape)].T.tolist()]


def _level_view(level_map: LevelMap, random_start: bool) -> TopView:
    rows = [row.replace(START, FLOOR) if random_start else row for row in level_map.rows]
    present = set().union(*rows)
    meanings = {letter: tile.meaning for letter, tile in level_map.tiles.items() if letter in present}
    own = tuple((letter, level_map.tiles[letter].colour) for letter in meanings if letter not in TILES)
    return TopView(level_map.area, rows, meanings, own)


def _section_view(maze: Maze) -> TopView:
    """Terrain has no one ground level, so the floors in reach are graded from the lowest to the highest."""
    world, table = maze.world, maze.transitions
    area, start = world.scenery.arena, maze.starts[0]
    tiles = np.full((area.width, area.depth), WALL)

    def mark(cells: np.ndarray, tile: str | np.ndarray) -> None:
        tiles[cells[:, 0] - area.x1, cells[:, 2] - area.z1] = tile

    tiles[_is_flooded(world)] = LAVA
    cells = table.cells[np.argsort(-abs(table.cells[:, 1] - start[1]), kind="stable")]
    ends = {motion: table.ends_of(motion) for motion in table.motions}
    for motion in table.motions:
        mark(ends[motion][table.losses[:, motion]], LAVA)
    # On a dirt path the feet are in that block's own cell, yet nearer to the height of the next.
    heights = cells[:, 1] + where(world.voxels.numbers_at(cells), _fills_most_of_its_cell)
    heights -= heights.min()
    grade = -(-(int(heights.max()) + 1) // (HIGHEST_TILE + 1))  # blocks to a digit
    mark(cells, np.array([FLOOR, *map(str, range(1, HIGHEST_TILE + 1))])[heights // grade])
    for motion in table.motions:
        payoffs = np.where(table.next_cells[:, motion] == ENDED, 0, table.payoffs[:, motion])
        mark(ends[motion][payoffs > 0], PRIZE)
        mark(ends[motion][payoffs < 0], TRAP)
    mark(np.array([(x, 0, z) for x, z in world.goal_places], int).reshape(-1, 3), GOAL_TILE)
    mark(np.array([start]), START)
    rows = ["".join(row) for row in tiles.T.tolist()]
    meanings = {tile: each.meaning for tile, each in TILES.items()}
    meanings |= {str(digit): "higher ground" for digit in range(1, HIGHEST_TILE + 1)}
    meanings |= {PRIZE: "reward", LAVA: "water or hazard", WALL: "out of reach", TRAP: "penalty"}
    present = set().union(*rows)
    return TopView(area, rows, {tile: meaning for tile, meaning in meanings.items() if tile in present})


def _fills_most_of_its_cell(block: Block) -> bool:
    return any(x1 < 0.5 < x2 and z1 < 0.5 < z2 and top > 0.5 for x1, _, z1, x2, top, z2 in block.boxes)


def _is_flooded(world: World) -> np.ndarray:
    """Whether the highest block of each column is water or lava, by x and z."""
    assert world.section
    arena, bottom = world.scenery.arena, world.voxels.heights.start
    is_flooded = np.zeros((arena.width, arena.depth), bool)
    for patch in Area(0, 0, *world.patch_of(arena.x2, arena.z2)).places():
        area = world.area_of(patch)
        numbers = world.array(area, bottom, world.section.top)[:, :, ::-1]
        highest = np.take_along_axis(numbers, (numbers != AIR.number).argmax(axis=2)[:, :, None], axis=2)
        x, z = area.x1 - arena.x1, area.z1 - arena.z1
        is_flooded[x : x + area.width, z : z + area.depth] = where(
            highest[:, :, 0], lambda block: bool(block.liquid)
        )
    return is_flooded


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
