"""Reasons why a maze that could be read cannot be solved."""

from ..engine.handlers import Marker
from ..errors import located
from .exact_solver import best_route, has_route, why_no_optimum
from .maze import Maze
from .movement import GOAL
from .unsupported import could_rival, explain, within_reach


def find_problems(maze: Maze) -> list[str]:
    problems = [*maze.problems, *_missing_goal(maze)]
    return problems or _unsupported(maze) or _no_way(maze)


def _missing_goal(maze: Maze) -> list[str]:
    if maze.world.goal_places or not maze.goals:
        return []
    goal = maze.goals[0]
    if isinstance(goal.trigger, Marker):
        cause = f"the goal, {goal.trigger}, is beyond its tolerance from every cell's centre; use x.5 and z.5"
    else:
        cause = f"the goal block {goal.trigger} is never drawn; if a script adds it, add a DrawBlock for it"
    return [located(maze.file, goal.line, cause)]


def _unsupported(maze: Maze) -> list[str]:
    met = within_reach(maze)
    if not met:
        return []
    by_clock = [each for each in met if each.unsupported and each.unsupported[1]]
    x, y, z = maze.starts[0]
    is_plain = not (by_clock or maze.rules.has_chance or why_no_optimum(maze) or len(maze.goals) > 1)
    route = best_route(maze) if is_plain and not maze.world[x, z].settle(y).unsupported else None
    if route and not could_rival(maze, route):
        return []
    hint = "use onceOnly or oncePerBlock" if by_clock else "draw a full block there, or quit on touching it"
    return [explain(maze, (by_clock or met)[0], "is on the agent's way at {} and is not simulated; " + hint)]


def _no_way(maze: Maze) -> list[str]:
    if not any(outcome.ending == GOAL for outcome in maze.transitions.distinct_outcomes):
        kinds = ", ".join(dict.fromkeys(action.kind for action in maze.actions))
        hint = "open a way, or allow more actions" if maze.is_level_file else "draw a way to it"
        cause = f"is unreachable with {kinds}; {hint}"
    elif not has_route(maze):
        zombies = " without meeting a zombie" if maze.patrols.laps else ""
        hint = "allow more steps" + (", or change the patrols" if zombies else "")
        cause = f"cannot be reached in max_steps = {maze.max_steps}{zombies}; {hint}"
    else:
        return []
    goal = next(goal for goal in maze.goals if maze.world.places_of(goal))
    (start_x, _, start_z), (x, z) = maze.starts[0], maze.world.places_of(goal)[0]
    what = f"no way from the start at [{start_x}, {start_z}] to a goal: the one at [{x}, {z}] {cause}"
    return [located(maze.file, goal.line, what)]
