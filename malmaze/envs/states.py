"""A maze's states as whole numbers, and its transition model over them."""

from typing import Any

import numpy as np

from ..missions import limits
from ..missions.errors import MalmazeError
from ..missions.model.maze import Maze
from ..missions.model.rules import Observation
from ..missions.model.step import ANY_STEP, count_histories, history_number, life_and_prizes, take_step
from ..missions.model.transitions import ENDED
from ..missions.model.true_model import flat_maze
from ..missions.world.area import Position

Number = Any  # an integer, or an array of them
Transition = tuple[float, int, float, bool]  # as in FrozenLake: chance, next state, reward, terminated


class States:
    """A state is `(history * period + phase) * len(positions) + cell`.

    The cells are the maze's own, and then those in which an episode can only end. The phase is that of the
    zombies' cycle. The history numbers life and prizes; it is left out if there would be too many states.
    """

    def __init__(self, maze: Maze):
        self.maze, table = maze, maze.transitions
        self.positions = list(table.positions)
        self.headings: list[str | None] = [None] * len(self.positions)
        if table.headings:
            self.headings = list(table.headings)
        self._numbers = {
            key: cell for cell, key in enumerate(zip(self.positions, self.headings, strict=True))
        }
        self.landings = table.next_cells.copy()  # by cell and motion
        for cell, motion in np.argwhere(table.next_cells == ENDED).tolist():
            position, heading = key = table.outcome(cell, motion).position, self.headings[cell]
            self.landings[cell, motion] = number = self._numbers.setdefault(key, len(self.positions))
            if number == len(self.positions):
                self.positions.append(position)
                self.headings.append(heading)
        self.period = maze.patrols.period
        self._per_history = len(self.positions) * self.period
        self._tables = flat_maze(maze)
        histories = count_histories(self._tables)
        self.has_history = histories > 1 and self._per_history * histories <= limits.STATES
        self.count = self._per_history * (histories if self.has_history else 1)

    def last_cell(self, position: Position, left: int) -> int:
        """The cell in which an episode ends, after a move from the cell `left`."""
        return self._numbers[position, self.headings[left]]

    def number_of(self, seen: Observation) -> int:
        if (cell := self._numbers.get((seen.position, seen.heading))) is None:
            raise MalmazeError(
                f"the game has the agent at {list(seen.position)}, where the rules never come, so no state "
                "has a number for it; observe 'grid' or 'pixels'"
            )
        return int(self.number(cell, seen.step % self.period, seen.life, seen.collected))

    def number(self, cell: Number, phase: Number, life: Number, collected: Number) -> Any:
        history = history_number(self._tables, life, collected) if self.has_history else 0
        return history * self._per_history + phase * len(self.positions) + cell

    def transition_model(self) -> dict[int, dict[int, list[Transition]]]:
        """It knows no cut-off, since a state does not tell the step."""
        count, hint = (
            self._per_history * count_histories(self._tables),
            "use a smaller maze or fewer prizes",
        )
        limits.require_within(count, limits.UNFOLDED_STATES, "states for the transition model P", hint)
        actions = range(len(self.maze.actions))
        return {
            state: {action: self._transitions(state, action) for action in actions} for state in range(count)
        }

    def _transitions(self, state: int, action: int) -> list[Transition]:
        tables = self._tables
        history, rest = divmod(state, self._per_history)
        phase, cell = divmod(rest, len(self.positions))
        life, collected = life_and_prizes(tables, history)
        if cell >= tables.cells or not life or phase >= tables.max_steps:
            return [(1.0, state, 0.0, True)]  # no episode goes on from here
        transitions = []
        for number, variant in enumerate(self.maze.actions[action].variants):
            move = action * tables.variants + number
            ending, _, life_after, had, reward = take_step(
                tables, cell, life, collected, move, ANY_STEP, phase
            )
            after = self.number(
                self.landings.item(cell, variant.motion), (phase + 1) % self.period, life_after, had
            )
            transitions.append((variant.chance, after, reward, bool(ending)))
        return transitions
