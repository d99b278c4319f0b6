"""Status effects, which `/effect` and some foods give. Some act in health.py and motion.py."""

from . import health
from .player import FULL_FOOD, FULL_LIFE, Player
from .state import State

NAMES = (  # by Minecraft's number, from 1
    *("speed", "slowness", "haste", "mining_fatigue", "strength", "instant_health", "instant_damage"),
    *("jump_boost", "nausea", "regeneration", "resistance", "fire_resistance", "water_breathing"),
    *("invisibility", "blindness", "night_vision", "hunger", "weakness", "poison", "wither", "health_boost"),
    *("absorption", "saturation", "glowing", "levitation", "luck", "unluck"),
)
INSTANT = ("instant_health", "instant_damage", "saturation")  # their time is given in ticks
SIMULATED = (
    *(*INSTANT, "hunger", "regeneration", "poison", "wither", "water_breathing", "speed", "slowness"),
    *("jump_boost", "resistance", "fire_resistance", "absorption"),
)
OF_NO_BEARING = ("strength", "weakness", "invisibility", "night_vision", "glowing", "luck", "unluck")
_HUNGER = 0.005  # exhaustion a tick
_ABSORBED = 4.0  # life points for each strength
# Each step of the amplifier doubles these life points, or halves these ticks between two life points.
_INSTANT_HEALTH, _INSTANT_DAMAGE = 4, 6
_INTERVALS = {"regeneration": 50, "poison": 25, "wither": 40}
_JAVA_BITS = 32  # a shift by more starts over
_PEACEFUL_LIFE_TICKS, _PEACEFUL_FOOD_TICKS = 20, 10  # for each point that comes back


def give(player: Player, name: str, amplifier: int, ticks: int) -> None:
    """A stronger effect, or a longer one as strong, is not replaced."""
    amplifier, _ = player.effects[name] = max((amplifier, ticks), player.effects.get(name, (0, 0)))
    if name == "absorption":
        player.absorption = _ABSORBED * (amplifier + 1)


def remove(player: Player, *names: str) -> None:
    for name in names:
        player.effects.pop(name, None)
    if "absorption" in names:
        player.absorption = 0.0


def apply(player: Player) -> None:
    for name, (amplifier, left) in list(player.effects.items()):
        doubled = 2 ** (amplifier % _JAVA_BITS)
        is_due = name in _INTERVALS and left % max(_INTERVALS[name] // doubled, 1) == 0
        if name == "hunger":
            health.tire(player, _HUNGER * (amplifier + 1))
        elif name == "saturation":
            player.food = min(player.food + amplifier + 1, FULL_FOOD)
            player.saturation = min(player.saturation + 2 * (amplifier + 1), player.food)
        elif name == "instant_health":
            player.life = min(player.life + _INSTANT_HEALTH * doubled, FULL_LIFE)
        elif name == "instant_damage":
            health.hurt(player, _INSTANT_DAMAGE * doubled, "magic")
        elif name == "regeneration" and is_due:
            player.life = min(player.life + 1, FULL_LIFE)
        elif name == "poison" and is_due and player.life > 1:
            health.hurt(player, 1, "magic")
        elif name == "wither" and is_due:
            health.hurt(player, 1, "wither")
        player.effects[name] = (amplifier, left - 1)
        if left <= 1:
            remove(player, name)


def keep_peace(state: State) -> None:
    """At Peaceful difficulty no monster stays, and life and food come back by themselves."""
    player = state.player
    if not player.saturation and player.exhaustion > health.EXHAUSTION_PER_FOOD:
        player.exhaustion -= health.EXHAUSTION_PER_FOOD  # effort costs no food
    if state.level.rules["naturalRegeneration"]:
        if state.ticks % _PEACEFUL_LIFE_TICKS == 0:
            player.life = min(player.life + 1, FULL_LIFE)
        if state.ticks % _PEACEFUL_FOOD_TICKS == 0:
            player.food = min(player.food + 1, FULL_FOOD)
    for entity in [each for each in state.entities if each.mob and each.mob.is_hostile]:
        state.entities.remove(entity)
