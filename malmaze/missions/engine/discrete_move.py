"""Malmo's discrete move: a whole block at once, through the same collisions as any other move.

The body goes up first and then along, whether or not it stands on anything. If it ends off the middle of a
cell, it is moved back by as much as it came, though not down again. Each part is followed by a tick of the
client, so gravity acts between them, while the server's clock stands still.
"""

from collections.abc import Callable
from math import floor

from ..world.voxels import Voxels
from .collision import move
from .physics import update
from .player import Player
from .surroundings import boxes_in, shifted

HEADINGS = ((0, 1), (-1, 0), (0, -1), (1, 0))  # dx and dz at a yaw of 0, 90, 180 and 270
OFF_CENTRE = 0.01
_MOST_DROPS = 256  # autoFall gives up after so many, as it must in a web
_JUST_BELOW = 1e-7


def facing(yaw: float) -> int:
    """The index in HEADINGS. As in Malmo, a negative yaw rounds towards zero: -90 counts as 0."""
    return int((yaw + 45) / 90) % 4


def is_off_centre(player: Player) -> bool:
    return abs(player.x % 1 - 0.5) + abs(player.z % 1 - 0.5) > OFF_CENTRE


def discrete_move(
    player: Player,
    voxels: Voxels,
    dx: int,
    dy: int,
    dz: int,
    auto_jump: bool = False,
    auto_fall: bool = False,
    on_partial_move: Callable[[], object] | None = None,
) -> None:
    """`on_partial_move` is called while a move that will be undone is at its furthest."""
    if not (dx or dy or dz):
        return
    if auto_jump and not dy and boxes_in(voxels, shifted(player.box, dx, 0, dz)):
        dy = 1
    start_x, start_z = player.x, player.z

    def shift(dx: float, dy: float, dz: float) -> None:
        move(player, voxels, dx, dy, dz)
        update(player, voxels)

    shift(dx, dy, dz)
    for _ in range(_MOST_DROPS if auto_fall else 0):
        if player.on_ground or player.is_flying:
            break
        shift(0.0, floor(player.y - _JUST_BELOW) - player.y, 0.0)
    if is_off_centre(player):
        if on_partial_move is not None:
            on_partial_move()
        shift(start_x - player.x, 0.0, start_z - player.z)
