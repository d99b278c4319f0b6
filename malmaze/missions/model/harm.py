"""Saying what harm stands in the way, when a maze has a route only for an agent that cannot be hurt.

Some harm kills whatever a script does. The rest kills only in the model, which never heals and takes the
worst wherever the clock matters (see played.py). A message must not pass the one off as the other.
"""

from dataclasses import replace
from typing import NamedTuple

from ..engine.handlers import DIED
from ..engine.player import CREATIVE
from .exact_solver import best_route
from .maze import Maze
from .played import play_motion
from .rehearsal import reaches_goal
from .rules import FULL_LIFE
from .terrain import World
from .timing import moves_of

_WHILE_IT_STAYS = {"magma": "magma", "cactus": "cactus", "fire": "fire", "burning": "fire"}  # by cause


class Obstacle(NamedTuple):
    cause: str  # it follows "the goal"
    is_certain: bool  # else a script that keeps the right pace may get past


def harm_in_the_way(maze: Maze) -> Obstacle | None:
    world = maze.world
    if not world.can_hurt:
        return None
    unhurt = replace(maze, world=World(world.scenery, world.handlers, CREATIVE, world.level_map))
    if not (reaches_goal(unhurt) and (route := best_route(unhurt))):
        return None
    mode, damage = f"in {world.mode} mode", maze.first_touch.damage
    for position, motion in moves_of(unhurt, route):
        outcome = play_motion(world, position, motion)
        place, damage = list(outcome.position), damage + outcome.damage
        if outcome.killer in _WHILE_IT_STAYS:
            block = f"the {_WHILE_IT_STAYS[outcome.killer]} at {place}"
            cause = f"{mode} {block} hurts for as long as the agent stays, and an action has no fixed length"
            return Obstacle(f"cannot be reached alive without hurrying: {cause}", is_certain=False)
        if outcome.reason == DIED:
            cause = f"{mode} the {outcome.killer or 'harm'} at {place} kills the agent"
            return Obstacle(f"cannot be reached alive: {cause}", is_certain=True)
        if damage >= FULL_LIFE:
            cause = f"{mode} the sum of the falls and other harm up to {place} is {damage} life points"
            rule = "and malmaze does not count on an agent that waits to heal or to breathe"
            return Obstacle(f"cannot be reached alive without a rest: {cause}, {rule}", is_certain=False)
        if outcome.ending:
            break
    return None
