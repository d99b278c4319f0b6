"""Block states, and the facts about each.

There is one Block object for each state, so `is` compares them. A state of Minecraft 1.11 has Minecraft's own
number, id * 16 + meta. Newer states are numbered as they are met, so their numbers hold in one process only.
"""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from .colours import RGB, rgb_of
from .properties import COLOURS as COLOURS
from .properties import as_drawn, layout_of, pack, unpack
from .shapes import FULL, Bounds, Shape, door_shape, hull, parse_shape, stairs_shape
from .tables import read_table


class BlockType(NamedTuple):
    """A row of blocks.tsv."""

    number: int
    matched_as: str  # Malmo's handlers cannot tell some blocks apart, such as lava and flowing_lava
    hardness: str
    tool: str
    tier: str
    drops: str  # item:damage*least-most, = for itself, - for nothing
    boxes: str  # a shape for each meta, with | between them; a short list repeats
    outline: str  # the same, or = for the box around its collision boxes


class Drop(NamedTuple):
    item: str
    damage: int
    least: int
    most: int


BLOCK_TYPES = {name: BlockType(int(number), *rest) for number, name, *rest in read_table("blocks.tsv")}
BLOCK_NAMES = {kind.number: name for name, kind in BLOCK_TYPES.items()}
FIRST_NEWER_NUMBER = 256 * 16
_SLIPPERINESS = {"ice": 0.98, "packed_ice": 0.98, "frosted_ice": 0.98, "slime": 0.8}
_USUAL_SLIPPERINESS = 0.6
_ACT_FROM_WITHIN = ("web", "vine", "portal", "end_portal", "end_gateway")
_ACT_FROM_BELOW = ("magma", "slime")
_REPLACEABLE = ("air", "tallgrass", "deadbush", "vine", "fire", "structure_void")
_JOINING = re.compile(r"(?:.*_)?(stairs|door|fence|wall|pane|bars|(?<!ender_)chest|chorus_plant)")
_KEPT_BY_ITEM = ("variant", "type", "color", "wet")


class Block:
    """`Block("wool", "RED")` is the state that Malmo draws for that type, colour, variant and face."""

    number: int
    name: str  # as observed, or as its file spells it
    kind: str  # the block of 1.11 that it behaves as: ask this, not the name, for what a block does
    meta: int
    properties: Mapping[str, str]
    boxes: Shape  # what a body collides with, where no neighbour joins it; see Voxels.collision_boxes
    outline: Bounds | None  # what a ray hits
    joins: str | None  # stairs, door, fence...: how neighbours change its shape
    slipperiness: float
    climbable: bool
    liquid: str | None  # water or lava
    is_known = True  # a modded block is not, and stands as a whole cube

    def __new__(
        cls, name: str, colour: str | None = None, variant: str | None = None, face: str | None = None
    ) -> Block:
        return _drawn(name, colour, variant, face)

    @staticmethod
    def from_meta(name: str, meta: int) -> Block:
        return BLOCKS[BLOCK_TYPES[name].number * 16 + meta % 16]

    def having(self, **properties: str) -> Block:
        """The same block in another state, such as `door.having(open="true")`."""
        return Block.from_meta(self.kind, pack(self.kind, {**self.properties, **properties}))

    def describe(self, number: int, name: str, kind: str, meta: int, boxes: Shape) -> None:
        """Set the facts that the physics reads at every tick."""
        self.number, self.name, self.kind, self.meta, self.boxes = number, name, kind, meta, boxes
        self.slipperiness = _SLIPPERINESS.get(kind, _USUAL_SLIPPERINESS)
        self.climbable = kind in ("ladder", "vine")
        self.liquid = self.matched_as if self.matched_as in ("water", "lava") else None
        outline = BLOCK_TYPES[kind].outline
        self.outline = hull(boxes if outline == "=" else parse_shape(outline, meta))

    def __reduce__(self) -> tuple[Callable[..., Block], tuple[object, ...]]:
        return Block.from_meta, (self.name, self.meta)

    def __repr__(self) -> str:
        listed = ",".join(f"{key}={value}" for key, value in sorted(self.properties.items()))
        return f"{self.name}[{listed}]" if listed else self.name

    @cached_property
    def matched_as(self) -> str:
        return BLOCK_TYPES[self.kind].matched_as

    def answers_to(self, name: str) -> bool:
        """Whether a handler that names a block means this one. `wool` means `red_wool` too."""
        if name == self.name:
            return True
        # A newer cube with nothing special about it is played as stone, but is none.
        return name in BLOCK_TYPES and name != "stone" and BLOCK_TYPES[name].matched_as == self.matched_as

    @cached_property
    def shape(self) -> str:
        """cube, open (nothing to meet), fluid (water, lava and fire), or partial: it needs the physics."""
        if self.liquid or self.kind == "fire":
            return "fluid"
        if self.boxes == FULL and self.kind not in _ACT_FROM_BELOW:
            return "cube"
        return "partial" if self.boxes or self.kind in _ACT_FROM_WITHIN else "open"

    @cached_property
    def is_solid(self) -> bool:
        return self.shape in ("cube", "partial")

    @property
    def is_replaceable(self) -> bool:
        """Whether a block that is placed here takes its place."""
        return bool(self.liquid) or self.kind in _REPLACEABLE or (self.kind, self.meta) == ("snow_layer", 0)

    @property
    def hardness(self) -> float:
        """Infinite for what cannot be broken."""
        return float(BLOCK_TYPES[self.kind].hardness)

    @property
    def tool(self) -> str | None:
        """What breaks it fastest: pickaxe, axe, shovel or sword."""
        return BLOCK_TYPES[self.kind].tool.strip("-") or None

    @property
    def tier(self) -> int:
        """The least tool that gets its drops: 0 a hand, 1 wood or gold, 2 stone, 3 iron, 4 diamond."""
        return int(BLOCK_TYPES[self.kind].tier)

    @cached_property
    def item_damage(self) -> int:
        """The damage value of this block as an item, which keeps its colour or variant only."""
        kept = (each for each in layout_of(self.kind) if each.name in _KEPT_BY_ITEM)
        return next((each.values.index(unpack(self.kind, self.meta)[each.name]) for each in kept), 0)

    @cached_property
    def drops(self) -> Drop | None:
        text = BLOCK_TYPES[self.kind].drops
        if self.kind == "stone" and self.meta:  # only plain stone turns to cobblestone
            text = "="
        if text == "-" or self.properties.get("half") == "upper" or self.properties.get("part") == "head":
            return None
        item, _, amounts = text.replace("=", self.kind).partition("*")
        item, _, damage = item.partition(":")
        counts = [int(count) for count in (amounts or "1").split("-")]
        is_alike = item == self.kind or "slab" in item
        return Drop(item, self.item_damage if is_alike else int(damage or 0), counts[0], counts[-1])

    @cached_property
    def rgb(self) -> RGB:
        return rgb_of(self.name, self.kind, self.properties)

    @cached_property
    def actual_colour(self) -> str | None:
        """What a handler's `colour` is compared with."""
        return unpack(self.kind, self.meta).get("color", "").upper() or None

    @cached_property
    def actual_variant(self) -> str | None:
        """What a handler's `variant` is compared with."""
        return unpack(self.kind, self.meta).get("variant")

    @property
    def colour(self) -> str | None:
        """This, `variant` and `face` are the attributes that draw the block; None where the default does."""
        return self._changed("color").upper() or None

    @property
    def variant(self) -> str | None:
        return self._changed("half", "part", "variant", "type", "shape") or None

    @property
    def face(self) -> str | None:
        return self._changed("facing").upper() or None

    def _changed(self, *names: str) -> str:
        own, usual = unpack(self.kind, self.meta), Block(self.kind).properties
        return next((own[name] for name in names if name in own and own[name] != usual.get(name)), "")


@lru_cache(maxsize=1024)
def _drawn(name: str, colour: str | None, variant: str | None, face: str | None) -> Block:
    return Block.from_meta(name, pack(name, as_drawn(name, colour, variant, face)))


class _Blocks(dict[int, Block]):
    """The block of each number. The states of 1.11 are made when first asked for."""

    def __missing__(self, number: int) -> Block:
        name = BLOCK_NAMES[number // 16]
        properties = unpack(name, number % 16)
        meta = pack(name, properties)
        if meta != number % 16:
            return self.setdefault(number, Block.from_meta(name, meta))
        block = object.__new__(Block)
        joining = _JOINING.fullmatch(name)
        block.properties, block.joins = properties, joining[1] if joining else None
        if block.joins == "stairs":
            boxes = stairs_shape(properties["facing"], properties["half"], "straight")
        elif block.joins == "door":
            boxes = door_shape(properties)
        else:
            boxes = parse_shape(BLOCK_TYPES[name].boxes, meta)
        block.describe(number, name, name, meta, boxes)
        return self.setdefault(number, block)


BLOCKS = _Blocks()
AIR = Block("air")
BARRIER = Block("barrier")
