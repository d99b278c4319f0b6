"""What the explorer knows of each column. A belief answers the rule of movement, or says that it cannot."""

from collections.abc import Iterator
from math import inf
from typing import TypeVar

from ...missions.model.actions import MOTIONS
from ...missions.model.column import Column
from ...missions.model.movement import HAZARD, SAFE_DROP, Outcome, resolve
from ...missions.model.rules import Rules
from ...missions.world.area import Place, Position
from ...missions.world.scenery import WORLD_HEIGHT
from .cases import Case, cases_for

T = TypeVar("T")


class Unknown(Exception):
    """The answer depends on the column in `args[0]`."""


class SurfaceBelief:
    """A column with one surface and open sky above it, where a fact about one height holds for others too."""

    __slots__ = ("highest", "lowest", "place", "seen", "surface")

    def __init__(self, place: Place):
        self.place = place
        self.seen: Column | None = None
        self.surface: Outcome | None = None
        self.lowest, self.highest = -inf, inf  # that the surface can be

    def knows_free(self, y: int) -> bool | None:
        if self.seen:
            return self.seen.is_free(y)
        return True if y >= self.highest else False if y < self.lowest else None

    def known_landing(self, y: int) -> Outcome | None:
        return self.seen.land(y) if self.seen else self.surface

    def is_free(self, y: int) -> bool:
        if y >= self.highest:
            return True
        if self.seen:
            return self.seen.is_free(y)
        if y < self.lowest:
            return False
        raise Unknown(self.place)

    def land(self, y: int) -> Outcome:
        return self.surface or _certain(self.known_landing(y), self.place)

    def settle(self, y: int) -> Outcome:
        return Outcome(self.land(y).position)

    def bump(self, y: int) -> Outcome | None:
        return None

    def note_free(self, y: int) -> None:
        self.highest = min(self.highest, y)

    def note_blocked(self, y: int) -> None:
        self.lowest = max(self.lowest, y + 1)

    def note_landing(self, y: int, landing: Outcome) -> None:
        if not self.surface or self.surface.prizes:
            self.surface = landing
        self.lowest = self.highest = landing.position[1]

    def note_seen(self, column: Column) -> None:
        self.seen = column
        if not column.is_free(WORLD_HEIGHT):
            self.lowest = WORLD_HEIGHT
        elif not any(map(column.is_free, range(column.floor_under(WORLD_HEIGHT)))):
            self.note_landing(WORLD_HEIGHT, column.land(WORLD_HEIGHT))


class FloorsBelief:
    """A column that may have bridges and tunnels, where each height is learned for itself."""

    __slots__ = ("bumps", "landings", "place", "room", "seen")

    def __init__(self, place: Place):
        self.place = place
        self.seen: Column | None = None
        self.room: dict[int, bool] = {}  # whether a body fits
        self.landings: dict[int, Outcome] = {}
        self.bumps: dict[int, Outcome | None] = {}

    def knows_free(self, y: int) -> bool | None:
        return self.seen.is_free(y) if self.seen else self.room.get(y)

    def known_landing(self, y: int) -> Outcome | None:
        return self.landings.get(y) or (self.seen.land(y) if self.seen else None)

    def is_free(self, y: int) -> bool:
        return _certain(self.knows_free(y), self.place)

    def land(self, y: int) -> Outcome:
        return _certain(self.known_landing(y), self.place)

    def settle(self, y: int) -> Outcome:
        return self.seen.settle(y) if self.seen else Outcome(self.land(y).position)

    def bump(self, y: int) -> Outcome | None:
        if not self.seen and y not in self.bumps:
            raise Unknown(self.place)
        return self.seen.bump(y) if self.seen else self.bumps[y]

    def note_free(self, y: int) -> None:
        self.room[y] = True

    def note_blocked(self, y: int) -> None:
        self.room[y] = False

    def note_landing(self, y: int, landing: Outcome) -> None:
        for entry in range(landing.position[1], y + 1):
            self.landings.setdefault(entry, landing)
            self.room[entry] = True

    def note_seen(self, column: Column) -> None:
        self.seen = column


Belief = SurfaceBelief | FloorsBelief


class Beliefs(dict[Place, Belief]):
    """It stays blank unless the rule for whole blocks explains the maze."""

    def __init__(self, rules: Rules):
        super().__init__()
        self.rules, self.cases = rules, cases_for(rules)

    def __missing__(self, place: Place) -> Belief:
        belief = self[place] = SurfaceBelief(place) if self.rules.one_surface else FloorsBelief(place)
        return belief

    def predict(self, position: Position, motion: int) -> Outcome | None:
        """A motion's outcome, or None if only trying it can tell. Raises Unknown if a column could tell."""
        rules = self.rules
        if not rules.whole_blocks:
            return None
        outcome = resolve(self, position, MOTIONS[motion], rules.auto_jump, rules.auto_fall)
        if not rules.one_surface and outcome.ending != HAZARD and self.may_hurt(position, motion, outcome):
            return None
        if outcome.prizes and rules.prizes:  # a prize in sight has to be fetched once, to learn which it is
            raise Unknown(outcome.position[::2])
        return outcome

    def may_hurt(self, position: Position, motion: int, outcome: Outcome) -> bool:
        top = position[1] + max(case.height for case in self.cases[motion])
        return top - outcome.position[1] > SAFE_DROP

    def open_cases(self, position: Position, motion: int) -> Iterator[Case]:
        """The ways that a motion can go, for all that is known. The farthest comes first."""
        (x, y, z), dx, dz = position, MOTIONS[motion].dx, MOTIONS[motion].dz
        for case in self.cases[motion]:
            for distance, height, is_free in case.answers:
                if self[x + dx * distance, z + dz * distance].knows_free(y + height) is (not is_free):
                    break
            else:
                yield case


def _certain(answer: T | None, place: Place) -> T:
    if answer is None:
        raise Unknown(place)
    return answer
