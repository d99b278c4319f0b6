"""The shapes that depend on neighbours in Minecraft 1.11.2: stairs, doors, fences, panes, walls, chests."""

from collections.abc import Callable
from functools import cache

from .blocks import Block
from .shapes import FULL, STEPS, Shape, door_shape, parse_shape, stairs_shape, stretched, turned

Neighbour = Callable[[int, int, int], Block]  # the block at dx, dy, dz

# These fill their cell, and yet Minecraft does not count them as full cubes.
_NOT_FULL = ("glass", "stained_glass", "beacon", "piston", "sticky_piston", "chorus_flower")
# Full cubes that fences and walls keep away from: those of a see-through material, gourds, and the barrier.
_SHUNNED = (
    *("leaves", "leaves2", "ice", "frosted_ice", "tnt", "glowstone", "sea_lantern"),
    *("pumpkin", "lit_pumpkin", "melon_block", "barrier"),
)
_THIN_WALLS: dict[tuple[str, ...], Shape] = {
    ("north", "south"): parse_shape("5,0,0,11,24,16"),
    ("east", "west"): parse_shape("0,0,5,16,24,11"),
}


def is_full_cube(block: Block) -> bool:
    if block.kind in _NOT_FULL or block.kind.endswith("shulker_box"):
        return False
    return block.boxes == FULL or block.kind == "soul_sand"


def joined_shape(block: Block, neighbour: Neighbour) -> Shape:
    if block.joins == "door":
        other = neighbour(0, -1 if block.properties["half"] == "upper" else 1, 0)
        return door_shape(
            {**other.properties, **block.properties} if other.name == block.name else block.properties
        )
    around = {side: neighbour(dx, 0, dz) for side, (dx, dz) in STEPS.items()}
    if block.joins == "stairs":
        return stairs_shape(block.properties["facing"], block.properties["half"], _corner(block, around))
    if block.joins == "chorus_plant":
        around |= {"up": neighbour(0, 1, 0), "down": neighbour(0, -1, 0)}
    return _with_arms(block, tuple(side for side, other in around.items() if _connects(block, other, side)))


@cache
def _with_arms(block: Block, sides: tuple[str, ...]) -> Shape:
    post = block.boxes[0]
    if block.joins == "wall":  # one box, so that the inside of a corner is filled
        return _THIN_WALLS.get(sides, (stretched(post, sides),))
    if block.joins == "chest":
        return (stretched(post, sides[:1]),)
    return (post, *(stretched(post, (side,)) for side in sides))


@cache
def _connects(block: Block, other: Block, side: str) -> bool:
    if block.joins == "chest":
        return other.kind == block.kind
    if block.joins == "chorus_plant":
        return other.kind.startswith("chorus") or (side, other.kind) == ("down", "end_stone")
    if block.joins in ("pane", "bars"):
        # Forge, which Malmo runs on, also joins a pane to the back of stairs.
        is_back = other.joins == "stairs" and other.properties["facing"] == turned(side, 2)
        is_glass = other.joins in ("pane", "bars") or other.kind in ("glass", "stained_glass")
        return is_glass or is_back or is_full_cube(other)
    if other.joins == block.joins:  # wooden fences do not join those of nether brick
        return other.tool == block.tool
    return other.kind.endswith("fence_gate") or (is_full_cube(other) and other.kind not in _SHUNNED)


def _corner(stairs: Block, around: dict[str, Block]) -> str:
    """Stairs turn a corner to meet crosswise stairs, unless that would break a straight row."""
    facing, half = stairs.properties["facing"], stairs.properties["half"]
    facings = {
        side: other.properties["facing"]
        for side, other in around.items()
        if other.joins == "stairs" and other.properties["half"] == half
    }
    for corner, side, row_turns in (("outer", facing, 2), ("inner", turned(facing, 2), 0)):
        for hand, crosswise in (("left", turned(facing, -1)), ("right", turned(facing, 1))):
            if facings.get(side) == crosswise and facings.get(turned(crosswise, row_turns)) != facing:
                return f"{corner}_{hand}"
    return "straight"
