"""Going over the best route for what the model leaves out: the clock, and what the engine lacks too.

The model counts actions and knows only blocks. So a route that it finds may take longer than the mission
allows, or lead through a portal. Such a route is never delivered.
"""

from collections.abc import Sequence

from ..engine.unsupported import not_simulated
from ..errors import located
from ..world.area import Position
from .exact_solver import best_route
from .maze import Maze
from .movement import GOAL
from .timing import moves_of, route_ms


def reaches_goal(maze: Maze) -> bool:
    """Whether any step wins, whatever it takes to get there. This is much quicker than planning a route."""
    if maze.item_goal and sum(maze.rules.prize_items) >= maze.item_goal.needed:
        return True
    if not (maze.goals or maze.item_goal):
        return True  # it ends by the clock
    return any(outcome.ending == GOAL for outcome in maze.transitions.distinct_outcomes)


def over_time(maze: Maze) -> list[str]:
    """`max_steps` allows each action the same time, but a fall takes longer."""
    if maze.time_limit_ms is None or maze.rules.ends_by_clock or not (route := best_route(maze)):
        return []
    spent = route_ms(maze, route)
    if spent <= maze.time_limit_ms:
        return []
    cause = f"with its falls and jumps the best route takes {spent / 1000:g} s"
    return [
        located(maze.file, None, f"{cause}, and the time limit is {maze.time_limit_ms / 1000:g} s; raise it")
    ]


def unsimulated_on_the_way(maze: Maze) -> list[str]:
    """What the best route meets. If there is none, what the agent can meet, since that may open a way."""
    world = maze.world
    if maze.is_level_file and world.level_map and world.level_map.has_usual_tiles:
        return []
    from ..engine import lookout  # late, since a plain level needs no more of the game

    machines = list(lookout.machines_at_work(world.scenery, world.voxels, maze.allows_spawning))
    if not (machines or maze.things or any(map(lookout.may_act, world.palette))):
        return []
    for feet in _cells_met(maze):
        found = [
            (lookout.unsimulated_block(world.voxels, feet), None),
            *((lookout.machine_near(world.voxels, box, feet), box.line) for box in machines),
            *((lookout.thing_near(each.kind, each.point, feet), each.line) for each in maze.things),
        ]
        for what, line in found:
            if what:
                return [str(not_simulated(what, maze.file, line or world.scenery.line_of(feet)))]
    return []


def _cells_met(maze: Maze) -> Sequence[Position]:
    if reaches_goal(maze) and (route := best_route(maze)):
        return [position for position, _ in moves_of(maze, route)]
    # A saved world has doors and plates all over, which have nothing to do with its goal.
    return [] if maze.world.section else maze.transitions.positions
