"""From a name or a path to a checked maze."""

import codecs
import difflib
from dataclasses import replace
from os import PathLike
from pathlib import Path

from . import limits
from .checks import find_problems
from .errors import MalmazeError, located
from .level_file import read_level
from .maze import Maze

BUILT_INS = {path.stem: path for path in sorted(Path(__file__).with_name("levels").glob("*.toml"))}
Level = str | PathLike[str] | Maze


def load(level: Level, slip: float | None = None, mistime: float | None = None) -> Maze:
    """Read a built-in level, a level file or a Malmo mission file, and make sure that it can be solved."""
    maze = read(level, slip, mistime)
    if problems := find_problems(maze):
        raise MalmazeError("\n".join(problems))
    return maze


def read(level: Level, slip: float | None = None, mistime: float | None = None) -> Maze:
    """Like `load`, without the checks."""
    maze = level if isinstance(level, Maze) else parse(*_open(level))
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


def parse(source: bytes, file: str = "maze") -> Maze:
    if is_mission(source, file):
        from .malmo.importer import import_mission

        return import_mission(source, file)
    return read_level(source, file)


def _open(level: str | PathLike[str]) -> tuple[bytes, str]:
    file = str(level)
    path = BUILT_INS.get(level, Path(level)) if isinstance(level, str) else Path(level)
    try:
        with path.open("rb") as stream:
            source = stream.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        close = difflib.get_close_matches(file.lower(), BUILT_INS, n=1, cutoff=0.8)
        mend = f"did you mean {close[0]}?" if close else f"the built-in levels are {', '.join(BUILT_INS)}"
        raise MalmazeError(located(file, None, f"no such file or built-in level; {mend}")) from None
    except OSError as error:
        raise MalmazeError(located(file, None, f"cannot be read as a level: {error.strerror}")) from None
    if len(source) > limits.FILE_BYTES:
        raise MalmazeError(located(file, None, f"larger than the limit of {limits.FILE_BYTES:,} bytes"))
    return source, file
