"""The layers of a flat world, read from its generator string as Minecraft 1.11.2 reads it."""

import re

from ...world.blocks import AIR, BLOCK_NAMES, BLOCK_TYPES, Block
from ...world.voxels import WORLD_HEIGHT
from .markup import Node

DEFAULT_GENERATOR = "3;7,2*3,2;1;village"
_NUMBER = r"[+-]?\d{1,9}"
_OLD_LAYER = re.compile(rf"(?:({_NUMBER})x)?({_NUMBER})(?::({_NUMBER}))?", re.ASCII)
_LAYER = re.compile(rf"(?:({_NUMBER})\*)?(?:minecraft:(?!\d))?(\w{{1,40}})(?::({_NUMBER}))?", re.ASCII)
_SCATTERED = ("village", "decoration", "dungeon", "mineshaft", "stronghold", "lake", "lava_lake")


def read_layers(generator: Node, notes: list[str]) -> tuple[str, tuple[Block, ...]]:
    """The generator string, and the blocks that it lays from y = 0 up."""
    text = generator.text("generatorString", "") or DEFAULT_GENERATOR
    layers = layers_of(text)
    if not layers:
        notes.append(
            generator.remark(
                f"Minecraft cannot read the generatorString {text[:40]!r}, and makes its default world; "
                "write it like 3;7,2*3,2;1;"
            )
        )
        return DEFAULT_GENERATOR, layers_of(DEFAULT_GENERATOR)
    features = re.findall(r"\w+", "".join(text.lower().split(";")[3:4]))
    if scattered := [name for name in _SCATTERED if name in features]:
        notes.append(
            generator.remark(f"Minecraft scatters {' and '.join(scattered)} at random; the arena has none.")
        )
    return text, layers


def layers_of(text: str) -> tuple[Block, ...]:
    """Empty if Minecraft cannot read the string."""
    first, layers, *_ = (text if ";" in text else f"0;{text}").split(";")
    version = int(first) if re.fullmatch(_NUMBER, first) else 0
    blocks: list[Block] = []
    for layer in layers.rstrip(",").split(","):
        match = (_LAYER if version == 3 else _OLD_LAYER).fullmatch(layer.lower())
        block = _block(match[2], int(match[3] or 0)) if match else None
        if match is None or block is None or not 0 <= version <= 3:
            return ()
        blocks += [block] * min(int(match[1] or 1), WORLD_HEIGHT - len(blocks))
    return tuple(blocks) or (AIR,)


def _block(word: str, meta: int) -> Block | None:
    name = BLOCK_NAMES.get(int(word), "air") if re.fullmatch(_NUMBER, word) else word
    return Block.from_meta(name, meta if 0 <= meta < 16 else 0) if name in BLOCK_TYPES else None
