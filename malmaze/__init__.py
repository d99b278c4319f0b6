"""Learn the best route through a Minecraft maze. docs/api.md describes these names."""

from .api import describe, export, generate, load, plot, read_folder, report, resume, solve, sweep
from .missions.errors import MalmazeError

__all__ = [
    "MalmazeError",
    "describe",
    "export",
    "generate",
    "load",
    "plot",
    "read_folder",
    "report",
    "resume",
    "solve",
    "sweep",
]
