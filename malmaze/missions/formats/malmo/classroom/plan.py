"""The plan of a building: its rooms, and the ways between them.

The ground plan is cut into strips and floors are stacked on it, which gives a grid of rooms. A depth-first
search lays the path from the start to the goal, and then joins each room that is left over to one that is
joined already. Chance is drawn in Malmo's order, so that a seed gives Malmo's building.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product

from ..java_random import JavaRandom

X, Y, Z = 0, 1, 2
CORNER = (0, 55, 0)
LEAST_ROOM, ROOM_HEIGHT, FLOOR_HEIGHT = 7, 4, 2
DIVISIONS = {"southNorth": Z, "eastWest": X, "aboveBelow": Y}
WALL_OBSTACLES = ("gap", "bridge", "door", "puzzle", "jump")
FLOOR_OBSTACLES = ("stairs", "ladder", "jump")
_SIDES = ((Z, 1), (Z, -1), (X, 1), (X, -1), (Y, 1), (Y, -1))


class NoPath(Exception):
    """Malmo's search can lose its way, and the mission then fails to start."""


class Urn:
    """Draws a number by its weight. If `is_counted`, the weights are counts, and a draw uses one up."""

    def __init__(self, rng: JavaRandom, weights: Sequence[float], is_counted: bool = False):
        self._rng, self._is_counted = rng, is_counted
        self._weights = list(weights) if any(weights) else [1, *weights[1:]]

    @staticmethod
    def by_complexity(rng: JavaRandom, size: int, complexity: float) -> Urn:
        """The simplest choice is always open, and the others one by one as the complexity rises to 1."""
        total = (1 - complexity) / size + complexity
        return Urn(rng, [min(max(total - number / size, 0), 1 / size) for number in range(size)])

    def draw(self) -> int:
        left = self._rng.double() * sum(self._weights)
        for number, weight in enumerate(self._weights):
            left -= weight
            if left < 0:
                self._weights[number] -= self._is_counted
                return number
        return self._rng.below(len(self._weights))


@dataclass(eq=False)
class Room:
    spans: tuple[range, range, range]  # along x, y and z
    dividers: dict[tuple[int, int], Divider] = field(default_factory=dict)  # by axis and sign
    is_joined: bool = False


@dataclass(eq=False)
class Divider:
    """A wall or a floor across an axis, with a room on one side of it or on both."""

    axis: int
    rooms: dict[int, Room]  # -1 on the lesser side, 1 on the greater
    way: int = -1  # the side that the agent crosses to
    obstacle: str | None = None  # without one it is closed
    has_hint: bool = False


def divide(size: tuple[int, int, int], urn: Urn, rng: JavaRandom, is_even: bool) -> list[list[range]]:
    """The spans of the rooms along each axis. It ends with the first division that has no room."""
    spans = [[range(low, low + length)] for low, length in zip(CORNER, size, strict=True)]
    roof, spans[Y] = spans[Y][0].stop, [range(CORNER[Y], CORNER[Y] + ROOM_HEIGHT)]
    while True:
        axis = list(DIVISIONS.values())[urn.draw()]
        strips = spans[axis]
        if axis == Y:
            low = strips[-1].stop + FLOOR_HEIGHT
            if low + ROOM_HEIGHT > roof:
                return spans
            strips.append(range(low, low + ROOM_HEIGHT))
            continue
        spare = [max(len(strip) - 2 * LEAST_ROOM, 0) for strip in strips]
        if not any(spare):
            return spans
        index = Urn(rng, spare).draw()
        width = LEAST_ROOM if is_even else LEAST_ROOM + rng.below(min(3, spare[index]))
        strips[index : index + 1] = strips[index][:width], strips[index][width + 1 :]


def make_rooms(spans: list[list[range]]) -> list[Room]:
    places = product(*(range(len(spans[axis])) for axis in (Y, X, Z)))
    grid = {(x, y, z): Room((spans[X][x], spans[Y][y], spans[Z][z])) for y, x, z in places}
    for (x, y, z), room in grid.items():
        for axis, sign in _SIDES:
            other = grid.get((x + sign * (axis == X), y + sign * (axis == Y), z + sign * (axis == Z)))
            shared = other.dividers.get((axis, -sign)) if other else None
            divider = room.dividers[axis, sign] = shared or Divider(axis, {})
            divider.rooms[-sign] = room
    return list(grid.values())


def connect(
    rooms: list[Room], length: int, hint_chance: float, obstacle: Callable[[int], str], rng: JavaRandom
) -> tuple[Room, Room]:
    """Opens the ways, with an obstacle for the axis of each. Returns the start's room and the goal's."""
    sides = list(_SIDES)
    for first in range(len(sides) - 1):
        other = first + rng.below(len(sides) - first)
        sides[first], sides[other] = sides[other], sides[first]
    start = goal = rooms[0]
    path: list[Divider] = []
    if length > 0:
        if not any(_search(room, length, sides, path, set()) for room in rooms) or len(path) < length:
            raise NoPath
        start, goal = path[0].rooms[-path[0].way], path[-1].rooms[path[-1].way]
        for divider in path:
            divider.has_hint = rng.double() < hint_chance
        _open(path, obstacle)
    start.is_joined = True
    for room in rooms:
        if not room.is_joined:
            path = []
            if not _search(room, len(rooms), sides, path, set()):
                raise NoPath
            for divider in path:
                divider.way = -divider.way
            _open(path, obstacle)
    return start, goal


def _search(
    room: Room, left: int, sides: list[tuple[int, int]], path: list[Divider], seen: set[Room]
) -> bool:
    """Crosses `left` more dividers, or stops at a joined room. A dead end empties the path."""
    if not left:
        return True
    seen.add(room)
    for axis, sign in sides:
        divider = room.dividers[axis, sign]
        beyond = divider.rooms.get(sign)
        if beyond and beyond not in seen:
            divider.way = sign
            path.append(divider)
            if beyond.is_joined or _search(beyond, left - 1, sides, path, seen):
                return True
    path.clear()
    return False


def _open(path: list[Divider], obstacle: Callable[[int], str]) -> None:
    path[0].rooms[-path[0].way].is_joined = True
    for divider in path:
        divider.obstacle = obstacle(divider.axis)
        divider.rooms[divider.way].is_joined = True
