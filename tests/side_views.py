"""Worlds drawn from the side: x runs east to the right, y upwards, and `@` is the player's feet."""

from textwrap import dedent

from malmaze.missions.engine.physics import is_at_rest, tick
from malmaze.missions.engine.player import Player
from malmaze.missions.world.blocks import Block
from malmaze.missions.world.voxels import Voxels

EAST = 270
LEGEND = {
    ".": Block("air"),
    "*": Block("air"),  # where the player should end
    "#": Block("stone"),
    "_": Block("stone_slab"),
    "/": Block("oak_stairs", face="EAST"),
    "+": Block("fence"),
    "H": Block("ladder", face="WEST"),
    "v": Block("vine"),
    "~": Block("water"),
    "L": Block("lava"),
    "F": Block("fire"),
    "M": Block("magma"),
    "C": Block("cactus"),
    "I": Block("ice"),
    "S": Block("soul_sand"),
    "W": Block("web"),
    "B": Block("slime"),
    "Y": Block("hay_block"),
    "G": Block("glass"),
}


def rows_of(picture):
    return dedent(picture).strip().splitlines()


def world(picture, mode="Survival", settle=True):
    """The player faces east. The lowest row is at y = 0, and the world is one block deep."""
    voxels = Voxels()
    for y, row in enumerate(reversed(rows_of(picture))):
        for x, sign in enumerate(row):
            if sign == "@":
                player = Player(x + 0.5, y, 0.5, yaw=EAST, mode=mode)
            else:
                voxels[x, y, 0] = LEGEND[sign]
    if settle:
        wait(player, voxels)
    return player, voxels


def run(player, voxels, ticks, **controls):
    for name, value in controls.items():
        setattr(player.controls, name, value)
    for _ in range(ticks):
        tick(player, voxels)


def wait(player, voxels):
    for _ in range(1000):
        if is_at_rest(player, voxels):
            return
        tick(player, voxels)
    raise AssertionError("the player never came to rest")


def marked(picture):
    """The feet cell that `*` marks."""
    rows = rows_of(picture)[::-1]
    return next((row.index("*"), y, 0) for y, row in enumerate(rows) if "*" in row)


def shaft(depth, bottom="#", filling="."):
    """A ledge with a drop to its east."""
    return "\n".join(["@.", *["#" + filling] * depth, "#" + bottom, "##"])
