"""The decision process of the true maze. No learner may see it."""

from weakref import WeakKeyDictionary

import numpy as np

from .decision_process import Model
from .maze import Maze
from .step import FlatMaze, flatten, for_python

_FLAT: WeakKeyDictionary[Maze, FlatMaze] = WeakKeyDictionary()


def true_model(maze: Maze) -> Model:
    table, rules = maze.transitions, maze.rules
    model = Model(
        rules,
        table.positions if maze.patrols.laps else (),
        maze.patrols,
        targets=table.next_cells.T,
        payoffs=table.new_payoffs().T,
        wins=table.wins.T,
        damage=table.damages.T if rules.can_hurt else None,
    )
    return _with_prizes(maze, model) if rules.prizes else model


def flat_maze(maze: Maze) -> FlatMaze:
    """The tables for taking steps in Python."""
    if maze not in _FLAT:
        _FLAT[maze] = for_python(flatten(true_model(maze), len(maze.starts)))
    return _FLAT[maze]


def _with_prizes(maze: Maze, model: Model) -> Model:
    """Take the prizes out of the payoffs, and list them by number."""
    table, amounts = maze.transitions, maze.rules.prizes
    numbers = {key: number for number, key in enumerate(maze.prizes)}
    touched = [[numbers[key] for key, _ in each.prizes if key in numbers] for each in table.distinct_outcomes]
    has_prizes = np.array([bool(each) for each in touched])
    # Malmo pays for the start block before the first command; it is counted with the first step.
    at_start = [numbers[key] for key, _ in maze.first_touch.prizes if key in numbers]
    payoffs, prizes = model.payoffs, dict[tuple[int, int], list[int]]()
    for motion in table.motions:
        outcomes = table.outcome_numbers[:, motion]
        for cell in np.flatnonzero(has_prizes[outcomes]).tolist():
            prizes[motion, cell] = touched[outcomes[cell]]
            payoffs[motion, cell] -= sum(amounts[prize] for prize in prizes[motion, cell])
        if at_start:
            prizes[motion, 0] = sorted({*at_start, *prizes.get((motion, 0), ())})
    return model._replace(prizes=prizes)
