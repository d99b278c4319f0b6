"""The blocks of a world, in sections of 16 x 16 x 16.

A section is held only where something was drawn; elsewhere the background answers, be it flat layers or a
saved world that is read on demand. Sections are copied on write: one that is shared (with the background, a
copy, or its like in a large cuboid) is marked read-only, and whoever changes it takes a copy first.

`x >> 4` and `x & 15` are `x // 16` and `x % 16`: the section, and the place within it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .area import SIDE as SIDE
from .area import Position
from .blocks import AIR, BLOCKS, FIRST_NEWER_NUMBER, Block
from .joins import joined_shape
from .shapes import Bounds, Shape, hull

Numbers = NDArray[np.uint16]  # of blocks, indexed [x, y, z]
WORLD_HEIGHT = 256
_FEW_SECTIONS = 8  # a box within so many is drawn in place, since more is likely to be drawn there


def shared(section: Numbers) -> Numbers:
    section.flags.writeable = False
    return section


@cache
def section_of(block: Block) -> Numbers:
    return shared(np.full((SIDE, SIDE, SIDE), block.number, np.uint16))


def by_block(numbers: Numbers, fact: Callable[[Block], int], dtype: type) -> np.ndarray:
    """A fact about each block of an array, asked once for each block state."""
    counts = np.bincount(numbers.ravel())
    present = np.flatnonzero(counts)
    facts: np.ndarray = np.zeros(len(counts), dtype)
    facts[present] = [fact(BLOCKS[number]) for number in present.tolist()]
    return facts.take(numbers)


def where(numbers: Numbers, test: Callable[[Block], bool]) -> np.ndarray:
    return by_block(numbers, test, bool)


class Background(Protocol):
    @property
    def heights(self) -> range: ...

    def section(self, key: Position) -> Numbers:
        """The read-only section whose lowest corner is at 16 * key."""


class FlatLayers:
    """The same blocks in every column, from `bottom` up."""

    def __init__(self, layers: Sequence[Block] = (), bottom: int = 0, top: int = WORLD_HEIGHT) -> None:
        self.layers, self.heights = tuple(layers), range(bottom, top)
        self._sections: dict[int, Numbers] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return FlatLayers, (self.layers, self.heights.start, self.heights.stop)

    def section(self, key: Position) -> Numbers:
        level = key[1]
        if level not in self._sections:
            first = level * SIDE - self.heights.start
            blocks = self.layers[max(first, 0) : max(first + SIDE, 0)]
            section = section_of(AIR)
            if blocks:
                section = section.copy()
                section[:, : len(blocks)] = np.array([[block.number] for block in blocks])
            self._sections[level] = shared(section)
        return self._sections[level]


class Voxels:
    """`voxels[x, y, z]` gets and sets a Block. Boxes are given by their lowest and highest cell."""

    def __init__(self, background: Background | None = None) -> None:
        self.background = background or FlatLayers()
        self.version = 0  # rises with each change, for those who cache
        self._sections: dict[Position, Numbers] = {}

    @property
    def heights(self) -> range:
        """Where the world can have blocks."""
        return self.background.heights

    def __getitem__(self, position: Position) -> Block:
        x, y, z = position
        key = (x >> 4, y >> 4, z >> 4)
        section = self._sections.get(key)
        if section is None:
            section = self.background.section(key)
        return BLOCKS[section.item(x & 15, y & 15, z & 15)]

    def __setitem__(self, position: Position, block: Block) -> None:
        x, y, z = position
        self._own((x >> 4, y >> 4, z >> 4))[x & 15, y & 15, z & 15] = block.number
        self.version += 1

    def fill(self, low: Position, high: Position, block: Block) -> None:
        if low == high:
            self[low] = block
            return
        parts = list(_parts(low, high))
        self.version += 1
        if len(parts) <= _FEW_SECTIONS:
            for key, inside, _ in parts:
                self._own(key)[inside] = block.number
            return
        # Sections that were alike and are cut alike stay one array. Holding `old` keeps its id from reuse.
        made: dict[tuple[int, ...], tuple[Numbers, Numbers]] = {}
        for key, inside, _ in parts:
            old, (xs, ys, zs) = self.section(key), inside
            cut = (id(old), xs.start, xs.stop, ys.start, ys.stop, zs.start, zs.stop)
            if cut not in made:
                new = old.copy()
                new[inside] = block.number
                made[cut] = old, section_of(block) if (new == block.number).all() else shared(new)
            self._sections[key] = made[cut][1]

    def paste(self, low: Position, numbers: Numbers) -> None:
        """The reverse of `array`."""
        (x, y, z), (width, height, depth) = low, numbers.shape
        for key, inside, outside in _parts(low, (x + width - 1, y + height - 1, z + depth - 1)):
            if (self.section(key)[inside] != numbers[outside]).any():
                self._own(key)[inside] = numbers[outside]
        self.version += 1

    def array(self, low: Position, high: Position) -> Numbers:
        """The numbers of a box's blocks, in a new array. BLOCKS has the block of each number."""
        numbers = np.empty((high[0] - low[0] + 1, high[1] - low[1] + 1, high[2] - low[2] + 1), np.uint16)
        for key, inside, outside in _parts(low, high):
            numbers[outside] = self.section(key)[inside]
        return numbers

    def numbers_at(self, cells: np.ndarray) -> Numbers:
        """The number of the block in each of many cells, which are rows of x, y and z."""
        numbers = np.empty(len(cells), np.uint16)
        keys, insides = np.divmod(cells, SIDE)
        by_section = np.lexsort(keys.T)
        firsts = np.flatnonzero(np.diff(keys[by_section], axis=0).any(axis=1)) + 1
        for rows in np.split(by_section, firsts) if len(cells) else ():
            x, y, z = keys[rows[0]].tolist()
            numbers[rows] = self.section((x, y, z))[tuple(insides[rows].T)]
        return numbers

    def column(self, x: int, z: int) -> Numbers:
        """The numbers at all of `heights`, from the bottom up."""
        return self.array((x, self.heights[0], z), (x, self.heights[-1], z)).ravel()

    def collision_boxes(self, x: int, y: int, z: int) -> Shape:
        """Measured from the block's own lowest corner. Fences, walls and gates are 1.5 high."""
        block = self[x, y, z]
        if block.joins is None:
            return block.boxes
        return joined_shape(block, lambda dx, dy, dz: self[x + dx, y + dy, z + dz])

    def outline_boxes(self, x: int, y: int, z: int) -> Shape:
        """What a ray hits, measured in the same way."""
        block = self[x, y, z]
        if block.kind.endswith("_stairs"):
            return self.collision_boxes(x, y, z)
        outline: Bounds | None = hull(self.collision_boxes(x, y, z)) if block.joins else block.outline
        return (outline,) if outline else ()

    def copy(self) -> Voxels:
        twin = Voxels(self.background)
        twin.version = self.version
        twin._sections = {key: shared(section) for key, section in self._sections.items()}
        return twin

    def __getstate__(self) -> tuple[dict[str, Any], dict[int, Block]]:
        """Newer blocks have other numbers in another process, so they travel by name."""
        return self.__dict__, {
            number: block for number, block in BLOCKS.items() if number >= FIRST_NEWER_NUMBER
        }

    def __setstate__(self, state: tuple[dict[str, Any], dict[int, Block]]) -> None:
        attributes, newer = state
        self.__dict__.update(attributes)
        renumbered = np.arange(FIRST_NEWER_NUMBER + len(newer), dtype=np.uint16)
        renumbered[list(newer)] = [block.number for block in newer.values()]
        distinct = {id(section): section for section in self._sections.values()}
        made = {identity: shared(renumbered[section]) for identity, section in distinct.items()}
        self._sections = {key: made[id(section)] for key, section in self._sections.items()}

    def section(self, key: Position) -> Numbers:
        """The section whose lowest corner is at 16 * key, to be read only."""
        section = self._sections.get(key)
        return self.background.section(key) if section is None else section

    def _own(self, key: Position) -> Numbers:
        section = self.section(key)
        if not section.flags.writeable:
            section = self._sections[key] = section.copy()
        return section


_Slices = tuple[slice, slice, slice]


def _parts(low: Position, high: Position) -> Iterator[tuple[Position, _Slices, _Slices]]:
    """Each section that a box meets: its key, and what they share, within the section and within the box."""
    for x, y, z in product(_spans(low[0], high[0]), _spans(low[1], high[1]), _spans(low[2], high[2])):
        yield (x[0], y[0], z[0]), (x[1], y[1], z[1]), (x[2], y[2], z[2])


def _spans(first: int, last: int) -> list[tuple[int, slice, slice]]:
    spans = []
    start = first
    while start <= last:
        stop = min((start | 15) + 1, last + 1)
        spans.append((start >> 4, slice(start & 15, (stop - 1 & 15) + 1), slice(start - first, stop - first)))
        start = stop
    return spans
