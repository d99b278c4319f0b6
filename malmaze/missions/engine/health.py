"""What hurts and what heals, as Minecraft's server works it out.

Malmo cuts the half second of safety after a blow down to one tick. So the blows of a tick do not add up (the
worst one counts), but each tick hurts anew: lava kills in five ticks, and fire or a cactus in about twenty.
"""

from math import ceil, floor

from ..world.shapes import FULL
from ..world.voxels import Voxels
from . import armour
from .collision import block_underfoot, blocks_entered
from .floats import single
from .liquids import is_in_lava, is_under_water, water_cells
from .motion import HOLLOW_CUBES, is_on_ladder
from .player import (
    FULL_AIR,
    FULL_FOOD,
    FULL_LIFE,
    MORTAL_MODES,
    SPECTATOR,
    TICKS_PER_SECOND,
    TICKS_TO_CATCH_FIRE,
    WIDTH,
    Player,
)

SAFE_FALL = 3.0  # each block beyond costs a life point
VOID_DEPTH = -64
TENTHS, CENTIMETRES = 10, 100  # the statistics count these of a life point, and of a block
_CUSHIONS = {"hay_block": single(0.2), "slime": 0.0}  # the share of a fall's damage that is left
_COUNTED_FALL = 2.0  # a shorter one is not in the distance travelled

_DAMAGE = {"lava": 4.0, "void": 4.0, "drowning": 2.0}  # anything else costs one life point
_OUTER_BLOWS = frozenset({"lava", "fire", "cactus", "magma"})  # they tire, and armour softens them
_HEAT = frozenset({"lava", "fire", "burning", "magma"})
_IRRESISTIBLE = frozenset({"void", "kill", "hunger"})
_FACE_SIDEWAYS, _FACE_UPWARDS = 0.4 * WIDTH, 0.05  # from the eyes; a block this near smothers
_RESISTED = 0.2  # of a blow, for each strength of the effect
_BURN_AFTER_FIRE, _BURN_AFTER_LAVA = 8 * TICKS_PER_SECOND, 15 * TICKS_PER_SECOND

EXHAUSTION_PER_FOOD, _EXHAUSTION_PER_LIFE, _EXHAUSTION_PER_BLOW = 4.0, 6.0, single(0.1)
_QUICK_HEAL_TICKS, _SLOW_HEAL_TICKS, _FOOD_TO_HEAL = 10, 80, 18


def hurt(player: Player, amount: float, cause: str) -> None:
    is_safe = player.mode not in MORTAL_MODES and cause not in ("void", "kill")
    if is_safe or amount <= player.worst_blow or not player.is_alive:
        return
    if cause in _HEAT and "fire_resistance" in player.effects:
        return
    if not player.worst_blow and cause != "drowning":
        player.vx = player.vz = 0.0  # the server answers a blow with its own idea of the speed, which is none
    loss, player.worst_blow = amount - player.worst_blow, amount
    loss = _unprotected(player, loss, cause)
    if not loss:
        return
    player.life = max(single(player.life - loss), 0.0)
    if cause != "kill":
        player.damage_taken += round(loss * TENTHS)
    if cause in _OUTER_BLOWS:
        tire(player, _EXHAUSTION_PER_BLOW)
    if not player.is_alive:
        player.cause_of_death, player.time_alive = cause, 0


def _unprotected(player: Player, harm: float, cause: str) -> float:
    if cause in _OUTER_BLOWS and player.inventory:
        harm = armour.soften(player.inventory, harm)
    if cause not in _IRRESISTIBLE:
        harm *= max(1 - _RESISTED * player.strength_of("resistance"), 0)
    absorbed = min(harm, player.absorption)
    player.absorption -= absorbed
    return harm - absorbed


def kill(player: Player) -> None:
    hurt(player, player.worst_blow + player.absorption + FULL_LIFE, "kill")


def tire(player: Player, exhaustion: float) -> None:
    if player.mode in MORTAL_MODES:
        player.exhaustion = single(player.exhaustion + exhaustion)


def land(player: Player, voxels: Voxels) -> None:
    distance, player.fall_distance = player.fall_distance, 0.0
    if player.mode not in MORTAL_MODES:
        return
    if distance >= _COUNTED_FALL:
        player.distance_travelled += round(distance * CENTIMETRES)
    ground = block_underfoot(player, voxels)
    share = 1.0 if ground == "slime" and player.controls.crouch else _CUSHIONS.get(ground, 1.0)
    beyond_safe = single(distance - SAFE_FALL - player.strength_of("jump_boost"))
    hurt(player, ceil(single(beyond_safe * share)), "fall")


def touch_blocks(player: Player, voxels: Voxels) -> None:
    """What blocks do to a player who moves among them, or stands among them for a tick."""
    if player.mode == SPECTATOR:
        return
    kinds = blocks_entered(player, voxels)
    is_wet = bool(water_cells(player, voxels))
    if player.on_ground and not player.controls.crouch and block_underfoot(player, voxels) == "magma":
        _suffer(player, "magma")
    if "cactus" in kinds:
        _suffer(player, "cactus")
    if is_wet or "web" in kinds:
        player.fall_distance = 0.0
    if "fire" in kinds or "lava" in kinds or "flowing_lava" in kinds:
        hurt(player, 1.0, "fire" if "fire" in kinds else "lava")
        player.fire += 1
        if player.fire == 0:
            player.fire = _BURN_AFTER_FIRE
    elif player.fire <= 0:
        player.fire = -TICKS_TO_CATCH_FIRE
    if is_wet:
        player.fire = -TICKS_TO_CATCH_FIRE


def live(player: Player, voxels: Voxels, is_plain: bool) -> None:
    """One tick of health. `is_plain` tells that no block nearby does more than stand in the way."""
    player.worst_blow = 0.0
    player.time_alive += 1
    if player.fire > 0:
        if player.fire % TICKS_PER_SECOND == 0:
            _suffer(player, "burning")
        player.fire -= 1
    if player.y < VOID_DEPTH:
        _suffer(player, "void")
    if player.is_embedded and _is_buried(player, voxels):
        _suffer(player, "suffocation")
    if is_plain:
        player.air = FULL_AIR
        if player.fire <= 0:
            player.fire = -TICKS_TO_CATCH_FIRE
    else:
        if is_in_lava(player, voxels):
            _suffer(player, "lava")
            player.fire = max(player.fire, _BURN_AFTER_LAVA)
            player.fall_distance /= 2
        _breathe(player, voxels)
        if is_on_ladder(player, voxels):
            player.fall_distance = 0.0
        touch_blocks(player, voxels)
    if player.life < FULL_LIFE or player.exhaustion > EXHAUSTION_PER_FOOD or not player.food:
        _digest(player)
    else:
        player.food_timer = 0


def _suffer(player: Player, cause: str) -> None:
    hurt(player, _DAMAGE.get(cause, 1.0), cause)


def _is_buried(player: Player, voxels: Voxels) -> bool:
    x, y, z = player.eye
    blocks = (
        voxels[floor(x + dx), floor(y + dy), floor(z + dz)]
        for dx in (-_FACE_SIDEWAYS, _FACE_SIDEWAYS)
        for dy in (-_FACE_UPWARDS, _FACE_UPWARDS)
        for dz in (-_FACE_SIDEWAYS, _FACE_SIDEWAYS)
    )
    return any(block.boxes == FULL and block.kind not in HOLLOW_CUBES for block in blocks)


def _breathe(player: Player, voxels: Voxels) -> None:
    if not is_under_water(player, voxels):
        player.air = FULL_AIR
    elif player.mode in MORTAL_MODES and "water_breathing" not in player.effects:
        player.air -= 1
        if player.air == -TICKS_PER_SECOND:
            player.air = 0
            _suffer(player, "drowning")


def _digest(player: Player) -> None:
    """Effort uses up saturation and then food. A fed player heals, and a starving one is hurt."""
    if player.exhaustion > EXHAUSTION_PER_FOOD:
        player.exhaustion = single(player.exhaustion - EXHAUSTION_PER_FOOD)
        if player.saturation > 0:
            player.saturation = max(player.saturation - 1, 0.0)
        else:
            player.food = max(player.food - 1, 0)

    can_heal = 0 < player.life < FULL_LIFE and player.food >= _FOOD_TO_HEAL
    if not can_heal and player.food > 0:
        player.food_timer = 0
        return
    is_sated = can_heal and player.saturation > 0 and player.food == FULL_FOOD
    player.food_timer += 1
    if player.food_timer < (_QUICK_HEAL_TICKS if is_sated else _SLOW_HEAL_TICKS):
        return
    player.food_timer = 0
    if can_heal:
        effort = min(player.saturation, _EXHAUSTION_PER_LIFE) if is_sated else _EXHAUSTION_PER_LIFE
        player.life = min(single(player.life + single(effort / _EXHAUSTION_PER_LIFE)), FULL_LIFE)
        tire(player, effort)
    elif player.life > player.starves_to:
        _suffer(player, "hunger")
