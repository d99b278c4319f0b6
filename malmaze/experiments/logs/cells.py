"""The cells of a reward log, and their numbers as any country writes them."""

import re
from typing import NamedTuple

NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d+)*\.?|\.\d+)(?:[eE][-+]?\d+)?")
REWARD_WORDS = re.compile(r"rew|return|score|^r$|^total$", re.IGNORECASE)  # stable-baselines3 says r
LARGEST = 1e15
NO_REWARDS = "no rewards; give one number a line, a table or a run folder"
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 may be a thousand or a little over one


class Cell(NamedTuple):
    line: int
    text: str


Columns = dict[str, list[Cell]]  # by heading, label or number


class Mistake(Exception):
    def __init__(self, line: int | None, cause: str):
        self.line, self.cause = line, cause


def chosen_column(columns: Columns, candidates: list[str], column: str | None) -> list[Cell]:
    """The one that the user has named, or else the only one that could be the reward."""
    if not columns:
        raise Mistake(None, NO_REWARDS)
    if column and len(columns) > 1:
        by_name = {str(number): name for number, name in enumerate(columns, 1)}
        by_name |= {name.casefold(): name for name in columns}
        if column.casefold() not in by_name:
            raise Mistake(None, f"it has no column {column!r}; there are {_quoted(list(columns))}")
        return columns[by_name[column.casefold()]]
    if len(candidates) > 1:
        cause = f"each of the columns {_quoted(candidates)} could be the reward; say which with --column"
        raise Mistake(None, cause)
    return columns[candidates[0]]


def numbers_in(cells: list[Cell]) -> list[float]:
    mark = _decimal_mark(cells)
    thousands = re.compile(r"[.\s']" if mark == "," else r"[,\s']")
    grouped = re.compile(rf"[-+]?\d{{1,3}}({thousands.pattern}\d{{3}})+({re.escape(mark)}\d*)?")
    numbers = []
    for cell in cells:
        text = thousands.sub("", cell.text) if grouped.fullmatch(cell.text) else cell.text
        if "_" in text or (mark == "," and "." in text):  # which float() would take
            raise not_a_number(cell)
        try:
            numbers.append(float(text.replace(mark, ".")))
        except ValueError:
            raise not_a_number(cell) from None
        if not abs(numbers[-1]) < LARGEST:
            raise not_a_number(cell)
    return numbers


def not_a_number(cell: Cell) -> Mistake:
    return Mistake(cell.line, f"{cell.text[:40]!r} is not a number; mend or remove that line")


def _decimal_mark(cells: list[Cell]) -> str:
    """Told from a number that can be read in one way only."""
    in_doubt = None
    for cell in cells:
        if _EITHER_WAY.fullmatch(cell.text):
            if in_doubt is None and "," in cell.text:
                in_doubt = cell
        elif marks := [each for each in cell.text if each in ".,"]:
            last, other = marks[-1], "." if marks[-1] == "," else ","
            return other if marks.count(last) > 1 else last  # a mark that is repeated groups thousands
    if in_doubt:
        cause = f"the comma in {in_doubt.text!r} may mark decimals or thousands; write a point, or nothing"
        raise Mistake(in_doubt.line, cause)
    return "."


def _quoted(names: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:10])
