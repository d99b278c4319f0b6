"""Blocks that move when their neighbours change: sand falls, liquids flow, and torches drop off.

As in Minecraft, a block that hears of a change asks for a turn some ticks later (a scheduled update), and
what it does then may wake its own neighbours. A world in which nothing has room to move costs nothing.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from .. import limits
from ..world.area import Position
from ..world.blocks import AIR, BLOCKS, Block
from ..world.scenery import Scenery
from ..world.voxels import Voxels
from . import flow
from .digging import spill_drops
from .entities import FALLING_BLOCK, Entity
from .items import Stack
from .state import State
from .supports import break_as_drawn, drawn_beside, is_unsupported, way_to_support
from .surroundings import neighbours

_FALLING = ("sand", "gravel", "anvil", "dragon_egg")
_FALL_DELAY = 2  # ticks
_TILE = 64  # columns a side: a large box is searched piece by piece


class BlockUpdates:
    def __init__(self, state: State):
        self._due: defaultdict[int, list[Position]] = defaultdict(list)
        level, scenery = state.level, state.mission.scenery
        self._waiting = level.unsettled
        state.changed_cells += self._waiting  # what was still moving when the last mission ended
        self._waiting.clear()
        for cell, block in break_as_drawn(scenery, state.voxels):
            spill_drops(state, cell, block)
        for cell in islice(_drawn_flames(scenery), limits.MOVING_BLOCKS):
            level.fires.light(cell, level.total_time, state.rng)
        level.is_loose |= scenery.ground is not None or any(map(is_loose, scenery.layers))
        state.changed_cells += islice(
            restless_when_drawn(scenery, state.voxels, level.is_loose), 2 * limits.MOVING_BLOCKS
        )
        level.is_loose |= any(is_loose(box.block) for box in scenery.boxes)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def tick(self, state: State) -> None:
        for cell in self._due.pop(state.ticks, ()):
            self._waiting.discard(cell)
            block = state.voxels[cell]
            if block.liquid:
                flow.spread(state, cell)
            elif block.kind in _FALLING and _gives_way(state.voxels[cell[0], cell[1] - 1, cell[2]]):
                state.set_block(cell, AIR)
                state.spawn(Entity(FALLING_BLOCK, cell[0] + 0.5, cell[1], cell[2] + 0.5, block=block))
        while state.changed_cells:
            changed = state.changed_cells.pop()
            if state.voxels[changed].kind == "fire":
                state.level.fires.light(changed, state.level.total_time, state.rng)
            for cell in (changed, *neighbours(changed)):
                self._wake(state, cell)
        if len(self._waiting) > limits.MOVING_BLOCKS:
            raise state.lacks(f"a flood or landslide of over {limits.MOVING_BLOCKS:,} blocks")

    def _wake(self, state: State, cell: Position) -> None:
        block = state.voxels[cell]
        if block.liquid == "lava" and flow.harden(state, cell):
            return
        if way_to_support(block) and is_unsupported(state.voxels, cell):
            state.set_block(cell, AIR)
            spill_drops(state, cell, block)
        elif cell not in self._waiting and (block.liquid or block.kind in _FALLING):
            self._waiting.add(cell)
            self._due[state.ticks + (flow.DELAYS[block.liquid] if block.liquid else _FALL_DELAY)].append(cell)


def burn(state: State) -> None:
    level = state.level
    changes = level.fires.burn(state.voxels, level.total_time, state.rng)
    for cell, block in changes.items() if level.rules["doFireTick"] else ():
        if state.voxels[cell].kind == "tnt":
            raise state.lacks(f"the explosion of the tnt at {list(cell)}, which fire has reached,")
        state.set_block(cell, block)


def _drawn_flames(scenery: Scenery) -> Iterator[Position]:
    for (x1, z1, x2, z2), y1, y2, block, _ in scenery.boxes:
        if block.kind == "fire":
            yield from product(range(x1, x2 + 1), range(y1, y2 + 1), range(z1, z2 + 1))


def land(state: State, falling: Entity) -> None:
    """A falling block becomes a block again, or an item if it lands in a torch or the like."""
    assert falling.block
    state.entities.remove(falling)
    if state.voxels[falling.cell].is_replaceable:
        state.set_block(falling.cell, falling.block)
    else:
        state.spill(Stack(falling.block.kind, 1, falling.block.item_damage), falling.cell)


def restless(voxels: Voxels, low: Position, high: Position) -> list[Position]:
    """The cells in a box, or next to it, that have room to fall or flow."""
    (x1, y1, z1), (x2, y2, z2) = low, high
    numbers = voxels.array((x1 - 2, y1 - 2, z1 - 2), (x2 + 2, y2 + 1, z2 + 2))
    counts = np.bincount(numbers.ravel())
    present = [BLOCKS[number] for number in np.flatnonzero(counts).tolist()]
    if not any(map(is_loose, present)):
        return []
    facts = np.zeros((5, len(counts)), bool)
    for block in present:
        liquids = (block.liquid == "water", block.liquid == "lava")
        facts[:, block.number] = (
            *liquids,
            block.kind in _FALLING,
            flow.is_washed_away(block),
            _gives_way(block),
        )
    is_water, is_lava, is_falling, is_open, gives_way = facts.take(numbers, axis=1)
    here, below = np.s_[1:-1, 1:, 1:-1], np.s_[1:-1, :-1, 1:-1]
    ways = (below, np.s_[:-2, 1:, 1:-1], np.s_[2:, 1:, 1:-1], np.s_[1:-1, 1:, :-2], np.s_[1:-1, 1:, 2:])
    moves = is_falling[here] & gives_way[below]
    takes_water, takes_lava = is_open | is_lava, is_open | is_water
    for way in ways:
        moves |= is_water[here] & takes_water[way] | is_lava[here] & takes_lava[way]
    return [(x + x1 - 1, y + y1 - 1, z + z1 - 1) for x, y, z in np.argwhere(moves).tolist() if y + y1 > 1]


def restless_when_drawn(scenery: Scenery, voxels: Voxels, is_ground_loose: bool) -> Iterator[Position]:
    """The cells that a drawing sets moving: its own loose blocks, and those of the ground that it bares."""
    suspects = [
        (number, box)
        for number, box in enumerate(scenery.boxes, 1)
        if is_loose(box.block) or (is_ground_loose and not box.block.boxes)
    ]
    arena = scenery.arena
    if suspects and arena.longer_side <= _TILE:  # in most missions nothing moves, and one look shows it
        low, high = min(box.y1 for _, box in suspects), max(box.y2 for _, box in suspects)
        if not restless(voxels, (arena.x1, low, arena.z1), (arena.x2, high, arena.z2)):
            return
    lone: list[tuple[Position, int]] = []
    for number, ((x1, z1, x2, z2), y1, y2, block, _) in suspects:
        if block.kind == block.liquid and (x1, y1, z1) == (x2, y2, z2):
            lone += [
                (cell, number)
                for cell in restless(voxels, (x1, y1, z1), (x1, y1, z1))
                if cell == (x1, y1, z1)
            ]
        else:
            for x, z in product(range(x1, x2 + 1, _TILE), range(z1, z2 + 1, _TILE)):
                yield from restless(voxels, (x, y1, z), (min(x + _TILE - 1, x2), y2, min(z + _TILE - 1, z2)))
    # One block of still water or lava hangs where it is, unless a neighbour is drawn after it.
    yield from drawn_beside(scenery, lone)


def is_loose(block: Block) -> bool:
    return bool(block.liquid) or block.kind in _FALLING


def _gives_way(block: Block) -> bool:
    return block is AIR or block.shape == "fluid"
