"""Fire spreads over what burns, and dies out where there is nothing left.

Each flame has a turn about every two seconds, and may grow older at it. Without fuel beside it, it goes out
at a young age, unless it stands on netherrack or magma. With fuel, it eats its neighbours and leaps to the
air around other fuel, the less readily the older it is.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np

from ..world.area import Position
from ..world.blocks import AIR, BLOCKS, Block
from ..world.voxels import Voxels
from .surroundings import neighbours

_FIRE = Block("fire")
_EVERLASTING = ("netherrack", "magma")
_TURN_TICKS = (30, 39)
_OLDEST, _OLDEST_UNFED = 15, 3
# Minecraft's odds, each as one in so many.
_AGES_ODDS, _OFFSPRING_OLDER_ODDS, _OLDEST_DIES_ODDS = 3, 5, 4
_EATS_BESIDE_ODDS, _EATS_ABOVE_ODDS, _LEAP_ODDS = 300, 250, 100  # for each point of a fuel's number
_LEAP_BONUS, _LEAP_AGE = 54, 30  # added to the lure, at Normal difficulty, and to the age that divides it
_YOUNG_FLAMES = 5  # of an age plus twice this: the chance that eaten fuel leaves a flame


class _Fuel(NamedTuple):
    lure: int  # how strongly it draws fire to the air beside it
    burn: int  # how soon it is eaten


_WOODS = "(oak|spruce|birch|jungle|acacia|dark_oak)"
_FUELS = {
    rf"planks|.*wooden_slab|{_WOODS}_(stairs|fence|fence_gate)|fence|fence_gate": _Fuel(5, 20),
    r"log2?|coal_block": _Fuel(5, 5),
    r"leaves2?|wool": _Fuel(30, 60),
    r"bookshelf": _Fuel(30, 20),
    r"vine|tnt": _Fuel(15, 100),
    r"tallgrass|double_plant|.*(yellow|red)_flower|deadbush": _Fuel(60, 100),
    r"hay_block|carpet": _Fuel(60, 20),
}


@cache
def _fuel(block: Block) -> _Fuel:
    return next((fuel for kinds, fuel in _FUELS.items() if re.fullmatch(kinds, block.kind)), _Fuel(0, 0))


def has_fuel(voxels: Voxels, cell: Position) -> bool:
    return any(_fuel(voxels[each]).lure for each in neighbours(cell))


class Fires:
    """The flames that may yet change something. `due` holds their cells by the world's total time."""

    def __init__(self) -> None:
        self.due: defaultdict[int, list[Position]] = defaultdict(list)
        self._ages: dict[Position, int] = {}

    def light(self, cell: Position, now: int, rng: Random, age: int = 0) -> None:
        if cell not in self._ages:
            self._ages[cell] = age
            self.due[now + rng.randint(*_TURN_TICKS)].append(cell)

    def burn(self, voxels: Voxels, now: int, rng: Random) -> dict[Position, Block]:
        """Gives the flames that are due their turn. Returns the blocks that are to be set."""
        changes: dict[Position, Block] = {}
        for cell in self.due.pop(now, ()):
            (x, y, z), age = cell, self._ages.pop(cell)
            below = voxels[x, y - 1, z]
            if voxels[cell].kind != "fire" or (below.kind in _EVERLASTING and _is_harmless(voxels, cell)):
                continue
            if below.kind not in _EVERLASTING and _goes_out(voxels, cell, age, rng):
                changes[cell] = AIR
                continue
            self.light(cell, now, rng, min(age + (rng.randrange(_AGES_ODDS) == 0), _OLDEST))
            if below.kind in _EVERLASTING or has_fuel(voxels, cell):
                for reached, block in _spread(voxels, cell, age, rng).items():
                    changes[reached] = block
                    if block is _FIRE:
                        is_older = rng.randrange(_OFFSPRING_OLDER_ODDS) == 0
                        self.light(reached, now, rng, min(age + is_older, _OLDEST))
        return changes


def _is_harmless(voxels: Voxels, cell: Position) -> bool:
    """Whether no fuel is within its reach."""
    x, y, z = cell
    near = voxels.array((x - 2, y - 2, z - 2), (x + 2, y + 5, z + 2))
    return not any(_fuel(BLOCKS[number]).lure for number in np.unique(near).tolist())


def _goes_out(voxels: Voxels, cell: Position, age: int, rng: Random) -> bool:
    below = voxels[cell[0], cell[1] - 1, cell[2]]
    if not has_fuel(voxels, cell):
        return age > _OLDEST_UNFED or not below.boxes
    return age == _OLDEST and not _fuel(below).lure and rng.randrange(_OLDEST_DIES_ODDS) == 0


def _spread(voxels: Voxels, cell: Position, age: int, rng: Random) -> dict[Position, Block]:
    (x, y, z), changes = cell, {}
    for near in neighbours(cell):
        if rng.randrange(_EATS_BESIDE_ODDS if near[1] == y else _EATS_ABOVE_ODDS) < _fuel(voxels[near]).burn:
            changes[near] = _FIRE if rng.randrange(age + 2 * _YOUNG_FLAMES) < _YOUNG_FLAMES else AIR
    for dx, dy, dz in product((-1, 0, 1), range(-1, 5), (-1, 0, 1)):
        if voxels[far := (x + dx, y + dy, z + dz)] is AIR:
            lure = max(_fuel(voxels[each]).lure for each in neighbours(far))
            if lure and rng.randrange(_LEAP_ODDS * max(dy, 1)) <= (lure + _LEAP_BONUS) // (age + _LEAP_AGE):
                changes[far] = _FIRE
    return changes
