"""One tick of the player's motion, as Minecraft's client works it out.

The controls add to the velocity, the body moves by it, and then gravity and drag act on it. Only the numbers
differ between ground, air, ladders, liquids and flight.
"""

from functools import lru_cache
from math import floor, sqrt

from ..world.shapes import FULL
from ..world.voxels import Voxels
from .collision import STEP_HEIGHT, look_around, move
from .controls import CROUCH_PACE
from .floats import radians, sine_and_cosine, single
from .liquids import current, holds_liquid, is_in_lava, water_cells
from .player import CROUCHING_HEIGHT, HEIGHT, MORTAL_MODES, SPECTATOR, WIDTH, Player
from .surroundings import Surroundings, boxes_in, overlapping, shifted

# Speeds are in blocks a tick. A drag is the share of the speed that is left after a tick.
GRAVITY, FALL_DRAG = 0.08, single(0.98)
AIR_DRAG, WATER_DRAG, LAVA_DRAG, FLIGHT_DRAG = single(0.91), single(0.8), 0.5, 0.6
WALK_THRUST, AIR_THRUST, SWIM_THRUST, FLIGHT_THRUST = single(0.1), single(0.02), single(0.02), single(0.05)
JUMP_SPEED, JUMP_DELAY = single(0.42), 10
LEAST_SPEED = 0.003  # anything slower stops

_INPUT_SCALE = single(0.98)
_NORMAL_GRIP = single(0.16277136)  # the cube of the drag on ordinary ground
_LADDER_SPEED, _CLIMB_SPEED = 0.15, 0.2
_SINK, _SWIM_UP, _CLIMB_OUT, CURRENT = 0.02, single(0.04), single(0.3), 0.014
_PUSH_OUT, _PUSHED_CORNERS = single(0.1), 0.35 * WIDTH  # the speed, and their distance from the middle
_LEAST_INPUT = 1e-4  # squared
_EATING_PACE = single(0.2)
_SPEED_GAIN, _SLOWNESS_LOSS, _JUMP_GAIN = 0.2, 0.15, single(0.1)  # for each strength of these effects
HOLLOW_CUBES = frozenset({"glass", "stained_glass", "leaves", "leaves2", "beacon"})  # they never smother
_NEVER_PUSH = HOLLOW_CUBES | {"ice", "frosted_ice", "glowstone", "sea_lantern", "tnt", "redstone_block"}
_DOUBLE_TAP_TICKS = 7
_SPRINT_INPUT, _SPRINT_GAIN, _SPRINT_LEAP, _SPRINT_FOOD = single(0.8), 1 + single(0.3), single(0.2), 6


def advance(player: Player, voxels: Voxels) -> None:
    near = look_around(player, voxels)
    controls, start = player.controls, player.box
    player.in_water = not near.is_plain and _drift(player, voxels)
    in_lava = not near.is_plain and is_in_lava(player, voxels)
    if player.is_embedded and player.mode != SPECTATOR:
        _push_out_of_blocks(player, voxels, near)

    was_sprinting = player.is_sprinting
    forward, strafe = controls.advance(), controls.strafe
    if player.is_eating:
        # The slowing is applied to the strafe that Malmo stores, as with crouching.
        forward, controls.strafe = single(forward * _EATING_PACE), single(strafe * _EATING_PACE)
        strafe, player.sprint_window = controls.strafe, 0
    _switch_sprinting(player, forward)
    if player.is_flying or player.mode not in MORTAL_MODES:
        _switch_flying(player)
    if player.is_flying:
        player.vy += single(3 * FLIGHT_THRUST) * (controls.jump - controls.crouch)
        if controls.crouch:
            forward, strafe = forward / CROUCH_PACE, strafe / CROUCH_PACE
    player.last_jump, player.last_crouch = controls.jump, controls.crouch

    if -LEAST_SPEED < player.vx < LEAST_SPEED:
        player.vx = 0.0
    if -LEAST_SPEED < player.vy < LEAST_SPEED:
        player.vy = 0.0
    if -LEAST_SPEED < player.vz < LEAST_SPEED:
        player.vz = 0.0
    if controls.jump:
        _jump(player, in_lava)
    else:
        player.jump_delay = 0

    if player.is_flying:
        climb = player.vy
        _walk(player, voxels, near, forward, strafe, FLIGHT_THRUST * (2 if player.is_sprinting else 1))
        player.vy = climb * FLIGHT_DRAG
        player.is_flying = not player.on_ground
    elif player.in_water or in_lava:
        _swim(player, voxels, forward, strafe, WATER_DRAG if player.in_water else LAVA_DRAG)
    else:
        _walk(player, voxels, near, forward, strafe, AIR_THRUST * (_SPRINT_GAIN if was_sprinting else 1))

    if controls.crouch or player.height != HEIGHT:
        _resize(player, voxels, CROUCHING_HEIGHT if controls.crouch else HEIGHT)
    if player.box == start and player.on_ground and controls.is_idle:
        is_counting = player.sprint_window or player.flight_window
        player.is_resting = player.vx == player.vz == 0 and player.vy <= 0 and not is_counting


def is_on_ladder(player: Player, voxels: Voxels) -> bool:
    x, y, z = player.cell
    block = voxels[x, y, z]
    if block.kind.endswith("trapdoor"):  # an open one carries on the ladder below it
        below = voxels[x, y - 1, z]
        is_in_line = below.kind == "ladder" and below.properties["facing"] == block.properties["facing"]
        return is_in_line and block.properties["open"] == "true"
    return block.climbable


def _walk(
    player: Player, voxels: Voxels, near: Surroundings, forward: float, strafe: float, air_thrust: float
) -> None:
    if player.on_ground:
        thrust, drag = _footing(near.slipperiness, player.is_sprinting)
        if player.effects:
            thrust *= 1 + _SPEED_GAIN * player.strength_of("speed")
            thrust *= max(1 - _SLOWNESS_LOSS * player.strength_of("slowness"), 0)
    else:
        thrust, drag = air_thrust, AIR_DRAG
    if forward or strafe:
        _accelerate(player, forward, strafe, thrust)
    may_climb = not near.is_plain and player.mode != SPECTATOR
    if may_climb and is_on_ladder(player, voxels):
        limit = single(_LADDER_SPEED)
        player.vx = min(max(player.vx, -limit), limit)
        player.vz = min(max(player.vz, -limit), limit)
        player.vy = max(player.vy, 0.0 if player.controls.crouch else -_LADDER_SPEED)
    move(player, voxels, player.vx, player.vy, player.vz)
    if may_climb and player.hit_wall and is_on_ladder(player, voxels):
        player.vy = _CLIMB_SPEED
    player.vx *= drag
    player.vy = (player.vy - GRAVITY) * FALL_DRAG
    player.vz *= drag


def _swim(player: Player, voxels: Voxels, forward: float, strafe: float, drag: float) -> None:
    start_y = player.y
    _accelerate(player, forward, strafe, SWIM_THRUST)
    move(player, voxels, player.vx, player.vy, player.vz)
    player.vx *= drag
    player.vy = player.vy * drag - _SINK
    player.vz *= drag
    if player.hit_wall:
        ashore = shifted(player.box, player.vx, player.vy + STEP_HEIGHT - player.y + start_y, player.vz)
        if not boxes_in(voxels, ashore) and not holds_liquid(voxels, ashore):
            player.vy = _CLIMB_OUT


def _jump(player: Player, in_lava: bool) -> None:
    player.jump_delay = max(player.jump_delay - 1, 0)
    if player.in_water or in_lava:
        player.vy += _SWIM_UP
    elif player.on_ground and not player.jump_delay:
        player.vy, player.jump_delay = JUMP_SPEED + _JUMP_GAIN * player.strength_of("jump_boost"), JUMP_DELAY
        if player.is_sprinting:
            sine, cosine = sine_and_cosine(radians(player.yaw))
            player.vx -= single(sine * _SPRINT_LEAP)
            player.vz += single(cosine * _SPRINT_LEAP)


@lru_cache
def _footing(slipperiness: float, is_sprinting: bool) -> tuple[float, float]:
    """The thrust and the drag on a floor. Where there is little drag there is little grip."""
    drag = single(single(slipperiness) * AIR_DRAG)
    grip = single(_NORMAL_GRIP / single(single(drag * drag) * drag))
    return single(single(WALK_THRUST * (_SPRINT_GAIN if is_sprinting else 1)) * grip), drag


def _accelerate(player: Player, forward: float, strafe: float, thrust: float) -> None:
    along_x, along_z = _acceleration(forward, strafe, thrust, player.yaw)
    player.vx += along_x
    player.vz += along_z


@lru_cache
def _acceleration(forward: float, strafe: float, thrust: float, yaw: float) -> tuple[float, float]:
    ahead, left = single(forward * _INPUT_SCALE), single(-single(strafe) * _INPUT_SCALE)
    square = single(single(ahead * ahead) + single(left * left))
    if square < _LEAST_INPUT:
        return 0.0, 0.0
    scale = single(thrust / max(single(sqrt(square)), 1.0))  # a diagonal is no quicker than full speed
    ahead, left = single(ahead * scale), single(left * scale)
    sine, cosine = sine_and_cosine(radians(yaw))
    return (
        single(single(left * cosine) - single(ahead * sine)),
        single(single(ahead * cosine) + single(left * sine)),
    )


def _drift(player: Player, voxels: Voxels) -> bool:
    """Lets the current push the player, and tells whether they are in water."""
    cells = water_cells(player, voxels)
    if cells and not player.is_flying:
        along_x, along_y, along_z = current(voxels, cells)
        player.vx += along_x * CURRENT
        player.vy += along_y * CURRENT
        player.vz += along_z * CURRENT
    return bool(cells)


def _switch_sprinting(player: Player, forward: float) -> None:
    """Malmo has no command for it, but `move 1` twice in quick succession is Minecraft's double tap."""
    if player.sprint_window:
        player.sprint_window -= 1
    is_fed = player.food > _SPRINT_FOOD or player.mode not in MORTAL_MODES
    is_tap = player.last_forward < _SPRINT_INPUT <= forward and player.on_ground and not player.last_crouch
    if is_tap and is_fed and not player.is_sprinting:
        if player.sprint_window:
            player.is_sprinting = True
        else:
            player.sprint_window = _DOUBLE_TAP_TICKS
    if player.is_sprinting and (forward < _SPRINT_INPUT or player.hit_wall or not is_fed):
        player.is_sprinting = False
    player.last_forward = forward


def _switch_flying(player: Player) -> None:
    """A spectator always flies. In Creative, a double tap on `jump` starts or ends a flight."""
    if player.mode == SPECTATOR:
        player.is_flying, player.on_ground, player.hit_wall = True, False, False
    elif player.mode in MORTAL_MODES:
        player.is_flying, player.flight_window = False, 0
    elif player.controls.jump and not player.last_jump:
        if player.flight_window:
            player.is_flying, player.flight_window = not player.is_flying, 0
        else:
            player.flight_window = _DOUBLE_TAP_TICKS
    player.flight_window = max(player.flight_window - 1, 0)


def _push_out_of_blocks(player: Player, voxels: Voxels, near: Surroundings) -> None:
    """Each corner of the body that is inside a block is nudged towards the nearest open side."""
    player.is_embedded = bool(overlapping(near.boxes, player.box))
    y, reach = floor(player.y + 0.5), _PUSHED_CORNERS

    def is_open(x: float, z: float) -> bool:
        blocks = (voxels[floor(x), level, floor(z)] for level in (y, y + 1))
        return not any(block.boxes == FULL and block.kind not in _NEVER_PUSH for block in blocks)

    for side_x, side_z in ((-1, 1), (-1, -1), (1, -1), (1, 1)):
        x, z = player.x + side_x * reach, player.z + side_z * reach
        if is_open(x, z):
            continue
        distances = {(-1, 0): x % 1, (1, 0): 1 - x % 1, (0, -1): z % 1, (0, 1): 1 - z % 1}
        ways_out = [(dx, dz) for dx, dz in distances if is_open(x + dx, z + dz)]
        dx, dz = min(ways_out, key=distances.__getitem__, default=(0, 0))
        if dx:
            player.vx = dx * _PUSH_OUT
        if dz:
            player.vz = dz * _PUSH_OUT


def _resize(player: Player, voxels: Voxels, height: float) -> None:
    x1, y1, z1, x2, _, z2 = player.box
    box = (x1, y1, z1, x2, y1 + height, z2)
    if height != player.height and not boxes_in(voxels, box):
        player.box, player.height = box, height
