"""From a name, a path or a level's text to a checked maze."""

import codecs
import difflib
import os
import re
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from .. import limits
from ..errors import MalmazeError, located
from ..model.changes import UNCHANGED, Changes
from ..model.checks import find_problems
from ..model.last_resorts import with_last_resorts
from ..model.maze import Maze
from ..model.tiles import GOAL_TILE, START, TILES
from .changes import apply_changes, merged
from .level_file import read_level

if TYPE_CHECKING:
    from .worlds.opening import SavedWorld

_WORLD_SUFFIXES = (
    *(".zip", ".dat", ".mca", ".nbt", ".schematic", ".schem", ".litematic", ".blocks"),
    *(".mcworld", ".mcstructure", ".mctemplate"),  # Bedrock's, which get a message of their own
)
BUILT_INS = {path.stem: path for path in sorted(Path(__file__).with_name("levels").glob("*.toml"))}
Level = str | PathLike[str] | Maze
TEXT = "<level text>"  # stands for the file of a level that was given as text


def load(
    level: Level, slip: float | None = None, mistime: float | None = None, changes: Changes = UNCHANGED
) -> Maze:
    """Read a built-in level, a level or mission file, or its text, and make sure that it can be solved."""
    maze = read(level, slip, mistime, changes)
    if problems := find_problems(maze):
        raise MalmazeError("\n".join(problems))
    return maze


def read(
    level: Level, slip: float | None = None, mistime: float | None = None, changes: Changes = UNCHANGED
) -> Maze:
    """Like `load`, without the checks."""
    if isinstance(level, Maze):
        maze = _changed(level, changes)
    elif isinstance(level, str) and is_text(level):
        maze = _parse_text(level, changes)
    elif _is_world(level):
        from .worlds.opening import open_world

        maze = parse(b"", os.fspath(level), changes, open_world(Path(level)))
    else:
        maze = parse(*open_level(level), changes)
    slip, mistime = maze.slip if slip is None else slip, maze.mistime if mistime is None else mistime
    for name, chance in (("slip", slip), ("mistime", mistime)):
        if not 0 <= chance <= 1:
            raise MalmazeError(f"{name} is {chance:g}, but it is a probability; give a number from 0 to 1")
    return (
        maze
        if (slip, mistime) == (maze.slip, maze.mistime)
        else replace(maze, slip=slip, mistime=mistime, chance_was_changed=True)
    )


def is_mission(source: bytes, file: str) -> bool:
    return file.lower().endswith(".xml") or source.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<")


def parse(
    source: bytes, file: str = "maze", changes: Changes = UNCHANGED, saved: SavedWorld | None = None
) -> Maze:
    """`saved` is the world of a mission or, with no source, the level itself."""

    def build(changes: Changes, saved: SavedWorld | None) -> Maze:
        if saved and not source:
            from .world_level import read_world

            return read_world(saved, file, changes)
        if is_mission(source, file):
            from .malmo.importer import import_mission

            return apply_changes(import_mission(source, file, changes, saved), changes)
        return apply_changes(read_level(source, file), changes)

    maze = build(changes, saved)
    if maze.world.section:
        from .worlds.settling import settled

        return with_last_resorts(settled(maze, build))
    if changes.world:
        maze = maze.with_notes([f"{file} asks for no saved world, so --world is not used."])
    return with_last_resorts(maze)


def _changed(maze: Maze, changes: Changes) -> Maze:
    """In a saved world, changes may call for another section."""
    section = maze.world.section
    if section is None or changes == UNCHANGED:
        return apply_changes(maze, changes)
    from .worlds.opening import world_of

    saved = None if changes.world and maze.source else world_of(section)
    fresh = parse(maze.source, maze.file, merged(maze.changes, changes), saved)
    return replace(read(fresh, maze.slip, maze.mistime), name=maze.name)


def _is_world(level: str | PathLike[str]) -> bool:
    if level in BUILT_INS:
        return False
    return os.path.isdir(level) or Path(level).suffix.lower() in _WORLD_SUFFIXES


def is_text(level: str) -> bool:
    """Whether a string is a level itself. In doubt it is a path, so that a mistyped one is called that."""
    if level in BUILT_INS or os.path.exists(level):
        return False
    text = level.removeprefix("\ufeff").strip()
    if text.startswith("<") or re.match(r"map\s*=", text):
        return True
    if "\n" in text or "\r" in text:
        # A Windows path such as "levels\new.txt" holds a line end too, when Python has read its backslash.
        return not re.fullmatch(r"[^#=]*\.(toml|txt|xml)", text, re.IGNORECASE)
    return {START, GOAL_TILE} <= set(text) <= {*TILES, " "}  # a map of one row


def _parse_text(text: str, changes: Changes) -> Maze:
    # Whatever file the text came from, it is in UTF-8 from here on.
    text = re.sub(r"""\A(\ufeff?\s*<\?xml[^>]*?encoding\s*=\s*["'])[\w.-]+""", r"\1UTF-8", text)
    source = text.encode(errors="replace")
    _require_small(source, TEXT)
    # The checksum tells different texts apart in the titles of plots and the names of folders.
    return replace(parse(source, TEXT, changes), name=f"maze-{crc32(source):08x}")


def open_level(level: str | PathLike[str]) -> tuple[bytes, str]:
    file = str(level)
    path = BUILT_INS.get(level, Path(level)) if isinstance(level, str) else Path(level)
    try:
        with path.open("rb") as stream:
            source = stream.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        close = difflib.get_close_matches(file.lower(), BUILT_INS, n=1, cutoff=0.8)
        hint = f"did you mean {close[0]}?" if close else f"the built-in levels are {', '.join(BUILT_INS)}"
        raise MalmazeError(located(file, None, f"no such file or built-in level; {hint}")) from None
    except OSError as error:
        raise MalmazeError(located(file, None, f"cannot be read as a level: {error.strerror}")) from None
    _require_small(source, file)
    return source, file


def _require_small(source: bytes, file: str) -> None:
    if len(source) > limits.FILE_BYTES:
        raise MalmazeError(located(file, None, f"larger than the limit of {limits.FILE_BYTES:,} bytes"))
