"""Giving each user's learner the modules that lie beside it.

Python keeps one module of each name, but two students may both have a helper.py. So one learner's folder is
open at a time. While it is, imports look there first, also those made inside the learner's methods. When it
is closed, its modules are taken out of `sys.modules` and kept until it is opened again.
"""

import os
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from threading import RLock
from types import CodeType, ModuleType

LOCK = RLock()  # whoever holds it keeps other threads from opening another folder
_NEVER_NEIGHBOURS = {*sys.stdlib_module_names, "malmaze", "__main__"}


class SourceLoader(SourceFileLoader):
    """Skips Python's cache of bytecode, which misses an edit that keeps a file's size and second."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class Folder:
    """An import finder for one folder, and the modules that came from it."""

    def __init__(self, path: Path):
        self.path = path
        self._own: dict[str, ModuleType] = {}
        self._hidden: dict[str, ModuleType] = {}  # others' modules of the same names
        self._imported_before: set[str] = set()

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        package = name.partition(".")[0]
        if package in _NEVER_NEIGHBOURS or (path and not self._holds(sys.modules.get(package))):
            return None
        spec = PathFinder.find_spec(name, path or [str(self.path)])
        if spec and not spec.origin and not path and _is_module_elsewhere(name):
            return None  # a plain folder, such as one of data, hides no module
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = SourceLoader(name, spec.origin)
        if spec and spec.submodule_search_locations:
            spec.submodule_search_locations = list(spec.submodule_search_locations)
        return spec

    def open(self) -> None:
        names = {module.name for module in pkgutil.iter_modules([str(self.path)])} - _NEVER_NEIGHBOURS
        namesakes = {
            name
            for name in names & set(sys.modules)
            if not self._holds(sys.modules[name]) and not is_installed(_home(sys.modules[name]))
        }
        self._hidden = _take_out(namesakes | {name.partition(".")[0] for name in self._own})
        self._imported_before = set(sys.modules)
        sys.modules.update(self._own)
        sys.meta_path.insert(0, self)

    def close(self) -> None:
        sys.meta_path.remove(self)
        new = set(sys.modules) - self._imported_before
        self._own = _take_out({name for name in new if "." not in name and self._holds(sys.modules[name])})
        sys.modules.update(self._hidden)

    def _holds(self, module: ModuleType | None) -> bool:
        return _home(module) == self.path


def open_folder(folder: Folder | None) -> None:
    """Close the folder that is open, and open this one."""
    with LOCK:
        current = next((finder for finder in sys.meta_path if isinstance(finder, Folder)), None)
        if current is not folder:
            if current:
                current.close()
            if folder:
                folder.open()


@contextmanager
def imports_restored() -> Iterator[None]:
    """Leave none of a learner's modules behind in the caller's program."""
    before = list(sys.meta_path)
    try:
        yield
    finally:
        if sys.meta_path != before:
            open_folder(next((finder for finder in before if isinstance(finder, Folder)), None))


def is_installed(path: Path | None) -> bool:
    return path is None or not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def _is_module_elsewhere(name: str) -> bool:
    specs = (finder.find_spec(name, None) for finder in sys.meta_path if not isinstance(finder, Folder))
    return any(spec and spec.origin for spec in specs)


def _home(module: ModuleType | None) -> Path | None:
    """The folder in which a top-level module or package was found."""
    members = getattr(module, "__dict__", {})
    place = next(iter(members.get("__path__") or ()), members.get("__file__"))
    return Path(os.path.dirname(place)).resolve() if isinstance(place, str) else None


def _take_out(packages: set[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in packages}
