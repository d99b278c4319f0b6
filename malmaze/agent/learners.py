"""Finding a learner by name."""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path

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
    folder = Path.cwd()
    if module_name.endswith(".py"):
        folder, module_name = Path(module_name).resolve().parent, Path(module_name).stem
    sys.path.insert(0, str(folder))
    try:
        module = importlib.import_module(module_name)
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
