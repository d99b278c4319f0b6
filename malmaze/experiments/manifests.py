"""The file that says what a saved folder holds, and what was asked for."""

import os
from pathlib import Path
from typing import Annotated
from zlib import crc32

import msgspec

from ..agent.settings import Settings, SweepPlan
from ..missions.errors import MalmazeError
from ..missions.formats.loading import is_mission
from ..missions.formats.recipes import recipe_of
from ..missions.model.changes import Changes
from ..missions.model.maze import Maze
from .files import (
    damaged,
    read_json,
)
from .sketch import printable

FORMAT = 2
MANIFEST, SKETCH = "malmaze.json", "maze.json"
SECTION = "level.blocks"  # of a saved world, which is the level itself or lies under a mission


class _Versioned(msgspec.Struct):
    format: int


class ScriptManifest(_Versioned):
    """Of a folder that `malmaze run` has made."""

    script: str
    seed: int | None


class SweepsManifest(_Versioned):
    """Of a sweep over several mazes, each of which has a sweep folder inside this one."""

    sweeps: Annotated[list[Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*$")]], msgspec.Meta(min_length=1)]


class _AnyManifest(_Versioned):
    script: object = None
    sweeps: object = None


class Manifest(_Versioned, kw_only=True, omit_defaults=True):
    """Of a training or a sweep. A field with a default can be added without a new format."""

    name: str
    level: str  # as it was typed
    level_copy: Annotated[str, msgspec.Meta(pattern=r"^level\.\w+$")]
    level_checksum: int
    slip: float
    mistime: float
    changes: Changes | None = None
    section_checksum: int | None = None
    settings: Settings | None = None
    sweep: SweepPlan | None = None
    time_limit: float | None = None  # seconds for each training of a sweep
    optimum: float | None = None  # for a training that is not finished
    live: str | None = None
    binding: str | None = None
    tick_ms: int | None = None
    has_map: bool = True  # without one, the level is a mission that is only played live
    learners: dict[str, dict[str, int]] = {}  # for each of the user's own agents, its files' checksums
    level_was_there: bool = False  # before the folder was taken, so it is never deleted


def manifest_for(maze: Maze) -> Manifest:
    section = recipe_of(maze).section
    return Manifest(
        FORMAT,
        name=printable(maze.name),
        level=printable(maze.file),
        level_copy=level_copy_name(maze.source, maze.file),
        level_checksum=level_checksum(maze.source),
        slip=maze.slip,
        mistime=maze.mistime,
        changes=None if maze.changes == Changes() else maze.changes,
        section_checksum=None if section is None else crc32(section),
    )


def level_copy_name(source: bytes, file: str) -> str:
    if not source:
        return SECTION
    return "level.xml" if is_mission(source, file) else "level.toml"


def level_checksum(source: bytes) -> int:
    return crc32(b"".join(source.split()))  # version control may change the line ends


def read_manifest(folder: Path) -> Manifest | ScriptManifest | SweepsManifest:
    path = folder / MANIFEST
    if not os.path.isfile(path):
        cause = f"it has no {MANIFEST}" if os.path.isdir(folder) else "there is no such folder"
        raise MalmazeError(f"{folder}: {cause}; give a folder that solve or sweep has made")
    if (found := read_json(path, _Versioned).format) > FORMAT:
        raise MalmazeError(f"{folder} is in format {found}, from a newer malmaze; upgrade to open it")
    keys = read_json(path, _AnyManifest)
    if keys.script is not None:
        return read_json(path, ScriptManifest)
    if keys.sweeps is not None:
        return read_json(path, SweepsManifest)
    manifest = read_json(path, Manifest)
    if found < 1 or (manifest.settings is None) == (manifest.sweep is None):
        raise damaged(path, "it describes neither a training nor a sweep")
    return manifest
