"""A maze played offline, in the shape of a Gymnasium environment."""

from collections.abc import Sequence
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
_MOST_LAST_POSITIONS = 1_000


class Simulator:
    def __init__(self, maze: Maze, sight: int = 0, seed: int = 0):
        self.maze, self.sight, self.tables = maze, sight, flat_maze(maze)
        self._positions, self._headings = maze.transitions.positions, maze.transitions.headings
        self._variants = maze.rules.variants
        self._thresholds = [ceil(chance * WORD_VALUES) for chance in self.tables.mishap_chances]
        self._period = maze.patrols.period
        self._last_positions: dict[int, Position] = {}  # by entry, of moves that end an episode
        # By entry, once it coasts: whether the target and the reward are all that ever comes of the step.
        self._is_plain = bytearray()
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
            self.position = self._last_position(left * tables.moves + move)
        return reward

    def _last_position(self, entry: int) -> Position:
        """Where the move that has just ended the episode has left the agent."""
        if entry not in self._last_positions:
            if len(self._last_positions) >= _MOST_LAST_POSITIONS:
                self._last_positions.clear()
            self._last_positions[entry] = self.maze.transitions.end_of(self.cell, self.variant.motion)
        return self._last_positions[entry]

    def coast(self, actions: Sequence[int]) -> list[float]:
        """Take actions in a maze without chance, up to the first that changes more than the position."""
        tables = self.tables
        is_plain = self._is_plain = self._is_plain or bytearray(len(tables.targets))
        cell, moves, targets, paid = self.cell, tables.moves, tables.targets, tables.rewards
        actions = actions[: tables.max_steps - self.steps - 1]  # the last step ends the episode
        rewards: list[float] = []
        is_a_wait = actions and is_plain[entry := cell * moves + actions[0]] and targets[entry] == cell
        if is_a_wait and actions.count(actions[0]) == len(actions):
            rewards = [paid[entry]] * len(actions)
        for action in actions[len(rewards) :]:
            entry = cell * moves + action
            if is_plain[entry]:
                cell, reward = targets[entry], paid[entry]
            elif moved := self._plain_step(cell, action, self.steps + len(rewards)):
                cell, reward = moved
            else:
                break
            rewards.append(reward)
        self.place(cell, self.steps + len(rewards), self.life, self.collected)
        return rewards

    def _plain_step(self, cell: int, action: int, step: int) -> tuple[int, float] | None:
        """The cell and the reward, if nothing else comes of the step. It notes a step that always goes so."""
        tables, headings = self.tables, self._headings
        ending, target, life, collected, reward = take_step(
            tables, cell, self.life, self.collected, action, step, step % self._period
        )
        if ending or (life, collected) != (self.life, self.collected):
            return None
        if headings and headings[target] != headings[cell]:
            return None
        is_guarded = tables.period and tables.guard_rows[target]
        self._is_plain[cell * tables.moves + action] = not (collected or is_guarded)
        return target, reward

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
