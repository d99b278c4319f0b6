"""What the explorer knows of each column. A belief answers the rule of movement, or says that it cannot."""

from collections.abc import Hashable
from functools import lru_cache
from math import inf

from ...missions.model.actions import MOTIONS
from ...missions.model.column import Column
from ...missions.model.movement import HAZARD, SAFE_DROP, Outcome, resolve
from ...missions.model.rules import Rules
from ...missions.model.touches import shifted
from ...missions.world.area import Place, Position
from ...missions.world.scenery import WORLD_HEIGHT
from .cases import Answer, Case, cases_for
from .lines import MOST_REMEMBERED, ByLine


class Unknown(Exception):
    """The answer depends on the column in `args[0]`."""


class Surface:
    """What is known of a column's one surface. Columns of which the same is known share one."""

    __slots__ = ("highest", "landing", "lowest")

    def __init__(self, lowest: float, highest: float, landing: Outcome | None):
        self.lowest, self.highest = lowest, highest  # that the surface can be
        self.landing = landing  # as if the column were at (0, 0)


_shared_surface = lru_cache(maxsize=MOST_REMEMBERED)(Surface)
_NOTHING_KNOWN = Surface(-inf, inf, None)


class SurfaceBelief:
    """A column with one surface and open sky above it, where a fact about one height holds for others too."""

    __slots__ = ("known", "place", "seen", "summary")

    def __init__(self, place: Place):
        self.place = place
        self.seen: Column | None = None
        self.known = _NOTHING_KNOWN
        self.summary: Hashable = _NOTHING_KNOWN

    @property
    def surface(self) -> Outcome | None:
        (x, z), landing = self.place, self.known.landing
        return landing and shifted(landing, x, 0, z)

    def knows_free(self, y: int) -> bool | None:
        if self.seen:
            return self.seen.is_free(y)
        return True if y >= self.known.highest else False if y < self.known.lowest else None

    def known_landing(self, y: int) -> Outcome | None:
        return self.seen.land(y) if self.seen else self.surface

    def is_free(self, y: int) -> bool:
        if y >= self.known.highest:
            return True
        if self.seen:
            return self.seen.is_free(y)
        if y < self.known.lowest:
            return False
        raise Unknown(self.place)

    def land(self, y: int) -> Outcome:
        return self.surface or _certain(self.known_landing(y), self.place)

    def settle(self, y: int) -> Outcome:
        return Outcome(self.land(y).position)

    def bump(self, y: int) -> Outcome | None:
        return None

    def note_free(self, y: int) -> None:
        self._know(self.known.lowest, min(self.known.highest, y), self.known.landing)

    def note_blocked(self, y: int) -> None:
        self._know(max(self.known.lowest, y + 1), self.known.highest, self.known.landing)

    def note_landing(self, y: int, landing: Outcome) -> None:
        (x, height, z), known = landing.position, self.known.landing
        self._know(height, height, known if known and not known.prizes else shifted(landing, -x, 0, -z))

    def note_seen(self, column: Column) -> None:
        self.seen, self.summary = column, object()
        if not column.is_free(WORLD_HEIGHT):
            self._know(WORLD_HEIGHT, self.known.highest, self.known.landing)
        elif not any(map(column.is_free, range(column.floor_under(WORLD_HEIGHT)))):
            self.note_landing(WORLD_HEIGHT, column.land(WORLD_HEIGHT))

    def _know(self, lowest: float, highest: float, landing: Outcome | None) -> None:
        self.known = _shared_surface(lowest, highest, landing)
        self.summary = object() if self.seen else self.known  # a column that was seen is like no other


class FloorsBelief:
    """A column that may have bridges and tunnels, where each height is learned for itself.

    Once anything is known of it, it is like no other, and its summary is a new object after each change.
    """

    __slots__ = ("bumps", "landings", "place", "room", "seen", "summary")

    def __init__(self, place: Place):
        self.place = place
        self.seen: Column | None = None
        self.room: dict[int, bool] = {}  # whether a body fits
        self.landings: dict[int, Outcome] = {}
        self.bumps: dict[int, Outcome | None] = {}
        self.summary: Hashable = _NOTHING_KNOWN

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
        self.room[y], self.summary = True, object()

    def note_blocked(self, y: int) -> None:
        self.room[y], self.summary = False, object()

    def note_bump(self, y: int, outcome: Outcome | None) -> None:
        self.bumps[y], self.summary = outcome, object()

    def note_landing(self, y: int, landing: Outcome) -> None:
        for entry in range(landing.position[1], y + 1):
            self.landings.setdefault(entry, landing)
            self.room[entry] = True
        self.summary = object()

    def note_seen(self, column: Column) -> None:
        self.seen, self.summary = column, object()


Belief = SurfaceBelief | FloorsBelief


class Beliefs(dict[Place, Belief]):
    """It stays blank unless the rule for whole blocks explains the maze."""

    def __init__(self, rules: Rules):
        super().__init__()
        self.rules, self.cases = rules, cases_for(rules)
        self.open_cases = ByLine(self, self._open_cases).answer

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

    def _open_cases(self, position: Position, motion: int) -> list[Case]:
        """The ways that a motion can go, for all that is known. The farthest comes first."""
        (x, y, z), dx, dz = position, MOTIONS[motion].dx, MOTIONS[motion].dz

        def is_ruled_out(answer: Answer) -> bool:
            belief = self[x + dx * answer.distance, z + dz * answer.distance]
            return belief.knows_free(y + answer.height) is (not answer.is_free)

        return [case for case in self.cases[motion] if not any(map(is_ruled_out, case.answers))]


def _certain[T](answer: T | None, place: Place) -> T:
    if answer is None:
        raise Unknown(place)
    return answer
