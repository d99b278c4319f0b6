"""What the explorer knows of all columns. It answers the rule of movement, or says that it cannot."""

from collections import defaultdict
from collections.abc import Iterator

from ...missions.model.actions import MOTIONS
from ...missions.model.movement import HAZARD, SAFE_DROP, Outcome, Terrain, resolve
from ...missions.model.rules import Rules
from ...missions.model.touches import shifted
from ...missions.world.area import Place, Position
from .cases import Case, cases_for
from .column_beliefs import UNKNOWN_FLOORS, UNKNOWN_SURFACE, Belief, FloorsBelief
from .lines import ByLine


class Unknown(Exception):
    """The answer depends on the column in `args[0]`."""


class _BelievedColumn:
    """A belief in its place, as the `Terrain` that the rule of movement asks."""

    def __init__(self, place: Place, belief: Belief):
        self._place, self._belief = place, belief

    def is_free(self, y: int) -> bool:
        return self._certain(self._belief.knows_free(y))

    def land(self, y: int) -> Outcome:
        landing = self._certain(self._belief.known_landing(y))
        (x, z), (from_x, _, from_z) = self._place, landing.position
        return landing if (from_x, from_z) == (x, z) else shifted(landing, x - from_x, 0, z - from_z)

    def settle(self, y: int) -> Outcome:
        if isinstance(self._belief, FloorsBelief) and self._belief.seen:
            return self._belief.seen.settle(y)
        return Outcome(self.land(y).position)

    def bump(self, y: int) -> Outcome | None:
        belief = self._belief
        if not isinstance(belief, FloorsBelief):
            return None
        if not belief.seen and y not in belief.bumps:
            raise Unknown(self._place)
        return belief.seen.bump(y) if belief.seen else belief.bumps[y]

    def _certain[T](self, answer: T | None) -> T:
        if answer is None:
            raise Unknown(self._place)
        return answer


class Beliefs:
    """A belief for every place. They stay blank unless the rule for whole blocks explains the maze."""

    def __init__(self, rules: Rules):
        self.rules, self.cases = rules, cases_for(rules)
        self.blank: Belief = UNKNOWN_SURFACE if rules.one_surface else UNKNOWN_FLOORS
        # By x, then z. Pairs as keys would take three times the memory.
        self.rows: defaultdict[int, dict[int, Belief]] = defaultdict(dict)
        self.open_cases = ByLine(self.rows, self._open_cases).answer

    def __getitem__(self, place: Place) -> Belief:
        return self.rows[place[0]].get(place[1], self.blank)

    def __setitem__(self, place: Place, belief: Belief) -> None:
        self.rows[place[0]][place[1]] = belief

    def items(self) -> Iterator[tuple[Place, Belief]]:
        """The columns of which anything has been learned."""
        return (((x, z), belief) for x, row in self.rows.items() for z, belief in row.items())

    def columns_on(self, position: Position, motion: int) -> dict[Place, Terrain]:
        """Those that a motion can meet, as they are believed to be."""
        (x, _, z), way = position, MOTIONS[motion]
        line = [(x + way.dx * distance, z + way.dz * distance) for distance in range(way.reach + 1)]
        return {place: _BelievedColumn(place, self[place]) for place in line}

    def predict(self, columns: dict[Place, Terrain], position: Position, motion: int) -> Outcome | None:
        """A motion's outcome, or None if only trying it can tell. Raises Unknown if a column could tell."""
        rules = self.rules
        if not rules.whole_blocks:
            return None
        outcome = resolve(columns, position, MOTIONS[motion], rules.auto_jump, rules.auto_fall)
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
        (x, y, z), way, cases = position, MOTIONS[motion], []
        line = [self[x + way.dx * distance, z + way.dz * distance] for distance in range(way.reach + 1)]
        for case in self.cases[motion]:
            for distance, height, is_free in case.answers:
                if line[distance].knows_free(y + height) is (not is_free):
                    break
            else:
                cases.append(case)
        return cases
