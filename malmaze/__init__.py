"""Learn the best route through a Minecraft maze. docs/api.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING

from .missions.errors import MalmazeError
from .registration import register_with_gymnasium

if TYPE_CHECKING:
    from .api import (
        describe,
        export,
        figures,
        generate,
        load,
        plot,
        read_folder,
        report,
        resume,
        route,
        solve,
        sweep,
    )

__all__ = [
    "MalmazeError",
    "describe",
    "export",
    "figures",
    "generate",
    "load",
    "plot",
    "read_folder",
    "report",
    "resume",
    "route",
    "solve",
    "sweep",
]

register_with_gymnasium()


def __getattr__(name: str) -> object:
    # Imported late, so that the command can set the process up before NumPy is loaded.
    if name in __all__:
        return getattr(import_module(".api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
