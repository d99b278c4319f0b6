"""Status effects that bear on life and food, which `/effect` gives."""

from . import health
from .player import FULL_FOOD, FULL_LIFE
from .state import State

NAMES = (  # by Minecraft's number, from 1
    *("speed", "slowness", "haste", "mining_fatigue", "strength", "instant_health", "instant_damage"),
    *("jump_boost", "nausea", "regeneration", "resistance", "fire_resistance", "water_breathing"),
    *("invisibility", "blindness", "night_vision", "hunger", "weakness", "poison", "wither", "health_boost"),
    *("absorption", "saturation", "glowing", "levitation", "luck", "unluck"),
)
INSTANT = ("instant_health", "instant_damage", "saturation")  # their time is given in ticks
SIMULATED = (*INSTANT, "hunger", "regeneration", "poison", "water_breathing")
OF_NO_BEARING = ("strength", "weakness", "invisibility", "night_vision", "glowing", "luck", "unluck")
_HUNGER = 0.005  # exhaustion a tick


def apply(state: State) -> None:
    player, effects = state.player, state.level.effects
    for name, (amplifier, left) in list(effects.items()):
        doubled = 2 ** (amplifier % 32)
        if name == "hunger":
            health.tire(player, _HUNGER * (amplifier + 1))
        elif name == "saturation":
            player.food = min(player.food + amplifier + 1, FULL_FOOD)
            player.saturation = min(player.saturation + 2 * (amplifier + 1), player.food)
        elif name == "instant_health":
            player.life = min(player.life + 4 * doubled, FULL_LIFE)
        elif name == "instant_damage":
            health.hurt(player, 6 * doubled, "magic")
        elif name == "regeneration" and left % max(50 // doubled, 1) == 0:
            player.life = min(player.life + 1, FULL_LIFE)
        elif name == "poison" and left % max(25 // doubled, 1) == 0 and player.life > 1:
            health.hurt(player, 1, "magic")
        elif name == "water_breathing":
            player.air = max(player.air, 1)
        effects[name] = (amplifier, left - 1)
        if left <= 1:
            del effects[name]


def keep_peace(state: State) -> None:
    """At Peaceful difficulty no monster stays, and life and food come back by themselves."""
    player = state.player
    if state.ticks % 20 == 0:
        player.life = min(player.life + 1, FULL_LIFE)
    player.food = FULL_FOOD
    for entity in [each for each in state.entities if each.mob and each.mob.is_hostile]:
        state.entities.remove(entity)
