"""The Gymnasium ids. They are registered once both packages are imported, in either order.

`gymnasium.make("malmaze:malmaze/Level3-v0")` only imports malmaze, which does nothing if that has been done
before. Importing Gymnasium from here would slow down every command, so malmaze waits for it instead.
"""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

LEVELS = ("gridworld", "level1", "level2", "level3", "level4", "level5")


def register_with_gymnasium() -> None:
    if gymnasium := sys.modules.get("gymnasium"):
        _register(gymnasium)
    else:
        sys.meta_path.insert(0, _AfterGymnasium())


def _register(gymnasium: ModuleType) -> None:
    maze = {"entry_point": "malmaze.envs:MazeEnv", "vector_entry_point": "malmaze.envs.vector:maze_vector"}
    specs: dict[str, dict[str, object]] = {
        name.title(): {**maze, "kwargs": {"level": name}} for name in LEVELS
    }
    specs["Maze"] = {**maze}
    specs["Random"] = {
        "entry_point": "malmaze.envs.random_env:RandomEnv",
        "vector_entry_point": "malmaze.envs.vector:random_vector",
    }
    specs["Mission"] = {"entry_point": "malmaze.envs.mission_env:MissionEnv"}
    for name, spec in specs.items():
        if f"malmaze/{name}-v0" not in gymnasium.registry:
            # The environments check their own order of calls, and each wrapper would cost as much as a step.
            gymnasium.register(f"malmaze/{name}-v0", order_enforce=False, disable_env_checker=True, **spec)


class _AfterGymnasium:
    """An import hook that finds Gymnasium as usual, and registers the ids when its code has run."""

    def find_spec(self, name: str, *details: object) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        others = (each for each in sys.meta_path if not isinstance(each, _AfterGymnasium))
        spec = next(filter(None, (each.find_spec(name, None) for each in others)), None)
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_register(module: ModuleType) -> None:
                run(module)
                if module.__name__ == name:
                    _register(module)

            spec.loader.exec_module = run_and_register  # type: ignore[method-assign]
        return spec
