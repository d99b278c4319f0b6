"""What the explorer knows of one column.

A belief is a value: learning makes a new one and leaves the old as it was. So two columns that hold the same
object are known to be alike, which is what `lines.py` goes by. A belief does not know where its column is.
"""

from functools import lru_cache
from math import inf

from ...missions.model.column import Column
from ...missions.model.movement import Outcome
from ...missions.model.touches import shifted
from ...missions.world.scenery import WORLD_HEIGHT
from .lines import MOST_REMEMBERED


class SurfaceBelief:
    """A column with one surface and open sky above it, where a fact about one height holds for others too."""

    __slots__ = ("highest", "landing", "lowest", "seen")

    def __init__(self, lowest: float, highest: float, landing: Outcome | None, seen: Column | None = None):
        self.lowest, self.highest = lowest, highest  # that the surface can be
        self.landing = landing  # as if the column were at (0, 0)
        self.seen = seen

    def knows_free(self, y: int) -> bool | None:
        if y >= self.highest:
            return True
        if self.seen:
            return self.seen.is_free(y)
        return False if y < self.lowest else None

    def known_landing(self, y: int) -> Outcome | None:
        return self.landing or (self.seen.land(y) if self.seen else None)

    def with_free(self, y: int) -> SurfaceBelief:
        return self._with(self.lowest, min(self.highest, y), self.landing)

    def with_blocked(self, y: int) -> SurfaceBelief:
        return self._with(max(self.lowest, y + 1), self.highest, self.landing)

    def with_bump(self, y: int, outcome: Outcome | None) -> SurfaceBelief:
        return self  # its walls set nothing off

    def with_landing(self, y: int, landing: Outcome) -> SurfaceBelief:
        (x, height, z), known = landing.position, self.landing
        return self._with(
            height, height, known if known and not known.prizes else shifted(landing, -x, 0, -z)
        )

    def with_seen(self, column: Column) -> SurfaceBelief:
        belief = SurfaceBelief(self.lowest, self.highest, self.landing, column)
        if not column.is_free(WORLD_HEIGHT):
            return belief._with(WORLD_HEIGHT, self.highest, self.landing)
        if not any(map(column.is_free, range(column.floor_under(WORLD_HEIGHT)))):
            return belief.with_landing(WORLD_HEIGHT, column.land(WORLD_HEIGHT))
        return belief

    def _with(self, lowest: float, highest: float, landing: Outcome | None) -> SurfaceBelief:
        if self.seen:  # a column that was seen is like no other
            return SurfaceBelief(lowest, highest, landing, self.seen)
        return _shared_surface(lowest, highest, landing)


class FloorsBelief:
    """A column that may have bridges and tunnels, where each height is learned for itself."""

    __slots__ = ("bumps", "landings", "room", "seen")

    def __init__(
        self,
        room: dict[int, bool],
        landings: dict[int, Outcome],
        bumps: dict[int, Outcome | None],
        seen: Column | None,
    ):
        self.room = room  # whether a body fits
        self.landings, self.bumps, self.seen = landings, bumps, seen

    def knows_free(self, y: int) -> bool | None:
        return self.seen.is_free(y) if self.seen else self.room.get(y)

    def known_landing(self, y: int) -> Outcome | None:
        return self.landings.get(y) or (self.seen.land(y) if self.seen else None)

    def with_free(self, y: int) -> FloorsBelief:
        return FloorsBelief(self.room | {y: True}, self.landings, self.bumps, self.seen)

    def with_blocked(self, y: int) -> FloorsBelief:
        return FloorsBelief(self.room | {y: False}, self.landings, self.bumps, self.seen)

    def with_bump(self, y: int, outcome: Outcome | None) -> FloorsBelief:
        return FloorsBelief(self.room, self.landings, self.bumps | {y: outcome}, self.seen)

    def with_landing(self, y: int, landing: Outcome) -> FloorsBelief:
        passed = range(landing.position[1], y + 1)
        room, landings = (
            self.room | dict.fromkeys(passed, True),
            dict.fromkeys(passed, landing) | self.landings,
        )
        return FloorsBelief(room, landings, self.bumps, self.seen)

    def with_seen(self, column: Column) -> FloorsBelief:
        return FloorsBelief(self.room, self.landings, self.bumps, column)


type Belief = SurfaceBelief | FloorsBelief

_shared_surface = lru_cache(maxsize=MOST_REMEMBERED)(SurfaceBelief)
UNKNOWN_SURFACE = SurfaceBelief(-inf, inf, None)
UNKNOWN_FLOORS = FloorsBelief({}, {}, {}, None)
