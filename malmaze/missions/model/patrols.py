"""Where the zombies are at each step."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from .. import limits
from ..errors import MalmazeError
from ..world.area import Place, Position


def lap(waypoints: Sequence[Place], stand: Callable[[Place], Position]) -> tuple[Position, ...]:
    """A zombie's cell at each step until it repeats itself."""
    length = sum(abs(x2 - x1) + abs(z2 - z1) for (x1, z1), (x2, z2) in pairwise(waypoints))
    limits.require_within(length, limits.PATROL_STEPS, "steps in its patrol", "shorten the route")
    cells = [stand(waypoints[0])]
    for (x, z), (to_x, to_z) in pairwise(waypoints):
        if x != to_x and z != to_z:
            raise MalmazeError(
                f"[{x}, {z}] to [{to_x}, {to_z}] is a diagonal; add a waypoint such as [{to_x}, {z}]"
            )
        while (x, z) != (to_x, to_z):
            x, z = x + (to_x > x) - (to_x < x), z + (to_z > z) - (to_z < z)
            cells.append(stand((x, z)))
    if len(cells) == 1:
        return tuple(cells)
    return tuple(cells[:-1] if cells[0] == cells[-1] else cells + cells[-2:0:-1])


Guard = tuple[int, frozenset[int]]  # a lap's length, and the steps of it that are deadly in one cell


class Patrols:
    def __init__(self, laps: Iterable[Sequence[Position]] = ()):
        self.laps = tuple(laps)
        self.period = math.lcm(*map(len, self.laps))
        self.guards: dict[Position, list[Guard]] = {}
        for cells in self.laps:
            deadly: dict[Position, set[int]] = {}
            for step, cell in enumerate(cells):
                # A step is deadly if the zombie is in the cell before it or after it.
                deadly.setdefault(cell, set()).update((step, (step - 1) % len(cells)))
            for cell, steps in deadly.items():
                self.guards.setdefault(cell, []).append((len(cells), frozenset(steps)))
        self._at_phase = lru_cache(maxsize=4096)(
            lambda phase: tuple(cells[phase % len(cells)] for cells in self.laps)
        )

    def __reduce__(self) -> tuple[type[Patrols], tuple[object, ...]]:
        """A copy is built anew from the laps, because the cache of phases cannot be pickled."""
        return Patrols, (self.laps,)

    def phase(self, step: int) -> int:
        """Steps of equal phase have equal futures."""
        return step % self.period

    def at(self, step: int) -> tuple[Position, ...]:
        """The zombies' cells after this many steps."""
        return self._at_phase(step % self.period)

    def catches(self, position: Position, step: int) -> bool:
        """Whether an agent that has taken `step` steps is caught if its next one ends at `position`."""
        guards = self.guards.get(position)
        return guards is not None and any(step % length in deadly for length, deadly in guards)
