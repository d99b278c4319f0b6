"""Moving a box through blocks, as Minecraft's `Entity.move` does.

A move is taken one axis at a time (y, then x, then z), and each part is cut short at the first box in its
way. A box that the body already overlaps stops nothing. A walk that is cut short is tried again from a
little higher, which climbs slabs and stairs (step assist).
"""

from math import copysign, floor

from ..world.shapes import Bounds
from ..world.voxels import Voxels
from .floats import single
from .player import SPECTATOR, Player
from .surroundings import (
    SHORT_MOVE,
    Surroundings,
    boxes_in,
    cells_in,
    overlapping,
    shifted,
    shrunk,
    surroundings_of,
    swept,
)

STEP_HEIGHT = single(0.6)
SKIN = 0.001  # a body must be this far into a cell to be in it, and this near to touch it
_EDGE_RETREAT = 0.05  # a crouching player's move shrinks by this much at a time, until it ends above ground
_UNDERFOOT = single(0.2)
_WEB_PACE, _WEB_FALL = 0.25, single(0.05)
_SOUL_SAND_PACE = 0.4
_SLIME_PACE, _SLIME_PACE_GAIN = 0.4, 0.2  # the gain is for each block a tick of the bounce
_SLIME_BOUNCE = 0.1  # blocks a tick; a livelier bounce is not slowed

Slide = tuple[Bounds, float, float, float]  # where a box ends, and how far it went along each axis


def look_around(player: Player, voxels: Voxels) -> Surroundings:
    """The player's surroundings, read anew if the player has changed cell or the world has changed."""
    near = player.surroundings
    cell = floor(player.x), floor(player.y), floor(player.z)
    if near is None or near.version != voxels.version or player.voxels is not voxels:
        player.surroundings = near = surroundings_of(voxels, cell)
        player.voxels = voxels
        player.is_embedded = bool(overlapping(near.boxes, player.box))
        player.is_resting = False
    elif near.cell != cell:
        player.surroundings = near = surroundings_of(voxels, cell)
    return near


def slide(box: Bounds, boxes: list[Bounds], dx: float, dy: float, dz: float) -> Slide:
    x1, y1, z1, x2, y2, z2 = box
    if dy:
        for west, bottom, north, east, top, south in boxes:
            if west < x2 and east > x1 and north < z2 and south > z1:
                if top <= y1 and dy < top - y1:
                    dy = top - y1
                elif bottom >= y2 and dy > bottom - y2:
                    dy = bottom - y2
        y1, y2 = y1 + dy, y2 + dy
    if dx:
        for west, bottom, north, east, top, south in boxes:
            if top > y1 and bottom < y2 and north < z2 and south > z1:
                if east <= x1 and dx < east - x1:
                    dx = east - x1
                elif west >= x2 and dx > west - x2:
                    dx = west - x2
        x1, x2 = x1 + dx, x2 + dx
    if dz:
        for west, bottom, north, east, top, south in boxes:
            if top > y1 and bottom < y2 and west < x2 and east > x1:
                if south <= z1 and dz < south - z1:
                    dz = south - z1
                elif north >= z2 and dz > north - z2:
                    dz = north - z2
        z1, z2 = z1 + dz, z2 + dz
    return (x1, y1, z1, x2, y2, z2), dx, dy, dz


def move(player: Player, voxels: Voxels, dx: float, dy: float, dz: float) -> None:
    """Moves the player as far as the blocks allow, and lets the blocks that are met change their speed."""
    near = look_around(player, voxels)
    player.is_resting = False
    if player.mode == SPECTATOR:
        _settle(player, shifted(player.box, dx, dy, dz))
        player.is_embedded = True  # perhaps, which matters once the mode changes
        return
    if player.in_web:
        player.in_web = False
        dx, dy, dz = dx * _WEB_PACE, dy * _WEB_FALL, dz * _WEB_PACE
        player.vx = player.vy = player.vz = 0.0
    if player.on_ground and player.controls.crouch:
        dx, dz = _kept_from_edges(player.box, voxels, dx, dz)

    start = player.box
    is_short = abs(dx) < SHORT_MOVE and abs(dy) < SHORT_MOVE and abs(dz) < SHORT_MOVE
    boxes = near.boxes
    if player.is_embedded or not is_short:  # the surroundings have a whole floor or ceiling as one box
        boxes = boxes_in(voxels, swept(start, dx, dy, dz))
    box, went_x, went_y, went_z = slide(start, boxes, dx, dy, dz)
    if (went_x != dx or went_z != dz) and (player.on_ground or dy < went_y):
        stepped = _step_up(start, voxels, dx, dz)
        if _progress(stepped) > went_x * went_x + went_z * went_z:
            box, went_x, went_y, went_z = stepped
    _settle(player, box)

    player.hit_wall = went_x != dx or went_z != dz
    player.on_ground = went_y != dy and dy < 0
    if went_x != dx:
        player.vx = 0.0
    if went_z != dz:
        player.vz = 0.0
    if not look_around(player, voxels).is_plain:
        _meet_blocks(player, voxels, was_stopped=went_y != dy)
    elif went_y != dy:
        player.vy = 0.0


def block_underfoot(player: Player, voxels: Voxels) -> str:
    return voxels[floor(player.x), floor(player.y - _UNDERFOOT), floor(player.z)].kind


def blocks_entered(player: Player, voxels: Voxels) -> list[str]:
    return [voxels[cell].kind for cell in cells_in(shrunk(player.box, SKIN, SKIN))]


def _settle(player: Player, box: Bounds) -> None:
    player.box = box
    player.x, player.y, player.z = (box[0] + box[3]) / 2, box[1], (box[2] + box[5]) / 2


def _progress(move: Slide) -> float:
    _, dx, _, dz = move
    return dx * dx + dz * dz


def _step_up(start: Bounds, voxels: Voxels, dx: float, dz: float) -> Slide:
    """Up, along and down again. It rises to the ceiling here or to the one ahead, whichever gets further."""
    boxes = boxes_in(voxels, swept(start, dx, STEP_HEIGHT, dz))
    tries = []
    for headroom in (start, swept(start, dx, 0.0, dz)):
        _, _, rise, _ = slide(headroom, boxes, 0.0, STEP_HEIGHT, 0.0)
        box, went_x, _, went_z = slide(shifted(start, 0.0, rise, 0.0), boxes, dx, 0.0, dz)
        box, _, drop, _ = slide(box, boxes, 0.0, -rise, 0.0)
        tries.append((box, went_x, drop, went_z))
    return max(tries, key=_progress)


def _kept_from_edges(box: Bounds, voxels: Voxels, dx: float, dz: float) -> tuple[float, float]:
    def would_drop(dx: float, dz: float) -> bool:
        return not boxes_in(voxels, shifted(box, dx, -STEP_HEIGHT, dz))

    def shortened(length: float) -> float:
        return 0.0 if abs(length) < _EDGE_RETREAT else length - copysign(_EDGE_RETREAT, length)

    while dx and would_drop(dx, 0.0):
        dx = shortened(dx)
    while dz and would_drop(0.0, dz):
        dz = shortened(dz)
    while dx and dz and would_drop(dx, dz):
        dx, dz = shortened(dx), shortened(dz)
    return dx, dz


def _meet_blocks(player: Player, voxels: Voxels, was_stopped: bool) -> None:
    """Slime bounces and drags, soul sand drags, and a web catches."""
    on_slime = block_underfoot(player, voxels) == "slime" and not player.controls.crouch
    if was_stopped:
        player.vy = abs(player.vy) if on_slime else 0.0
    if on_slime and player.on_ground and not player.is_flying and abs(player.vy) < _SLIME_BOUNCE:
        drag = _SLIME_PACE + abs(player.vy) * _SLIME_PACE_GAIN
        player.vx *= drag
        player.vz *= drag
    for kind in blocks_entered(player, voxels):
        if kind == "soul_sand":
            player.vx *= _SOUL_SAND_PACE
            player.vz *= _SOUL_SAND_PACE
        elif kind == "web" and not player.is_flying:
            player.in_web = True
