"""One chunk of a region file (the Anvil format), in any layout since Minecraft 1.8.

A region holds 32 x 32 chunks. It begins with a table of the sector in which each starts. There follow a
length, a kind of compression and the chunk's NBT, which lists its sections of 16 x 16 x 16 blocks.
"""

import struct
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from ...errors import MalmazeError
from ...world.blocks import Block
from ...world.voxels import SIDE, Numbers, section_of, shared
from . import nbt
from .palettes import FLATTENING, byte_array, from_ids, nibbles, numbers_of, palette_of, unpack_longs, upright

SECTOR = 4096  # bytes; the first holds a place for each chunk, and the second a time
REGION_SIDE = 32  # chunks
_UNPACKERS: dict[int, Callable[[bytes], bytes]] = {
    1: nbt.inflate,  # gzip
    2: nbt.inflate,  # zlib
    3: bytes,  # none
    4: nbt.inflate_lz4,
}
_IN_OWN_FILE = 128  # is added to the compression of a chunk that is too large for its region
_CHUNK_HEADING = struct.Struct(">IB")  # the length of what follows, and the compression, which counts in it
_FIRST_SECTOR = 2
_FEWEST_BITS = 4  # of an index into a section's palette
_LEVELS = range(-128, 128)  # a section's Y is one byte
# Around the chunks that it has made, Minecraft saves some that it has only begun.
_WITHOUT_TERRAIN = ("empty", "structure_starts", "structure_references", "biomes")


def sectors_in(region: bytes) -> list[int]:
    """Where each chunk begins, row by row along x; 0 for one that is not there."""
    if not region:  # Minecraft leaves empty files for regions that it has only looked at
        return [0] * REGION_SIDE**2
    return [place >> 8 for place in struct.unpack_from(f">{REGION_SIDE**2}I", region)]


def chunk_data(region: bytes, sector: int, own_file: Callable[[], bytes]) -> bytes:
    length, compression = _CHUNK_HEADING.unpack_from(region, sector * SECTOR)
    start = sector * SECTOR + _CHUNK_HEADING.size
    packed = region[start : start + length - 1]
    if sector < _FIRST_SECTOR or len(packed) != length - 1:
        raise EOFError
    if compression & _IN_OWN_FILE:
        compression, packed = compression - _IN_OWN_FILE, own_file()
    if compression not in _UNPACKERS:
        raise MalmazeError(
            f"a chunk is damaged or has a mod's compression ({compression}); save it with plain Minecraft"
        )
    return _UNPACKERS[compression](packed)


def may_hold(data: bytes, names: Iterable[str]) -> bool:
    """Told without parsing: a chunk spells out the names of its blocks, unless it has numeric ids."""
    return b"Blocks" in data or any(name.encode() in data for name in names)


def sections_in(chunk: nbt.Tag, mod_names: Mapping[int, str]) -> dict[int, Numbers] | None:
    """By their height in sections. None if the chunk has no terrain yet."""
    level = chunk.get("Level", chunk)
    status = nbt.value_of(level, "Status", "full").removeprefix("minecraft:")
    if status in _WITHOUT_TERRAIN and "below_zero_retrogen" not in level:  # an old chunk, yet to be deepened
        return None
    is_newer = nbt.value_of(chunk, "DataVersion", FLATTENING) >= FLATTENING
    return {
        y: _by_id(section, mod_names) if "Blocks" in section else _by_palette(section, is_newer)
        for y, section in _with_blocks(chunk).items()
    }


def heights_in(chunk: nbt.Tag) -> list[int]:
    """The lowest y of each section. Since 1.18 a chunk lists all that its world is high enough for."""
    return [y * SIDE for y in _with_blocks(chunk)]


def _with_blocks(chunk: nbt.Tag) -> dict[int, nbt.Tag]:
    """The sections by their height, less those that hold only light."""
    level = chunk.get("Level", chunk)
    sections = {
        int(section["Y"].value): section
        for section in level["sections" if "sections" in level else "Sections"]
        if "block_states" in section or "Palette" in section or "Blocks" in section
    }
    if not all(y in _LEVELS for y in sections):
        raise ValueError("a section lies outside any world")
    return sections


def _by_id(section: nbt.Tag, mod_names: Mapping[int, str]) -> Numbers:
    """Before 1.13. `Add` has the high bits of mods' ids."""
    if "Palette" in section or "Blocks16" in section:
        raise MalmazeError("a mod has changed how blocks are numbered; save the part as a .schem instead")
    ids = byte_array(section["Blocks"]).astype(np.uint16)
    if "Add" in section:
        ids |= nibbles(section["Add"]).astype(np.uint16) << 8
    return _section(*from_ids(ids, nibbles(section["Data"]), mod_names))


def _by_palette(section: nbt.Tag, is_newer: bool) -> Numbers:
    if "block_states" in section:  # from 1.18
        entries, longs = section["block_states"]["palette"], section["block_states"].get("data")
    else:
        entries, longs = section["Palette"], section.get("BlockStates")
    palette = palette_of(entries, is_newer)
    if len(palette) == 1:
        return section_of(palette[0])
    bits = max(_FEWEST_BITS, (len(palette) - 1).bit_length())
    return _section(palette, unpack_longs(longs, SIDE**3, bits, may_pad=True))


def _section(palette: list[Block], indices: Numbers) -> Numbers:
    numbers = upright(numbers_of(palette)[indices], SIDE, SIDE, SIDE)
    return section_of(palette[0]) if len(palette) == 1 else shared(numbers)
