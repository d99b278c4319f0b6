"""What to tell a user whose section of a saved world has no route. Each guess is tried on a changed copy."""

from dataclasses import replace

import numpy as np

from ..world.area import Area, Position
from ..world.blocks import AIR
from ..world.scenery import Box, Scenery
from ..world.section import Section
from ..world.voxels import where
from .exact_solver import best_route, has_route
from .maze import Maze
from .rehearsal import reaches_goal
from .terrain import World


def flag_to_wade(maze: Maze) -> str | None:
    """Whether there is a route along the bed of deep water."""
    section = maze.world.section
    if not (section and section.bed):
        return None
    unmarked = Section(section.saved, section.area, section.spawn, marks_beds=False)
    trial = _with_scenery(maze, maze.world.scenery._replace(ground=unmarked))
    return "--reward water=0" if reaches_goal(trial) and has_route(trial) else None


def what_stops_the_agent(maze: Maze) -> str:
    if door := _door_in_the_way(maze):
        name = maze.world.voxels[door].name
        return f"the agent opens no doors, so open the {name} at {list(door)} and any after it"
    cells = maze.transitions.cells
    gaps = abs(cells[:, ::2] - min(maze.world.goal_places)).sum(axis=1)
    nearest = ",".join(map(str, cells[gaps.argmin()].tolist()))  # as --goal takes it
    return f"the agent does not dig, swim or open doors, and gets no nearer than {nearest}"


def _door_in_the_way(maze: Maze) -> Position | None:
    """The first shut door or gate on the route that there would be without any."""
    doors = _doors(maze)
    if not doors:
        return None
    scenery = maze.world.scenery
    gaps = (Box(Area(x, z, x, z), y, y, AIR) for x, y, z in doors)
    trial = _with_scenery(maze, scenery._replace(boxes=(*scenery.boxes, *gaps)))
    route = best_route(trial) if reaches_goal(trial) else None
    cells = (trial.transitions.position(cell) for _, cell in (route.legs if route else ()) if cell >= 0)
    passed = [cell for cell in cells if cell in doors]
    shut = [cell for cell in passed if maze.world.voxels[cell].properties.get("open") != "true"]
    return next(iter(shut), None)


def _doors(maze: Maze) -> set[Position]:
    section = maze.world.section
    assert section
    doors = {block for block in section.palette if block.kind.endswith(("_door", "fence_gate"))}
    cells = set()
    for low, high in section.boxes_holding(doors):
        is_door = where(maze.world.voxels.array(low, high), doors.__contains__)
        cells |= {(x, y, z) for x, y, z in (np.argwhere(is_door) + low).tolist()}
    return cells


def _with_scenery(maze: Maze, scenery: Scenery) -> Maze:
    return replace(maze, world=World(scenery, maze.world.handlers, maze.world.mode), slip=0.0, mistime=0.0)
