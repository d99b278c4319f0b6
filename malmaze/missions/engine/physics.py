"""A tick of the player's body.

Minecraft splits it in two. The client moves the player (motion.py) and reports the new position, unless it
has hardly changed. The server knows only those reports. From them it works out falls, health (health.py) and
the statistics, and Malmo's observations come from the server.
"""

from itertools import product
from math import floor, hypot

from ..world.area import Position
from ..world.voxels import Voxels
from . import health, motion
from .collision import SKIN, look_around
from .floats import single
from .liquids import is_under_water
from .player import Player
from .surroundings import shrunk

REPORTED_MOVE = 0.03  # a shorter move is not reported to the server,
REPORT_INTERVAL = 20  # until this many ticks have passed

_JUMP_EFFORT, _SPRINT_JUMP_EFFORT = single(0.05), single(0.2)
_SWIM_EFFORT, _SPRINT_EFFORT = 0.0001, 0.001  # for each centimetre


def tick(player: Player, voxels: Voxels) -> None:
    """The server's part comes first, since Malmo observes just after the client's report has arrived."""
    if player.life > 0:
        health.live(player, voxels, look_around(player, voxels).is_plain)
        if player.life > 0:
            update(player, voxels)


def update(player: Player, voxels: Voxels) -> None:
    """The client's part of a tick, which Malmo also runs after some commands."""
    if not _stays_resting(player, voxels):
        motion.advance(player, voxels)
    elif player.ticks_since_report < REPORT_INTERVAL - 1:
        player.ticks_since_report += 1
        return
    _report(player, voxels, look_around(player, voxels).is_plain)


def is_at_rest(player: Player, voxels: Voxels) -> bool:
    """Whether the player stays just there until a command comes. They may be getting hurt all the same."""
    if not player.is_alive or _stays_resting(player, voxels):
        return True
    if not player.controls.is_idle:
        return False
    twin = player.copy()
    for _ in range(2):  # one tick without a move may be the top of a jump
        motion.advance(twin, voxels)
        if twin.box != player.box:
            return False
    return twin.on_ground == player.on_ground


def touched_cells(player: Player) -> list[Position]:
    """The cells that Malmo's handlers for touching a block look at, in their order."""
    x1, y1, z1, x2, y2, z2 = map(floor, shrunk(player.box, -SKIN, -SKIN))
    return list(product(range(x1, x2 + 1), range(y1, y2 + 1), range(z1, z2 + 1)))


def _stays_resting(player: Player, voxels: Voxels) -> bool:
    near = player.surroundings
    is_same_world = near is not None and near.version == voxels.version and player.voxels is voxels
    return player.is_resting and is_same_world and player.controls.is_idle


def _report(player: Player, voxels: Voxels, is_plain: bool) -> None:
    x, y, z = player.reported
    dx, dy, dz = player.x - x, player.y - y, player.z - z
    player.ticks_since_report += 1
    if dx * dx + dy * dy + dz * dz > REPORTED_MOVE**2 or player.ticks_since_report >= REPORT_INTERVAL:
        player.reported, player.ticks_since_report = (player.x, player.y, player.z), 0
    elif player.on_ground != player.reported_on_ground:
        dx = dy = dz = 0.0
    else:
        return

    if dy > 0 and player.reported_on_ground and not player.on_ground:
        health.tire(player, _SPRINT_JUMP_EFFORT if player.is_sprinting else _JUMP_EFFORT)
    player.reported_on_ground = player.on_ground
    if not is_plain:
        health.touch_blocks(player, voxels)
    _count_travel(player, voxels, is_plain, dx, dy, dz)
    # The drop of the report that ends a fall is left out. With autoFall, that can be a whole block or more.
    if player.on_ground:
        if player.fall_distance:
            health.land(player, voxels)
    elif dy < 0 and not player.is_flying:
        player.fall_distance = single(player.fall_distance - dy)


def _count_travel(player: Player, voxels: Voxels, is_plain: bool, dx: float, dy: float, dz: float) -> None:
    """Malmo's DistanceTravelled has walking, swimming and falling, but no jumps, crouching or sprinting."""
    centimetres = int(hypot(dx, dz) * health.CENTIMETRES + 0.5)
    if player.in_water:
        if is_under_water(player, voxels):
            centimetres = int(hypot(dx, dy, dz) * health.CENTIMETRES + 0.5)
        player.distance_travelled += centimetres
        health.tire(player, _SWIM_EFFORT * centimetres)
    elif player.on_ground and (is_plain or not motion.is_on_ladder(player, voxels)):
        if player.is_sprinting:
            health.tire(player, _SPRINT_EFFORT * centimetres)
        elif not player.controls.crouch:
            player.distance_travelled += centimetres
