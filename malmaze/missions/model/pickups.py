"""Items that lie about. To the model each is a marker, which is reached where the item is picked up."""

from typing import NamedTuple

from ..engine.handlers import Marker, Reward
from ..engine.items import Stack
from ..engine.player import Player, Point
from ..engine.surroundings import overlapping
from ..world.shapes import Bounds

_FARTHEST = 2  # columns


class Pickup(Marker):
    stack: Stack
    box: Bounds

    @staticmethod
    def of(stack: Stack, point: Point, box: Bounds) -> Pickup:
        pickup = Pickup(*point, _FARTHEST)
        pickup.stack, pickup.box = stack, box
        return pickup

    def is_reached(self, x: float, y: float, z: float) -> bool:
        from ..engine.encounters import pickup_reach  # late, since few mazes need the rest of the game

        return bool(overlapping([self.box], pickup_reach(Player(x, y, z))))

    def __str__(self) -> str:
        return f"the {self.stack.name} at ({self.x:g}, {self.y:g}, {self.z:g})"


class ItemGoal(NamedTuple):
    """An episode is won by picking up so many items."""

    needed: int
    counted: dict[Reward, int]  # the prize of each item that counts, and for how many
    reward: float
    description: str
    line: int | None
