"""Reward logs as people save them: a number a line, a printed list, labelled lines, or a table."""

import re
from pathlib import Path

from ...missions import limits
from ...missions.errors import MalmazeError, located
from ..files import explaining
from . import Log
from .cells import LARGEST, NUMBER, REWARD_WORDS, Cell, Columns, Mistake, chosen_column, numbers_in
from .tables import rewards_in_table

_NUMBER_AMONG_WORDS = re.compile(rf"(?<![\w.])({NUMBER.pattern}|nan|-?inf)(?!\w)")
_NUMPY_SCALAR = re.compile(r"(?:np|numpy)\.\w+\(([^()]*)\)")  # as NumPy 2 prints one
_SKIPPED_LINE = re.compile(r"\W*$|\s*#[^,;\t]|sep=")  # blank, a rule, a comment or a spreadsheet's note
_LETTER = re.compile(r"[^\W\deE]")  # that is no exponent's
_TOO_LONG = "plot a part of it"


def read_reward_file(path: Path, column: str | None = None) -> Log:
    """`column` is a heading, a label or a number from 1, for a file in which several could be the reward."""
    with explaining(path), path.open("rb") as stream:
        content = stream.read(limits.FILE_BYTES + 1)
    try:
        limits.require_within(len(content), limits.FILE_BYTES, "bytes or more", _TOO_LONG)
        rewards = _rewards_in(content.decode("utf-8-sig"), column)
        limits.require_within(len(rewards), limits.RUNS, "rewards", _TOO_LONG)
    except UnicodeDecodeError:
        raise MalmazeError(f"{path}: not UTF-8 text; save it as plain text in UTF-8") from None
    except MalmazeError as error:
        raise MalmazeError(located(str(path), None, str(error))) from None
    except Mistake as mistake:
        raise MalmazeError(located(str(path), mistake.line, mistake.cause)) from None
    return Log(path.name, rewards)


def _rewards_in(text: str, column: str | None) -> list[float]:
    text = _NUMPY_SCALAR.sub(r"\1", text.replace("−", "-"))
    all_lines = text.splitlines()
    limits.require_within(len(all_lines), limits.LOG_LINES, "lines", _TOO_LONG)
    if rewards := _one_a_line(all_lines):
        return rewards
    lines = [Cell(number, line) for number, line in enumerate(all_lines, 1) if not _SKIPPED_LINE.match(line)]
    return numbers_in(_listed(text) or _labelled(lines, column) or rewards_in_table(lines, column))


def _one_a_line(lines: list[str]) -> list[float]:
    """The commonest log, and the longest. It would be read as a table too, but ten times slower."""
    try:
        rewards = [float(line) for line in lines if line.strip()]
    except ValueError:
        return []
    is_plain = all(abs(reward) < LARGEST for reward in rewards) and not any("_" in line for line in lines)
    return rewards if is_plain else []


def _listed(text: str) -> list[Cell]:
    """A Python list or a NumPy array, perhaps after its name."""
    found = re.fullmatch(r"[^\[\]\d]*\[([^\[\]]*)\][\s)]*", text)
    lines = enumerate(found[1].splitlines(), 1 + text[: found.start(1)].count("\n")) if found else ()
    return [Cell(number, word) for number, line in lines for word in line.replace(",", " ").split()]


def _labelled(lines: list[Cell], column: str | None) -> list[Cell]:
    """Lines such as "Cumulative reward: 76", among whatever else a script prints."""
    columns: Columns = {}
    worded = [line for line in lines if _LETTER.search(line.text)]
    for number, line in worded:
        *pieces, _ = _NUMBER_AMONG_WORDS.split(line)  # words, number, words, number
        for words, value in zip(pieces[::2], pieces[1::2], strict=True):
            label = re.split(r"[,;|]", words)[-1].strip(" \t:='\"{}()[]-")
            if label:
                columns.setdefault(label, []).append(Cell(number, value))
    named = [label for label in columns if REWARD_WORDS.search(label)]
    # Above a table, "Rewards of run 3" is a title. So labelled rewards must outnumber the bare lines.
    labelled, bare = sum(len(columns[label]) for label in named), len(lines) - len(worded)
    if labelled <= bare or (labelled == 1 and len(lines) > 1):
        return []
    return chosen_column(columns, named, column)
