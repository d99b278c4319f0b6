"""What a mission is granted only if it has no route without it, since it asks a script to be quick."""

from dataclasses import replace

from ..engine.player import FULL_AIR
from ..errors import located
from .actions import action_names
from .climbing import gives_hold
from .exact_solver import best_route, has_route
from .maze import Maze
from .played import duration_of
from .rehearsal import reaches_goal
from .terrain import World
from .timing import moves_of

_PAUSE_TICKS = 4  # between two actions under water: twice what a live run takes


def with_last_resorts(maze: Maze) -> Maze:
    return maze if maze.problems or maze.is_level_file else _with_one_breath(_with_climbing(maze))


def _with_climbing(maze: Maze) -> Maze:
    """Add the climbs to a maze whose only way is up a ladder or out of deep water."""
    world = maze.world
    kinds = {action.kind for action in maze.actions}
    if maze.changes.actions or not maze.may_climb or world.handlers.auto_fall:
        return maze
    if "jump" not in kinds or "climb" in kinds:  # away from a ladder, a climb is a jump
        return maze
    holds = [block for block in world.palette if gives_hold(block) and not world.handlers.quit_for(block)]
    if not holds or not (world.goal_places or maze.item_goal) or reaches_goal(maze):
        return maze
    climbing = replace(maze, action_names=action_names([*maze.action_names, "climb"]))
    if not reaches_goal(climbing):
        return maze
    note = "the only way needs a climb, for which a script repeats `jump 1` up to the ledge."
    return climbing.with_notes([located(maze.file, None, note)])


def _with_one_breath(maze: Maze) -> Maze:
    """Leave drowning out of a maze that has no route with it, if the best route then stays within its air."""
    world = maze.world
    has_water = any(each.liquid == "water" and not world.handlers.quit_for(each) for each in world.palette)
    if world.section or not (world.can_hurt and has_water and reaches_goal(maze)):
        return maze
    if not maze.rules.can_hurt or has_route(maze):
        return maze
    diving = replace(maze, world=World(world.scenery, world.handlers, world.mode, can_drown=False))
    route, dive = best_route(diving), 0
    if route is None:
        return maze
    for position, motion in moves_of(diving, route):
        ticks = duration_of(diving.world, position, motion).ticks_under_water
        dive = dive + ticks + _PAUSE_TICKS if ticks else 0
        if dive > FULL_AIR:
            return maze
    note = "the only way is a long dive, for which the air lasts if a script sends five commands a second."
    return diving.with_notes([located(maze.file, None, note)])
