"""The part of a saved world that a maze uses, with an index of which blocks lie where."""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from .area import Area, Position
from .blocks import AIR, BLOCKS, Block
from .voxels import SIDE, Background, Numbers, Voxels, shared, where

# Plain cubes, of which the first that a section lacks can stand for the bed of its deep water.
_BED_MARKERS = ("prismarine", "end_stone", "purpur_block", "nether_wart_block", "red_nether_brick")


class Section:
    """A background for Voxels.

    Malmo's handlers cannot tell deep water from shallow. With `marks_beds`, each block that lies under two
    of water is replaced by `bed`, so that a handler can end the episode of whoever sinks down to it.
    """

    def __init__(self, saved: Background, area: Area, spawn: Position | None, marks_beds: bool) -> None:
        self.saved, self.area, self.spawn, self.heights = saved, area, spawn, saved.heights
        self._marks_beds = marks_beds
        self._marked: dict[Position, Numbers] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Section, (self.saved, self.area, self.spawn, self._marks_beds)

    def section(self, key: Position) -> Numbers:
        if self.bed is None:
            return self.saved.section(key)
        if key not in self._marked:
            self._marked[key] = self._with_beds(key, self.bed)
        return self._marked[key]

    @cached_property
    def palette(self) -> list[Block]:
        return sorted(set().union(*self._index.values()), key=repr)

    @cached_property
    def bed(self) -> Block | None:
        kinds = {block.matched_as for block in self.palette}
        if not (self._marks_beds and "water" in kinds):
            return None
        return next((Block(name) for name in _BED_MARKERS if name not in kinds), Block("structure_block"))

    @cached_property
    def top(self) -> int:
        """Above this height there is only air."""
        filled = (high[1] for (_, high), blocks in self._index.items() if blocks != {AIR})
        return max(filled, default=self.heights.start)

    def boxes_holding(self, blocks: Collection[Block]) -> Iterator[tuple[Position, Position]]:
        """The corners of small boxes, outside which there is none of these blocks."""
        return (box for box, present in self._index.items() if not present.isdisjoint(blocks))

    @cached_property
    def _index(self) -> dict[tuple[Position, Position], frozenset[Block]]:
        index = {}
        levels = range(self.heights[0] // SIDE, self.heights[-1] // SIDE + 1)
        for (x, z), level in product(self.area.chunks(), levels):
            x1, z1, x2, z2 = Area.of_chunk(x, z).clipped(self.area)
            y1, y2 = level * SIDE, level * SIDE + SIDE - 1
            whole = self.saved.section((x, level, z))
            numbers = whole[x1 % SIDE : x2 % SIDE + 1, :, z1 % SIDE : z2 % SIDE + 1].ravel()
            present = np.flatnonzero(np.bincount(numbers)).tolist() if numbers.any() else [AIR.number]
            index[(x1, y1, z1), (x2, y2, z2)] = frozenset(BLOCKS[number] for number in present)
        return index

    def _with_beds(self, key: Position, bed: Block) -> Numbers:
        x, y, z = (SIDE * level for level in key)
        own = self.saved.section(key)
        if not own.any():  # all air
            return own
        numbers = Voxels(self.saved).array((x, y, z), (x + SIDE - 1, y + SIDE + 1, z + SIDE - 1))
        is_water = where(numbers, lambda block: block.liquid == "water")
        is_deep = is_water[:, 1:-1] & is_water[:, 2:]
        if not is_deep.any():
            return own
        is_bed = is_deep & where(own, lambda block: bool(block.boxes))
        return shared(np.where(is_bed, np.uint16(bed.number), own))
