"""Going up a ladder, a vine or a column of water.

Malmo obeys `jump 1` whether or not the body stands on anything, and on a ladder or in water the body sinks so
slowly that jump after jump gains height. A climb repeats that up to the nearest ledge, and steps onto it.
With `autoFall` each jump ends on the ground again, so nothing can be climbed.
"""

from collections.abc import Callable
from math import ceil

from ..engine.discrete_move import discrete_move
from ..engine.player import Player
from ..engine.surroundings import boxes_in, shifted
from ..world.blocks import Block
from ..world.voxels import Voxels
from .actions import Motion

_LEAST_GAIN = 0.5  # blocks for each jump, if a script sends one every tick


def gives_hold(block: Block) -> bool:
    return block.climbable or block.liquid == "water"


def climb(player: Player, voxels: Voxels, motion: Motion, ledge: float, tick: Callable[[], bool]) -> bool:
    """Jump until the body is above the ledge, and let it sink until it fits in there.

    Tells whether it got so far. `tick` lets a tick pass, and tells whether the episode goes on.
    """
    while player.y < ledge:
        before = player.y
        discrete_move(player, voxels, 0, 1, 0)
        if player.y < before + _LEAST_GAIN and player.y < ledge:  # a ceiling
            return False
        if player.y < ledge and not tick():
            return False
    while boxes_in(voxels, shifted(player.box, motion.dx, 0, motion.dz)):
        if not tick() or player.y < ledge or player.on_ground:
            return False
    return True


def commands_to_climb(rise: int) -> int:
    """At most, with the step onto the ledge."""
    return ceil((rise + 1) / _LEAST_GAIN) + 1
