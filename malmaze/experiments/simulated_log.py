"""The step log of an offline training, worked out from each episode's letters.

In the simulator, a move from a state always has the same effect. So the letters are followed through a table
of the transitions that are already in the log, at one look-up a step, and only a new one is played again.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import length_hint
from typing import NamedTuple

import numpy as np

from ..agent.loop import Run
from ..missions.model.maze import Maze
from ..missions.model.rules import FULL_LIFE, HEADINGS, situation_number
from ..missions.model.simulator import Simulator
from ..missions.model.step import take_step
from .step_log import StepLog

_NEW = -1  # a transition that is not in the log
_ROWS_AT_FIRST = 100_000


class _Situation(NamedTuple):
    life: int
    collected: int
    fields: tuple[int, int]  # those of a logged state that follow its position


@lru_cache(maxsize=1_000)
def _situation(heading: str | None, life: int, collected: int) -> _Situation:
    return _Situation(life, collected, (life, situation_number(HEADINGS.index(heading), life, collected)))


class SimulatedLog:
    """A state goes by its row: the index at which its moves begin in the table."""

    def __init__(self, maze: Maze, log: StepLog):
        self._news, self._simulator = log.news, Simulator(maze)
        self._positions, self._headings = maze.transitions.positions, maze.transitions.headings
        self._period, tables = maze.patrols.period, self._simulator.tables
        self._width, self._variants = tables.moves, tables.variants
        letters = "".join(action.letter for action in maze.actions).encode()
        self._intended_moves = bytes.maketrans(letters, bytes(range(0, tables.moves, tables.variants)))
        self._new_row = array("i", [_NEW]) * self._width
        # By row plus move: the row that it leads to. A table that grows leaves holes in memory behind it.
        self._following = self._new_row * min(tables.cells, _ROWS_AT_FIRST)
        self._plain_rows = array("i", [_NEW]) * tables.cells  # by cell, with full life and no prize
        self._other_rows: dict[tuple[int, int, int], int] = {}  # by cell, life and prizes
        self._cells, self._situations = array("i"), list[_Situation]()  # by state
        self._last_entries: dict[Run, int] = {}  # the row plus the move of each episode's last step
        # By the ending, then that entry: whether the step was last taken at the step limit, and its reward.
        self._last_steps: defaultdict[str, dict[int, tuple[bool, float]]] = defaultdict(dict)
        self._shared: dict[tuple[bool, float], tuple[bool, float]] = {}
        # An episode's first state is known by its position alone, without a heading.
        self._starts = {
            start: self._add_row(cell, _situation(None, FULL_LIFE, 0))
            if self._headings
            else self._row(cell, FULL_LIFE, 0)
            for cell, start in enumerate(maze.starts)
        }

    def noting(self, runs: Iterable[Run]) -> Iterator[Run]:
        """The same episodes, each of which is in the log by the time that it is handed on."""
        for number, run in enumerate(runs, 1):
            if (entry := self._last_entries.get(run)) is None:  # once the policy has settled, few are new
                entry = self._last_entries[run] = self._follow(number, run)
            # A command quota adds its reward to whatever ends an episode at the limit.
            is_at_limit = len(run.moves) == self._simulator.tables.max_steps
            was_at_limit, old_reward = self._last_steps[run.ending].get(entry, (None, None))
            if was_at_limit != is_at_limit:
                last_step = is_at_limit, self._note_last_step(number, run, entry, old_reward)
                self._last_steps[run.ending][entry] = self._shared.setdefault(last_step, last_step)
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
        tables, positions = self._simulator.tables, self._positions
        cell, before = self._cells[row // self._width], self._situations[row // self._width]
        _, target, life, collected, reward = take_step(
            tables, cell, before.life, before.collected, move, step, step % self._period
        )
        row = self._row(target, life, collected)
        after = self._situations[row // self._width]
        detail = (before.fields, run.actions[step], run.moves[step], "", after.fields, reward)
        self._news.add(number, step + 1, positions[cell], detail, positions[target])
        return row

    def _note_last_step(self, number: int, run: Run, entry: int, old_reward: float | None) -> float:
        """Note the step that ends the episode, unless it pays what it did before. Return what it pays."""
        (index, move), step, simulator = divmod(entry, self._width), len(run.moves) - 1, self._simulator
        cell, before = self._cells[index], self._situations[index]
        simulator.place(cell, step, before.life, before.collected)
        reward = simulator.advance(*divmod(move, self._variants))
        if reward != old_reward:
            after = self._situation_in(simulator.cell, simulator.life, simulator.collected)
            detail = (before.fields, run.actions[step], run.moves[step], run.ending, after.fields, reward)
            self._news.add(number, step + 1, self._positions[cell], detail, simulator.position)
        return reward

    def _row(self, cell: int, life: int, collected: int) -> int:
        is_plain = life == FULL_LIFE and not collected
        row = self._plain_rows[cell] if is_plain else self._other_rows.get((cell, life, collected), _NEW)
        if row == _NEW:
            row = self._add_row(cell, self._situation_in(cell, life, collected))
            if is_plain:
                self._plain_rows[cell] = row
            else:
                self._other_rows[cell, life, collected] = row
        return row

    def _add_row(self, cell: int, situation: _Situation) -> int:
        row = len(self._cells) * self._width
        if row == len(self._following):
            self._following += self._new_row
        self._cells.append(cell)
        self._situations.append(situation)
        return row

    def _situation_in(self, cell: int, life: int, collected: int) -> _Situation:
        return _situation(self._headings[cell] if self._headings else None, life, collected)
