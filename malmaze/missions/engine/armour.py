"""Worn armour, which softens blows from outside and wears out."""

from typing import NamedTuple

from .floats import single
from .inventory import CARRYING_SLOTS, OFF_HAND, Inventory
from .items import EMPTY


class _Material(NamedTuple):
    points: tuple[int, int, int, int]  # of each piece, from the feet up
    durability: int
    toughness: int = 0


_MATERIALS = {
    "leather": _Material((1, 2, 3, 1), 5),
    "golden": _Material((1, 3, 5, 2), 7),
    "chainmail": _Material((1, 4, 5, 2), 15),
    "iron": _Material((2, 5, 6, 2), 15),
    "diamond": _Material((3, 6, 8, 3), 33, toughness=2),
}
_PIECES = ("boots", "leggings", "chestplate", "helmet")  # in the order of their slots
_BLOWS = (13, 15, 16, 11)  # that each piece stands, for each unit of durability
_POINTS_TO_STOP_ALL = 25
_HARM_PER_WEAR = 4


def soften(inventory: Inventory, harm: float) -> float:
    """What is left of a blow. A piece counts only in its own slot."""
    points = toughness = 0
    for place, slot in enumerate(range(CARRYING_SLOTS, OFF_HAND)):
        stack = inventory.slots[slot]
        name, _, piece = stack.name.partition("_")
        if piece != _PIECES[place]:
            continue
        material = _MATERIALS[name]
        points, toughness = points + material.points[place], toughness + material.toughness
        worn = stack._replace(damage=stack.damage + max(int(harm / _HARM_PER_WEAR), 1))
        inventory.slots[slot] = worn if worn.damage <= material.durability * _BLOWS[place] else EMPTY
    # A hard blow gets through more of the armour, and less so if that is tough.
    effective = max(points - harm / (2 + toughness / 4), points / 5)
    return single(harm * (1 - effective / _POINTS_TO_STOP_ALL))
