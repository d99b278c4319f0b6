"""Columns of blocks, from the grid of an observation. A grid gives names only, with no colour or facing."""

from collections.abc import Iterator
from itertools import groupby
from math import floor

import msgspec
import numpy as np

from ...minecraft.messages import Tick
from ...minecraft.wire import Dropped
from ...missions.engine.handlers import BlockMatch, Handlers, Marker, Quit, Reward
from ...missions.model.column import Column, Stack
from ...missions.model.touches import Effects
from ...missions.world.area import Place
from ...missions.world.blocks import BLOCK_TYPES, Block
from .mission_text import Reach

Layers = list[tuple[str, int]]  # from below: a block's name, and how many of it
Profile = tuple[int, int, int, Layers]  # x, z, the lowest y, and the blocks
_UNKNOWN = "stone"  # stands for a block of a mod


def profiles(tick: Tick, reach: Reach, places: set[Place] | None = None) -> Iterator[Profile]:
    """Of all the grid's columns, or of those among these places."""
    assert tick.x is not None and tick.y is not None and tick.z is not None
    side, height = 2 * reach.sideways + 1, 2 * reach.vertical + 1
    try:
        names = msgspec.json.decode(tick.grid, type=list[str])
    except msgspec.DecodeError as error:
        raise Dropped(f"it sent a grid that cannot be read ({error})") from None
    if len(names) != side * side * height:
        raise Dropped("it sent a grid of the wrong size")
    west, north = floor(tick.x) - reach.sideways, floor(tick.z) - reach.sideways
    for index in range(side * side):  # x changes fastest, then z, then y
        x, z = west + index % side, north + index // side
        if places is None or (x, z) in places:
            layers = [(name, len(list(same))) for name, same in groupby(names[index :: side * side])]
            yield x, z, floor(tick.y) - reach.vertical, layers


class Survey:
    def __init__(self, handlers: Handlers, can_hurt: bool):
        self._handlers, self._can_hurt, self._effects = handlers, can_hurt, Effects(handlers)
        rules: list[Reward | Quit] = [*handlers.rewards, *handlers.quits]
        self._markers = [rule for rule in rules if isinstance(rule.trigger, Marker)]
        matches = [rule.trigger for rule in rules if isinstance(rule.trigger, BlockMatch)]
        self._by_colour = {name for each in matches if each.colours or each.variants for name in each.names}

    def column(self, profile: Profile, *more_markers: Reward | Quit) -> Column:
        x, z, bottom, layers = profile
        blocks = [_block(name) for name, times in layers for _ in range(times)]
        stack = Stack(
            bottom,
            np.array([block.number for block in blocks], np.uint16),
            solid=sum(block.is_solid << index for index, block in enumerate(blocks)),
            effects={y: effect for y, block in enumerate(blocks, bottom) if (effect := self._effects[block])},
            deadly=frozenset(
                y for y, block in enumerate(blocks, bottom) if self._can_hurt and block.liquid == "lava"
            ),
        )
        markers = [
            rule
            for rule in self._markers
            if isinstance(rule.trigger, Marker) and rule.trigger.is_reached(x + 0.5, rule.trigger.y, z + 0.5)
        ]
        return Column((x, z), stack, self._handlers, [*more_markers, *markers])

    def is_plain(self, profile: Profile) -> bool:
        """Whether the names tell how a body fares in the column. A learner has to try the others."""
        names = [name for name, _ in profile[3]]
        blocks = list(map(_block, names))
        is_whole = not any(block.shape == "partial" or block.liquid == "water" for block in blocks)
        is_known = all(name in BLOCK_TYPES and name not in self._by_colour for name in names)
        return is_whole and is_known and any(block.is_solid for block in blocks)


def _block(name: str) -> Block:
    return Block(name if name in BLOCK_TYPES else _UNKNOWN)
