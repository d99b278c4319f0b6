"""A world's blocks as they are seen from the sky: the highest in each column, shaded by its slope."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ..missions.engine.camera.looks import INVISIBLE
from ..missions.model.terrain import PATCH
from ..missions.world.area import Area, Position
from ..missions.world.blocks import AIR, BLOCKS, Block
from ..missions.world.voxels import Voxels, where

_ABOVE, _BELOW = 48, 32  # how far from the route's heights the world is looked at, in blocks
_HEAD = 1  # above the feet
_ROOF_SAMPLES = 200
_SLOPE_SHADE, _HEIGHT_SHADE = 0.09, 0.25  # of brightness: for a step of one block, and from bottom to top
_STEEPEST = 3
_BRIGHTEST = 215  # snow that is white already could show no relief
_NOTHING = (90, 95, 100)  # the colour of a column with no block in sight


class Relief(NamedTuple):
    """The arrays are by z and x."""

    blocks: np.ndarray  # their numbers
    heights: np.ndarray

    def colours(self) -> np.ndarray:
        """Lit from the north-west, as maps are, and paler where it is high."""
        numbers, indices = np.unique(self.blocks, return_inverse=True)
        palette = [_NOTHING if number == AIR.number else BLOCKS[number].rgb for number in numbers.tolist()]
        plain = np.minimum(palette, _BRIGHTEST)[indices.reshape(self.blocks.shape)]
        padded = np.pad(self.heights, ((1, 0), (1, 0)), mode="edge")
        rise = np.clip(2 * self.heights - padded[:-1, 1:] - padded[1:, :-1], -_STEEPEST, _STEEPEST)
        level = (self.heights - self.heights.mean()) / max(np.ptp(self.heights), 16)
        light = 1 + _SLOPE_SHADE * rise + _HEIGHT_SHADE * level
        return np.asarray(np.clip(plain * light[..., None], 0, 255), np.uint8)

    def commonest(self, most: int) -> list[Block]:
        numbers, counts = np.unique(self.blocks, return_counts=True)
        blocks = (BLOCKS[number] for number in numbers[np.argsort(-counts, kind="stable")].tolist())
        by_name: dict[str, Block] = {}
        for block in blocks:
            if block is not AIR:
                by_name.setdefault(block.liquid or block.name, block)
        return list(by_name.values())[:most]


def visible_heights(voxels: Voxels, path: Sequence[Position]) -> range:
    """If most of the path is under a roof or underground, all that is above its highest point is cut away."""
    ys = [y for _, y, _ in path]
    bottom, top = max(min(ys) - _BELOW, voxels.heights[0]), min(max(ys) + _ABOVE, voxels.heights[-1])
    roofed = [
        y + _HEAD < top and where(voxels.array((x, y + _HEAD + 1, z), (x, top, z)), _is_roof).any()
        for x, y, z in path[:: 1 + len(path) // _ROOF_SAMPLES]
    ]
    if sum(map(bool, roofed)) > len(roofed) / 2:
        top = max(ys) + _HEAD
    return range(bottom, max(top, bottom) + 1)


def relief_of(voxels: Voxels, area: Area, heights: range) -> Relief:
    shape = area.depth, area.width
    relief = Relief(np.empty(shape, np.uint16), np.empty(shape, np.int32))
    for column, row in product(range(0, area.width, PATCH), range(0, area.depth, PATCH)):
        x, z = area.x1 + column, area.z1 + row
        far = min(x + PATCH - 1, area.x2), heights[-1], min(z + PATCH - 1, area.z2)
        downwards = voxels.array((x, heights[0], z), far).transpose(2, 0, 1)[..., ::-1]
        is_seen = where(downwards, _is_ground)
        drop, patch = is_seen.argmax(axis=2), np.s_[row : row + PATCH, column : column + PATCH]
        highest = np.take_along_axis(downwards, drop[..., None], axis=2)[..., 0]
        relief.blocks[patch] = np.where(is_seen.any(axis=2), highest, AIR.number)
        relief.heights[patch] = heights[-1] - drop
    is_empty = relief.blocks == AIR.number
    relief.heights[is_empty] = relief.heights.min()  # level with the lowest ground, so as to cast no shade
    return relief


def _is_ground(block: Block) -> bool:
    """Grass and flowers would only speckle the map."""
    return bool(block.boxes or block.liquid or block.kind == "snow_layer") and block.kind not in INVISIBLE


def _is_roof(block: Block) -> bool:
    return _is_ground(block) and not block.kind.startswith("leaves")
