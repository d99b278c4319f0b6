"""How blocks look: boxes to draw, and simple patterns of our own in each block's colour."""

import re
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ...world.blocks import Block
from ...world.colours import RGB
from ...world.shapes import FULL, Shape

TEXELS = 8  # along a face, as in caster.py
Texture = NDArray[np.float32]  # [top or side, row from the bottom, column, red green blue opacity]

INVISIBLE = frozenset({"air", "barrier", "structure_void"})
_GLOWING = re.compile("lava|fire|glowstone|sea_lantern|torch|lit_|magma|beacon|end_rod|portal")
_OPACITY = {
    "water": 0.6,
    "ice": 0.7,
    "frosted_ice": 0.7,
    "slime": 0.75,
    "portal": 0.7,
    "web": 0.5,
    "fire": 0.7,
}
_CLEAR_GLASS, _STAINED_GLASS = 0.1, 0.45
_GRAIN, _JOINT = 0.07, 0.8  # how much texels vary in brightness, and how bright a joint or a border is
_STALKS: Shape = ((0.47, 0.0, 0.2, 0.53, 1.0, 0.8), (0.2, 0.0, 0.47, 0.8, 1.0, 0.53))
_PLANT_SIZE = 0.3  # what cannot be bumped into and is larger than this each way is drawn as crossed stalks
_MAP_LEVELS = 11  # Malmo's colour map has this many levels of red, green and blue


class Look(NamedTuple):
    shape: Shape
    texture: Texture
    glows: bool
    map_colour: RGB
    substance: int  # the same for blocks that are one body, such as still and flowing water


def shape_of(block: Block) -> Shape:
    """For a block that no neighbour changes."""
    if block.outline is None or block.kind == "web":
        return FULL
    x1, y1, z1, x2, y2, z2 = block.outline
    if not block.boxes and min(x2 - x1, y2 - y1, z2 - z1) > _PLANT_SIZE and block.kind != "snow_layer":
        return tuple((*stalk[:4], y2, stalk[5]) for stalk in _STALKS)
    return (block.outline,)


def surface_of(liquid: Block) -> Shape:
    """For a liquid with none above it. A source fills eight ninths of its cell."""
    thinness = liquid.meta if liquid.meta < 8 else 0
    return ((0.0, 0.0, 0.0, 1.0, (8 - thinness) / 9, 1.0),)


def look_of(block: Block, shape: Shape) -> Look:
    identity = f"{block.liquid or block.name} {block.actual_colour} {block.actual_variant}"
    glows = bool(_GLOWING.search(block.kind))
    substance = Block(block.liquid).number if block.liquid else block.number
    return Look(shape, _texture(block), glows, map_colour(identity), substance)


def map_colour(identity: str) -> RGB:
    """A colour that stands for one kind of thing, in every process."""
    number = crc32(identity.encode())
    red, green, blue = (number // _MAP_LEVELS**digit % _MAP_LEVELS * 255 // _MAP_LEVELS for digit in range(3))
    return red, green, blue


def _texture(block: Block) -> Texture:
    rows, columns = np.indices((TEXELS, TEXELS))
    border = (rows == 0) | (columns == 0)
    if "brick" in block.kind:
        joints = (rows % 4 == 0) | ((columns + rows // 4 * 4) % TEXELS == 0)
    elif block.kind == "planks":
        joints = rows % 3 == 0
    elif block.kind.startswith("log"):
        joints = columns % 3 == 0
    else:
        joints = border & block.kind.endswith("_block")
    grain = np.random.RandomState(crc32(block.kind.encode())).uniform(-_GRAIN, _GRAIN, rows.shape)

    texture = np.ones((2, TEXELS, TEXELS, 4), np.float32)
    texture[..., :3] = block.rgb
    if block.kind in ("grass", "mycelium"):
        texture[1, :-1, :, :3] = Block("dirt").rgb
    texture[..., :3] *= (np.where(joints, _JOINT, 1.0) + grain)[..., None]
    if "glass" in block.kind:
        texture[..., 3] = _STAINED_GLASS if "stained" in block.kind else np.where(border, 1.0, _CLEAR_GLASS)
    elif block.kind in ("ladder", "iron_bars", "mob_spawner"):
        texture[..., 3] = (rows % 4 == 1) | (columns % 5 == 1)
    else:
        texture[..., 3] = _OPACITY.get(block.liquid or block.kind, 1.0)
    return np.minimum(texture, 255)
