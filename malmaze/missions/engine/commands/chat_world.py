"""The chat commands that change blocks, the time and the rules. Each takes the words after its name."""

from collections.abc import Iterable
from itertools import product
from math import prod

from ...world.area import Position
from ...world.blocks import AIR, BLOCK_NAMES, BLOCK_TYPES, Block
from ..digging import clear, spill_drops
from ..state import State
from .arguments import Rejected, whole_number
from .selectors import cell, plain

_MOST_FILLED = 32_768  # Minecraft's own limit
_USUAL_GROWTH = 3  # random ticks for each section of the world
_TIMES = {"day": 1000, "night": 13000}


def setblock(state: State, words: list[str]) -> None:
    _fill(state, [*words[:3], *words], ("replace", "keep", "destroy"))


def fill(state: State, words: list[str]) -> None:
    _fill(state, words, ("replace", "keep", "destroy", "hollow", "outline"))


def _fill(state: State, words: list[str], modes: tuple[str, ...]) -> None:
    low, high = _corners(state, words)
    block, mode = _block(words[6:8]), words[8] if len(words) > 8 else "replace"
    if mode not in modes:
        raise Rejected(f"{mode[:30]} is none of {', '.join(modes)}")
    if any(word.startswith("{") for word in words[9:]):
        raise state.lacks("a block's data tag", "ChatCommands")
    only = _block(words[9:11]) if mode == "replace" and len(words) > 9 else None
    minds_state = len(words) > 10 and words[10] not in ("-1", "*")
    for at in _cells(low, high):
        old, new = state.voxels[at], block
        if mode in ("hollow", "outline") and all(a < b < c for a, b, c in zip(low, at, high, strict=True)):
            new = AIR if mode == "hollow" else old
        elif (mode == "keep" and old is not AIR) or (
            only and (old is not only if minds_state else old.kind != only.kind)
        ):
            continue
        elif mode == "destroy" and old is not AIR:
            spill_drops(state, at, old)
            clear(state, at)
        if state.voxels[at] is not new:
            state.set_block(at, new)


def clone(state: State, words: list[str]) -> None:
    (low, high), (x, y, z) = _corners(state, words), cell(state, words[6:])
    if words[9:] not in ([], ["replace"], ["masked"]):
        raise state.lacks(f"/clone with {' '.join(words[9:])[:40]}", "ChatCommands")
    for (a, b, c), block in [(at, state.voxels[at]) for at in _cells(low, high)]:
        if block is not AIR or "masked" not in words:
            state.set_block((x + a - low[0], y + b - low[1], z + c - low[2]), block)


def time(state: State, words: list[str]) -> None:
    if len(words) < 2 or words[0] not in ("set", "add", "query"):
        raise Rejected("write it like /time set 1000")
    if words[0] != "query":
        ticks = _TIMES.get(words[1]) or whole_number(words[1], 0)
        state.level.day_time = ticks if words[0] == "set" else state.level.day_time + ticks


def gamerule(state: State, words: list[str]) -> None:
    """The other rules are about mobs, weather and messages."""
    if len(words) > 1 and words[0] == "randomTickSpeed" and whole_number(words[1]) > _USUAL_GROWTH:
        raise state.lacks("the growth of plants, which randomTickSpeed hurries,", "ChatCommands")
    if len(words) > 1 and words[0] in state.level.rules:
        state.level.rules[words[0]] = words[1] == "true"


def setworldspawn(state: State, words: list[str]) -> None:
    state.level.spawn = cell(state, words) if words else state.player.cell


def _corners(state: State, words: list[str]) -> tuple[Position, Position]:
    (x1, x2), (y1, y2), (z1, z2) = map(sorted, zip(cell(state, words), cell(state, words[3:]), strict=True))
    if prod((x2 - x1 + 1, y2 - y1 + 1, z2 - z1 + 1)) > _MOST_FILLED:
        raise Rejected(f"Minecraft changes at most {_MOST_FILLED:,} blocks at once")
    return (x1, y1, z1), (x2, y2, z2)


def _cells(low: Position, high: Position) -> Iterable[Position]:
    return product(range(low[0], high[0] + 1), range(low[1], high[1] + 1), range(low[2], high[2] + 1))


def _block(words: list[str]) -> Block:
    """A name, and perhaps a data value or a state such as color=red."""
    if not words:
        raise Rejected("it names no block")
    name = BLOCK_NAMES.get(whole_number(words[0]), "") if words[0].isdecimal() else plain(words[0])
    if name not in BLOCK_TYPES:
        raise Rejected(f"there is no block called {words[0][:30]}")
    if len(words) == 1 or words[1] in ("default", "-1", "*"):
        return Block(name)
    if "=" not in words[1]:
        return Block.from_meta(name, whole_number(words[1], 0, 15))
    wished = dict(each.partition("=")[::2] for each in words[1].split(","))
    block = Block(name).having(**wished)
    if not wished.items() <= block.properties.items():
        raise Rejected(f"{name} has no state {words[1][:40]}")
    return block
