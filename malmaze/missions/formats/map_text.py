"""The rows of a map, as people type it or a spreadsheet saves it."""

import csv
import re
from collections.abc import Collection
from textwrap import dedent
from typing import NamedTuple

from .. import limits
from ..errors import MalmazeError, located
from ..model.tiles import FLOOR, LAVA, WALL

SEPARATORS = ",;\t"


class MapText(NamedTuple):
    rows: list[str]
    first_line: int  # of the first row, in the file


class _Mistake(Exception):
    def __init__(self, row: int, message: str):
        super().__init__(message)
        self.row = row


def read_map(text: str, tiles: Collection[str], file: str, first_line: int) -> MapText:
    try:
        limits.require_within(text.count("\n"), limits.MAP_LINES, "lines", "use a smaller map")
    except MalmazeError as error:
        raise MalmazeError(located(file, None, str(error))) from None
    # Either case will do, unless a level gives the two a tile each.
    spellings = {tile.swapcase(): tile for tile in tiles} | {tile: tile for tile in tiles}
    lines = [_without_comment(line, spellings) for line in text.split("\n")]
    top = next((z for z, line in enumerate(lines) if not _is_margin(line, spellings)), None)
    if top is None:
        raise MalmazeError(located(file, None, f"the map is empty; type rows of tiles, such as S..{LAVA}.G"))
    while _is_margin(lines[-1], spellings):
        lines.pop()
    try:
        rows = _split_rows(lines[top:])
        for z, row in enumerate(rows):
            _check_row(row, z, len(rows[0]), spellings)
    except _Mistake as mistake:
        raise MalmazeError(located(file, first_line + top + mistake.row, str(mistake))) from None
    respelling = str.maketrans(spellings)
    return MapText([row.translate(respelling) for row in rows], first_line + top)


def _without_comment(line: str, tiles: Collection[str]) -> str:
    """A row may be followed by #, // or an arrow, and then by words."""
    mark = re.search(r"(?<=\S)\s+(#|//|<-+)\s*(?=[^\W\d_])", line)
    if mark and _has_words(line[mark.end() :], tiles) and not _is_margin(line[: mark.start()], tiles):
        return line[: mark.start()]
    return line


def _has_words(text: str, tiles: Collection[str]) -> bool:
    return any(len(set(word).difference(tiles)) > 1 for word in re.findall(r"[^\W\d_]+", text))


def _is_margin(line: str, tiles: Collection[str]) -> bool:
    """Whether a line above or below the map is blank, a rule, a code fence, a title or a comment."""
    if re.fullmatch(r"[\s,;]*|\s*(-{3,}|={3,}|`{3}\w*)\s*", line) and not any(each in tiles for each in line):
        return True
    first, *rest = line.split(maxsplit=1) or [""]
    is_between_walls = len(first) > 1 and first[0] == first[-1] == WALL
    if not rest and (is_between_walls or re.search(r"[.~^]", first)):
        return False  # a row with mistyped tiles must not vanish as a title
    if len(first) > 2 and all(each in tiles for each in first) and re.search(r"[.~^].|#[^#]+#", first):
        return False  # nor a row with words after it
    return _has_words(line, tiles)


def _split_rows(lines: list[str]) -> list[str]:
    """One character for each tile. A space or an empty cell between walls is floor."""
    separator = next((each for each in SEPARATORS if each in lines[0].strip()), None)
    if separator:
        lines = [_join_cells(line, z, separator) for z, line in enumerate(lines)]
    words = [line.split() for line in lines]
    packed = ["".join(each) for each in words]
    if "" in packed:
        raise _Mistake(packed.index(""), "a blank line inside the map; remove it")
    if all(len(each) == 1 for each in words):
        return packed
    rows = [re.sub(r"\s", " ", line.rstrip()) for line in dedent("\n".join(lines)).split("\n")]
    if not separator:  # then there may be spaces between all tiles
        is_even = all(len(each) in (1, len(row)) for each, row in zip(words, packed, strict=True))
        if is_even and len(set(map(len, packed))) == 1:
            return packed
        if not any(row[1::2].strip() for row in rows):
            rows = [row[::2] for row in rows]
    is_walled_sheet = bool(separator) and any(WALL in row for row in rows)
    for z, row in enumerate(rows):
        if " " in row and not (WALL in row or is_walled_sheet):
            raise _Mistake(z, f"a gap in a row without walls; a space is no tile, so type {FLOOR} for floor")
    return [row.replace(" ", FLOOR) for row in rows]


def _join_cells(line: str, z: int, separator: str) -> str:
    try:
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
    except csv.Error as error:
        raise _Mistake(z, f"not a spreadsheet's row: {error}") from None
    for cell in cells:
        if len(cell) > 1:
            raise _Mistake(z, f"the cell {cell[:20]!r} holds more than a tile; put one tile in each cell")
    return "".join(cell or " " for cell in cells)


def _check_row(row: str, z: int, width: int, tiles: Collection[str]) -> None:
    try:
        limits.require_within(max(len(row), z + 1), limits.LEVEL_SIDE, "tiles a side", "use a smaller map")
        limits.require_within(len(row) * (z + 1), limits.LEVEL_TILES, "tiles so far", "use a smaller map")
    except MalmazeError as error:
        raise _Mistake(z, str(error)) from None
    if unknown := set(row).difference(tiles):
        x = min(map(row.index, unknown))
        known = " ".join(each for each in tiles if not (each.isdigit() or each.islower()))
        hint = f"the tiles are {known} and 1 to 9, and [tiles] adds your own"
        raise _Mistake(z, f"unknown tile {row[x]!r} at [{x}, {z}]; {hint}")
    if len(row) != width:
        raise _Mistake(z, f"this row has {len(row)} tiles and the first has {width}; make them equally long")
