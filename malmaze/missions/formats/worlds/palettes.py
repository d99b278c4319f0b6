"""The ways in which files store blocks.

Before Minecraft 1.13 a block is an id and four bits of `meta`. Since then a file lists the block states that
it uses, its palette, and gives each block as an index into that list. Chunks and .litematic files pack the
indices into 64-bit longs, with as few bits each as the palette needs. A .schem has a varint for each.
"""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...world.blocks import BLOCK_NAMES, BLOCKS, Block
from ...world.newer_blocks import ADDED_IN_1_12, named_block, newer_block
from ...world.properties import COLOURS
from ...world.voxels import Numbers
from .nbt import Tag

FLATTENING = 1451  # the data version, on the way to 1.13, from which blocks have their newer names
_ROWS_AT_ONCE = 16_384  # so that a large schematic is not held as 64-bit numbers
_LONGEST_VARINT = 3  # bytes
_LARGEST_THIRD_BYTE = 3  # of a varint that fits 16 bits


def palette_of(entries: Tag, is_newer: bool) -> list[Block]:
    return [_block(*_name_and_properties(entry), is_newer) for entry in entries]


def _name_and_properties(entry: Tag) -> tuple[str, tuple[tuple[str, str], ...]]:
    """From 26.3 the keys are `id` and `properties`, and a block in its default state is only a name."""
    if isinstance(entry.value, str):
        return entry.value, ()
    if "" in entry:  # how NBT puts a name into a list that also holds compounds
        return _name_and_properties(entry[""])
    name, properties = ("Name", "Properties") if "Name" in entry else ("id", "properties")
    return entry[name].value, tuple((key, str(tag.value)) for key, tag in entry.get(properties, {}).items())


@lru_cache(maxsize=8192)
def _block(name: str, properties: tuple[tuple[str, str], ...], is_newer: bool) -> Block:
    return named_block(name, dict(properties), is_newer)


def parse_state(text: str, is_newer: bool) -> Block:
    """A state written like minecraft:oak_stairs[facing=east,half=top]."""
    name, _, listed = text.removesuffix("]").partition("[")
    pairs = (each.partition("=") for each in listed.split(",") if each)
    return named_block(name, {key: value for key, _, value in pairs}, is_newer)


def numbers_of(palette: list[Block]) -> Numbers:
    return np.array([block.number for block in palette], np.uint16)


def byte_array(tag: Tag) -> NDArray[np.uint8]:
    return np.frombuffer(tag.value, np.uint8)


def nibbles(tag: Tag, low_first: bool = True) -> NDArray[np.uint8]:
    """Two values to a byte."""
    packed = byte_array(tag)
    low, high = packed & 15, packed >> 4
    return np.stack([low, high] if low_first else [high, low], axis=1).ravel()


def from_ids(
    ids: Numbers, metas: NDArray[np.uint8], mod_names: Mapping[int, str]
) -> tuple[list[Block], Numbers]:
    """A palette and indices for blocks that are given by number."""
    codes = ids << 4 | metas.reshape(ids.shape) & 15
    is_used = np.zeros(int(codes.max()) + 1, bool)
    is_used[codes] = True
    palette = [_block_of_code(code, mod_names) for code in np.flatnonzero(is_used).tolist()]
    return palette, (np.cumsum(is_used) - 1).astype(np.uint16)[codes]


def _block_of_code(code: int, mod_names: Mapping[int, str]) -> Block:
    number, meta = divmod(code, 16)
    if number in BLOCK_NAMES:
        return BLOCKS[code]
    name = mod_names.get(number) or ADDED_IN_1_12.get(number, f"id_{number}")
    return newer_block(name, {"color": COLOURS[meta].lower()} if name.startswith("concrete") else {})


def unpack_longs(tag: Tag, count: int, bits: int, may_pad: bool) -> Numbers:
    """Indices of `bits` bits. From 1.16 a chunk pads each long; before, an index could span two."""
    longs = np.asarray(tag.value, np.int64).view(np.uint64)
    mask, per_long = np.uint64((1 << bits) - 1), 64 // bits
    if may_pad and len(longs) == -(-count // per_long):
        shifts = np.arange(per_long, dtype=np.uint64) * np.uint64(bits)
        return ((longs[:, None] >> shifts) & mask).astype(np.uint16).ravel()[:count]
    if not 0 <= len(longs) * 64 - count * bits <= 64:
        raise ValueError("the number of longs does not fit the palette")
    rows = np.pad(longs, (0, -len(longs) % bits)).reshape(-1, bits)  # each holds 64 whole indices
    word, shifts = np.divmod(np.arange(64, dtype=np.uint64) * np.uint64(bits), np.uint64(64))
    first, second = word.astype(int), np.minimum(word.astype(int) + 1, bits - 1)
    indices = np.empty((len(rows), 64), np.uint16)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        batch = rows[start : start + _ROWS_AT_ONCE]
        carried = batch[:, second] << (np.uint64(63) - shifts) << np.uint64(1)  # a shift by 64 is undefined
        indices[start : start + _ROWS_AT_ONCE] = (batch[:, first] >> shifts | carried) & mask
    return indices.ravel()[:count]


def unpack_varints(tag: Tag) -> Numbers:
    """Seven bits to a byte, the lowest first. A byte's top bit says that another follows."""
    data = byte_array(tag)
    is_first = np.concatenate([[True], data[:-1] < 128])
    goes_on = data >= 128
    if (goes_on[:-2] & goes_on[1:-1] & (data[2:] > _LARGEST_THIRD_BYTE)).any():
        raise ValueError("an index is too large")
    values = (data & 127).astype(np.uint16)
    for place in range(1, _LONGEST_VARINT):
        values[:-place] |= ((data[place:] & 127).astype(np.uint16) << 7 * place) * goes_on[:-place]
        goes_on[:-place] &= data[place:] >= 128
    if (goes_on & is_first).any():
        raise ValueError("an index is cut off")
    indices: Numbers = values[is_first]
    return indices


def upright(indices: Numbers, width: int, height: int, depth: int) -> Numbers:
    """Files run along x, then z, then y. We index [x, y, z]."""
    return indices.reshape(height, depth, width).transpose(2, 0, 1)
