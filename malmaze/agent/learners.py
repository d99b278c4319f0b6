"""Finding a learner by name, and holding on to one version of it."""

import importlib.util
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from ..missions.errors import MalmazeError
from ..missions.model.rules import Rules
from .catalogue import BUILT_IN
from .learner_code import Checksums, class_checksums, file_checksums, module_checksums
from .loop import Learner
from .neighbours import LOCK, Folder, SourceLoader, open_folder
from .settings import Settings

LearnerClass = Callable[[Rules, Settings], Learner]


@dataclass
class Pinned:
    """A user's learner as it was when a sweep began. Workers are sent this, and train no other version."""

    name: str
    checksums: Checksums

    def __call__(self, rules: Rules, settings: Settings) -> Learner:
        return find_learner(self)(rules, settings)


class _Imported(NamedTuple):
    module: ModuleType
    folder: Folder
    checksums: Checksums


_imported: dict[tuple[Path, str], _Imported] = {}  # by folder and module


def learner_name(agent: str | LearnerClass | None) -> str | None:
    if agent is None:
        return None
    return str(agent) if isinstance(agent, str) else f"{agent.__module__}:{agent.__qualname__}"


def find_learner(agent: str | LearnerClass) -> LearnerClass:
    """The class. If it is a user's and given by name, its folder is left open for its later imports."""
    if isinstance(agent, Pinned):
        return _find_own(agent.name, agent.checksums)[0]
    if not isinstance(agent, str):
        open_folder(None)
        return agent
    if agent not in BUILT_IN:
        return _find_own(agent)[0]
    module, _, name = BUILT_IN[agent].place.partition(":")
    found: LearnerClass = getattr(importlib.import_module(f".{module}", __package__), name)
    return found


def learner_checksums(agent: str | LearnerClass) -> Checksums:
    """Of the learner as it is now. A built-in one has none."""
    if not isinstance(agent, str):
        return class_checksums(agent)
    return {} if agent in BUILT_IN else _find_own(agent)[1]


def require_unedited(name: str, then: Checksums, now: Checksums) -> None:
    if edited := sorted(file for file in then | now if then.get(file) != now.get(file)):
        raise MalmazeError(
            f"agent {name}: {', '.join(edited)} changed since the training began, and going on would mix two "
            "learners; undo the edit, or train again in a new folder"
        )


def _find_own(agent: str, pinned: Checksums | None = None) -> tuple[LearnerClass, Checksums]:
    module_name, _, class_name = agent.rpartition(":")
    if not module_name:
        raise MalmazeError(f"unknown agent {agent!r}; use {', '.join(BUILT_IN)}, or module:Name for your own")
    if module_name.endswith(".py"):
        file = Path(module_name).resolve()
        folder, files = file.parent, [file]
        if not file.is_file():
            raise MalmazeError(f"agent {agent}: there is no file {module_name}")
    elif all(map(str.isidentifier, module_name.split("."))):
        folder = Path.cwd().resolve()
        place = folder.joinpath(*module_name.split("."))
        files = [place / "__init__.py", place.with_suffix(".py")]
    else:
        raise MalmazeError(f"agent {agent}: {module_name!r} is no module's name; for a file, add .py")
    with LOCK:
        known = _imported.get((folder, module_name))
        if not known or known.checksums != pinned:
            known = _up_to_date(agent, folder, module_name, next(filter(Path.is_file, files), None))
        if pinned is not None:
            require_unedited(agent, pinned, known.checksums)
        open_folder(known.folder)
    found = getattr(known.module, class_name, None)
    if not (hasattr(found, "act") and hasattr(found, "learn")):
        raise MalmazeError(
            f"agent {agent}: {module_name} has no class {class_name!r} with act and learn methods"
        )
    return found, known.checksums  # type: ignore[return-value]


def _up_to_date(agent: str, path: Path, module_name: str, file: Path | None) -> _Imported:
    """Import a module, unless that was done since its last edit. An installed one has no `file` in `path`."""
    known = _imported.get((path, module_name))
    checksums = file_checksums(file, path) if file else None
    if known and checksums == known.checksums:
        return known
    importlib.invalidate_caches()
    open_folder(folder := Folder(path))
    sys.path.insert(0, str(path))
    try:
        is_file = module_name.endswith(".py")
        module = _import_file(file) if file and is_file else importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        raise MalmazeError(f"agent {agent}: no module named {error.name!r} in {path} or installed") from None
    finally:
        sys.path.remove(str(path))
    if checksums is None:
        checksums = module_checksums(module_name)
    _imported[path, module_name] = _Imported(module, folder, checksums)
    return _imported[path, module_name]


def _import_file(path: Path) -> ModuleType:
    """Under a name of its own, since two versions of a learner tend to share a file name."""
    name = f"learner_{bytes(path).hex()}"
    spec = importlib.util.spec_from_file_location(name, path, loader=SourceLoader(name, str(path)))
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
