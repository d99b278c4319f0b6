"""The agent in the stand-in's world. Moves follow the one rule of movement, and falling takes ticks."""

from collections.abc import Callable
from math import ceil, floor

from ...missions.formats.malmo.maze_decorator import Point
from ...missions.model.actions import Motion
from ...missions.model.column import Column
from ...missions.model.commands import is_centred
from ...missions.model.movement import Outcome, resolve
from ...missions.model.terrain import World
from ...missions.world.area import Place
from ...missions.world.scenery import WORLD_HEIGHT

_GRAVITY, _DRAG = 0.08, 0.98  # Minecraft's, by the tick


class _Hovering:
    """A column as it is in the instant of a move, before anything has fallen."""

    def __init__(self, column: Column):
        self._column = column

    def is_free(self, y: int) -> bool:
        return self._column.is_free(y)

    def land(self, y: int) -> Outcome:
        return Outcome((self._column.place[0], y, self._column.place[1]))

    settle = land

    def bump(self, y: int) -> Outcome | None:
        return self._column.bump(y)


class Body:
    def __init__(self, world: World, start: Point, touched: Callable[[Outcome], bool]):
        """`touched` is told all that the body sets off, and says whether the mission goes on."""
        self._world, self._touched = world, touched
        self.yaw = self.pitch = self.travelled = 0.0
        self.teleport(start)

    @property
    def place(self) -> Place:
        return floor(self.x), floor(self.z)

    @property
    def is_falling(self) -> bool:
        return self.y > self._world[self.place].floor_under(floor(self.y))

    def teleport(self, point: Point) -> None:
        self.x, self.y, self.z = point[0], min(max(point[1], 0), 2 * WORLD_HEIGHT), point[2]
        self._speed = 0.0
        if self.y == floor(self.y):
            self._touched(self._world[self.place].touch(floor(self.y)))

    def move(self, motion: Motion) -> None:
        (x, z), level, handlers = self.place, floor(self.y), self._world.handlers
        if not motion.reach:
            to_level, outcome = level + self._world[x, z].is_free(level + 1), Outcome((x, level, z))
        else:
            near = {
                place: _Hovering(self._world[place]) for place in ((x, z), (x + motion.dx, z + motion.dz))
            }
            outcome = resolve(near, (x, level, z), motion, handlers.auto_jump)
            to_level = outcome.position[1]
        if not self._touched(outcome):
            return
        if is_centred(self.x, self.z):
            self.travelled += outcome.position[::2] != (x, z)
            self.x, self.z = self.x + outcome.position[0] - x, self.z + outcome.position[2] - z
        column = self._world[self.place]
        self.y = column.floor_under(to_level) if handlers.auto_fall else self.y + to_level - level
        if self.y == floor(self.y) and not self._touched(column.touch(floor(self.y))):
            return
        self.fall()

    def fall(self) -> None:
        """One tick of gravity."""
        if not self.is_falling:
            self._speed = 0.0
            return
        column, before = self._world[self.place], self.y
        self._speed = (self._speed + _GRAVITY) * _DRAG
        self.y = max(before - self._speed, column.floor_under(floor(before)))
        self._speed *= self.is_falling
        for level in range(ceil(before) - 1, ceil(self.y) - 1, -1):
            if not self._touched(column.touch(level)):
                return
