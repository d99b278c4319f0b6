"""A maze as a Gymnasium environment."""

import operator
from typing import Any

import gymnasium
import numpy as np

from ..missions.errors import MalmazeError
from ..missions.formats.loading import Level, load
from ..missions.model.movement import CUT_OFF
from ..missions.model.simulator import Simulator
from ..missions.model.step import count_histories, history_number
from ..missions.model.top_view import AGENT_COLOUR, ZOMBIE_COLOUR, actor_marks, rgb, top_view
from ..missions.model.transitions import ENDED

_UNKNOWN_SEED = -1  # Gymnasium's `np_random_seed` once a generator has been assigned


class MazeEnv(gymnasium.Env[int, int]):
    """An observation is `(history * period + phase) * len(positions) + cell`.

    The phase is that of the zombies' cycle. The history numbers life and prizes, and is 0 in a maze without.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 5}  # noqa: RUF012

    def __init__(
        self,
        level: Level,
        slip: float | None = None,
        mistime: float | None = None,
        render_mode: str | None = None,
    ):
        self.maze, self.render_mode = load(level, slip, mistime), render_mode
        self._simulator = Simulator(self.maze)
        table, tables = self.maze.transitions, self._simulator.tables
        self.positions = list(table.positions)
        self._numbers = {position: number for number, position in enumerate(self.positions)}
        for cell, motion in np.argwhere(table.next_cells == ENDED).tolist():
            position = table.outcome(cell, motion).position
            if self._numbers.setdefault(position, len(self.positions)) == len(self.positions):
                self.positions.append(position)
        self.action_names = self.maze.action_names
        self._cells, self._actions = len(self.positions), len(self.action_names)
        self._period = self.maze.patrols.period
        self._states_a_history = self._cells * self._period
        self._has_history = tables.has_history
        states = self._states_a_history * count_histories(tables)
        if states > np.iinfo(np.int64).max:
            raise MalmazeError(
                f"{self.maze.file}: its {len(self.maze.rules.prizes):,} prizes make more states than "
                "one integer can number; use fewer rewards that are paid once"
            )
        self.observation_space = gymnasium.spaces.Discrete(states)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(self._actions)  # type: ignore[assignment]
        self._simulator.ending = CUT_OFF  # so that a step before the first reset is refused
        self._is_seeded = False
        self._view = top_view(self.maze) if render_mode else None

    @property
    def np_random(self) -> np.random.Generator:
        return super().np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        """Steps draw from the simulator's own, faster generator, so that is seeded from this one."""
        self._np_random, self._np_random_seed = value, _UNKNOWN_SEED
        self._seed_from_np_random()

    def _seed_from_np_random(self) -> None:
        self._simulator.seed(int(self.np_random.integers(2**62)))
        self._is_seeded = True

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        if seed is not None:
            seed = operator.index(seed)  # Gymnasium refuses NumPy's integers
            super().reset(seed=seed)
            self._is_seeded = True
        elif not self._is_seeded:
            self._seed_from_np_random()
        self._simulator.restart(seed)
        return self._simulator.cell, {"position": self._simulator.position, "ending": None}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if type(action) is not int:
            action = operator.index(action)  # NumPy's integers are slow, and the small ones overflow
        if not 0 <= action < self._actions:
            raise ValueError(f"the action is {action}; it must be from 0 to {self._actions - 1}")
        simulator = self._simulator
        reward = simulator.advance(action)
        position, ending, state = simulator.position, simulator.ending, simulator.cell
        if ending and position != self.positions[state]:
            state = self._numbers[position]
        if self._period > 1:
            state += simulator.steps % self._period * self._cells
        if self._has_history:
            history = history_number(simulator.tables, simulator.life, simulator.collected)
            state += history * self._states_a_history
        info = {"position": position, "ending": ending}
        if ending:
            return state, reward, ending != CUT_OFF, ending == CUT_OFF, info
        return state, reward, False, False, info

    def render(self) -> Any:
        if self._view is None:
            return None
        position, zombies, *_ = self._simulator.observe()
        marks, area = actor_marks(position, zombies), self._view.area
        if self.render_mode == "ansi":
            return self._view.text(marks) + "\n"
        scale = int(np.clip(512 // area.longer_side, 2, 32))
        image, inset = self._view.pixels(scale), scale // 5
        for (x, z), mark in marks.items():
            if area.holds(x, z):
                left, top = (x - area.x1) * scale, (z - area.z1) * scale
                colour = rgb(ZOMBIE_COLOUR if mark == "Z" else AGENT_COLOUR)
                image[top + inset : top + scale - inset, left + inset : left + scale - inset] = colour
        return image
