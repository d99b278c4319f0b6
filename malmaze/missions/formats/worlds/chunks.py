"""One chunk of a region file, in any layout since Minecraft 1.8."""

import struct
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from ...errors import MalmazeError
from ...world.voxels import SIDE, Numbers, section_of, shared
from . import nbt
from .palettes import FLATTENING, byte_array, from_ids, nibbles, numbers_of, palette_of, unpack_longs, upright

SECTOR = 4096  # bytes; the first holds a place for each chunk, and the second a time
REGION_SIDE = 32  # chunks
_UNPACKERS: dict[int, Callable[[bytes], bytes]] = {
    1: nbt.inflate,
    2: nbt.inflate,
    3: bytes,
    4: nbt.inflate_lz4,
}
_IN_OWN_FILE = 128
_FEWEST_BITS = 4
# Around the chunks that it has made, Minecraft saves some that it has only begun.
_WITHOUT_TERRAIN = ("empty", "structure_starts", "structure_references", "biomes")


def sectors_in(region: bytes) -> list[int]:
    """Where each chunk begins, row by row along x; 0 for one that is not there."""
    if not region:  # Minecraft leaves empty files for regions that it has only looked at
        return [0] * REGION_SIDE**2
    return [place >> 8 for place in struct.unpack_from(f">{REGION_SIDE**2}I", region)]


def chunk_data(region: bytes, sector: int, own_file: Callable[[], bytes]) -> bytes:
    length, compression = struct.unpack_from(">IB", region, sector * SECTOR)
    start = sector * SECTOR + 5
    packed = region[start : start + length - 1]
    if sector < 2 or len(packed) != length - 1:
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
    sections = {}
    for section in level["sections" if "sections" in level else "Sections"]:
        if "Blocks" in section:
            ids = byte_array(section["Blocks"]).astype(np.uint16)
            if "Add" in section:
                ids |= nibbles(section["Add"]).astype(np.uint16) << 8
            palette, indices = from_ids(ids, nibbles(section["Data"]), mod_names)
        elif "block_states" in section or "Palette" in section:
            states = section.get("block_states", section)
            palette = palette_of(states.get("palette") or states["Palette"], is_newer)
            if len(palette) > 1:
                bits = max(_FEWEST_BITS, (len(palette) - 1).bit_length())
                indices = unpack_longs(
                    states.get("data") or states["BlockStates"], SIDE**3, bits, may_pad=True
                )
        else:
            continue  # it holds only light
        sections[int(section["Y"].value)] = (
            shared(upright(numbers_of(palette)[indices], SIDE, SIDE, SIDE))
            if len(palette) > 1
            else section_of(palette[0])
        )
    return sections
