"""Minecraft 1.11's blocks, and what the simulator makes of each."""

from pathlib import Path
from typing import NamedTuple


class BlockType(NamedTuple):
    number: int
    shape: str  # cube and open are simulated; partial and fluid only where touching them ends the run
    matched_as: str  # Malmo's handlers cannot tell some blocks apart, such as lava and flowing_lava


_ROWS = Path(__file__).with_name("blocks.tsv").read_text(encoding="ascii").splitlines()[1:]
BLOCK_TYPES = {name: BlockType(int(number), *rest) for number, name, *rest in map(str.split, _ROWS)}

# Both are in the order of Minecraft's data values, so the first is the default.
COLOURS = (
    *("WHITE", "ORANGE", "MAGENTA", "LIGHT_BLUE", "YELLOW", "LIME", "PINK", "GRAY"),
    *("SILVER", "CYAN", "PURPLE", "BLUE", "BROWN", "GREEN", "RED", "BLACK"),
)
_WOODS = ("oak", "spruce", "birch", "jungle", "acacia", "dark_oak")
VARIANTS = {
    "stone": (
        "stone",
        "granite",
        "smooth_granite",
        "diorite",
        "smooth_diorite",
        "andesite",
        "smooth_andesite",
    ),
    "dirt": ("dirt", "coarse_dirt", "podzol"),
    "sand": ("sand", "red_sand"),
    "planks": _WOODS,
    "log": _WOODS[:4],
    "leaves": _WOODS[:4],
    "log2": _WOODS[4:],
    "leaves2": _WOODS[4:],
    "stonebrick": ("stonebrick", "mossy_stonebrick", "cracked_stonebrick", "chiseled_stonebrick"),
    "quartz_block": ("default", "chiseled", "lines_y", "lines_x", "lines_z"),
    "prismarine": ("prismarine", "prismarine_bricks", "dark_prismarine"),
}
COLOURED = frozenset({"wool", "stained_glass", "stained_glass_pane", "stained_hardened_clay", "carpet"})


class Block(NamedTuple):
    name: str
    colour: str | None = None
    variant: str | None = None

    @property
    def shape(self) -> str:
        return BLOCK_TYPES[self.name].shape

    @property
    def is_solid(self) -> bool:
        return self.shape in ("cube", "partial")

    @property
    def actual_colour(self) -> str | None:
        return (self.colour or COLOURS[0]) if self.name in COLOURED else None

    @property
    def actual_variant(self) -> str | None:
        known = VARIANTS.get(self.name)
        return known[0] if known and self.variant not in known else self.variant


AIR = Block("air")
BARRIER = Block("barrier")
