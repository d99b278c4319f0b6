"""A new maze each episode, as a Gymnasium environment. It is a vector environment's batch, of one."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.spaces import Discrete

from ..missions.model.maze import Maze
from ..missions.model.step import ENDINGS, GOES_ON, TIMED_OUT
from ..missions.model.top_view import top_view
from .action_sets import shared_actions
from .base import Info, SeededEnv, Step, check_choice, check_options, checked_action, run_is_over
from .batches import NO_ACTIONS, GeneratedBatch
from .views import RENDER_FPS, RENDER_MODES, draw_observation, render_map, view_of

if TYPE_CHECKING:
    from .live_maze import LiveMaze

_RESTART, _GO_ON = np.array([True]), np.array([False])


class RandomEnv(SeededEnv):
    """`settings` are those of `GeneratedBatch`."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(self, *, render_mode: str | None = None, live: str | None = None, **settings: Any):
        check_choice("render_mode", render_mode, (None, *RENDER_MODES))
        self._batch, self.render_mode = GeneratedBatch(1, **settings), render_mode
        self.action_names = self._batch.actions.names
        self.observation_space = self._batch.observation_space
        self.action_space = Discrete(len(self.action_names))
        self._address = live
        self._live: LiveMaze | None = None
        self._is_over, self._position = True, (0, 0, 0)

    @property
    def maze(self) -> Maze:
        """That of the current episode."""
        return self._batch.maze_of(0)

    def action_masks(self) -> np.ndarray:
        """By action, whether the mazes have it."""
        return np.array(self._batch.actions.is_allowed)

    def _seed_chance(self, seed: int) -> None:
        self._batch.seed(0, seed)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        check_options(options, self._batch.options)
        if options:
            self._batch.choose_mazes(options["maze"], _RESTART)
        self._seed(seed)
        seen, _, _, _, info = self._play(_RESTART, NO_ACTIONS)
        return self._reset_live(self._address) if self._address else (seen, info)

    def _reset_live(self, address: str) -> tuple[Any, Info]:
        from .live_maze import LiveMaze

        self.close()
        maze = shared_actions(self.maze)[0]
        self._live = LiveMaze(maze, address, partial(draw_observation, view_of(maze, self._batch.look)))
        self._live.next_seed = self._batch.lanes["chance_seed"].item(0)
        seen, info = self._live.reset()
        return seen, info | self._maze_info()

    def step(self, action: int) -> Step:
        action = checked_action(action, len(self.action_names))
        if self._live:
            seen, reward, terminated, truncated, info = self._live.step(self._batch.actions.played_as[action])
            return seen, reward, terminated, truncated, info | self._maze_info()
        if self._is_over:
            raise run_is_over()
        return self._play(_GO_ON, np.array([action]))

    def _maze_info(self) -> Info:
        return {"maze": self._batch.lanes["maze"].item(0)}

    def _play(self, restarts: np.ndarray, actions: np.ndarray) -> Step:
        seen, results = self._batch.play(restarts, actions)
        ending, (x, y, z) = results.endings.item(0), results.positions[0].tolist()
        self._is_over, self._position = ending != GOES_ON, (x, y, z)
        info = {"position": self._position, "ending": ENDINGS[ending], **self._maze_info()}
        return seen[0], results.rewards.item(0), ending not in (GOES_ON, TIMED_OUT), ending == TIMED_OUT, info

    def render(self) -> Any:
        if not self.render_mode:
            return None
        if seen := self._live and self._live.last:
            return render_map(top_view(self.maze), self.render_mode, seen.position, seen.zombies)
        zombies = self.maze.patrols.at(self._batch.lanes["steps"].item(0))
        return render_map(top_view(self.maze), self.render_mode, self._position, zombies)

    def close(self) -> None:
        if self._live:
            self._live.close()
        self._live, self._is_over = None, True
