"""What the explorer knows of each column. A belief answers the movement rule, or says that it cannot."""

from math import inf

from ...missions.model.column import Column
from ...missions.model.movement import Outcome
from ...missions.world.area import Place
from ...missions.world.scenery import WORLD_HEIGHT


class Unknown(Exception):
    """The answer depends on the column in `args[0]`."""


class Belief:
    __slots__ = ("bumps", "free", "highest", "landings", "lowest", "one_surface", "place", "seen", "surface")

    def __init__(self, place: Place, one_surface: bool):
        self.place, self.one_surface = place, one_surface
        self.seen: Column | None = None
        # With one surface, a fact about one height holds for others too.
        self.surface: Outcome | None = None
        self.lowest, self.highest = -inf, inf
        # With bridges and tunnels, each height is learned for itself.
        self.landings: dict[int, Outcome] = {}
        self.bumps: dict[int, Outcome | None] = {}
        self.free: set[int] = set()

    def knows_free(self, y: int) -> bool | None:
        if self.seen:
            return self.seen.is_free(y)
        if y >= self.highest or y in self.free:
            return True
        return False if y < self.lowest or y in self.bumps else None

    def known_landing(self, y: int) -> Outcome | None:
        return self.seen.land(y) if self.seen else self.surface or self.landings.get(y)

    def is_free(self, y: int) -> bool:
        free = self.knows_free(y)
        if free is None:
            raise Unknown(self.place)
        return free

    def land(self, y: int) -> Outcome:
        landing = self.known_landing(y)
        if landing is None:
            raise Unknown(self.place)
        return landing

    def settle(self, y: int) -> Outcome:
        return self.seen.settle(y) if self.seen else Outcome(self.land(y).position)

    def bump(self, y: int) -> Outcome | None:
        return self.seen.bump(y) if self.seen else self.bumps.get(y)

    def note_free(self, y: int, _: None = None) -> None:
        if self.one_surface:
            self.highest = min(self.highest, y)
        else:
            self.free.add(y)

    def note_blocked(self, y: int, bump: Outcome | None) -> None:
        if self.one_surface:
            self.lowest = max(self.lowest, y + 1)
        else:
            self.bumps[y] = bump

    def note_landing(self, y: int, landing: Outcome) -> None:
        if self.one_surface:
            self.surface = self.surface or landing
            self.lowest = self.highest = landing.position[1]
        else:
            for entry in range(landing.position[1], y + 1):
                self.landings.setdefault(entry, landing)
                self.free.add(entry)

    def note_seen(self, column: Column) -> None:
        self.seen = column
        if self.one_surface:
            from_above = column.land(WORLD_HEIGHT) if column.is_free(WORLD_HEIGHT) else None
            if from_above is None:
                self.lowest = WORLD_HEIGHT
            elif not any(map(column.is_free, range(column.floor_under(WORLD_HEIGHT)))):
                self.note_landing(WORLD_HEIGHT, from_above)


class Beliefs(dict[Place, Belief]):
    def __init__(self, one_surface: bool):
        super().__init__()
        self.one_surface = one_surface

    def __missing__(self, place: Place) -> Belief:
        belief = self[place] = Belief(place, self.one_surface)
        return belief
