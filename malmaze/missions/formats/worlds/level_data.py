"""What a world's level.dat says."""

from collections.abc import Mapping
from typing import NamedTuple

from ...world.area import Position
from ...world.blocks import Block
from ...world.voxels import WORLD_HEIGHT
from ..malmo.flat_world import DEFAULT_GENERATOR, layers_of
from .nbt import Tag, value_of
from .palettes import parse_state

_DEEPENING = 2825  # the data version, on the way to 1.18, from which a world reaches below y = 0
_DEEP_HEIGHTS = range(-64, 320)


class LevelData(NamedTuple):
    heights: range
    spawn: Position | None
    layers: tuple[Block, ...] | None  # of a flat world
    mod_names: Mapping[int, str]  # Forge's names for numeric ids


def heights_of(compound: Tag) -> range:
    return _DEEP_HEIGHTS if value_of(compound, "DataVersion", 0) >= _DEEPENING else range(WORLD_HEIGHT)


def read_level_data(root: Tag) -> LevelData:
    data, spawn = root["Data"], None
    if "spawn" in data or "SpawnX" in data:
        x, y, z = (
            data["spawn"]["pos"].value if "spawn" in data else (data[f"Spawn{axis}"].value for axis in "XYZ")
        )
        spawn = int(x), int(y), int(z)
    ids = _within(root, "FML", "Registries", "minecraft:blocks", "ids")
    names = {each["V"].value: each["K"].value.removeprefix("minecraft:") for each in ids}
    return LevelData(heights_of(data), spawn, _flat_layers(data), names)


def _within(compound: Tag, *keys: str) -> Tag:
    for key in keys:
        compound = compound.get(key, {})
    return compound


def _flat_layers(data: Tag) -> tuple[Block, ...] | None:
    generator = _within(data, "WorldGenSettings", "dimensions", "minecraft:overworld", "generator")
    if value_of(generator, "type", "") == "minecraft:flat":  # from 1.16
        options = generator["settings"]
    elif value_of(data, "generatorName", "") == "flat":
        options = value_of(data, "generatorOptions", "")
    else:
        return None
    if isinstance(options, str):  # before 1.13
        return layers_of(options) or layers_of(DEFAULT_GENERATOR)
    layers: list[Block] = []
    for layer in options.get("layers", ()):
        height = min(layer["height"].value, len(heights_of(data)) - len(layers))
        layers += [parse_state(layer["block"].value, is_newer=True)] * height
    return tuple(layers)
