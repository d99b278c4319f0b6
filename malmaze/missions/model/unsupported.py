"""Blocks within the agent's reach that are not simulated. They are let be if no best route can touch one."""

from ..errors import located
from .actions import MOTIONS
from .maze import Maze
from .movement import Outcome
from .routes import FINISH, Link, Route, distances_to_finish, weight


def within_reach(maze: Maze) -> list[Outcome]:
    x, y, z = maze.starts[0]
    return [
        each for each in (maze.world[x, z].settle(y), *maze.transitions.distinct_outcomes) if each.unsupported
    ]


def explain(maze: Maze, outcome: Outcome, verdict: str) -> str:
    assert outcome.unsupported
    position, line, what = outcome.unsupported
    return located(
        maze.file, line or maze.world.scenery.line_of(position), f"{what} {verdict.format(list(position))}"
    )


def could_rival(maze: Maze, route: Route) -> bool:
    """Whether a route might be as good, if from such a block on it could go straight to a goal."""
    table, goals = maze.transitions, maze.world.goal_places
    variants = [variant for action in maze.actions for variant in action.variants]
    per_column = min(
        max(cost, 0) / MOTIONS[motion].reach for _, motion, cost in variants if MOTIONS[motion].reach
    )
    x1, x2, z1, z2 = (extreme(place[axis] for place in goals) for axis in (0, 1) for extreme in (min, max))

    def link(outcome: Outcome, target: int, cost: float) -> Link:
        if not outcome.unsupported:
            return weight(outcome.payoff - cost), target, 0
        x, _, z = outcome.unsupported[0]
        return cost + per_column * (max(x1 - x, x - x2, 0) + max(z1 - z, z - z2, 0)), FINISH, 0

    links = [
        [
            link(outcomes[motion], targets[motion], cost)
            for _, motion, cost in variants
            if outcomes[motion].unsupported or not outcomes[motion].ending
        ]
        for outcomes, targets in zip(table.outcomes, table.targets, strict=True)
    ]
    return distances_to_finish(links)[0][0] <= route.cost + 1e-6
