"""A maze as a Gymnasium environment."""

from functools import cached_property
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete

from ..missions.formats.changes import changes_from
from ..missions.formats.loading import Level, load
from ..missions.model.movement import CUT_OFF
from ..missions.model.rules import Observation
from ..missions.model.simulator import Simulator
from ..missions.model.top_view import top_view
from .action_sets import own_actions, shared_actions
from .base import Info, SeededEnv, Step, check_choice, check_options, checked_action
from .states import States, Transition
from .views import RENDER_FPS, RENDER_MODES, STATE, Observations, draw_observation, look_from, render_map


class MazeEnv(SeededEnv):
    """`changes` are the further keywords of `malmaze.load`."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        level: Level,
        slip: float | None = None,
        mistime: float | None = None,
        render_mode: str | None = None,
        *,
        observation: str = STATE,
        sight: int | None = None,
        width: int | None = None,
        height: int | None = None,
        live: str | None = None,
        **changes: Any,
    ):
        check_choice("render_mode", render_mode, (None, *RENDER_MODES))
        look = look_from(observation, sight, width, height)
        self.maze, self.render_mode = load(level, slip, mistime, changes_from(**changes)), render_mode
        maze, self.actions = (
            (self.maze, own_actions(self.maze)) if look.kind == STATE else shared_actions(self.maze)
        )
        self.states = states = States(maze)
        self.positions, self.action_names = states.positions, self.actions.names
        self.observations = None if look.kind == STATE else Observations(states, look)
        self.observation_space = Discrete(states.count) if look.kind == STATE else look.space()
        self.action_space = Discrete(len(self.action_names))
        self._simulator = Simulator(maze)
        self._simulator.ending = CUT_OFF  # so that a step before the first reset is refused
        self._live = None
        if live:
            from .live_maze import LiveMaze

            self._live = LiveMaze(maze, live, self._observe_live)
        self._top_view = top_view(self.maze) if render_mode else None
        self._action_count = len(self.action_names)
        # Most steps are offline, with a state that is a cell and a phase. They take a short cut.
        self._is_plain = look.kind == STATE and not (states.has_history or live)
        self._cells, self._period = len(states.positions), states.period

    @cached_property
    def P(self) -> dict[int, dict[int, list[Transition]]]:
        """`P[state][action]` lists (probability, next state, reward, terminated), as in FrozenLake."""
        if self.observations is not None:
            raise AttributeError("P numbers the states, so it needs observation='state'")
        return self.states.transition_model()

    def action_masks(self) -> np.ndarray:
        """By action, whether the maze has it."""
        return np.array(self.actions.is_allowed)

    def _seed_chance(self, seed: int) -> None:
        self._simulator.seed(seed)
        if self._live:
            self._live.next_seed = seed

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        if options:
            check_options(options)
        if seed is not None or not self._is_seeded:
            self._seed(seed)
        if self._live:
            return self._live.reset()
        simulator = self._simulator
        simulator.restart()
        seen = simulator.cell if self.observations is None else self.observations[simulator.cell, 0, 0].copy()
        return seen, {"position": simulator.position, "ending": None}

    def step(self, action: int) -> Step:
        if type(action) is not int or not 0 <= action < self._action_count:
            action = checked_action(action, self._action_count)
        if not self._is_plain:
            action = self.actions.played_as[action]
            if self._live:
                return self._live.step(action)
        simulator = self._simulator
        reward = simulator.advance(action)
        position, ending, seen = simulator.position, simulator.ending, simulator.cell
        if ending and position != self.positions[seen]:
            seen = self.states.last_cell(position, seen)
        if not self._is_plain:
            seen = self._observe(seen)
        elif self._period > 1:
            seen += simulator.steps % self._period * self._cells
        info = {"position": position, "ending": ending}
        if ending:
            return seen, reward, ending != CUT_OFF, ending == CUT_OFF, info
        return seen, reward, False, False, info

    def _observe(self, cell: int) -> Any:
        simulator, states = self._simulator, self.states
        phase = simulator.steps % states.period
        if self.observations is not None:
            return self.observations[cell, phase, simulator.collected].copy()
        return states.number(cell, phase, simulator.life, simulator.collected)

    def _observe_live(self, seen: Observation) -> Any:
        if self.observations is None:
            return self.states.number_of(seen)
        return draw_observation(self.observations.view, seen)

    def render(self) -> Any:
        if self._top_view is None:
            return None
        seen = (self._live and self._live.last) or self._simulator.observe()
        return render_map(self._top_view, self.render_mode, seen.position, seen.zombies)

    def close(self) -> None:
        if self._live:
            self._live.close()
