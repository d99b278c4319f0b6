"""A box of blocks in one small file of our own, so that a run folder outlives the world that it came from.

The file is gzip. Its first line is JSON: the format, the box's lowest corner and size, and the palette. Then
comes each block's index in the palette, as 16 bits, little-endian, with z changing fastest and x slowest.
"""

import gzip
import json
from math import prod

import numpy as np

from ... import limits
from ...errors import MalmazeError
from ...world.area import Position
from ...world.blocks import BLOCKS
from ...world.newer_blocks import NewerBlock, named_block
from ...world.voxels import Voxels
from .buildings import Building, checked_size

SUFFIX = ".blocks"
_FORMAT = 1
_COMPRESSION = 3  # several times quicker than gzip's best, and little larger


def section_bytes(voxels: Voxels, low: Position, high: Position) -> bytes:
    """The content of a .blocks file, which open_world reads. The same blocks always give the same bytes."""
    size = checked_size(last - first + 1 for first, last in zip(low, high, strict=True))
    numbers = voxels.array(low, high)
    is_used = np.zeros(int(numbers.max()) + 1, bool)
    is_used[numbers] = True
    blocks = [BLOCKS[number] for number in np.flatnonzero(is_used).tolist()]
    blocks.sort(key=lambda block: (repr(block), isinstance(block, NewerBlock)))
    places = np.zeros(len(is_used), "<u2")
    places[[block.number for block in blocks]] = range(len(blocks))
    palette = [
        {"name": block.name, "properties": block.properties, "is_newer": isinstance(block, NewerBlock)}
        for block in blocks
    ]
    heading = json.dumps({"format": _FORMAT, "low": low, "size": size, "palette": palette}, sort_keys=True)
    return gzip.compress(heading.encode() + b"\n" + places[numbers].tobytes(), _COMPRESSION, mtime=0)


def read_section(file: gzip.GzipFile) -> Building:
    heading = json.loads(file.readline(limits.FILE_BYTES))
    if heading["format"] > _FORMAT:
        raise MalmazeError("was saved by a later malmaze; upgrade to open it")
    size, (x, y, z) = checked_size(heading["size"]), map(int, heading["low"])
    data = file.read(2 * prod(size) + 1)  # reading past the end has gzip test its checksum
    palette = [named_block(**entry) for entry in heading["palette"]]
    return Building(palette, np.frombuffer(data, "<u2").reshape(size), (x, y, z))
