"""How an episode ended, in words."""

import numpy as np

from ..missions.engine.handlers import DIED
from ..missions.model.actions import MOTION_BY_NAME
from ..missions.model.maze import Maze
from ..missions.model.movement import CUT_OFF, GOAL, HAZARD, SAFE_DROP, ZOMBIE, Outcome
from ..missions.model.top_view import place_of
from .board import Board
from .replays import Moment

_PLAIN = {GOAL: "reached a goal", ZOMBIE: "was caught by a zombie", CUT_OFF: "was cut off"}


def ending_text(ending: str, before: Moment, last: Moment, board: Board, maze: Maze | None) -> str:
    if ending != HAZARD:
        return _PLAIN[ending]
    outcome, drop = _outcome(maze, before, last) if maze else None, before.position[1] - last.position[1]
    if outcome and outcome.ending and outcome.reason and outcome.reason != DIED:
        return f"died ({outcome.reason})"
    if outcome and outcome.killer and outcome.killer != "fall":
        return f"died ({outcome.killer})"
    if drop >= SAFE_DROP:
        return f"died (a fall of {drop} blocks)"
    if outcome and not outcome.ending:
        return "died (no life was left)"
    tile = board.tile_at(*place_of(last.position))
    is_bump = before.position == last.position
    return "died" if is_bump or not tile else f"died ({board.sketch.meanings.get(tile, 'lava')})"


def _outcome(maze: Maze, before: Moment, last: Moment) -> Outcome | None:
    """What the blocks make of the step, unless a corrected rule makes it lead elsewhere today."""
    table = maze.transitions
    cells = np.flatnonzero(table.cells[:, 0] == before.position[0])
    for cell in cells[(table.cells[cells] == before.position).all(axis=1)].tolist():
        if not table.headings or table.headings[cell] == before.heading:
            outcome = table.outcome(cell, MOTION_BY_NAME[last.move])
            return outcome if outcome.position == last.position else None
    return None
