"""How Minecraft 1.11 packs a block's properties (facing, half, colour...) into four bits, its `meta`."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple


class Property(NamedTuple):
    name: str
    shift: int  # where its bits begin
    values: tuple[str, ...]  # by the number in those bits; "" where that number is not used
    default: str


def _property(name: str, shift: int, values: str, default: str = "") -> Property:
    words = tuple(word.strip("-") for word in values.split())
    return Property(name, shift, words, default or words[0])


def _flag(name: str, shift: int, default: str = "false") -> Property:
    return _property(name, shift, "false true", default)


def _count(name: str, first: int, last: int, shift: int = 0) -> Property:
    return _property(name, shift, " ".join(map(str, range(first, last + 1))))


def _variant(values: str) -> Property:
    return _property("variant", 0, values)


def _facing(values: str, default: str = "north") -> Property:
    return _property("facing", 0, values, default)


_DYES = "white orange magenta light_blue yellow lime pink gray silver cyan purple blue brown green red black"
COLOURS = tuple(_DYES.upper().split())  # as Malmo spells them
_WOODS = "oak spruce birch jungle acacia dark_oak"
_SLABS = "stone sandstone wood_old cobblestone brick stone_brick nether_brick quartz"
_FLOWERS = "poppy blue_orchid allium houstonia red_tulip orange_tulip white_tulip pink_tulip oxeye_daisy"
_RAILS = "north_south east_west ascending_east ascending_west ascending_north ascending_south"
_SIX_WAYS = "down up north south west east"
_COMPASS = _facing("south west north east")
_HALF = _property("half", 3, "bottom top")
_AXIS = _property("axis", 2, "y x z none")
_POWERED = _flag("powered", 3)
_DECAY = (_property("decayable", 2, "true false"), _flag("check_decay", 3, "true"))
_UPPER_DOOR = (_property("hinge", 0, "left right"), _flag("powered", 1), _property("half", 3, "lower upper"))

_LAYOUTS: dict[str, tuple[Property, ...]] = {
    "stone": (_variant("stone granite smooth_granite diorite smooth_diorite andesite smooth_andesite"),),
    "dirt": (_variant("dirt coarse_dirt podzol"),),
    "sand": (_variant("sand red_sand"),),
    "planks|double_wooden_slab": (_variant(_WOODS),),
    "sapling": (_property("type", 0, _WOODS), _count("stage", 0, 1, shift=3)),
    "log": (_variant("oak spruce birch jungle"), _AXIS),
    "log2": (_variant("acacia dark_oak"), _AXIS),
    "leaves": (_variant("oak spruce birch jungle"), *_DECAY),
    "leaves2": (_variant("acacia dark_oak"), *_DECAY),
    "hay_block|bone_block|purpur_pillar": (_AXIS,),
    "stonebrick": (_variant("stonebrick mossy_stonebrick cracked_stonebrick chiseled_stonebrick"),),
    "monster_egg": (_variant("stone cobblestone stone_brick mossy_brick cracked_brick chiseled_brick"),),
    "quartz_block": (_variant("default chiseled lines_y lines_x lines_z"),),
    "prismarine": (_variant("prismarine prismarine_bricks dark_prismarine"),),
    "cobblestone_wall": (_variant("cobblestone mossy_cobblestone"),),
    "sandstone": (_property("type", 0, "sandstone chiseled_sandstone smooth_sandstone"),),
    "red_sandstone": (_property("type", 0, "red_sandstone chiseled_red_sandstone smooth_red_sandstone"),),
    "tallgrass": (_property("type", 0, "dead_bush tall_grass fern"),),
    "yellow_flower": (_property("type", 0, "dandelion"),),
    "red_flower": (_property("type", 0, _FLOWERS),),
    "double_plant": (
        _variant("sunflower syringa double_grass double_fern double_rose paeonia"),
        _property("half", 3, "lower upper"),
    ),
    "wool|carpet|stained_.*": (_property("color", 0, _DYES),),
    "stone_slab": (_variant(_SLABS), _HALF),
    "double_stone_slab": (_variant(_SLABS), _flag("seamless", 3)),
    "wooden_slab": (_variant(_WOODS), _HALF),
    "stone_slab2|purpur_slab": (_HALF,),
    ".*_stairs": (_facing("east west south north"), _property("half", 2, "bottom top")),
    ".*_door": (_facing("east south west north"), _flag("open", 2), _property("half", 3, "lower upper")),
    ".*trapdoor": (_facing("north south west east"), _flag("open", 2), _HALF),
    ".*fence_gate": (_COMPASS, _flag("open", 2), _POWERED),
    "ladder|wall_sign|wall_banner|.*chest|.*furnace": (_facing("- - north south west east"),),
    ".*torch": (_facing("- east west south north up", "up"),),
    ".*_button": (_facing("down east west south north up"), _POWERED),
    "lever": (_facing("down_x east west south north up_z up_x down_z"), _POWERED),
    "dispenser|dropper": (_facing(_SIX_WAYS), _flag("triggered", 3)),
    "(sticky_)?piston": (_facing(_SIX_WAYS), _flag("extended", 3)),
    "piston_.*|skull|.*command_block": (_facing(_SIX_WAYS),),
    "end_rod|.*shulker_box": (_facing(_SIX_WAYS, "up"),),
    "observer": (_facing(_SIX_WAYS, "south"), _POWERED),
    "hopper": (_facing("down - north south west east", "down"),),
    "(lit_)?pumpkin|tripwire_hook|.*_comparator": (_COMPASS,),
    ".*_repeater": (_COMPASS, _count("delay", 1, 4, shift=2)),
    "anvil": (_COMPASS, _count("damage", 0, 2, shift=2)),
    "cocoa": (_COMPASS, _count("age", 0, 2, shift=2)),
    "end_portal_frame": (_COMPASS, _flag("eye", 2)),
    "bed": (_COMPASS, _property("part", 3, "foot head")),
    "rail": (_property("shape", 0, f"{_RAILS} south_east south_west north_west north_east"),),
    ".*_rail": (_property("shape", 0, _RAILS), _POWERED),
    "vine": (_flag("south", 0), _flag("west", 1), _flag("north", 2), _flag("east", 3)),
    "portal": (_property("axis", 0, "- x z", "x"),),
    "snow_layer": (_count("layers", 1, 8),),
    "cake": (_count("bites", 0, 6),),
    "sponge": (_flag("wet", 0),),
    "farmland": (_count("moisture", 0, 7),),
    "(flowing_)?(water|lava)|cauldron": (_count("level", 0, 15),),
    "fire|cactus|reeds|wheat|carrots|potatoes|beetroots|nether_wart|.*_stem": (_count("age", 0, 15),),
    "standing_sign|standing_banner": (_count("rotation", 0, 15),),
    "redstone_wire|.*weighted_pressure_plate|daylight_detector.*": (_count("power", 0, 15),),
    "(stone|wooden)_pressure_plate": (_flag("powered", 0),),
}


@cache
def layout_of(name: str) -> tuple[Property, ...]:
    return next((layout for names, layout in _LAYOUTS.items() if re.fullmatch(names, name)), ())


def unpack(name: str, meta: int) -> dict[str, str]:
    """The properties that a meta stands for. Bits that stand for nothing give the default."""
    properties = {}
    for each in _UPPER_DOOR if name.endswith("_door") and meta & 8 else layout_of(name):
        index = (meta >> each.shift) % (1 << (len(each.values) - 1).bit_length())
        properties[each.name] = (each.values[index] if index < len(each.values) else "") or each.default
    return properties


def pack(name: str, properties: Mapping[str, str]) -> int:
    """The meta of these properties. One that is missing, or that the block cannot have, takes its default."""
    meta = 0
    for each in (
        _UPPER_DOOR if name.endswith("_door") and properties.get("half") == "upper" else layout_of(name)
    ):
        value = properties.get(each.name)
        meta |= each.values.index(value if value and value in each.values else each.default) << each.shift
    return meta


def as_drawn(name: str, colour: str | None, variant: str | None, face: str | None) -> dict[str, str]:
    """What Malmo's three attributes set. A variant goes to whichever property has that value."""
    properties = {"color": (colour or "").lower(), "facing": (face or "").lower()}
    for each in layout_of(name):
        if variant and variant.lower() in each.values:
            return properties | {each.name: variant.lower()}
    return properties
