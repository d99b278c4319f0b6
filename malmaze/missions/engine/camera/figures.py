"""Items, mobs and the player, each drawn as one plain box."""

from typing import NamedTuple

from ...world.colours import RGB, rgb_of
from ...world.shapes import Bounds
from ..player import HEIGHT, WIDTH

PLAYER = "Player"

_ITEM_SIZE, _ITEM_HOVER = 0.25, 0.15
_PERSON = (WIDTH, HEIGHT, (70, 90, 170))  # width, height and colour, also of any mob that is not listed
_MOBS: dict[str, tuple[float, float, RGB]] = {
    "Zombie": (0.6, 1.95, (70, 125, 70)),
    "Skeleton": (0.6, 1.99, (200, 200, 195)),
    "Creeper": (0.6, 1.7, (90, 190, 80)),
    "Villager": (0.6, 1.95, (125, 90, 65)),
    "Spider": (1.4, 0.9, (50, 42, 40)),
    "Pig": (0.9, 0.9, (235, 160, 160)),
    "Cow": (0.9, 1.4, (85, 62, 45)),
    "Sheep": (0.9, 1.3, (225, 225, 220)),
    "Chicken": (0.4, 0.7, (240, 240, 230)),
    "Rabbit": (0.4, 0.5, (160, 130, 100)),
}


class Figure(NamedTuple):
    kind: str  # a mob's type or an item's name
    x: float
    y: float
    z: float
    is_item: bool = False

    @property
    def box(self) -> Bounds:
        width, height = (_ITEM_SIZE, _ITEM_SIZE) if self.is_item else _MOBS.get(self.kind, _PERSON)[:2]
        y, half = self.y + (_ITEM_HOVER if self.is_item else 0), width / 2
        return self.x - half, y, self.z - half, self.x + half, y + height, self.z + half

    @property
    def rgb(self) -> RGB:
        return rgb_of(self.kind, self.kind, {}) if self.is_item else _MOBS.get(self.kind, _PERSON)[2]
