"""A maze laid out for the compiled loop, where a learner's state is an index into its table."""

import os
from typing import NamedTuple

import numpy as np

from ..missions import limits
from ..missions.model.maze import Maze
from ..missions.model.step import FlatMaze, count_histories, flatten
from ..missions.model.true_model import flat_maze, true_model
from .catalogue import BUILT_IN
from .learners import find_learner
from .q_learning import Scenes
from .settings import Settings


class Layout(NamedTuple):
    """A place is `history * cells + cell`, and a state is `scene * places + place`."""

    maze: FlatMaze
    places: int
    scenes: np.ndarray  # by step, from 0 to the period


def is_compiled(maze: Maze, settings: Settings) -> bool:
    """Whether the compiled loop can play this training."""
    if settings.agent not in BUILT_IN or settings.start_from:
        return False
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):  # numba's switch for debugging
        return False
    return hasattr(find_learner(settings.agent), "rule") and can_compile(maze)


def can_compile(maze: Maze) -> bool:
    """Whether a table with room for every life and every set of prizes would fit in memory."""
    if not (maze.rules.can_hurt or maze.rules.prizes):
        return True
    tables = flat_maze(maze)
    return tables.cells * count_histories(tables) * (tables.period + 1) <= limits.STATES


def lay_out(maze: Maze) -> Layout:
    tables, scenes = flatten(true_model(maze), len(maze.starts)), Scenes()
    numbers = [scenes.number(step, maze.patrols.at(step)) for step in range(tables.period + 1)]
    return Layout(tables, tables.cells * count_histories(tables), np.array(numbers, np.uint32))
