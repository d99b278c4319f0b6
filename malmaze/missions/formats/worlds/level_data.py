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
    heights: range = range(WORLD_HEIGHT)
    spawn: Position | None = None
    layers: tuple[Block, ...] | None = None  # of a flat world
    mod_names: Mapping[int, str] = {}  # Forge's names for numeric ids


def heights_of(compound: Tag) -> range:
    """Those of its version of Minecraft, unless a data pack says otherwise."""
    return _DEEP_HEIGHTS if value_of(compound, "DataVersion", 0) >= _DEEPENING else range(WORLD_HEIGHT)


def read_level_data(root: Tag) -> LevelData:
    data = root["Data"]
    ids = _within(root, "FML", "Registries", "minecraft:blocks", "ids")
    names = {each["V"].value: each["K"].value.removeprefix("minecraft:") for each in ids}
    heights = heights_of(data)
    return LevelData(heights, _spawn(data), _flat_layers(data, heights), names)


def flat_layers_in(settings: Tag, heights: range) -> tuple[Block, ...] | None:
    """From a world's generator settings, as they are since 1.16. None unless it is flat."""
    generator = _within(settings, "dimensions", "minecraft:overworld", "generator")
    is_flat = value_of(generator, "type", "") == "minecraft:flat"
    return _listed_layers(generator["settings"], heights) if is_flat else None


def _spawn(data: Tag) -> Position | None:
    if "spawn" in data:  # from 1.21.9
        x, y, z = data["spawn"]["pos"].value
    elif "SpawnX" in data:
        x, y, z = (data[f"Spawn{axis}"].value for axis in "XYZ")
    else:
        return None
    return int(x), int(y), int(z)


def _within(compound: Tag, *keys: str) -> Tag:
    for key in keys:
        compound = compound.get(key, {})
    return compound


def _flat_layers(data: Tag, heights: range) -> tuple[Block, ...] | None:
    if "WorldGenSettings" in data:
        return flat_layers_in(data["WorldGenSettings"], heights)
    if value_of(data, "generatorName", "") != "flat":
        return None
    options = value_of(data, "generatorOptions", "")
    if isinstance(options, str):  # before 1.13
        return layers_of(options) or layers_of(DEFAULT_GENERATOR)
    return _listed_layers(options, heights)


def _listed_layers(options: Tag, heights: range) -> tuple[Block, ...]:
    layers: list[Block] = []
    for layer in options.get("layers", ()):
        height = min(layer["height"].value, len(heights) - len(layers))
        layers += [parse_state(layer["block"].value, is_newer=True)] * height
    return tuple(layers)
