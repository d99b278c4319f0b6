"""What a script gets when it imports Malmo's modules, and those that need a display."""

import builtins
import collections.abc
import importlib.util
import os
import sys
import time
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy

from ..binding.notes import note
from . import malmoutils
from .hidden_windows import hidden_tkinter
from .malmo_folder import malmo_folder
from .script_time import is_script


def provide_malmo(script: Path) -> None:
    module = importlib.import_module("malmaze.MalmoPython")
    if not script.with_name("malmo.py").exists():
        sys.modules["malmo"] = package = ModuleType("malmo")
        # A folder of that name beside the script is a copy of Malmo's package, or the script's own.
        vars(package).update(
            __path__=[str(script.parent / "malmo")], MalmoPython=module, malmoutils=malmoutils
        )
    # Ours comes before a native module, wherever a project keeps its copy. Its own helpers come before ours.
    sys.meta_path[:] = [_Alias("MalmoPython", module), *sys.meta_path, _Alias("malmoutils", malmoutils)]
    if "MALMO_XSD_PATH" not in os.environ:
        os.environ["MALMO_XSD_PATH"] = str(malmo_folder(script) / "Schemas")


class _Alias:
    """Finds and loads a module under a name, also as a part of any package."""

    def __init__(self, name: str, module: ModuleType):
        self._name, self._module = name, module

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_meant = name.rpartition(".")[2] == self._name
        return ModuleSpec(name, self) if is_meant else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Python makes a plain one, which is then replaced."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = self._module


def restore_old_names() -> None:
    """Those that Python and NumPy still had when most Malmo scripts were written."""
    vars(time).setdefault("clock", time.perf_counter)
    for kind in (int, float, object, str):
        vars(numpy).setdefault(kind.__name__, kind)
    for name in ("Callable", "Iterable", "Mapping", "MutableMapping", "Sequence"):
        vars(collections).setdefault(name, getattr(collections.abc, name))
    os.fdopen = _fdopen  # type: ignore[assignment]


def _fdopen(descriptor: int, mode: str = "r", buffering: int = -1, *more: Any, **options: Any) -> Any:
    """Malmo's older samples all reopen their output unbuffered, which Python 3 allows only by the line."""
    is_unbuffered_text = buffering == 0 and "b" not in mode
    return open(descriptor, mode, 1 if is_unbuffered_text else buffering, *more, **options)


def adapt_imports(substitutes: Mapping[str, ModuleType]) -> None:
    """The substitutes are given to the script alone. With no display, its windows are not shown."""
    real_import = builtins.__import__
    is_headless = not _has_display()
    if is_headless:
        os.environ["MPLBACKEND"] = "Agg"

    def adapted_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        if level == 0 and is_script(sys._getframe(1)):
            if name in substitutes:
                return substitutes[name]
            if is_headless and (name.startswith("tkinter") or "ImageTk" in (name[4:], *(fromlist or ()))):
                _hide_windows()
            if is_headless and name.startswith(("matplotlib", "pylab")):
                vars(real_import("matplotlib"))["use"] = lambda *_, **__: None  # it would ask for a window
        return real_import(name, globals, locals, fromlist, level)

    builtins.__import__ = adapted_import  # type: ignore[assignment]


def _has_display() -> bool:
    has_screen = sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))
    return has_screen and importlib.util.find_spec("_tkinter") is not None


def _hide_windows() -> None:
    note("there is no display or no Tk here, so the script's windows are not shown")
    sys.modules.update(hidden_tkinter())
    import PIL

    vars(PIL)["ImageTk"] = sys.modules["PIL.ImageTk"]
