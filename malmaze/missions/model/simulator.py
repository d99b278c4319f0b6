"""A maze played offline, in the shape of a Gymnasium environment."""

from collections.abc import Iterable
from math import ceil
from typing import Any

from ..world.area import Area, Position
from .actions import Variant
from .maze import Maze
from .movement import CUT_OFF, Outcome
from .rng import WORD_MASK, WORD_VALUES, WORLD, next_random, seeded, uniform
from .rules import FULL_LIFE, Observation
from .step import ENDINGS, take_step
from .true_model import flat_maze

Step = tuple[Observation, float, bool, bool, dict[str, Any]]


class Simulator:
    def __init__(self, maze: Maze, sight: int = 0, seed: int = 0):
        self.maze, self.sight, self.tables = maze, sight, flat_maze(maze)
        self._positions, self._headings = maze.transitions.positions, maze.transitions.headings
        self._variants = maze.rules.variants
        self._thresholds = [ceil(chance * WORD_VALUES) for chance in self.tables.mishap_chances]
        self._period = maze.patrols.period
        self._last_positions: dict[int, Position] = {}  # by entry, of moves that end an episode
        self._rng = seeded(seed, WORLD)
        self._move = 0
        self.place(0, 0)

    def reset(self, *, seed: int | None = None) -> tuple[Observation, dict[str, Any]]:
        self.restart(seed)
        return self.observe(), {}

    def step(self, action: int) -> Step:
        reward = self.advance(action)
        cut_off = self.ending == CUT_OFF
        ended = self.ending is not None and not cut_off
        return self.observe(), reward, ended, cut_off, {"motion": self._variants[self._move].motion}

    def seed(self, seed: int) -> None:
        """Draw all further chance from this seed."""
        self._rng = seeded(seed, WORLD)

    def restart(self, seed: int | None = None) -> None:
        if seed is not None:
            self.seed(seed)
        cell = 0
        if self.tables.starts > 1:
            self._rng = next_random(self._rng)
            cell = int(uniform(self._rng) * self.tables.starts)
        self.place(cell, 0)

    def place(self, cell: int, steps: int, life: int = FULL_LIFE, collected: int = 0) -> None:
        """Jump to the middle of an episode."""
        self.cell, self.position = cell, self._positions[cell]
        self.steps, self.life, self.collected = steps, life, collected
        self.ending: str | None = None
        self._left: int | None = None  # the cell from which the last move was made

    def advance(self, action: int, mishap: int | None = None) -> float:
        """Take an action. Chance decides which of its variants comes out, unless `mishap` says so."""
        if self.ending:
            raise RuntimeError("the run is over; call reset() before the next step")
        tables, left, steps = self.tables, self.cell, self.steps
        move = action
        if tables.variants > 1:
            if mishap is None and (threshold := self._thresholds[action]):
                self._rng = rng = next_random(self._rng)
                mishap = rng & WORD_MASK < threshold  # `uniform(rng) < chance`, without the calls
            move = 2 * action + 1 if mishap else 2 * action
        ending, cell, self.life, self.collected, reward = take_step(
            tables, left, self.life, self.collected, move, steps, steps % self._period
        )
        self._left, self._move, self.steps = left, move, steps + 1
        if ending:
            self.ending = ENDINGS[ending]
        if cell >= 0:
            self.cell, self.position = cell, self._positions[cell]
        else:
            entry = left * tables.moves + move
            try:
                self.position = self._last_positions[entry]
            except KeyError:
                self.position = self._last_positions[entry] = self.outcome.position
        return reward

    def coast(self, actions: Iterable[int]) -> tuple[list[Position], list[float]]:
        """Take actions in a maze without chance, up to the first that changes more than the position."""
        tables, period, headings = self.tables, self._period, self._headings
        cell, life, collected = self.cell, self.life, self.collected
        positions, rewards = [], []
        repeated, reward = None, 0.0  # an action that has just left the agent where no zombie comes
        for step, action in enumerate(actions, self.steps):
            if action != repeated or step + 1 == tables.max_steps:  # else it goes as it did before
                ending, target, left, had, reward = take_step(
                    tables, cell, life, collected, action, step, step % period
                )
                if ending or left != life or had != collected:
                    break
                if headings and headings[target] != headings[cell]:
                    break
                is_still = target == cell and not (tables.period and tables.guard_rows[cell])
                cell, repeated = target, action if is_still else None
            positions.append(self._positions[cell])
            rewards.append(reward)
        self.place(cell, self.steps + len(rewards), life, collected)
        return positions, rewards

    @property
    def variant(self) -> Variant:
        """How the last action came out."""
        return self._variants[self._move]

    @property
    def outcome(self) -> Outcome:
        """What the blocks made of the last move, whatever life, prizes and zombies then added."""
        if self._left is None:
            return Outcome(self.position)
        return self.maze.transitions.outcome(self._left, self.variant.motion)

    def observe(self) -> Observation:
        position, view = self.position, None
        if self.sight:
            x, _, z = position
            view = {place: self.maze.world[place] for place in Area(x, z, x, z).grown(self.sight).places()}
        zombies = self.maze.patrols.at(self.steps) if self.tables.period else ()
        heading = self._headings[self.cell] if self._headings else None
        return Observation(
            position, zombies, self.steps, self.ending, view, self.life, self.collected, heading
        )
