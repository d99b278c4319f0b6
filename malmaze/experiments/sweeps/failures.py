"""Why a learner failed, in one line that points at its own code."""

import sysconfig
import traceback
from collections.abc import Iterable
from pathlib import Path

from ...missions.errors import MalmazeError
from ..sketch import printable

_OURS = Path(__file__).parents[2]
_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
_LONGEST_CAUSE = 300


def cause_of(error: BaseException) -> str:
    frames = [(each.filename, each.lineno or 0) for each in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno or 0))
    if isinstance(error, SystemExit):
        cause = f"it called sys.exit({'' if error.code is None else repr(error.code)})"
    elif isinstance(error, MalmazeError):
        cause = str(error)
    else:
        cause = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}".rstrip(
            ": "
        )
    return printable(where(reversed(frames)) + " ".join(cause.split())[:_LONGEST_CAUSE])


def where(frames: Iterable[tuple[str, int]]) -> str:
    """The first of these files and lines that is the user's own, as the start of a message."""
    for file, line in frames:
        path = Path(file)
        if not file.startswith("<frozen") and not any(map(path.is_relative_to, [_OURS, *_LIBRARIES])):
            return (
                f"{path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}, line {line}: "
            )
    return ""
