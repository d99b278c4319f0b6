"""How long a route takes by the game's clock. The model counts only actions, but a fall takes longer."""

from collections.abc import Iterator

import numpy as np

from ..engine.mission import TICK_MS
from ..world.area import Position
from .actions import MOTIONS, Motion, facing
from .commands import ACTION_MS
from .maze import Maze
from .played import duration_of
from .routes import Route

_PLAIN_KINDS = ("walk", "wait")


def moves_of(maze: Maze, route: Route) -> Iterator[tuple[Position, Motion]]:
    """Where each step of a route begins, and the compass motion that it comes to."""
    for cell, motion in _entries_of(maze, route):
        yield maze.transitions.position(cell), _compass_motion(maze, cell, motion)


def route_ms(maze: Maze, route: Route) -> int:
    return sum(_move_ms(maze, cell, motion) for cell, motion in _entries_of(maze, route))


def table_of_ms(maze: Maze) -> np.ndarray:
    """By cell and motion. Moves that share an outcome take about as long, so one is timed."""
    numbers = maze.transitions.outcome_numbers
    distinct, examples, alike = np.unique(numbers, return_index=True, return_inverse=True)
    times = [
        _move_ms(maze, *divmod(entry, numbers.shape[1])) if number >= 0 else 0
        for number, entry in zip(distinct.tolist(), examples.tolist(), strict=True)
    ]
    table: np.ndarray = np.array(times)[alike].reshape(numbers.shape)
    return table


def _entries_of(maze: Maze, route: Route) -> Iterator[tuple[int, int]]:
    cell = 0
    for action, target in route.legs:
        yield cell, maze.actions[action].variants[0].motion
        cell = target


def _compass_motion(maze: Maze, cell: int, motion: int) -> Motion:
    headings = maze.transitions.headings
    return MOTIONS[facing(motion, headings[cell] if headings else None)[0]]


def _move_ms(maze: Maze, cell: int, motion: int) -> int:
    start, made = maze.transitions.position(cell), _compass_motion(maze, cell, motion)
    outcome = maze.transitions.outcome(cell, motion)
    if made.kind in _PLAIN_KINDS and outcome.position[1] == start[1] and not outcome.ending:
        return ACTION_MS
    return max(duration_of(maze.world, start, made).ticks * TICK_MS, ACTION_MS)
