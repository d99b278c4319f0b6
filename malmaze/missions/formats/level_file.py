"""Reading a level: TOML, or a map alone."""

import re
from pathlib import PurePath

from .. import limits
from ..errors import MalmazeError, located
from ..model.actions import DEFAULT_COSTS, action_names
from ..model.maze import Maze
from ..model.terrain import World
from ..model.tiles import FLOOR, FLOOR_Y, GOAL_TILE, START, LevelMap
from .level_options import LevelOptions, OptionsText
from .level_tiles import handlers_of, tiles_of
from .map_text import read_map

_TOML_KEY = re.compile(r"""^[^\S\n]*["']?[A-Za-z_]{2,}["']?[^\S\n]*=""", re.MULTILINE)  # at a line's start
_FEWEST_STEPS, _STEPS_PER_TILE = 200, 4


def default_max_steps(tiles: int) -> int:
    return min(max(_FEWEST_STEPS, _STEPS_PER_TILE * tiles), limits.STEPS_PER_RUN)


def read_level(source: bytes, file: str) -> Maze:
    try:
        text = source.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise MalmazeError(located(file, None, "not UTF-8 text; save it as plain text in UTF-8")) from None
    text = re.sub(r"\r\n?", "\n", text)
    text = re.sub(r"\Asep=.\n", "\n", text)  # a spreadsheet's note of its separator
    # Text that is copied from a web page or a chat may bring its code fence and no-break spaces.
    text = re.sub(r"(?m)^```\w*$", "", text.replace("\xa0", " "))
    toml = OptionsText(text, file)
    if _TOML_KEY.search(text):
        options = toml.decode(LevelOptions)
        # TOML drops a line end that directly follows the opening quotes.
        first_line = (toml.line_of("map") or 1) + bool(re.search(r"map\s*=\s*(\"\"\"|''')\n", text))
    else:
        options, first_line = LevelOptions(map=text), 1
    tiles = tiles_of(options, toml)
    rows, first_line = read_map(options.map, tiles, file, first_line)
    level_map, lines = LevelMap(rows, tiles), range(first_line, first_line + len(rows))
    area, random_start = level_map.area, options.start == "random"
    starts = level_map.find(START + FLOOR if random_start else START)
    goals = level_map.find("".join(letter for letter, tile in tiles.items() if tile.is_goal))
    if not starts:
        raise MalmazeError(located(file, lines[0], f"the map has no start; put an {START} on it"))
    if len(starts) > 1 and not random_start:
        where = f"{list(starts[0])} and {list(starts[1])}"
        raise MalmazeError(located(file, lines[starts[1][1]], f"two starts, at {where}; keep one {START}"))
    if not goals:
        raise MalmazeError(located(file, lines[0], f"the map has no goal; put a {GOAL_TILE} on it"))

    handlers = handlers_of(tiles, goal_line=lines[goals[0][1]])
    world = World(level_map.site(walled=options.edge == "wall"), handlers, level_map=level_map)
    return Maze(
        name=PurePath(file).stem,
        file=file,
        source=source,
        world=world,
        starts=tuple((x, FLOOR_Y + 1, z) for x, z in starts),
        action_names=action_names(options.actions or ["walk", "jump"]),
        costs=DEFAULT_COSTS | options.costs,
        max_steps=options.max_steps or default_max_steps(area.width * area.depth),
        slip=options.slip,
        mistime=options.mistime,
        waypoints=tuple(tuple(zombie.route) for zombie in options.zombies),
        patrols=toml.patrols(options, world, area, FLOOR_Y + 1),
        zombie_reward=options.rewards.zombie,
        map_area=area,
        is_level_file=True,
        random_start=random_start,
    )
