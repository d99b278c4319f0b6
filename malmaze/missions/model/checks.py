"""Reasons why a maze that could be read cannot be solved."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from ..engine.handlers import DIED, Marker
from ..engine.player import CREATIVE
from ..errors import located
from ..world.area import Position
from ..world.section import Section
from .actions import MOTION_BY_NAME, MOTIONS, Motion, action_names, facing
from .climbing import commands_to_climb
from .exact_solver import best_route, has_route
from .maze import Maze
from .movement import GOAL
from .played import play_motion
from .routes import Route
from .rules import FULL_LIFE
from .terrain import World

_MORE_WITH_A_HEADING = (("forward", "turn"), ("forward", "turn", "jumpforward"))
_MORE_ACTIONS = (
    ("walk",),
    ("walk", "jump"),
    ("walk", "jump", "climb"),
    ("walk", "jump", "leap2"),
    ("walk", "jump", "leap2", "leap3"),
    ("walk", "jump", "leap2", "leap3", "wait"),
    ("walk", "jump", "leap2", "leap3", "wait", "climb"),
)


def find_problems(maze: Maze) -> list[str]:
    problems = [*maze.problems, *_missing_goal(maze)]
    return problems or _paid_by_clock(maze) or _no_way(maze) or _over_quota(maze)


def _over_quota(maze: Maze) -> list[str]:
    """A climb is one action, but a quota counts each of its commands."""
    if not (maze.cut_off_by_quota and any(action.kind == "climb" for action in maze.actions)):
        return []
    route, table, cell, commands = best_route(maze), maze.transitions, 0, 0
    for action, target in route.legs if route else ():
        motion = maze.actions[action].variants[0].motion
        rise = table.outcome(cell, motion).position[1] - table.position(cell)[1]
        commands += commands_to_climb(rise) if rise > MOTIONS[motion].rise else 1
        cell = target
    if commands <= maze.max_steps:
        return []
    cause = f"with its climbs the route takes up to {commands} commands, and the quota is {maze.max_steps}"
    return [located(maze.file, None, f"{cause}; raise it")]


def _missing_goal(maze: Maze) -> list[str]:
    if maze.world.goal_places or not maze.goals:
        return []
    goal = maze.goals[0]
    if maze.changes.area:
        cause = f"the area {maze.world.scenery.arena} holds no goal, which is {goal.trigger}; widen it"
    elif isinstance(goal.trigger, Marker):
        cause = f"the goal, {goal.trigger}, is beyond its tolerance from every cell's centre; use x.5 and z.5"
    else:
        cause = f"the goal block {goal.trigger} is never drawn; if a script adds it, add a DrawBlock for it"
    return [located(maze.file, goal.line, cause)]


def _paid_by_clock(maze: Maze) -> list[str]:
    table = maze.transitions
    reward, position = table.at_start.by_clock, maze.starts[0]
    paying = [number for number, outcome in enumerate(table.distinct_outcomes) if outcome.by_clock]
    if paying and not reward:
        cell, motion = np.argwhere(table.outcome_numbers == paying[0])[0].tolist()
        outcome = table.outcome(cell, motion)
        reward, position = outcome.by_clock, outcome.position
    if not reward:
        return []
    what = f"the reward for {reward.trigger} is paid by the clock ({reward.behaviour})"
    cause = f"{what} on the agent's way at {list(position)}, and an action has no fixed length"
    return [located(maze.file, reward.line, f"{cause}; use onceOnly or oncePerBlock")]


def reaches_goal(maze: Maze) -> bool:
    if maze.item_goal and sum(maze.rules.prize_items) >= maze.item_goal.needed:
        return True
    if not (maze.goals or maze.item_goal):
        return True  # it ends by the clock
    return any(outcome.ending == GOAL for outcome in maze.transitions.distinct_outcomes)


def _what_kills(maze: Maze) -> str | None:
    """What stands in the way of a mortal, if the maze has a route for one who cannot be hurt."""
    world = maze.world
    if not world.can_hurt:
        return None
    unhurt = replace(maze, world=World(world.scenery, world.handlers, CREATIVE, world.level_map))
    if not (reaches_goal(unhurt) and (route := best_route(unhurt))):
        return None
    damage = maze.first_touch.damage
    for position, motion in moves_of(unhurt, route):
        outcome = play_motion(world, position, motion)
        if outcome.reason == DIED:
            return f"the {outcome.killer or 'harm'} at {list(outcome.position)}"
        damage += outcome.damage
        if damage >= FULL_LIFE:
            return f"the sum of the falls and other harm up to {list(outcome.position)}"
        if outcome.ending:
            break
    return None


def moves_of(maze: Maze, route: Route) -> Iterator[tuple[Position, Motion]]:
    """Where each step of a route begins, and the compass motion that it comes to."""
    table, cell = maze.transitions, 0
    for action, target in route.legs:
        heading = table.headings[cell] if table.headings else None
        motion, _ = facing(maze.actions[action].variants[0].motion, heading)
        yield table.position(cell), MOTIONS[motion]
        cell = target


def _flags_that_help(maze: Maze) -> str | None:
    """The fewest further actions with which there is a route."""

    @cache
    def helps(names: tuple[str, ...]) -> bool:
        trial = replace(maze, action_names=names, slip=0.0, mistime=0.0)
        return names != maze.action_names and reaches_goal(trial) and has_route(trial)

    kinds = [action.kind for action in maze.actions]
    additions = (*_MORE_WITH_A_HEADING, *_MORE_ACTIONS) if maze.transitions.headings else _MORE_ACTIONS
    choices = [action_names([*kinds, *more]) for more in additions]
    if not helps(choices[-1]):  # then fewer do not either, and each try takes as long as loading
        return None
    wanted = (MOTIONS[MOTION_BY_NAME[name]].kind for name in next(filter(helps, choices)))
    return "--actions " + ",".join(dict.fromkeys(wanted))


def _flag_to_wade(maze: Maze) -> str | None:
    """Whether there is a route along the bed of a saved world's deep water."""
    world, section = maze.world, maze.world.section
    if not (section and section.bed):
        return None
    unmarked = Section(section.saved, section.area, section.spawn, marks_beds=False)
    trial = replace(maze, world=World(world.scenery._replace(ground=unmarked), world.handlers, world.mode))
    return "--reward water=0" if reaches_goal(trial) and has_route(trial) else None


def _nearest_cell(maze: Maze) -> str:
    """To the first goal's column, as --goal takes it."""
    cells = maze.transitions.cells
    gaps = abs(cells[:, ::2] - min(maze.world.goal_places)).sum(axis=1)
    return ",".join(map(str, cells[gaps.argmin()].tolist()))


def _no_way(maze: Maze) -> list[str]:
    if reaches_goal(maze) and has_route(maze):
        return []
    if killer := _what_kills(maze):
        hint = "draw a safer way, or use Creative"
        cause = f"cannot be reached alive: in {maze.world.mode} mode {killer} kills the agent; {hint}"
    elif not reaches_goal(maze):
        kinds = ", ".join(dict.fromkeys(action.kind for action in maze.actions))
        hint = "open a way, or allow more actions" if maze.is_level_file else "draw a way to it"
        cause = f"is unreachable with {kinds}; {hint}"
    else:
        zombies = " without meeting a zombie" if maze.patrols.laps else ""
        hint = "allow more steps" + (", or change the patrols" if zombies else "")
        cause = f"cannot be reached in max_steps = {maze.max_steps}{zombies}; {hint}"
    if maze.world.section and maze.goals and (killer or not reaches_goal(maze)):
        hint = f"the agent does not dig, swim or open doors, and gets no nearer than {_nearest_cell(maze)}"
        cause = f"{cause.rpartition('; ')[0]}; {hint}"
    if flags := _flags_that_help(maze) or _flag_to_wade(maze):
        cause = f"{cause.rpartition('; ')[0]}; there is a way with {flags}"
    if not maze.goals:
        aim = f"a count of {maze.item_goal.needed} items" if maze.item_goal else "the end of the mission"
        return [located(maze.file, maze.item_goal.line if maze.item_goal else None, f"{aim} {cause}")]
    goal = next(goal for goal in maze.goals if maze.world.places_of(goal))
    (start_x, _, start_z), (x, z) = maze.starts[0], maze.world.places_of(goal)[0]
    what = f"no way from the start at [{start_x}, {start_z}] to a goal: the one at [{x}, {z}] {cause}"
    return [located(maze.file, goal.line, what)]
