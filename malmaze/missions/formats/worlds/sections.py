"""A box of blocks in one small file of our own, so that a run folder outlives the world that it came from.

The file is gzip. Its first line is JSON: the format, the box's lowest corner and size, the area that the
agent may use, the world's spawn point and the palette. Then comes each block's index in the palette, as 16
bits, little-endian, with z changing fastest and x slowest.
"""

import gzip
import io
import json
from functools import lru_cache
from math import prod

import numpy as np
from msgspec import convert

from ... import limits
from ...errors import MalmazeError
from ...world.area import Area, Position
from ...world.newer_blocks import NewerBlock, named_block
from ...world.section import Section
from ...world.voxels import SIDE, Voxels
from .buildings import Building, checked_size

SUFFIX = ".blocks"
_FORMAT = 1
_COMPRESSION = 3  # several times quicker than gzip's best, and little larger


@lru_cache(maxsize=1)  # a folder, and each part of a sweep, ask for the same one
def section_bytes(section: Section) -> bytes:
    """The content of a .blocks file, which open_world reads. The same blocks always give the same bytes."""
    # The blocks just outside still join fences and steer currents.
    kept = Section(section.saved, section.area.grown(1), None, marks_beds=False)
    (x1, z1, x2, z2), y1, y2 = kept.area, kept.heights.start, section.top
    blocks = sorted(kept.palette, key=lambda block: (repr(block), isinstance(block, NewerBlock)))
    places = np.zeros(max(block.number for block in blocks) + 1, "<u2")
    places[[block.number for block in blocks]] = range(len(blocks))
    heading = {
        "format": _FORMAT,
        "low": (x1, y1, z1),
        "size": checked_size((kept.area.width, y2 - y1 + 1, kept.area.depth)),
        "area": section.area,
        "spawn": section.spawn,
        "palette": [
            {"name": block.name, "properties": block.properties, "is_newer": isinstance(block, NewerBlock)}
            for block in blocks
        ],
    }
    content, voxels = io.BytesIO(), Voxels(section.saved)
    with gzip.GzipFile(fileobj=content, mode="wb", compresslevel=_COMPRESSION, mtime=0) as file:
        file.write(json.dumps(heading, sort_keys=True).encode() + b"\n")
        for x in range(x1, x2 + 1, SIDE):
            file.write(places[voxels.array((x, y1, z1), (min(x + SIDE - 1, x2), y2, z2))].tobytes())
    return content.getvalue()


def read_section(file: gzip.GzipFile) -> tuple[Building, Position | None]:
    """The blocks, and the spawn point of their world."""
    heading = json.loads(file.readline(limits.FILE_BYTES))
    if heading["format"] > _FORMAT:
        raise MalmazeError("was saved by a later malmaze; upgrade to open it")
    size = checked_size(heading["size"])
    low, area, spawn = convert(
        [heading["low"], heading["area"], heading["spawn"]], tuple[Position, Area, Position | None]
    )
    data = file.read(2 * prod(size) + 1)  # reading past the end has gzip test its checksum
    palette = [named_block(**entry) for entry in heading["palette"]]
    return Building(palette, np.frombuffer(data, "<u2").reshape(size), low, area), spawn
