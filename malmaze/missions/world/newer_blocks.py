"""Blocks as files name them: those of later versions of Minecraft, and those of mods.

Such a block keeps its name and its own shape. For all else (does it burn, is it slippery, what draws it in
Malmo) it is like one block of 1.11, its `kind`. Since 1.13 a state says how it joins its neighbours.
"""

from collections.abc import Callable, Mapping
from functools import cache
from threading import Lock

from .. import limits
from .blocks import BLOCK_TYPES, BLOCKS, FIRST_NEWER_NUMBER, Block
from .properties import COLOURS, pack, unpack
from .shapes import FULL, Shape, parse_shape
from .tables import read_table

_Properties = tuple[tuple[str, str], ...]
_STATES: dict[tuple[str, _Properties], NewerBlock] = {}
_NUMBERING = Lock()
_WALL_SIDES = {"true": "low", "tall": "low"}  # all are equally high to a body
_GLAZED = [f"{colour.lower()}_glazed_terracotta" for colour in COLOURS]
ADDED_IN_1_12 = dict(enumerate([*_GLAZED, "concrete", "concrete_powder"], start=235))  # by id


class NewerBlock(Block):
    def having(self, **properties: str) -> Block:
        return newer_block(self.name, {**self.properties, **properties})

    def __reduce__(self) -> tuple[Callable[..., Block], tuple[object, ...]]:
        return newer_block, (self.name, dict(self.properties))


def named_block(name: str, properties: Mapping[str, str], is_newer: bool) -> Block:
    """1.13 gave some old names to other blocks, such as grass and snow, so the file's age matters."""
    name = name.removeprefix("minecraft:")
    if name in BLOCK_TYPES and not is_newer:
        return Block.from_meta(name, pack(name, properties))
    return newer_block(name, properties)


def newer_block(name: str, properties: Mapping[str, str]) -> Block:
    if name == "air":
        return Block(name)
    key = (name, tuple(sorted(properties.items())))
    with _NUMBERING:
        if key not in _STATES:
            what, hint = "different block states", "open fewer or plainer worlds at once"
            limits.require_within(len(_STATES) + 1, limits.BLOCK_STATES, what, hint)
            block = _STATES[key] = _make(FIRST_NEWER_NUMBER + len(_STATES), name, dict(properties))
            BLOCKS[block.number] = block
        return _STATES[key]


def names_like(name: str) -> list[str]:
    """The blocks, of any version, that a handler takes for this one of 1.11."""
    if name not in BLOCK_TYPES:
        return []
    kinds = [(each, each) for each in BLOCK_TYPES]
    kinds += [(newer, like.partition(":")[0]) for newer, (like, _) in _rows("newer_blocks.tsv").items()]
    return [each for each, kind in kinds if BLOCK_TYPES[kind].matched_as == BLOCK_TYPES[name].matched_as]


def newer_names() -> list[str]:
    return [*_rows("newer_blocks.tsv"), *ADDED_IN_1_12.values()]


def _make(number: int, name: str, properties: dict[str, str]) -> NewerBlock:
    block = object.__new__(NewerBlock)
    block.properties, block.joins = properties, None
    block.is_known = name in _rows("newer_blocks.tsv") or name in ADDED_IN_1_12.values()
    kind, meta, boxes = "stone", 0, FULL
    if name in _rows("newer_blocks.tsv"):
        like, form = _rows("newer_blocks.tsv")[name]
        boxes = _shape(form, properties)
        # A file may leave out the properties of a block's default state, in which corals stand in water.
        is_flooded = properties.get("waterlogged", "true" if "coral" in name else "false") == "true"
        kind, meta = ("water", 0) if is_flooded and not boxes else _likeness(like, properties)
    block.describe(number, name, kind, meta, boxes)
    return block


@cache
def _rows(table: str) -> dict[str, list[str]]:
    return {name: rest for name, *rest in read_table(table)}


def _shape(form: str, properties: Mapping[str, str]) -> Shape:
    """A form lists the properties that matter, default value first, and a shape for each combination."""
    deciding, shapes = _rows("newer_forms.tsv")[form]
    index = 0
    for each in deciding.strip("-").split():
        name, _, listed = each.partition("=")
        values, value = listed.split(","), properties.get(name, "")
        value = value if value in values else _WALL_SIDES.get(value, "")
        index = index * len(values) + (values.index(value) if value in values else 0)
    return parse_shape(shapes, index)


def _likeness(like: str, properties: Mapping[str, str]) -> tuple[str, int]:
    """The block of 1.11 and its meta. `like` is a name, perhaps with a meta, as in wool:14."""
    kind, _, meta = like.partition(":")
    if kind == "magma" and properties.get("lit") == "false":  # a campfire that has gone out
        return "stone", 0
    old = (unpack(kind, int(meta)) if meta else {}) | dict(properties)
    if "slab" in kind:
        old["half"] = properties.get("type", "")
        if old["half"] == "double":
            kind = "purpur_double_slab" if kind == "purpur_slab" else f"double_{kind}"
    return kind, pack(kind, old)
