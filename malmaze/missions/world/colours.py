"""A colour of our own for each block, chosen by the words in its name. No texture of Minecraft's is used."""

import re
from collections.abc import Mapping

RGB = tuple[int, int, int]

_DYES = {
    **{
        "white": "e9ecec",
        "orange": "ea7e28",
        "magenta": "be49c0",
        "light_blue": "5fa8dc",
        "yellow": "f0cc30",
    },
    **{"lime": "6cbb25", "pink": "e890ac", "light_gray": "9a9f9f", "silver": "9a9f9f", "gray": "45494c"},
    **{"cyan": "22808f", "purple": "7d35b0", "blue": "33399a", "brown": "6b4528", "green": "4d6620"},
    **{"red": "a42c28", "black": "1a1a1e"},
}
_DYED = re.compile(f"({'|'.join(_DYES)})_(wool|carpet|concrete|terracotta|glazed|stained|shulker|bed|banner)")
# The first pattern that is found in the name decides.
_BY_NAME = {
    "water|kelp|seagrass|bubble": "3b6fd4",
    "lava": "e8681a",
    "fire|torch|lantern|glowstone|lamp": "f5b83d",
    "_ore": "8a8580",
    "redstone|tnt|barrier|poppy|red_flower|red_mushroom|rose": "c0281c",
    "lapis": "24489c",
    "gold|sponge|hay|yellow_flower|dandelion|wheat|honey|sulfur|straw": "f2d23e",
    "diamond|beacon": "66dcd6",
    "emerald|slime": "48cc6c",
    "iron|anvil|cauldron|hopper|rail": "c8c8c8",
    "obsidian|coal|portal|blackstone|sculk": "1e1a28",
    "bedrock|deepslate|basalt": "484848",
    "snow|quartz|bone|web|diorite|calcite": "f0f2f2",
    "ice$|glass": "a9cdf0",
    "red_sand|pumpkin|copper": "bd6a28",
    "sand(?<!soul_sand)|end_stone|end_bricks": "dbcf9c",
    "nether|magma|crimson": "6e2c2a",
    "prismarine|warped": "5aa296",
    "purpur|chorus|mycelium|amethyst": "9c7a9e",
    "leaves|vine|cactus|lily|melon|azalea": "3c7a2c",
    "dirt|farmland|podzol|soul_s|path|mud|mushroom|dead_?bush": "805c3c",
    "grass|fern|sapling|plant|reeds|sugar|moss_|carrots|potatoes|beetroots|bamboo|tulip": "69a844",
    "^brick|hardened_clay|terracotta|granite|cinnabar": "985c48",
    "log|_wood$|spruce|dark_oak": "60482a",
    "planks|wood|oak|birch|jungle|acacia|fence|door|chest|table|ladder|sign|book|note|juke": "a8864f",
    "clay": "9ea4b0",
    "cobble|gravel": "707070",
}
_STONE = "808080"


def rgb_of(name: str, kind: str, properties: Mapping[str, str]) -> RGB:
    if dyed := _DYED.match(name):
        code = _DYES[dyed[1]]
    elif properties.get("color") in _DYES:
        code = _DYES[properties["color"]]
    else:
        variant = properties.get("variant", "") if name in ("stone", "sand", "stone_slab") else ""
        found = (
            code for word in (variant, name, kind) for key, code in _BY_NAME.items() if re.search(key, word)
        )
        code = next(found, _STONE)
    red, green, blue = bytes.fromhex(code)
    return red, green, blue
