"""Gymnasium environments. Importing this package registers them."""

import gymnasium

from ..missions.formats.loading import BUILT_INS
from .maze_env import MazeEnv as MazeEnv

_LEVELS: dict[str, dict[str, str]] = {name.title(): {"level": name} for name in BUILT_INS} | {"Maze": {}}
for _name, _arguments in _LEVELS.items():
    # The environment checks its own order of calls, and each wrapper would cost as much as a step.
    gymnasium.register(
        f"malmaze/{_name}-v0",
        f"{__name__}:MazeEnv",
        order_enforce=False,
        disable_env_checker=True,
        kwargs=_arguments,
    )
