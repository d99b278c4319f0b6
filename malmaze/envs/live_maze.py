"""A maze played in a client. The game says where the agent is, and the map what is seen from there."""

from collections.abc import Callable
from typing import Any

from ..agent.live.environment import LiveEnvironment
from ..agent.live.mapped import MappedCourse
from ..missions.model.maze import Maze
from ..missions.model.rules import Observation
from .base import Info, Step


class LiveMaze:
    """It connects at the first reset."""

    def __init__(self, maze: Maze, address: str, observe: Callable[[Observation], Any]):
        self._environment, self._observe = LiveEnvironment(MappedCourse(maze), address), observe
        self.next_seed: int | None = None
        self.last: Observation | None = None

    def reset(self) -> tuple[Any, Info]:
        seed, self.next_seed = self.next_seed, None
        self.last = seen = self._environment.reset(seed=seed)[0]
        return self._observe(seen), {"position": seen.position, "ending": None}

    def step(self, action: int) -> Step:
        seen, reward, terminated, truncated, _ = self._environment.step(action)
        self.last = seen
        info = {"position": seen.position, "ending": seen.ending}
        return self._observe(seen), float(reward), terminated, truncated, info

    def close(self) -> None:
        self._environment.close()
