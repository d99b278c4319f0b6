"""The step log of an offline training, worked out from each episode's letters.

In the simulator, a move from a state always has the same effect. So the letters are followed through a table
of the transitions that are already in the log, at one look-up a step, and only a new one is played again.
"""

from array import array
from collections.abc import Iterable, Iterator
from operator import length_hint

import numpy as np

from ..agent.loop import Run
from ..missions.model.maze import Maze
from ..missions.model.rules import HEADINGS, situation_number
from ..missions.model.simulator import Simulator
from ..missions.model.step import take_step
from .step_log import Cause, Effect, State, StepLog

_NEW = -1  # a transition that is not in the log


class SimulatedLog:
    """A state goes by its row: the index at which its moves begin in the table."""

    def __init__(self, maze: Maze, log: StepLog):
        self._log, self._simulator = log, Simulator(maze)
        self._positions, self._headings = maze.transitions.positions, maze.transitions.headings
        self._period, tables = maze.patrols.period, self._simulator.tables
        self._width, self._variants = tables.moves, tables.variants
        letters = "".join(action.letter for action in maze.actions).encode()
        self._intended_moves = bytes.maketrans(letters, bytes(range(0, tables.moves, tables.variants)))
        self._following = array("i")  # by row plus move: the row that it leads to
        self._new_row = array("i", [_NEW]) * self._width
        self._rows: dict[tuple[float, ...], int] = {}  # by state
        self._states: list[State] = []
        self._cells, self._collected = array("i"), list[int]()  # by state, as the simulator has them
        self._last_steps: dict[tuple[int, str], bool] = {}  # whether each was taken at the step limit
        self._last_entries: dict[Run, int] = {}  # the row plus the move of each episode's last step
        # An episode's first state is known by its position alone, without a heading.
        self._starts = {start: self._row(State(*start), cell, 0) for cell, start in enumerate(maze.starts)}

    def noting(self, runs: Iterable[Run]) -> Iterator[Run]:
        """The same episodes, each of which is in the log by the time that it is handed on."""
        for number, run in enumerate(runs, 1):
            if (entry := self._last_entries.get(run)) is None:  # once the policy has settled, few are new
                entry = self._last_entries[run] = self._follow(number, run)
            # A command quota adds its reward to whatever ends an episode at the limit.
            is_at_limit = len(run.moves) == self._simulator.tables.max_steps
            if self._last_steps.get((entry, run.ending)) != is_at_limit:
                self._last_steps[entry, run.ending] = is_at_limit
                self._note_last_step(number, run, entry)
            yield run

    def _follow(self, number: int, run: Run) -> int:
        """Note what is new before the last step, and return that step's entry."""
        moves, following = self._moves_of(run), self._following
        row, last = self._starts[run.start], len(moves) - 1
        ahead = iter(moves[:last])
        for move in ahead:
            if (next_row := following[row + move]) == _NEW:
                step = last - 1 - length_hint(ahead)  # counting every step would double the time
                next_row = following[row + move] = self._note_step(number, run, row, move, step)
            row = next_row
        return row + moves[last]

    def _moves_of(self, run: Run) -> bytes:
        """As the simulator numbers them: a mishap comes after its action's intended move."""
        intended = run.actions.encode().translate(self._intended_moves)
        if run.moves == run.actions:
            return intended
        chosen, made = (np.frombuffer(letters.encode(), np.uint8) for letters in (run.actions, run.moves))
        return bytes(np.frombuffer(intended, np.uint8) + (made != chosen))

    def _note_step(self, number: int, run: Run, row: int, move: int, step: int) -> int:
        """Note a step that does not end the episode, and return the row that it leads to."""
        index, tables = row // self._width, self._simulator.tables
        before, cell, collected = self._states[index], self._cells[index], self._collected[index]
        _, cell, life, collected, reward = take_step(
            tables, cell, int(before.life), collected, move, step, step % self._period
        )
        heading = HEADINGS.index(self._headings[cell]) if self._headings else 0
        fields = (*self._positions[cell], life, situation_number(heading, life, collected))
        row = self._row(fields, cell, collected)
        after = self._states[row // self._width]
        self._log.news.add(number, step + 1, before, (run.actions[step], run.moves[step], "", reward), after)
        return row

    def _note_last_step(self, number: int, run: Run, entry: int) -> None:
        (index, move), step, simulator = divmod(entry, self._width), len(run.moves) - 1, self._simulator
        before = self._states[index]
        simulator.place(self._cells[index], step, int(before.life), self._collected[index])
        reward = simulator.advance(*divmod(move, self._variants))
        cause = Cause(before, run.actions[step], run.moves[step], run.ending)
        self._log.note(number, step + 1, cause, Effect(State.of(simulator.observe()), reward))

    def _row(self, fields: tuple[float, ...], cell: int, collected: int) -> int:
        if (row := self._rows.get(fields)) is None:  # a plain tuple finds its named twin
            state = State._make(fields)
            row = self._rows[state] = len(self._following)
            self._following += self._new_row
            self._states.append(state)
            self._cells.append(cell)
            self._collected.append(collected)
        return row
