"""Reading the flags that change a maze, and making the changes."""

import difflib
import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from math import floor
from typing import TypedDict

import msgspec

from .. import limits
from ..engine.handlers import BlockMatch
from ..engine.player import Point
from ..errors import MalmazeError, located
from ..model.actions import KINDS, MOTIONS, action_names
from ..model.changes import UNCHANGED, Changes
from ..model.maze import Maze
from ..model.placing import place_agent, surface_height
from ..model.played import resting_height
from ..model.terrain import World
from ..world.area import Area
from ..world.blocks import BLOCK_TYPES
from ..world.newer_blocks import newer_names
from .changed_handlers import goal_at, with_block_reward, with_death_reward, with_goal, with_goal_reward

Amounts = Mapping[str, float] | Iterable[str] | str
Numbers = Iterable[int] | str
_MARGIN = 3  # columns of ground around a start or goal that lies beyond what a mission draws
_NAMED_REWARDS = ("goal", "trap", "zombie", "death")


class ChangeKeywords(TypedDict, total=False):
    """What `changes_from` takes, for those who pass it on."""

    actions: Iterable[str] | str | None
    costs: Amounts | None
    rewards: Amounts | None
    start: Numbers | None
    goal: Numbers | None
    area: Numbers | None
    world: str | os.PathLike[str] | None


def changes_from(
    actions: Iterable[str] | str | None = None,
    costs: Amounts | None = None,
    rewards: Amounts | None = None,
    start: Numbers | None = None,
    goal: Numbers | None = None,
    area: Numbers | None = None,
    world: str | os.PathLike[str] | None = None,
) -> Changes:
    """Each may be a Python value, or the text of its flag."""
    corners = None
    if area is not None:
        x1, z1, x2, z2 = _numbers("area", area, "X1,Z1,X2,Z2")
        corners = min(x1, x2), min(z1, z2), max(x1, x2), max(z1, z2)
    return Changes(
        actions=None if actions is None else _actions(actions),
        costs=_amounts("cost", costs or (), KINDS),
        rewards=_amounts("reward", rewards or (), (*_NAMED_REWARDS, *BLOCK_TYPES)),
        start=None if start is None else _numbers("start", start, "X,Y,Z", "X,Z"),
        goal=None if goal is None else _goal(goal),
        area=corners,
        world=None if world is None else os.fspath(world),
    )


def _goal(given: Numbers) -> tuple[int, ...] | str:
    if isinstance(given, str) and given.strip()[:1].isalpha():
        return given.strip().lower().removeprefix("minecraft:")
    return _numbers("goal", given, "X,Y,Z", "X,Z")


def _words(given: object) -> list[str]:
    parts = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    text = re.sub(r"\s*=\s*", "=", ",".join(map(str, parts)))
    return [word for word in re.split(r"[\s,()\[\]]+", text.lower()) if word]


def _known(what: str, name: str, known: Collection[str]) -> str:
    if name in known:
        return name
    close = difflib.get_close_matches(name[:50], known, n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"use one such as {', '.join(list(known)[:10])}"
    raise MalmazeError(f"unknown {what} {name[:50]!r}; {hint}")


def _actions(given: Iterable[str] | str) -> tuple[str, ...]:
    known = dict.fromkeys([*KINDS, *(motion.name for motion in MOTIONS)])
    names = tuple(_known("action", word, known) for word in _words(given))
    if not names:
        raise MalmazeError("actions is empty; give some, such as walk,jump")
    return names


def _amounts(what: str, given: Amounts, known: Collection[str]) -> dict[str, float]:
    pairs = [f"{name}={amount}" for name, amount in given.items()] if isinstance(given, Mapping) else given
    amounts = {}
    for word in _words(pairs):
        name, _, text = word.partition("=")
        try:
            amount = float(text)
        except ValueError:
            raise MalmazeError(
                f"the {what} {word[:50]!r} has no number; write it like {next(iter(known))}=10"
            ) from None
        limits.require_between(f"the {what} of {name}", amount, -limits.REWARD, limits.REWARD)
        amounts[_known(what, name, known)] = amount
    return amounts


def _numbers(what: str, given: Numbers, *forms: str) -> tuple[int, ...]:
    """A coordinate as Minecraft's debug screen shows it, such as 3.5, stands for its cell."""
    words = _words(given)
    is_numeric = all(re.fullmatch(r"[-+]?\d{1,9}(\.\d*)?", word) for word in words)
    if not is_numeric or len(words) not in [form.count(",") + 1 for form in forms]:
        raise MalmazeError(f"{what} is {','.join(words)[:50]!r}; give {' or '.join(forms)}")
    numbers = tuple(floor(float(word)) for word in words)
    for number in numbers:
        limits.require_between(f"a coordinate of {what}", number, -limits.COORDINATE, limits.COORDINATE)
    return numbers


def named_goal(name: str) -> BlockMatch:
    """The name may be that of a newer block, or of a mod's."""
    if name not in BLOCK_TYPES and ":" not in name:
        _known("block", name, [*BLOCK_TYPES, *newer_names()])
    return BlockMatch((name,))


def flags_of(changes: Changes) -> list[str]:
    """The words that make these changes on the command line."""
    words = []
    for name, value in msgspec.structs.asdict(changes).items():
        if isinstance(value, dict):
            for key, amount in value.items():
                words += [f"--{name.removesuffix('s')}", f"{key}={amount:.10g}"]
        elif value:
            words += [f"--{name}", value if isinstance(value, str) else ",".join(map(str, value))]
    return words


def apply_changes(maze: Maze, changes: Changes) -> Maze:
    if changes == UNCHANGED:
        return maze
    try:
        return _changed(maze, changes)
    except MalmazeError as error:
        raise MalmazeError(located(maze.file, None, str(error))) from None


def _changed(maze: Maze, changes: Changes) -> Maze:
    world, arena = maze.world, _arena(maze, changes)
    handlers = world.handlers
    if isinstance(changes.goal, str):
        handlers = with_goal(world, named_goal(changes.goal))
    elif changes.goal:
        handlers = with_goal(world, goal_at(_point(world, "goal", changes.goal)))
    for name, amount in changes.rewards.items():
        if name == "goal":
            handlers = with_goal_reward(world, handlers, amount)
        elif name == "death":
            handlers = with_death_reward(handlers, amount)
        elif name != "zombie":
            handlers = with_block_reward(handlers, name, amount)
    world = World(world.scenery._replace(arena=arena), handlers, world.mode, world.level_map)
    maze = replace(
        maze,
        world=world,
        changes=merged(maze.changes, changes),
        action_names=action_names(changes.actions) if changes.actions else maze.action_names,
        costs={**maze.costs, **changes.costs},
        zombie_reward=changes.rewards.get("zombie", maze.zombie_reward),
        map_area=maze.map_area and maze.map_area.clipped(arena),
    )
    if changes.goal:
        maze = replace(
            maze,
            goal_problem=None,
            item_goal=None,
            notes=tuple(note for note in maze.notes if "no ending pays" not in note),
        )
    if maze.item_goal and "goal" in changes.rewards:
        maze = replace(maze, item_goal=maze.item_goal._replace(reward=changes.rewards["goal"]))
    if maze.random_start and not changes.start:
        starts = tuple(
            (x, y, z) for x, y, z in maze.starts if arena.holds(x, z) and (x, z) not in world.goal_places
        )
        if not starts:
            raise MalmazeError("the area has no floor to start on; widen it")
        return replace(maze, starts=starts)
    if not (changes.start or changes.goal or changes.area):
        return maze
    point = _point(world, "start", changes.start) if changes.start else maze.placement or maze.starts[0]
    if not arena.holds(floor(point[0]), floor(point[2])):
        raise MalmazeError(f"the start at {[floor(each) for each in point]} is outside the area; widen it")
    start = place_agent(world, point)
    problem = start.problem and located(maze.file, None, start.problem)
    return replace(
        maze, placement=start.placement, starts=(start.position,), start_problem=problem, random_start=False
    )


def merged(old: Changes, new: Changes) -> Changes:
    given = {name: value for name, value in msgspec.structs.asdict(new).items() if value}
    amounts = {"costs": old.costs | new.costs, "rewards": old.rewards | new.rewards}
    return msgspec.structs.replace(old, **given | amounts)


def _arena(maze: Maze, changes: Changes) -> Area:
    arena = maze.world.scenery.arena
    if changes.area:
        arena = Area(*changes.area).clipped(arena) if maze.map_area else Area(*changes.area)
    for what, cell in {"start": changes.start, "goal": changes.goal}.items():
        if isinstance(cell, tuple):
            x, z = cell[0], cell[-1]
            if maze.map_area and not maze.map_area.holds(x, z):
                raise MalmazeError(f"the {what} at {[x, z]} is outside the map; x and z count from 0")
            if changes.area and not arena.holds(x, z):
                raise MalmazeError(f"the {what} at {[x, z]} is outside the area; widen it")
            if not arena.holds(x, z):
                arena = arena.joined(Area(x, z, x, z).grown(_MARGIN))
    limits.require_within(arena.width * arena.depth, limits.ARENA_COLUMNS, "columns in the area", "narrow it")
    return arena


def _point(world: World, what: str, cell: tuple[int, ...]) -> Point:
    x, z = cell[0], cell[-1]
    if len(cell) == 2:
        height = surface_height(world, x, z)
    else:
        height = resting_height(world.voxels, (x, cell[1], z))
        if height is None and what == "start":
            height = cell[1]  # the agent falls from there
    if height is None:
        hint = f"give the cell of the feet, or {x},{z} for the surface" if cell[2:] else "move it"
        raise MalmazeError(f"the agent cannot stand at the {what}, {list(cell)}; {hint}")
    return x + 0.5, height, z + 0.5
