"""The voxels of an arena, drawn from flat layers and boxes."""

from functools import cached_property
from math import ceil, floor

import numpy as np

from ..engine.handlers import Handlers, Marker, Quit, Reward
from ..world.area import Area, Place
from ..world.blocks import AIR, BARRIER
from ..world.scenery import WORLD_HEIGHT, Scenery
from .column import Column, Stack, effect_of


class World(dict[Place, Column]):
    """The column at each place, made when first asked for."""

    def __init__(self, scenery: Scenery, handlers: Handlers, walled: bool = True):
        super().__init__()
        self.scenery, self.handlers = scenery, handlers
        self.palette = list(dict.fromkeys([AIR, *scenery.layers, *(box.block for box in scenery.boxes)]))
        self._effects = [effect_of(block, handlers) for block in self.palette]
        self._solid = [block.is_solid for block in self.palette]
        self._stacks: dict[bytes, Stack] = {}
        rules: tuple[Reward | Quit, ...] = (*handlers.rewards, *handlers.quits)
        self._markers: dict[Place, list[Reward | Quit]] = {}
        for rule in rules:
            for place in _reached_by(rule.trigger, scenery.arena) if isinstance(rule.trigger, Marker) else ():
                self._markers.setdefault(place, []).append(rule)

        numbers = {block: number for number, block in enumerate(self.palette)}
        flat = np.zeros(scenery.height, np.uint16)
        flat[: len(scenery.layers)] = [numbers[block] for block in scenery.layers]
        self._outside = Stack((BARRIER,) * WORLD_HEIGHT, -1, {}) if walled else self._stack(flat)
        arena = scenery.arena
        self.voxels = np.tile(flat, (arena.width, arena.depth, 1))  # by x, z, y
        for (x1, z1, x2, z2), y1, y2, block, _ in scenery.boxes:
            xs = slice(max(x1 - arena.x1, 0), max(x2 - arena.x1 + 1, 0))
            zs = slice(max(z1 - arena.z1, 0), max(z2 - arena.z1 + 1, 0))
            self.voxels[xs, zs, y1 : y2 + 1] = numbers[block]

    def __missing__(self, place: Place) -> Column:
        (x, z), arena = place, self.scenery.arena
        stack = self._stack(self.voxels[x - arena.x1, z - arena.z1]) if arena.holds(x, z) else self._outside
        column = self[place] = Column(place, stack, self.handlers, self._markers.get(place, ()))
        return column

    def _stack(self, numbers: np.ndarray) -> Stack:
        key = numbers.tobytes()
        if key not in self._stacks:
            upward = numbers.tolist()
            self._stacks[key] = Stack(
                tuple(self.palette[number] for number in upward),
                sum(1 << y for y, number in enumerate(upward) if self._solid[number]),
                {y: effect for y, number in enumerate(upward) if (effect := self._effects[number])},
            )
        return self._stacks[key]

    def places_of(self, rule: Quit) -> list[Place]:
        """The columns that hold a quit rule's block, or that its marker reaches."""
        arena, trigger = self.scenery.arena, rule.trigger
        if isinstance(trigger, Marker):
            return _reached_by(trigger, arena)
        matches = np.array([trigger.covers(block, lenient=True) for block in self.palette])
        return [
            (x + arena.x1, z + arena.z1) for x, z in np.argwhere(matches[self.voxels].any(axis=2)).tolist()
        ]

    @cached_property
    def goal_places(self) -> frozenset[Place]:
        return frozenset(
            place for rule in self.handlers.quits if rule.is_goal for place in self.places_of(rule)
        )


def _reached_by(marker: Marker, arena: Area) -> list[Place]:
    x, z = floor(marker.x), floor(marker.z)
    near = Area(x, z, x, z).grown(ceil(marker.tolerance)).clipped(arena)
    return [(x, z) for x, z in near.places() if marker.covers((x, round(marker.y), z))]
