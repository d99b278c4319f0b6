"""Files that hold one box of blocks: structure .nbt, .schematic, .schem and .litematic.

Each is told by its content, since their endings are often mixed up. The box's lowest corner is at 0, 0, 0.
"""

from collections.abc import Iterable
from math import isqrt, prod
from typing import Any

import numpy as np

from ... import limits
from ...errors import MalmazeError
from ...world.area import Area, Place, Position
from ...world.blocks import AIR, Block
from ...world.voxels import SIDE, WORLD_HEIGHT, Numbers, section_of, shared
from .chunks import REGION_SIDE
from .nbt import Tag, value_of
from .palettes import (
    FLATTENING,
    byte_array,
    from_ids,
    nibbles,
    numbers_of,
    palette_of,
    parse_state,
    unpack_longs,
    unpack_varints,
    upright,
)

_SEARCHED_COLUMNS = isqrt(limits.SEARCHED_REGIONS) * REGION_SIDE * SIDE  # in each direction


class Building:
    """A box of blocks with air around it, as the background of Voxels."""

    def __init__(
        self, palette: list[Block], indices: Numbers, low: Position = (0, 0, 0), area: Area | None = None
    ) -> None:
        """`area` is the part that an agent may use, if that is not all."""
        if indices.max() >= len(palette):
            raise ValueError("a block is not in the palette")
        self._palette, self._indices, self._numbers = palette, indices, numbers_of(palette)
        self._names = {block.name for block in palette}
        self._sections: dict[Position, Numbers] = {}
        width, height, depth = indices.shape
        self.low, self.high = low, (low[0] + width - 1, low[1] + height - 1, low[2] + depth - 1)
        self.area = area or Area(*self.low[::2], *self.high[::2])
        self.heights = range(min(low[1], 0), max(low[1] + height, WORLD_HEIGHT))

    def __reduce__(self) -> tuple[Any, ...]:
        return Building, (self._palette, self._indices, self.low, self.area)

    def section(self, key: Position) -> Numbers:
        if key not in self._sections:
            self._sections[key] = self._cut_out(key)
        return self._sections[key]

    def chunks(self, near: Place | None = None) -> list[Place]:
        """All, or those within as many columns as are searched in a world."""
        around = Area.around([near]).grown(_SEARCHED_COLUMNS) if near else self.area
        return list(self.area.clipped(around).chunks())

    def sections_naming(self, names: Iterable[str], x: int, z: int) -> dict[int, Numbers]:
        """A chunk's sections by height, or none if the palette lacks these blocks. They are not kept."""
        if self._names.isdisjoint(names):
            return {}
        return {y: self._cut_out((x, y, z)) for y in range(self.low[1] // SIDE, self.high[1] // SIDE + 1)}

    def _cut_out(self, key: Position) -> Numbers:
        starts = [level * SIDE - first for level, first in zip(key, self.low, strict=True)]
        part = self._indices[tuple(slice(max(at, 0), max(at + SIDE, 0)) for at in starts)]
        if not part.size:
            return section_of(AIR)
        section = section_of(AIR).copy()
        section[_slices((max(-at, 0) for at in starts), part.shape)] = self._numbers[part]
        return shared(section) if section.any() else section_of(AIR)


def _slices(corner: Iterable[int], size: Iterable[int]) -> tuple[slice, ...]:
    return tuple(slice(first, first + length) for first, length in zip(corner, size, strict=True))


def checked_size(lengths: Iterable[int]) -> Position:
    width, height, depth = map(int, lengths)
    if min(width, height, depth) < 1:
        raise MalmazeError("holds no blocks; select some before saving it")
    limits.require_within(width * height * depth, limits.SAVED_BLOCKS, "blocks", "save a smaller part")
    limits.require_within(height, limits.SAVED_HEIGHT, "blocks of height", "save a lower part")
    return width, height, depth


def read_building(root: Tag) -> Building:
    if "Schematic" in root:
        root = root["Schematic"]
    if "Regions" in root:
        return _litematic(root)
    if "size" in root and "blocks" in root:
        return _structure(root)
    if "Width" not in root:
        raise MalmazeError("is NBT, but neither a structure nor a schematic; give one of those, or a world")
    size = checked_size(root[key].value & 0xFFFF for key in ("Width", "Height", "Length"))  # unsigned shorts
    palette, indices = _schematic(root) if "Data" in root else _sponge(root)
    return Building(palette, upright(indices, *size))


def _schematic(root: Tag) -> tuple[list[Block], Numbers]:
    """MCEdit's format, with numeric ids. Schematica adds the names of mods' blocks."""
    ids = byte_array(root["Blocks"]).astype(np.uint16)
    if "AddBlocks" in root:  # the high bits of ids, which WorldEdit packs the other way round from MCEdit
        high_bits = nibbles(root["AddBlocks"], low_first="WEOffsetX" in root)
        ids |= high_bits[: len(ids)].astype(np.uint16) << 8
    mapping = root.get("SchematicaMapping", {})
    mod_names = {number.value: name.removeprefix("minecraft:") for name, number in mapping.items()}
    return from_ids(ids, byte_array(root["Data"]), mod_names)


def _sponge(root: Tag) -> tuple[list[Block], Numbers]:
    """WorldEdit's .schem. Version 3 moved the palette and the indices into Blocks."""
    blocks = root.get("Blocks", root)
    if "DataVersion" in root:
        is_newer = root["DataVersion"].value >= FLATTENING
    else:  # version 1 does not say which Minecraft it is from
        is_newer = not any(map(_is_from_before_flattening, blocks["Palette"]))
    listed = {index.value: parse_state(state, is_newer) for state, index in blocks["Palette"].items()}
    indices = unpack_varints(blocks.get("Data") or blocks["BlockData"])
    places = np.full(int(indices.max()) + 1, len(listed), np.uint16)  # the palette's numbering can have gaps
    for place, index in enumerate(listed):
        if 0 <= index < len(places):
            places[index] = place
    return list(listed.values()), places[indices]


def _is_from_before_flattening(state: str) -> bool:
    """Whether its name, or its having a variant, went out of use with 1.13."""
    if not parse_state(state, is_newer=False).is_known:
        return False
    return "variant=" in state or not parse_state(state, is_newer=True).is_known


def _structure(root: Tag) -> Building:
    """A structure block's file lists its blocks one by one. A shipwreck has several palettes."""
    entries = root["palette"] if "palette" in root else root["palettes"][0]
    palette = [AIR, *palette_of(entries, value_of(root, "DataVersion", 0) >= FLATTENING)]
    indices = np.zeros(checked_size(each.value for each in root["size"]), np.uint16)
    for block in root["blocks"]:
        x, y, z = (each.value for each in block["pos"])
        if min(x, y, z, block["state"].value) < 0:
            raise ValueError("a block lies outside the box or the palette")
        indices[x, y, z] = block["state"].value + 1
    return Building(palette, indices)


def _litematic(root: Tag) -> Building:
    """Several boxes, each of which reaches from its position in either direction."""
    is_newer = value_of(root, "MinecraftDataVersion", 0) >= FLATTENING
    regions = list(root["Regions"].values())
    positions, reaches = (
        np.array([[region[key][axis].value for axis in "xyz"] for region in regions], np.int64)
        for key in ("Position", "Size")
    )
    lows, sizes = positions + np.minimum(reaches + 1, 0), abs(reaches)
    lows -= lows.min(axis=0)
    palette, indices = [AIR], np.zeros(checked_size((lows + sizes).max(axis=0)), np.uint16)
    for region, low, size in zip(regions, lows.tolist(), sizes.tolist(), strict=True):
        own = palette_of(region["BlockStatePalette"], is_newer)
        bits = max(2, (len(own) - 1).bit_length())
        part = upright(unpack_longs(region["BlockStates"], prod(size), bits, may_pad=False), *size)
        places = np.array(range(len(palette), len(palette) + len(own)), np.uint16)
        is_built = numbers_of(own) != AIR.number  # where boxes overlap, one's air hides nothing
        box = indices[_slices(low, size)]
        for y in range(size[1]):  # layer by layer, so that a large box is not held twice more
            np.copyto(box[:, y], places[part[:, y]], where=is_built[part[:, y]])
        palette += own
    return Building(palette, indices)
