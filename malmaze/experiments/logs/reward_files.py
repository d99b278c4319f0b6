"""Reward logs as people save them: a printed list, labelled lines, or a table with or without a header."""

import csv
import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ...missions import limits
from ...missions.errors import MalmazeError, located
from ..files import explaining
from . import Log

_REWARD_WORDS = re.compile(r"rew|return|score|^r$|^total$", re.IGNORECASE)  # stable-baselines3 says r
_OTHER_WORDS = re.compile(r"episode|step|length|time|^run$", re.IGNORECASE)
_SUMMARY_WORDS = re.compile(r"(grand )?(total|sum|mean|average)s?:?", re.IGNORECASE)
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)*\.?|\.\d+)(?:[eE][-+]?\d+)?"
_LABEL_AND_NUMBER = re.compile(rf"(?<![\w.])({_NUMBER}|nan|-?inf)(?!\w)")
_LARGEST = 1e15


class _Cell(NamedTuple):
    line: int
    text: str


Columns = dict[str, list[_Cell]]  # by heading, label or number


class _Mistake(Exception):
    def __init__(self, line: int | None, cause: str):
        self.line, self.cause = line, cause


def read_reward_file(path: Path, column: str | None = None) -> Log:
    """`column` is a heading, a label or a number from 1, for a file in which several could be the reward."""
    with explaining(path), path.open("rb") as stream:
        content = stream.read(limits.FILE_BYTES + 1)
    limits.require_within(len(content), limits.FILE_BYTES, f"bytes or more in {path}", "plot a part of it")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise MalmazeError(f"{path}: not UTF-8 text; save it as plain text in UTF-8") from None
    text = re.sub(r"(?:np|numpy)\.\w+\(([^()]*)\)", r"\1", text.replace("−", "-"))  # as NumPy 2 prints
    lines = [
        _Cell(number, line)
        for number, line in enumerate(text.splitlines(), 1)
        if re.search(r"\w", line) and not re.match(r"\s*#[^,;\t]|sep=", line)
    ]
    try:
        cells = _listed(text) or _labelled(lines, column) or _tabled(lines, column)
        rewards = _numbers(cells)
    except _Mistake as mistake:
        raise MalmazeError(located(str(path), mistake.line, mistake.cause)) from None
    limits.require_within(len(rewards), limits.RUNS, f"rewards in {path}", "plot a part of it")
    return Log(path.name, rewards)


def _listed(text: str) -> list[_Cell]:
    """A Python list or a NumPy array, perhaps after its name."""
    found = re.fullmatch(r"[^\[\]\d]*\[([^\[\]]*)\][\s)]*", text)
    lines = enumerate(found[1].splitlines(), 1 + text[: found.start(1)].count("\n")) if found else ()
    return [_Cell(number, word) for number, line in lines for word in line.replace(",", " ").split()]


def _labelled(lines: list[_Cell], column: str | None) -> list[_Cell]:
    """Lines such as "Cumulative reward: 76", among whatever else a script prints."""
    columns: Columns = {}
    for number, line in lines:
        *pieces, _ = _LABEL_AND_NUMBER.split(line)  # words, number, words, number
        for words, value in zip(pieces[::2], pieces[1::2], strict=True):
            label = re.split(r"[,;|]", words)[-1].strip(" \t:='\"{}()[]-")
            if label:
                columns.setdefault(label, []).append(_Cell(number, value))
    named = [label for label in columns if _REWARD_WORDS.search(label)]
    bare_lines = sum(not re.search(r"[^\W\deE]", line) for _, line in lines)
    # Above a table, "Rewards of run 3" is a title.
    if sum(len(columns[label]) for label in named) <= max(bare_lines, len(lines) > 1):
        return []
    return _chosen(columns, named, column)


def _tabled(lines: list[_Cell], column: str | None) -> list[_Cell]:
    if not lines:
        raise _Mistake(None, "no rewards; give one number a line, a table or a run folder")
    rows = _split(lines)
    first = _first_of_body(rows)
    header = rows[first - 1] if first else []
    body = [
        (line.line, row)
        for line, row in zip(lines[first:], rows[first:], strict=True)
        if row != header and not _SUMMARY_WORDS.fullmatch(next(filter(None, row), ""))
    ]
    width = max((len(row) for _, row in body), default=0)
    if first and width == 1 and not _REWARD_WORDS.search(lines[first - 1].text) and not column:
        raise _not_a_number(lines[first - 1])
    if len(body) == 1 and not header and width > 2 and not column:  # all the rewards on one line
        return [_Cell(body[0][0], text) for text in body[0][1]]
    if width > 1 and all(re.fullmatch(r"\s*-?\d+(,\d+)?\s*", line.text) for line in lines[first:]):
        if len(header) == 1:
            return [_Cell(number, ",".join(row)) for number, row in body]
        if not header and not column:
            number, row = next(each for each in body if len(each[1]) > 1)
            raise _Mistake(
                number,
                f"{','.join(row)!r} is either two columns or one number; say which is the reward, as in "
                "--column 2, or write a point for decimals",
            )
    if (
        width > 1
        and len(header) == width + 1
        and _REWARD_WORDS.search(header[-1])
        and "," in lines[first - 1].text
    ):
        width += 1  # its last column is empty
    is_headed, is_split_by_commas = len(header) >= width, first and "," in lines[first - 1].text
    for number, row in body:
        if 1 < len(header) < len(row) and is_split_by_commas:
            raise _Mistake(number, "more cells than headings; write a point for decimals")
    columns: Columns = {}
    for index in range(width):
        name = header[index] if is_headed and header[index] else str(index + 1)
        cells = [_Cell(number, row[index] if index < len(row) else "") for number, row in body]
        columns[f"{name} ({index + 1})" if name in columns else name] = cells
    named = [name for name in columns if _REWARD_WORDS.search(name)]
    numeric = [name for name, cells in columns.items() if any(_is_number(cell.text) for cell in cells)]
    # Only the first of the numbers can be told for a count of runs or steps. Rewards rise too.
    if len(numeric) > 1 and _is_count(columns[numeric[0]]):
        del numeric[0]
    likely = [name for name in numeric if not _OTHER_WORDS.search(name)]
    return _chosen(columns, named or likely or list(columns), column)


def _first_of_body(rows: list[list[str]]) -> int:
    """The first row with a number where most rows have one."""
    shapes = [{index for index, text in enumerate(row) if _is_number(text)} for row in rows]
    usual = shapes[len(shapes) // 2] or shapes[-1]
    for index, (row, shape) in enumerate(zip(rows, shapes, strict=True)):
        is_unnamed_header = row == ["", *map(str, range(len(row) - 1))]  # as pandas writes it
        if shape & usual and not is_unnamed_header:
            return index
    return 0


def _split(lines: list[_Cell]) -> list[list[str]]:
    middle = lines[len(lines) // 2].text.strip()
    delimiter = next((each for each in "\t;|," if each in middle), None)
    if delimiter is None and not re.search(r"\S\s+[-+.\d]", middle):
        delimiter = ","
    try:
        rows = [
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            if delimiter
            else line.split()
            for _, line in lines
        ]
    except csv.Error as error:
        raise _Mistake(None, f"not a table of rewards ({error})") from None
    rows = [[text.strip() for text in row] for row in rows]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    return rows


def _chosen(columns: Columns, candidates: list[str], column: str | None) -> list[_Cell]:
    if not columns:
        raise _Mistake(None, "no rewards; give one number a line, a table or a run folder")
    if column and len(columns) > 1:
        by_name = {str(number): name for number, name in enumerate(columns, 1)}
        by_name |= {name.casefold(): name for name in columns}
        if column.casefold() not in by_name:
            raise _Mistake(None, f"it has no column {column!r}; there are {_quoted(list(columns))}")
        return columns[by_name[column.casefold()]]
    if len(candidates) > 1:
        cause = f"each of the columns {_quoted(candidates)} could be the reward; say which with --column"
        raise _Mistake(None, cause)
    return columns[candidates[0]]


def _quoted(names: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:10])


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(_NUMBER, text))


def _is_count(cells: list[_Cell]) -> bool:
    try:
        counts = [float(cell.text) for cell in cells]
    except ValueError:
        return False
    return all(each >= 0 and each.is_integer() for each in counts) and all(a < b for a, b in pairwise(counts))


def _numbers(cells: list[_Cell]) -> list[float]:
    mark = _decimal_mark(cells)
    grouping, point = re.escape("." if mark == "," else ","), re.escape(mark)
    grouped = re.compile(rf"[-+]?\d{{1,3}}([{grouping}\s']\d{{3}})+({point}\d*)?")
    rewards = []
    for cell in cells:
        text = re.sub(rf"[{grouping}\s']", "", cell.text) if grouped.fullmatch(cell.text) else cell.text
        try:
            if "_" in text or (mark == "," and "." in text):
                raise ValueError
            rewards.append(float(text.replace(mark, ".")))
        except ValueError:
            raise _not_a_number(cell) from None
        if not abs(rewards[-1]) < _LARGEST:
            raise _not_a_number(cell)
    return rewards


def _decimal_mark(cells: list[_Cell]) -> str:
    """Told from a number that can be read in one way only."""
    in_doubt = None
    for cell in cells:
        if re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell.text):
            in_doubt = in_doubt or (cell if "," in cell.text else None)
        elif marks := re.findall("[.,]", cell.text):
            is_repeated = marks.count(marks[-1]) > 1  # so it groups thousands
            return "," if (marks[-1] == ",") != is_repeated else "."
    if in_doubt:
        cause = f"the comma in {in_doubt.text!r} may mark decimals or thousands; write a point, or nothing"
        raise _Mistake(in_doubt.line, cause)
    return "."


def _not_a_number(cell: _Cell) -> _Mistake:
    return _Mistake(cell.line, f"{cell.text[:40]!r} is not a number; mend or remove that line")
