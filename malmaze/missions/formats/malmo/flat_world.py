"""The layers of a FlatWorldGenerator."""

import re

from ...world.blocks import BLOCK_NAMES, BLOCK_TYPES, Block
from ...world.scenery import WORLD_HEIGHT
from .markup import Node

_DEFAULT = "3;7,2*3,2;1;village"
_NAMES = {str(number): name for number, name in BLOCK_NAMES.items()}
_LAYER = re.compile(r"(?:(\d{1,9})([*x]))?(?:minecraft:)?(\w+)(?::(\d{1,2}))?", re.ASCII)
_SCATTERED = ("village", "decoration", "dungeon", "mineshaft", "stronghold")


def read_layers(generator: Node, notes: list[str]) -> tuple[str, tuple[Block, ...]]:
    """The generator string, and the blocks that it lays from y = 0 up."""
    text = generator.text("generatorString", "").strip() or _DEFAULT
    version, layers, _, features, *_ = [*(text if ";" in text else f"0;{text}").split(";"), "", ""]
    blocks: list[Block] = []
    for layer in layers.split(","):
        match = _LAYER.fullmatch(layer.strip())
        name = _NAMES.get(match[3], match[3]) if match else ""
        times = "*" if version == "3" else "x"
        if (
            not match
            or name not in BLOCK_TYPES
            or version not in list("0123")
            or match[2] not in (None, times)
        ):
            raise generator.mistake(
                f"generatorString: Minecraft cannot read {layer[:40]!r}; write it like 3;7,2*3,2;1;"
            )
        blocks += [Block.from_meta(name, int(match[4] or 0))] * min(
            int(match[1] or 1), WORLD_HEIGHT - len(blocks)
        )
    if "lake" in features:
        raise generator.mistake("generatorString: lakes lie at random and are not simulated; remove them")
    if scattered := [name for name in _SCATTERED if name in features]:
        notes.append(
            generator.remark(f"Minecraft scatters {' and '.join(scattered)} at random; the arena has none.")
        )
    return text, tuple(blocks)
