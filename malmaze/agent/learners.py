"""Finding a learner by name."""

import importlib.util
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType

from ..missions.errors import MalmazeError
from ..missions.rules import Rules
from .explorer.explorer import Explorer
from .loop import Learner
from .settings import Settings
from .tabular import QLearner, SarsaLearner

LearnerClass = Callable[[Rules, Settings], Learner]
LEARNERS: dict[str, LearnerClass] = {"explorer": Explorer, "q": QLearner, "sarsa": SarsaLearner}


def learner_name(agent: str | LearnerClass | None) -> str | None:
    return agent if agent is None or isinstance(agent, str) else f"{agent.__module__}:{agent.__qualname__}"


def find_learner(agent: str | LearnerClass) -> LearnerClass:
    if not isinstance(agent, str):
        return agent
    if agent in LEARNERS:
        return LEARNERS[agent]
    module_name, _, class_name = agent.rpartition(":")
    if not module_name:
        raise MalmazeError(f"unknown agent {agent!r}; use {', '.join(LEARNERS)}, or module:Name for your own")
    is_file = module_name.endswith(".py")
    folder = Path(module_name).resolve().parent if is_file else Path.cwd()
    if is_file and not Path(module_name).is_file():
        raise MalmazeError(f"agent {agent}: there is no file {module_name}")
    if not is_file and not all(map(str.isidentifier, module_name.split("."))):
        raise MalmazeError(f"agent {agent}: {module_name!r} is no module's name; for a file, add .py")
    sys.path.insert(0, str(folder))
    try:
        module = (
            _import_file(Path(module_name).resolve()) if is_file else importlib.import_module(module_name)
        )
    except ModuleNotFoundError as error:
        raise MalmazeError(
            f"agent {agent}: no module named {error.name!r} in {folder} or installed"
        ) from None
    finally:
        sys.path.remove(str(folder))
    found = getattr(module, class_name, None)
    if not (hasattr(found, "act") and hasattr(found, "learn")):
        raise MalmazeError(
            f"agent {agent}: {module_name} has no class {class_name!r} with act and learn methods"
        )
    return found  # type: ignore[return-value]


@cache
def _import_file(path: Path) -> ModuleType:
    """Under a name of its own, since two versions of a learner tend to share a file name."""
    spec = importlib.util.spec_from_file_location(f"learner_{bytes(path).hex()}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
