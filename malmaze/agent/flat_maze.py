"""A maze as flat arrays, for the compiled loop."""

from typing import NamedTuple

import numpy as np

from ..missions.model.maze import Maze
from ..missions.model.movement import CUT_OFF, GOAL, HAZARD, ZOMBIE
from .q_learning import Scenes, first_values

ENDINGS = (CUT_OFF, GOAL, HAZARD, ZOMBIE)


class FlatMaze(NamedTuple):
    """An entry is (cell * actions + action) * 2 + mishap."""

    targets: np.ndarray  # by entry: a cell, or minus the ending's index in ENDINGS
    rewards: np.ndarray  # by entry
    mishap_chances: np.ndarray  # by action
    first_values: np.ndarray  # by action
    guard_rows: np.ndarray  # by cell: where its phases begin in `deadly`
    deadly: np.ndarray
    scenes: np.ndarray  # by step, from 0 to the period
    cells: int
    starts: int
    period: int  # 0 without zombies
    max_steps: int
    zombie_reward: float
    cut_off_reward: float


def can_compile(maze: Maze) -> bool:
    """Whether a step's reward depends on the cell, the action and the zombies alone."""
    return not (maze.transitions.depends_on_history or maze.rules.cut_off_by_quota)


def flatten(maze: Maze) -> FlatMaze:
    table, patrols = maze.transitions, maze.patrols
    variants = [action.variants[index] for action in maze.actions for index in (0, -1)]
    motions = [variant.motion for variant in variants]
    codes = {None: 0, GOAL: ENDINGS.index(GOAL), HAZARD: ENDINGS.index(HAZARD)}
    endings = np.array([[codes[outcome.ending] for outcome in row] for row in table.outcomes])
    payoffs = np.array([[outcome.payoff for outcome in row] for row in table.outcomes], dtype=float)
    period = min(patrols.period, maze.max_steps) if patrols.laps else 0
    guarded = [cell for cell, position in enumerate(table.positions) if position in patrols.guards]
    guard_rows = np.zeros(len(table.positions), np.uint32)
    guard_rows[guarded] = period * np.arange(1, len(guarded) + 1)
    deadly = np.zeros((len(guarded) + 1, period), dtype=bool)  # the first row is for unguarded cells
    for row, cell in zip(deadly[1:], guarded, strict=True):
        for length, steps in patrols.guards[table.positions[cell]]:
            for step in steps:
                row[step::length] = True
    scenes = Scenes()
    return FlatMaze(
        targets=np.where(endings, -endings, table.targets)[:, motions].astype(np.int32).ravel(),
        rewards=(payoffs[:, motions] - [variant.cost for variant in variants]).ravel(),
        mishap_chances=np.array(
            [each.variants[1].chance if len(each.variants) > 1 else 0.0 for each in maze.actions]
        ),
        first_values=np.array(first_values(maze.rules)),
        guard_rows=guard_rows,
        deadly=deadly.ravel(),
        scenes=np.array([scenes.number(step, patrols.at(step)) for step in range(period + 1)], np.uint32),
        cells=len(table.positions),
        starts=len(maze.starts),
        period=period,
        max_steps=maze.max_steps,
        zombie_reward=float(maze.zombie_reward),
        cut_off_reward=float(maze.rules.cut_off_reward),
    )
