"""The step log of a compiled training, which gives no more than each run's letters.

The letters are followed through a table of the transitions that are already in the log. That walk is compiled
too, and stops only at a new transition, about which the simulator is asked once.
"""

from contextlib import suppress

import numpy as np
from numba import njit

from ..agent.loop import Run
from ..missions.model.maze import Maze
from ..missions.model.rules import FULL_LIFE
from ..missions.model.simulator import Simulator
from ..missions.world.area import Position
from .step_log import Cause, Effect, State, StepLog

_UNKNOWN = -1
Standing = tuple[int, int, int]  # the simulator's cell, life and collected prizes


def _follow(
    table: np.ndarray, columns: np.ndarray, actions: np.ndarray, moves: np.ndarray, row: int, step: int
) -> tuple[int, int]:
    """The row and the step at which the table has no answer, or those of the run's last step."""
    while step < len(actions) - 1:
        following = table[row, columns[actions[step]] + (moves[step] != actions[step])]
        if following == _UNKNOWN:
            break
        row, step = following, step + 1
    return row, step


_compiled_follow = njit(_follow)
with suppress(RuntimeError):  # no folder to keep the compiled code in
    _compiled_follow.enable_caching()


class CompiledLog:
    def __init__(self, maze: Maze, log: StepLog):
        self._log = log
        self._actions = {action.letter: number for number, action in enumerate(maze.actions)}
        self._columns = np.zeros(128, np.int32)  # by letter; the next column is for the action's mishap
        self._columns[list(map(ord, self._actions))] = range(0, 2 * len(maze.actions), 2)
        self._table = np.full((64, 2 * len(maze.actions)), _UNKNOWN, np.int32)
        self._rows: dict[State, int] = {}
        self._states: list[tuple[State, Standing]] = []  # by row
        self._last_steps: set[tuple[int, str, str, str]] = set()
        self._simulator = Simulator(maze)
        self._starts = {start: cell for cell, start in enumerate(maze.starts)}
        self._start_rows: dict[Position, int] = {}

    def note_run(self, number: int, run: Run) -> None:
        actions = np.frombuffer(run.actions.encode(), np.uint8)  # numba takes arrays far faster than bytes
        moves = actions if run.moves == run.actions else np.frombuffer(run.moves.encode(), np.uint8)
        if run.start not in self._start_rows:
            standing = self._starts[run.start], FULL_LIFE, 0
            self._start_rows[run.start] = self._row(State(*run.start), standing)
        row, step = self._start_rows[run.start], 0
        while True:
            row, step = _compiled_follow(self._table, self._columns, actions, moves, row, step)
            if step == len(actions) - 1:
                break
            following = self._row(*self._ask(number, run, row, step, ""))
            self._table[row, self._columns[actions[step]] + (moves[step] != actions[step])] = following
            row, step = following, step + 1
        if (last := (row, run.actions[-1], run.moves[-1], run.ending)) not in self._last_steps:
            self._last_steps.add(last)
            self._ask(number, run, row, step, run.ending)

    def _ask(self, number: int, run: Run, row: int, step: int, ending: str) -> tuple[State, Standing]:
        """Take one step in the simulator, and note it."""
        (state, (cell, life, collected)), action, move = self._states[row], run.actions[step], run.moves[step]
        simulator = self._simulator
        simulator.place(cell, step, life, collected)
        reward = simulator.advance(self._actions[action], mishap=int(move != action))
        effect = Effect(State.of(simulator.observe()), reward)
        self._log.note(number, step + 1, Cause(state, action, move, ending), effect)
        return effect.state, (simulator.cell, simulator.life, simulator.collected)

    def _row(self, state: State, standing: Standing) -> int:
        if state not in self._rows:
            self._rows[state] = len(self._states)
            self._states.append((state, standing))
            if len(self._states) > len(self._table):
                self._table = np.vstack([self._table, np.full_like(self._table, _UNKNOWN)])
        return self._rows[state]
