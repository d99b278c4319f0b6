"""Items, mobs and the player, each drawn as one plain box."""

from typing import NamedTuple

from ...world.colours import RGB, rgb_of
from ...world.shapes import Bounds
from ..mobs import MOB_TYPES
from ..player import HEIGHT, WIDTH

PLAYER = "Player"

_ITEM_SIZE, _ITEM_HOVER = 0.25, 0.15
_PLAIN_CLOTHES = (70, 90, 170)
_MOB_COLOURS: dict[str, RGB] = {
    "Zombie": (70, 125, 70),
    "Skeleton": (200, 200, 195),
    "Creeper": (90, 190, 80),
    "Villager": (125, 90, 65),
    "Spider": (50, 42, 40),
    "Pig": (235, 160, 160),
    "Cow": (85, 62, 45),
    "Sheep": (225, 225, 220),
    "Chicken": (240, 240, 230),
    "Rabbit": (160, 130, 100),
}


class Figure(NamedTuple):
    kind: str  # a mob's type or an item's name
    x: float
    y: float
    z: float
    is_item: bool = False

    @property
    def box(self) -> Bounds:
        y, half, height = self.y, WIDTH / 2, HEIGHT
        if self.is_item:
            y, half, height = self.y + _ITEM_HOVER, _ITEM_SIZE / 2, _ITEM_SIZE
        elif mob := MOB_TYPES.get(self.kind):
            half, height = mob.width / 2, mob.height
        return self.x - half, y, self.z - half, self.x + half, y + height, self.z + half

    @property
    def rgb(self) -> RGB:
        return (
            rgb_of(self.kind, self.kind, {}) if self.is_item else _MOB_COLOURS.get(self.kind, _PLAIN_CLOTHES)
        )
