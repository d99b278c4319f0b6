"""The exact solver's route, for those who want the answer and no learning."""

import msgspec

from ..agent.evaluation import exact_route
from ..missions.model.display import as_html
from ..missions.model.exact_solver import solve_exactly
from ..missions.model.maze import Maze
from ..missions.world.area import Position
from .sketch import Subject


class BestRoute(msgspec.Struct, kw_only=True):
    level: str
    actions: list[str]
    path: list[Position]
    reward: float
    optimum: float | None  # None if the route is only the best that was found
    notes: list[str]
    subject: Subject

    _repr_html_ = as_html

    def __repr__(self) -> str:
        return f"<Route on {self.level}: reward {self.reward} in {len(self.actions)} steps>"


def best_route(maze: Maze) -> BestRoute:
    route, solution = exact_route(maze), solve_exactly(maze)
    assert route.reward is not None, "a loaded maze has a route"
    return BestRoute(
        level=maze.name,
        actions=route.actions,
        path=route.path,
        reward=route.reward,
        optimum=solution.optimum,
        notes=[*maze.notes, *([solution.note] if solution.note else [])],
        subject=Subject(maze.source, maze),
    )
