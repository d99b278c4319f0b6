"""Reasons why a maze that could be read cannot be solved."""

from dataclasses import replace
from functools import cache

import numpy as np

from ..engine.handlers import Marker
from ..errors import located
from .actions import MOTION_BY_NAME, MOTIONS, action_names
from .climbing import commands_to_climb
from .exact_solver import best_route, has_route
from .harm import harm_in_the_way
from .maze import Maze
from .rehearsal import over_time, reaches_goal, unsimulated_on_the_way
from .section_hints import flag_to_wade, what_stops_the_agent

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
    for check in (_paid_by_clock, unsimulated_on_the_way, _no_way, _over_quota, over_time):
        problems = problems or check(maze)
    return problems


def is_beyond_the_model(maze: Maze) -> bool:
    """Whether only the game itself can tell how the mission is best played."""
    if maze.problems or _missing_goal(maze):
        return False
    if _paid_by_clock(maze) or unsimulated_on_the_way(maze):
        return True
    if reaches_goal(maze) and has_route(maze):
        return bool(over_time(maze))
    harm = harm_in_the_way(maze)
    return harm is not None and not harm.is_certain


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
    elif isinstance(maze.changes.goal, str):
        cause = f"there is no {goal.trigger} to be the goal; give --goal a block that is there"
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


def _no_way(maze: Maze) -> list[str]:
    if reaches_goal(maze) and has_route(maze):
        return []
    if harm := harm_in_the_way(maze):
        cause, hint = harm.cause, "draw a safer way, or use Creative"
    elif not reaches_goal(maze):
        kinds = ", ".join(dict.fromkeys(action.kind for action in maze.actions))
        hint = "open a way, or allow more actions" if maze.is_level_file else "draw a way to it"
        cause = f"is unreachable with {kinds}"
    else:
        zombies = " without meeting a zombie" if maze.patrols.laps else ""
        hint = "allow more steps" + (", or change the patrols" if zombies else "")
        cause = f"cannot be reached in max_steps = {maze.max_steps}{zombies}"
    flags = _flags_that_help(maze) or flag_to_wade(maze)
    hints = [f"there is a way with {flags}"] if flags else []
    if maze.world.section and maze.goals and (harm or not reaches_goal(maze)):
        hints.insert(0, what_stops_the_agent(maze))
    hint = "; ".join(hints) or hint
    cause = f"{cause}; {hint}"
    if not maze.goals:
        aim = f"a count of {maze.item_goal.needed} items" if maze.item_goal else "the end of the mission"
        return [located(maze.file, maze.item_goal.line if maze.item_goal else None, f"{aim} {cause}")]
    goal = next(goal for goal in maze.goals if maze.world.places_of(goal))
    (start_x, _, start_z), (x, z) = maze.starts[0], maze.world.places_of(goal)[0]
    what = f"no way from the start at [{start_x}, {start_z}] to a goal: the one at [{x}, {z}] {cause}"
    return [located(maze.file, goal.line, what)]
