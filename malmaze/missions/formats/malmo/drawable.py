"""For each block of a saved world, the nearest that Malmo can draw.

Malmo draws the blocks of 1.11 only, and sets no more of a state than its colour, variant and face. What
matters most is the shape, so an open gate is drawn as air, and an open door as a shut one that is turned.
"""

from functools import cache

import numpy as np

from ...world.blocks import AIR, Block
from ...world.shapes import Shape

# Those of the schema's variations that a block can have.
_VARIANTS = {
    *("stone", "granite", "smooth_granite", "diorite", "smooth_diorite", "andesite", "smooth_andesite"),
    *("oak", "spruce", "birch", "jungle", "acacia", "dark_oak"),
    *("dandelion", "poppy", "blue_orchid", "allium", "houstonia", "oxeye_daisy"),
    *("red_tulip", "orange_tulip", "white_tulip", "pink_tulip"),
    *("cobblestone", "stone_brick", "mossy_brick", "cracked_brick", "chiseled_brick"),
    *("north_south", "east_west", "north_east", "north_west", "south_east", "south_west"),
    *("ascending_east", "ascending_west", "ascending_north", "ascending_south"),
    *("top", "bottom", "head", "foot", "upper", "lower"),
}
_FACES = ("NORTH", "SOUTH", "WEST", "EAST")
_PLAIN_SHAPES = (
    AIR,
    *map(Block, ("stone", "stone_slab", "carpet", "trapdoor")),
    *(Block(name, variant="top") for name in ("stone_slab", "trapdoor")),
)
_PIXELS = 16  # to a block's side


@cache
def drawable(block: Block) -> Block:
    if block.liquid and block.meta:
        return AIR  # it flows there again from its source
    variant = block.variant if block.variant in _VARIANTS else None
    own = Block(block.kind, block.colour, variant, block.face)
    if own.boxes == block.boxes or (own.joins and own.joins != "door") or variant == "upper":
        return own
    turned = (Block(block.kind, block.colour, variant, face) for face in _FACES)
    wanted = _filled(block.boxes)
    return min([own, *turned, *_PLAIN_SHAPES], key=lambda each: int((_filled(each.boxes) ^ wanted).sum()))


def _filled(shape: Shape) -> np.ndarray:
    """Which pixels of a cell, and of the one above, a shape fills."""
    pixels = np.zeros((_PIXELS, 2 * _PIXELS, _PIXELS), bool)
    for box in shape:
        x1, y1, z1, x2, y2, z2 = (max(round(edge * _PIXELS), 0) for edge in box)
        pixels[x1:x2, y1:y2, z1:z2] = True
    return pixels
