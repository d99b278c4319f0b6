"""A script's source, and how its errors are shown."""

import linecache
import re
import sys
import traceback
from pathlib import Path
from types import TracebackType

from ...missions.errors import MalmazeError, located

_OUR_FOLDER = Path(__file__).parents[2]
_EXPLAINED = (RuntimeError, KeyboardInterrupt)  # the binding raises RuntimeError, as Malmo does
_NOT_SCRIPTS = {
    ".ipynb": "export it as one, or write in the notebook: from malmaze import MalmoPython",
    ".xml": "to learn a mission, use malmaze solve",
}
_PYTHON_2_SYNTAX = re.compile(
    r"(^|:)\s*(print|exec)(\s+[^\s(=]|['\"])|^\s*except\s+[\w.]+\s*,\s*\w+\s*:|^\s*raise\s+\w+\s*,|<>|\bur['\"]"
    r"|\b\d+L\b|\blambda\s*\("
)
_WINDOWS_PATH = re.compile(r"[A-Za-z]:\\")
_PYTHON_2_NAMES = {
    *("xrange", "raw_input", "unicode", "basestring", "long", "unichr", "execfile"),
    *("iteritems", "itervalues", "iterkeys", "has_key", "maxint"),
    *("Tkinter", "tkMessageBox", "cPickle", "Queue", "StringIO", "cStringIO"),
    *("ConfigParser", "urllib2", "sets"),
}


def read_script(script: Path) -> bytes:
    if advice := _NOT_SCRIPTS.get(script.suffix.lower()):
        raise MalmazeError(f"{script} is not a Python script; {advice}")
    try:
        source = script.read_bytes()
    except OSError as error:
        raise MalmazeError(f"cannot read the script {script} ({error.strerror})") from None
    if b"\0" in source:
        raise MalmazeError(f"{script} is UTF-16 or not text, which Python cannot run; save it as UTF-8")
    return source


def show_error(error: BaseException) -> None:
    """As Python would, without the frames of malmaze that the script is run and called through."""
    error.__traceback__ = _without_our_frames(
        error.__traceback__, keep_last=not isinstance(error, _EXPLAINED)
    )
    sys.excepthook(type(error), error, error.__traceback__)
    if (
        isinstance(error, SyntaxError)
        and "unicodeescape" in error.msg
        and _WINDOWS_PATH.search(error.text or "")
    ):
        advice = 'Python 3 reads the backslashes of this path as escapes; put an r before it: r"C:\\Users"'
        print(f"malmaze: {located(str(error.filename), error.lineno, advice)}", file=sys.stderr)
    elif place := _python_2_place(error):
        advice = "this is Python 2, which no longer runs; install fissix, and run: python -m fissix -w FILE"
        print(f"malmaze: {located(*place, advice)}", file=sys.stderr)


def _without_our_frames(first: TracebackType | None, keep_last: bool) -> TracebackType | None:
    """Those after the script's last are kept if the fault may be ours."""
    steps = []
    while first:
        steps.append(first)
        first = first.tb_next
    kept = None
    for step in reversed(steps):
        file = Path(step.tb_frame.f_code.co_filename)
        is_ours = file.is_relative_to(_OUR_FOLDER)
        keep_last = keep_last and is_ours and file.parent != Path(__file__).parent
        if keep_last or not is_ours:
            kept = TracebackType(kept, step.tb_frame, step.tb_lasti, step.tb_lineno)
    return kept


def _python_2_place(error: BaseException) -> tuple[str, int | None] | None:
    if isinstance(error, SyntaxError):
        lines = [error.text or ""]
        if isinstance(error, IndentationError):  # Python 2 let tabs and spaces be mixed
            lines = linecache.getlines(str(error.filename))
        is_old = any(map(_PYTHON_2_SYNTAX.search, lines))
        return (str(error.filename), error.lineno) if is_old else None
    is_missing = isinstance(error, NameError | AttributeError | ImportError) and error.name in _PYTHON_2_NAMES
    if is_missing and error.__traceback__:
        last = traceback.extract_tb(error.__traceback__)[-1]
        return last.filename, last.lineno
    return None
