"""The native vector environment. Lane i plays what a single environment with the seed `seed + i` would."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import TimeLimit

from ..experiments.arguments import whole_number
from ..missions import limits
from ..missions.errors import MalmazeError
from ..missions.model.step import ENDINGS, GOES_ON, TIMED_OUT
from ..missions.model.top_view import top_view
from .base import Info, check_choice, check_options, run_is_over
from .batches import NO_ACTIONS, FixedBatch, GeneratedBatch
from .kernels import Results
from .maze_env import MazeEnv
from .random_env import RandomEnv
from .views import RENDER_FPS, RENDER_MODES, render_map

_ENDING_NAMES = np.array(ENDINGS, object)
_TERMINATES = np.array([ending not in (GOES_ON, TIMED_OUT) for ending in range(len(ENDINGS))])
_MOST_PRIZES = 62  # that are bits of one compiled integer
AnyVectorEnv = VectorEnv[Any, Any, Any]


def maze_vector(
    num_envs: int,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    max_episode_steps: int | None = None,
    **settings: Any,
) -> AnyVectorEnv:
    single = MazeEnv(**settings)
    if settings.get("live") or len(single.maze.rules.prizes) > _MOST_PRIZES:
        return _in_python(
            MazeEnv, settings | {"level": single.maze}, num_envs, autoreset_mode, max_episode_steps
        )
    batch = FixedBatch(single, whole_number("num_envs", num_envs))
    return MazeVectorEnv(batch, autoreset_mode, max_episode_steps, single.render_mode)


def random_vector(
    num_envs: int,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    max_episode_steps: int | None = None,
    **settings: Any,
) -> AnyVectorEnv:
    if settings.get("live"):
        return _in_python(RandomEnv, settings, num_envs, autoreset_mode, max_episode_steps)
    render_mode, _ = settings.pop("render_mode", None), settings.pop("live", None)
    batch = GeneratedBatch(whole_number("num_envs", num_envs), **settings)
    return MazeVectorEnv(batch, autoreset_mode, max_episode_steps, render_mode)


def _in_python(
    kind: type, settings: dict[str, Any], count: int, mode: AutoresetMode | str, most_steps: int | None
) -> AnyVectorEnv:
    limits.require_between("num_envs", whole_number("num_envs", count), 1, limits.SEEDS)
    if settings.get("live") and count != 1:
        raise MalmazeError(f"a client plays one mission at a time, and num_envs is {count}; give 1")

    def make() -> Any:
        return TimeLimit(kind(**settings), most_steps) if most_steps else kind(**settings)

    return SyncVectorEnv([make] * count, autoreset_mode=mode)


class MazeVectorEnv(AnyVectorEnv):
    def __init__(
        self,
        batch: FixedBatch | GeneratedBatch,
        autoreset_mode: AutoresetMode | str,
        max_episode_steps: int | None,
        render_mode: str | None,
    ):
        check_choice("render_mode", render_mode, (None, *RENDER_MODES))
        limits.require_between("max_episode_steps", max_episode_steps, 1, limits.STEPS_PER_RUN)
        self._most_steps = whole_number("max_episode_steps", max_episode_steps)
        self._batch, self.num_envs, self.render_mode = batch, len(batch.lanes), render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {
            "autoreset_mode": self.autoreset_mode,
            "render_modes": RENDER_MODES,
            "render_fps": RENDER_FPS,
        }
        self.action_names = batch.actions.names
        self.single_observation_space = batch.observation_space
        self.single_action_space = Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._all, self._is_over = np.ones(self.num_envs, bool), np.zeros(self.num_envs, bool)
        self._has_begun = False

    def action_masks(self) -> np.ndarray:
        """By environment and action, whether the maze has it."""
        return np.tile(self._batch.actions.is_allowed, (self.num_envs, 1))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        check_options(options, ("reset_mask", *self._batch.options))
        options = options or {}
        restarts = np.array(options.get("reset_mask", self._all))
        if restarts.shape != (self.num_envs,) or restarts.dtype != bool:
            raise ValueError(f"reset_mask must be an array of {self.num_envs} booleans")
        if not (self._has_begun or restarts.all()):
            raise RuntimeError("the first reset must be of every environment")
        if "maze" in options and isinstance(self._batch, GeneratedBatch):
            self._batch.choose_mazes(options["maze"], restarts)
        self._seed(seed, restarts)
        seen, results = self._batch.play(restarts, NO_ACTIONS)
        self._is_over, self._has_begun = self._is_over & ~restarts, True
        return seen, self._info(results, restarts)

    def _seed(self, seed: int | Sequence[int | None] | None, restarts: np.ndarray) -> None:
        seeds: Sequence[int | None] = [None] * self.num_envs
        if np.ndim(seed):  # type: ignore[arg-type]
            seeds = list(seed)  # type: ignore[arg-type]
        elif seed is not None:
            first = operator.index(seed)  # type: ignore[arg-type]
            super().reset(seed=first)
            seeds = range(first, first + self.num_envs)
        if len(seeds) != self.num_envs:
            raise ValueError(f"there are {len(seeds)} seeds for {self.num_envs} environments")
        if seed is None and self._has_begun:
            return
        for index in np.flatnonzero(restarts).tolist():
            if (own := seeds[index]) is not None:
                self._batch.seed(index, operator.index(own))
            elif not self._has_begun:
                self._batch.seed(index, int(self.np_random.integers(2**62)))

    def step(self, actions: Any) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray, Info]:
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(
                f"give {self.num_envs} whole numbers as actions, not {actions.dtype} {actions.shape}"
            )
        mode = self.autoreset_mode
        if not self._has_begun or (mode is AutoresetMode.DISABLED and self._is_over.any()):
            raise run_is_over()
        seen, results = self._batch.play(self._is_over, actions.astype(np.int64))
        terminated, truncated = _TERMINATES.take(results.endings), results.endings == TIMED_OUT
        if self._most_steps:
            truncated |= self._batch.lanes["steps"] == self._most_steps
        self._is_over = is_over = terminated | truncated
        info = self._info(results, self._all)
        if mode is AutoresetMode.SAME_STEP and is_over.any():
            last_seen = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(is_over).tolist():
                last_seen[index] = seen[index]
            final = {"final_obs": last_seen, "final_info": self._info(results, is_over)}
            seen, restarted = self._batch.play(is_over, NO_ACTIONS)
            info = self._info(restarted, self._all) | _masked(final, is_over)
            self._is_over = np.zeros_like(is_over)
        return seen, results.rewards, terminated, truncated, info

    def _info(self, results: Results, mask: np.ndarray) -> Info:
        info = {"position": results.positions, "ending": _ENDING_NAMES.take(results.endings)}
        if isinstance(self._batch, GeneratedBatch):
            info["maze"] = self._batch.lanes["maze"].copy()
        return _masked(info, mask)

    def render(self) -> tuple[Any, ...] | None:
        if not self.render_mode:
            return None
        _, results = self._batch.play(~self._all, NO_ACTIONS)
        frames = []
        for index, (x, y, z) in enumerate(results.positions.tolist()):
            maze = self._batch.maze_of(index)
            zombies = maze.patrols.at(self._batch.lanes["steps"].item(index))
            frames.append(render_map(top_view(maze), self.render_mode, (x, y, z), zombies))
        return tuple(frames)


def _masked(info: Info, mask: np.ndarray) -> Info:
    """Gymnasium tells under `_key` which environments have a value for a key."""
    return info | {f"_{key}": mask.copy() for key in info}
