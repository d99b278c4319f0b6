"""The column of rewards in a table, which may have a title, a header and a row of totals, or none."""

import csv
import re
from itertools import pairwise
from typing import NamedTuple

from ...missions import limits
from .cells import NO_REWARDS, NUMBER, REWARD_WORDS, Cell, Columns, Mistake, chosen_column, not_a_number

_OTHER_WORDS = re.compile(r"episode|step|length|time|^run$", re.IGNORECASE)
_SUMMARY_WORDS = re.compile(r"(grand )?(total|sum|mean|average)s?:?", re.IGNORECASE)
_MAYBE_ONE_NUMBER = re.compile(r"\s*-?\d+(,\d+)?\s*")


class _Row(NamedTuple):
    line: Cell
    cells: list[str]


def rewards_in_table(lines: list[Cell], column: str | None) -> list[Cell]:
    if not lines:
        raise Mistake(None, NO_REWARDS)
    rows = _split(lines)
    first = _first_of_body(rows)
    header = rows[first - 1] if first else None
    headings = header.cells if header else []
    body = [row for row in rows[first:] if row.cells != headings and not _is_summary(row)]
    width = max((len(row.cells) for row in body), default=0)

    if header and width == 1 and not REWARD_WORDS.search(header.line.text) and not column:
        raise not_a_number(header.line)
    if len(body) == 1 and not headings and width > 2 and not column:  # all the rewards on one line
        return [Cell(body[0].line.line, text) for text in body[0].cells]
    if width > 1 and all(_MAYBE_ONE_NUMBER.fullmatch(line.text) for line in lines[first:]):
        if len(headings) == 1:  # so the commas mark decimals
            return [Cell(row.line.line, ",".join(row.cells)) for row in body]
        if not headings and not column:
            raise _one_number_or_two(next(row for row in body if len(row.cells) > 1))
    if header and "," in header.line.text:
        if width > 1 and len(headings) == width + 1 and REWARD_WORDS.search(headings[-1]):
            width += 1  # the column of rewards is there, but empty
        for row in body:
            if 1 < len(headings) < len(row.cells):
                raise Mistake(row.line.line, "more cells than headings; write a point for decimals")
    limits.require_within(len(body) * width, limits.LOG_CELLS, "cells", "plot a part of it")
    columns = _columns(headings if len(headings) >= width else [], body, width)
    return chosen_column(columns, _candidates(columns), column)


def _split(lines: list[Cell]) -> list[_Row]:
    """A line in the middle shows the delimiter, since the first may be a title."""
    middle = lines[len(lines) // 2].text.strip()
    delimiter = next((each for each in "\t;|," if each in middle), None)
    if delimiter is None and not re.search(r"\S\s+[-+.\d]", middle):
        delimiter = ","
    rows = []
    for line in lines:
        cells = [text.strip() for text in _cells_of(line, delimiter)]
        while cells and not cells[-1]:
            cells.pop()
        rows.append(_Row(line, cells))
    return rows


def _cells_of(line: Cell, delimiter: str | None) -> list[str]:
    if delimiter is None or '"' not in line.text:
        return line.text.split(delimiter)
    try:
        return next(csv.reader([line.text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise Mistake(line.line, f"not a table of rewards ({error})") from None


def _first_of_body(rows: list[_Row]) -> int:
    """The first row with a number where most rows have one."""

    def numeric_columns(row: _Row) -> set[int]:
        return {index for index, text in enumerate(row.cells) if NUMBER.fullmatch(text)}

    usual = numeric_columns(rows[len(rows) // 2]) or numeric_columns(rows[-1])
    for index, row in enumerate(rows):
        is_unnamed_header = row.cells == ["", *map(str, range(len(row.cells) - 1))]  # as pandas writes it
        if numeric_columns(row) & usual and not is_unnamed_header:
            return index
    return 0


def _is_summary(row: _Row) -> bool:
    return bool(_SUMMARY_WORDS.fullmatch(next(filter(None, row.cells), "")))


def _one_number_or_two(row: _Row) -> Mistake:
    hint = "say which is the reward, as in --column 2, or write a point for decimals"
    return Mistake(row.line.line, f"{','.join(row.cells)!r} is either two columns or one number; {hint}")


def _columns(headings: list[str], body: list[_Row], width: int) -> Columns:
    columns: Columns = {}
    for index in range(width):
        name = headings[index] if headings and headings[index] else str(index + 1)
        if name in columns:
            name = f"{name} ({index + 1})"
        columns[name] = [Cell(line.line, cells[index] if index < len(cells) else "") for line, cells in body]
    return columns


def _candidates(columns: Columns) -> list[str]:
    """The columns that could be the reward: by their heading, or else by holding numbers."""
    if named := [name for name in columns if REWARD_WORDS.search(name)]:
        return named
    numeric = [name for name, cells in columns.items() if any(NUMBER.fullmatch(cell.text) for cell in cells)]
    # Only the first of the numbers can be told for a count of episodes or steps. Rewards rise too.
    if len(numeric) > 1 and _is_count(columns[numeric[0]]):
        del numeric[0]
    return [name for name in numeric if not _OTHER_WORDS.search(name)] or list(columns)


def _is_count(cells: list[Cell]) -> bool:
    try:
        counts = [float(cell.text) for cell in cells]
    except ValueError:
        return False
    return all(each >= 0 and each.is_integer() for each in counts) and all(a < b for a, b in pairwise(counts))
