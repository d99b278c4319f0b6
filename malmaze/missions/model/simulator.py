"""A maze played offline, in the shape of a Gymnasium environment."""

from collections.abc import Hashable
from typing import Any

from ..world.area import Area
from .actions import Variant
from .maze import Maze
from .movement import CUT_OFF, ZOMBIE, Outcome, claim
from .rng import WORLD, next_random, seeded, uniform
from .rules import Observation

Step = tuple[Observation, float, bool, bool, dict[str, Any]]
_NOTHING: frozenset[Hashable] = frozenset()


class Simulator:
    def __init__(self, maze: Maze, sight: int = 0, seed: int = 0):
        self.maze, self.sight = maze, sight
        table = maze.transitions
        self._targets, self._outcomes = table.targets, table.outcomes
        self._variants = [action.variants for action in maze.actions]
        self._guarded = [position in maze.patrols.guards for position in table.positions]
        self._has_history = table.depends_on_history
        self._max_steps = maze.max_steps
        self._starts = [maze.world[x, z].settle(y) for x, y, z in maze.starts]
        self._rng = seeded(seed, WORLD)
        self.variant = self._variants[0][0]
        self.cell, self.steps, self.paid = 0, 0, _NOTHING
        self.outcome: Outcome = self._starts[0]
        self.ending: str | None = None

    def reset(self, *, seed: int | None = None) -> tuple[Observation, dict[str, Any]]:
        self.restart(seed)
        return self.observe(), {}

    def step(self, action: int) -> Step:
        reward = self.advance(action)
        cut_off = self.ending == CUT_OFF
        ended = self.ending is not None and not cut_off
        return self.observe(), reward, ended, cut_off, {"motion": self.variant.motion}

    def seed(self, seed: int) -> None:
        """Draw all further chance from this seed."""
        self._rng = seeded(seed, WORLD)

    def restart(self, seed: int | None = None) -> None:
        if seed is not None:
            self.seed(seed)
        self.cell = self.steps = 0
        if len(self._starts) > 1:
            self._rng = next_random(self._rng)
            self.cell = int(uniform(self._rng) * len(self._starts))
        self.outcome, self.ending, self.paid = self._starts[self.cell], None, _NOTHING

    def place(self, cell: int, steps: int, paid: frozenset[Hashable]) -> None:
        """Jump to the middle of a run."""
        self.cell, self.steps, self.paid, self.ending = cell, steps, paid, None
        self.outcome = Outcome(self.maze.transitions.positions[cell])

    def advance(self, action: int) -> float:
        """Let chance decide how the action comes out, and take it."""
        variants = self._variants[action]
        if len(variants) == 1:
            return self.apply(variants[0])
        self._rng = next_random(self._rng)
        return self.apply(variants[uniform(self._rng) < variants[1].chance])

    def apply(self, variant: Variant) -> float:
        if self.ending:
            raise RuntimeError("the run is over; call reset() before the next step")
        _, motion, cost = self.variant = variant
        outcome = self._outcomes[self.cell][motion]
        reward = (self._claim(outcome) if self._has_history else outcome.payoff) - cost
        self.outcome, ending = outcome, outcome.ending
        if ending is None:
            cell = self.cell = self._targets[self.cell][motion]
            if self._guarded[cell] and self.maze.patrols.catches(outcome.position, self.steps):
                ending = ZOMBIE
                reward += self.maze.zombie_reward
        self.steps += 1
        if self.steps == self._max_steps and (ending is None or self.maze.cut_off_by_quota):
            ending = ending or CUT_OFF
            reward += self.maze.world.handlers.end_reward(self.maze.cut_off_reason)
        self.ending = ending
        return reward

    def _claim(self, outcome: Outcome) -> float:
        # Malmo pays for the start block before the first command; it is counted with the first step.
        at_start, paid = claim(self._starts[0], self.paid) if self.steps == 0 else (0.0, self.paid)
        payoff, self.paid = claim(outcome, paid)
        return at_start + payoff

    def observe(self) -> Observation:
        position, view = self.outcome.position, None
        if self.sight:
            x, _, z = position
            view = {place: self.maze.world[place] for place in Area(x, z, x, z).grown(self.sight).places()}
        return Observation(position, self.maze.patrols.at(self.steps), self.steps, self.ending, view)
