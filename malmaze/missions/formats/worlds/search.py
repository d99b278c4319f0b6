"""Looking for a kind of block in a saved world, chunk by chunk from a place outwards."""

from collections.abc import Iterator

import numpy as np

from ...engine.handlers import BlockMatch
from ...world.area import Area, Place, Position
from ...world.newer_blocks import names_like
from ...world.voxels import SIDE, where
from .opening import SavedWorld


def distance(place: Place, other: Place) -> int:
    return max(abs(place[0] - other[0]), abs(place[1] - other[1]))


def find_blocks(
    saved: SavedWorld, match: BlockMatch, near: Place, area: Area | None, slack: int | None = None
) -> Iterator[Position]:
    """With `slack`, the search ends once it is that much farther out than the nearest block found."""
    centre = near[0] // SIDE, near[1] // SIDE
    chunks = area.chunks() if area else saved.ground.chunks(near)
    names = [each for name in match.names for each in (name, *names_like(name))]
    farthest = float("inf")
    for x, z in sorted(chunks, key=lambda chunk: (distance(chunk, centre), chunk)):
        if (distance((x, z), centre) - 1) * SIDE > farthest:
            return
        for level, numbers in saved.ground.sections_naming(names, x, z).items():
            cells = np.argwhere(where(numbers, match.covers)) + SIDE * np.array([x, level, z])
            for cell in map(tuple, cells.tolist()):
                if area is None or area.holds(*cell[::2]):
                    yield cell
                    if slack is not None:
                        farthest = min(farthest, distance(cell[::2], near) + slack)
