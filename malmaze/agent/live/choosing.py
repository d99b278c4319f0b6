"""Whether a live training has a map."""

import os
import re
from os import PathLike
from pathlib import Path

from ...missions import limits
from ...missions.errors import MalmazeError
from ...missions.formats.loading import TEXT, Level, is_mission, load, read
from ...missions.formats.malmo.markup import Node, parse_xml
from ...missions.model.changes import Changes
from ...missions.model.checks import is_beyond_the_model
from ...missions.model.maze import Maze


def load_for_live(
    level: Level, slip: float | None, mistime: float | None, changes: Changes
) -> tuple[Maze, bool]:
    """The maze and True or, if the model cannot hold a mission's world, its outline and False."""
    mission = None if isinstance(level, Maze) or changes.world else _as_mission(level)
    if mission is None:
        return load(level, slip, mistime, changes), True
    from .unmapped_mission import read_unmapped  # a level does without the engine

    root = parse_xml(*mission)
    description = root.child("About/Description")
    try:
        maze = None if _has_mobs(root) else read(level, slip, mistime, changes)
    except MalmazeError:
        if description and "malmaze" in description.text() and "=" in description.text():
            raise  # an exported level, with a mistake in its own keys
        maze = None
    if maze and not is_beyond_the_model(maze):
        return load(maze), True
    return read_unmapped(*mission, changes, slip, mistime).outline, False


def _as_mission(level: str | PathLike[str]) -> tuple[bytes, str] | None:
    if isinstance(level, str) and level.lstrip("\ufeff \t\r\n").startswith("<"):
        return re.sub(r"<\?xml.*?\?>", "", level, count=1).encode(errors="replace"), TEXT  # now in UTF-8
    if (
        not (os.path.isfile(level) and os.access(level, os.R_OK))
        or os.path.getsize(level) > limits.FILE_BYTES
    ):
        return None
    source, file = Path(level).read_bytes(), os.fspath(level)
    return (source, file) if is_mission(source, file) else None


def _has_mobs(root: Node) -> bool:
    spawning = root.child("ServerSection/ServerInitialConditions/AllowSpawning")
    return bool(
        root.child("ServerSection/ServerHandlers/DrawingDecorator/DrawEntity")
        or (spawning and spawning.flag())
    )
