"""Stacks of items, and the colour and variant that Malmo knows them by."""

from typing import NamedTuple

from ..world.blocks import BLOCK_TYPES, COLOURS, Block
from ..world.items import ITEM_TYPES, STACK_SIZES

# The values of a block's properties that Malmo calls a variant, from its Types.xsd.
VARIANTS = frozenset(
    """stone granite smooth_granite diorite smooth_diorite andesite smooth_andesite
    oak spruce birch jungle acacia dark_oak
    dandelion poppy blue_orchid allium houstonia red_tulip orange_tulip white_tulip pink_tulip oxeye_daisy
    cobblestone stone_brick mossy_brick cracked_brick chiseled_brick
    north_south east_west north_east north_west south_east south_west
    ascending_east ascending_west ascending_north ascending_south
    top bottom head foot upper lower""".split()  # noqa: SIM905
)
_DYES = COLOURS[::-1]  # dyes are numbered from black to white, and blocks from white to black


class Stack(NamedTuple):
    name: str
    size: int = 1
    damage: int = 0  # Minecraft's number for a colour, a variant, or a tool's wear
    mob: str | None = None  # of a spawn egg

    @staticmethod
    def described(name: str, colour: str | None, variant: str | None, size: int = 1) -> Stack:
        """The stack that a mission means by a type, colour and variant."""
        if name not in ITEM_TYPES:
            return Stack(name, size, Block(name, colour, variant).item_damage)
        if name == "dye" and colour:
            return Stack(name, size, _DYES.index(colour))
        return Stack(name, size, mob=variant if name == "spawn_egg" else None)

    @property
    def block(self) -> Block | None:
        """The block that this item is, if it is one."""
        if self.name in ITEM_TYPES or self.name not in BLOCK_TYPES:
            return None
        return Block.from_meta(self.name, self.damage)

    @property
    def colour(self) -> str | None:
        if self.name == "dye":
            return _DYES[self.damage % len(_DYES)]
        return block.actual_colour if (block := self.block) else None

    @property
    def variant(self) -> str | None:
        block = self.block
        if block is None or not block.properties.keys() & {"variant", "type"}:
            return self.mob
        return next((value for _, value in sorted(block.properties.items()) if value in VARIANTS), None)

    @property
    def room(self) -> int:
        return STACK_SIZES[self.name] - self.size

    def is_like(self, other: Stack) -> bool:
        return (self.name, self.damage, self.mob) == (other.name, other.damage, other.mob)

    def resized(self, size: int) -> Stack:
        return self._replace(size=size) if size > 0 else EMPTY


EMPTY = Stack("air", 0)
