"""A saved world, a structure or a schematic as a level: its start, goals, hazards and rewards."""

from dataclasses import replace
from itertools import islice
from math import ceil, floor, log10
from pathlib import Path

import msgspec

from .. import limits
from ..engine.handlers import DIED, ONCE_ONLY, BlockMatch, Handlers, Quit, Reward
from ..engine.player import SURVIVAL
from ..errors import MalmazeError, located
from ..model.actions import DEFAULT_COSTS, MOTIONS, action_names
from ..model.changes import Changes
from ..model.maze import Maze
from ..model.placing import surface_height
from ..model.played import resting_height
from ..model.terrain import World
from ..model.tiles import GOAL_TILE, LAVA, TILES
from ..world.area import Area, Place, Position
from ..world.blocks import BARRIER
from ..world.scenery import Scenery
from ..world.section import Section
from .changes import apply_changes, named_goal
from .level_file import default_max_steps
from .worlds.choosing import goal_places, searched_area, section_around
from .worlds.locating import world_folder
from .worlds.opening import SavedWorld
from .worlds.search import find_blocks

_START_BLOCK, _GOAL_BLOCK = "lapis_block", "redstone_block"
_HAZARDS = ("lava", "fire", "cactus")
_DEEP_WATER = "deep water"
_PENALTY = TILES[LAVA].reward


def read_world(saved: SavedWorld, file: str, changes: Changes) -> Maze:
    try:
        start, goal = changes.start or _lone_start(saved, changes), changes.goal or _GOAL_BLOCK
        marks_beds = changes.rewards.get("water", _PENALTY) < 0
        section = section_around(saved, _places(saved, start, goal, changes), changes, marks_beds)
        world = World(Scenery("", (), (), section.area, section), _hazards(section, changes), SURVIVAL)
        start = _feet_cell(world, "start", start)
        goal = goal if isinstance(goal, str) else _feet_cell(world, "goal", goal)
    except MalmazeError as error:
        raise MalmazeError(error if file in str(error) else located(file, None, str(error))) from None
    maze = Maze(
        name=_name_of(Path(file).absolute()),
        file=file,
        source=b"",
        world=world,
        starts=(start,),
        action_names=action_names(changes.actions or ("walk", "jump")),
        costs=DEFAULT_COSTS | changes.costs,
        max_steps=default_max_steps(section.area.width * section.area.depth),
    )
    rewards = {"goal": _enough(maze)} | changes.rewards
    filled_in = msgspec.structs.replace(changes, start=start, goal=goal, area=None, rewards=rewards)
    return replace(apply_changes(maze, filled_in), changes=changes)


def _name_of(path: Path) -> str:
    path = world_folder(path)
    if path.name == "region":
        path = path.parent
    return path.name if path.is_dir() else path.stem


def _lone_start(saved: SavedWorld, changes: Changes) -> Position:
    spawn = saved.spawn or (0, 0, 0)
    search = find_blocks(saved, BlockMatch((_START_BLOCK,)), spawn[::2], searched_area(saved, changes))
    found = [(x, y + 1, z) for x, y, z in islice(search, 2)]
    if len(found) == 1:
        return found[0]
    if found:
        cells = " or ".join("--start " + ",".join(map(str, cell)) for cell in found)
        raise MalmazeError(f"it has several lapis blocks, so the start is not clear; give one, like {cells}")
    raise MalmazeError(
        f"no lapis block marks the start; give --start X,Z and --goal X,Z{_whereabouts(saved)}"
    )


def _whereabouts(saved: SavedWorld) -> str:
    if saved.bounds:
        return f" (the blocks span {saved.bounds})"
    if saved.spawn:
        return f" (the world's spawn point is {saved.spawn[0]},{saved.spawn[2]})"
    chunks = [Area.of_chunk(*chunk) for chunk in saved.ground.chunks((0, 0))]
    corners = [corner for chunk in chunks for corner in (chunk[:2], chunk[2:])]
    return f" (there are chunks within {Area.around(corners)})" if corners else ""


def _places(
    saved: SavedWorld, start: tuple[int, ...], goal: tuple[int, ...] | str, changes: Changes
) -> list[Place]:
    """The columns of the start and the goals."""
    area, voxels = searched_area(saved, changes), saved.voxels
    places = []
    for what, cell in {"start": start, "goal": goal}.items():
        if isinstance(cell, tuple):
            x, z = cell[0], cell[-1]
            if area and not area.holds(x, z):
                raise MalmazeError(f"the {what} at {[x, z]} is outside the area, which is {area}; move it")
            if (voxels.column(x, z) == BARRIER.number).all():
                cause = f"the {what} at {[x, z]} is in a chunk that was never generated"
                raise MalmazeError(f"{cause}; move it{_whereabouts(saved)}")
            places.append((x, z))
    if isinstance(goal, str):
        places += goal_places(saved, named_goal(goal), places[0], changes)
        if len(places) == 1:
            raise MalmazeError(
                f"no {goal} marks a goal; give --goal X,Z, or the name of a block that is there"
            )
    return places


def _hazards(section: Section, changes: Changes) -> Handlers:
    """A hazard that is given a reward of 0 or more is none, though it may still hurt."""
    names = [name for name in _HAZARDS if changes.rewards.get(name, _PENALTY) < 0]
    quits = [Quit(BlockMatch((name,)), name) for name in names]
    rewards = tuple(Reward(rule.trigger, _PENALTY, ONCE_ONLY, number=n) for n, rule in enumerate(quits))
    end_rewards = [(DIED, _PENALTY)]
    if section.bed:
        quits.append(Quit(BlockMatch((section.bed.name,)), _DEEP_WATER))
        end_rewards.append((_DEEP_WATER, _PENALTY))
    # With autoFall every jump ends on the ground, so nothing could be climbed.
    climbs = any(name.startswith("climb") for name in changes.actions or ())
    return Handlers(rewards, tuple(quits), tuple(end_rewards), auto_fall=not climbs)


def _feet_cell(world: World, what: str, cell: tuple[int, ...]) -> Position:
    """A start or goal in the air is taken down to the ground."""
    x, z, voxels = cell[0], cell[-1], world.voxels
    surface = surface_height(world, x, z)
    if surface is None:
        raise MalmazeError(f"there is no place to stand in the column of the {what}, {[x, z]}; move it")
    y = min(cell[1], floor(surface)) if len(cell) == 3 else floor(surface)
    while y > voxels.heights.start and not (voxels[x, y, z].boxes or voxels[x, y - 1, z].boxes):
        y -= 1
    if resting_height(voxels, (x, y, z)) is None:
        solid = [block for level in (y, y + 1, y - 1) if (block := voxels[x, level, z]).boxes]
        free = (
            level for level in range(y, floor(surface)) if resting_height(voxels, (x, level, z)) is not None
        )
        where = f"inside {solid[0].name}" if solid else "over the void"
        hint = f"the next place to stand above it is {x},{next(free, floor(surface))},{z}"
        raise MalmazeError(f"the {what} at {list(cell)} is {where}; {hint}")
    for level in (y - 1, y, y + 1):
        if hazard := world.handlers.quit_for(voxels[x, level, z]):
            raise MalmazeError(
                f"the {what} at {[x, y, z]} is in {hazard.description}, which ends an episode; move it"
            )
    return x, y, z


def _enough(maze: Maze) -> float:
    """A round reward for the goal that is more than an episode can cost, so that dying early never pays."""
    dearest = max(maze.costs[motion.kind] for motion in MOTIONS if motion.name in maze.action_names)
    most = max(maze.max_steps * dearest, TILES[GOAL_TILE].reward)
    unit = 10 ** floor(log10(most))
    return float(min(ceil(most / unit) * unit, limits.REWARD))
