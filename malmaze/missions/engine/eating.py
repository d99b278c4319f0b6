"""Eating: the use button, held for a while with food in hand."""

from typing import NamedTuple

from . import effects
from .items import Stack
from .player import FULL_FOOD, MORTAL_MODES
from .state import State

_EATING_TICKS = 32


class _Food(NamedTuple):
    points: int
    saturation: float
    effects: tuple[tuple[str, int, int], ...] = ()  # each with its amplifier and ticks
    chance: float = 1.0


_FOODS = {
    "apple": _Food(4, 2.4),
    "baked_potato": _Food(5, 6.0),
    "beef": _Food(3, 1.8),
    "beetroot": _Food(1, 1.2),
    "beetroot_soup": _Food(6, 7.2),
    "bread": _Food(5, 6.0),
    "carrot": _Food(3, 3.6),
    "chicken": _Food(2, 1.2, (("hunger", 0, 600),), 0.3),
    "cooked_beef": _Food(8, 12.8),
    "cooked_chicken": _Food(6, 7.2),
    "cooked_fish": _Food(5, 6.0),
    "cooked_mutton": _Food(6, 9.6),
    "cooked_porkchop": _Food(8, 12.8),
    "cooked_rabbit": _Food(5, 6.0),
    "cookie": _Food(2, 0.4),
    "fish": _Food(2, 0.4),
    "golden_apple": _Food(4, 9.6, (("regeneration", 1, 100), ("absorption", 0, 2400))),
    "golden_carrot": _Food(6, 14.4),
    "melon": _Food(2, 1.2),
    "mushroom_stew": _Food(6, 7.2),
    "mutton": _Food(2, 1.2),
    "poisonous_potato": _Food(2, 1.2, (("poison", 0, 100),), 0.6),
    "porkchop": _Food(3, 1.8),
    "potato": _Food(1, 0.6),
    "pumpkin_pie": _Food(8, 4.8),
    "rabbit": _Food(3, 1.8),
    "rabbit_stew": _Food(10, 12.0),
    "rotten_flesh": _Food(4, 0.8, (("hunger", 0, 600),), 0.8),
    "spider_eye": _Food(2, 3.2, (("poison", 0, 100),)),
}
_ENCHANTED = (
    ("regeneration", 1, 400),
    ("resistance", 0, 6000),
    ("fire_resistance", 0, 6000),
    ("absorption", 3, 2400),
)
_BY_DAMAGE = {
    ("cooked_fish", 1): _Food(6, 9.6),  # salmon
    ("fish", 2): _Food(1, 0.2),  # clownfish
    ("fish", 3): _Food(1, 0.2, (("poison", 3, 1200), ("hunger", 2, 300))),  # pufferfish
    ("golden_apple", 1): _Food(4, 9.6, _ENCHANTED),
}


def begin(state: State) -> None:
    """Start on what is in hand, if it is food and the player has room for it."""
    player, held = state.player, state.inventory.held
    is_wanted = player.food < FULL_FOOD or held.name == "golden_apple"
    if held.name in _FOODS and is_wanted and player.mode in MORTAL_MODES:
        state.keys.meal, state.keys.meal_ticks = held.name, _EATING_TICKS


def chew(state: State) -> None:
    """One tick of a meal, which is broken off if the button is let go or the hand changes."""
    keys, player, inventory = state.keys, state.player, state.inventory
    if "use" not in keys.held or inventory.held.name != keys.meal:
        keys.meal = None
        return
    keys.meal_ticks -= 1
    if keys.meal_ticks:
        return
    eaten, keys.meal = inventory.take(inventory.selected), None
    food = _BY_DAMAGE.get((eaten.name, eaten.damage), _FOODS[eaten.name])
    player.food = min(player.food + food.points, FULL_FOOD)
    player.saturation = min(player.saturation + food.saturation, player.food)
    if food.effects and state.rng.random() < food.chance:
        for effect in food.effects:
            effects.give(player, *effect)
    if eaten.name.endswith(("_stew", "_soup")):
        inventory.slots[inventory.selected] = Stack("bowl")
