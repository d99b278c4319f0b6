"""Where the goals are. A goal that was touched in passing is only known to lie in one of a few columns."""

from ...missions.model.actions import Motion
from ...missions.model.rules import Rules
from ...missions.world.area import Place, Position


class Goals:
    def __init__(self) -> None:
        self._sightings: set[frozenset[Place]] = set()  # each holds at least one goal

    @property
    def places(self) -> frozenset[Place]:
        """The columns in which the goals that were found can lie."""
        return frozenset().union(*self._sightings)

    @property
    def count(self) -> int:
        """How many have surely been found: sightings that share no column are of different goals."""
        count, taken = 0, set[Place]()
        for sighting in sorted(self._sightings, key=len):
            if taken.isdisjoint(sighting):
                count += 1
                taken |= sighting
        return count

    def note_seen(self, place: Place) -> None:
        self._sightings.add(frozenset([place]))

    def note_reached(self, rules: Rules, start: Position, motion: Motion, end: Position) -> None:
        x, _, z = start
        line = [(x + motion.dx * step, z + motion.dz * step) for step in range(motion.reach + 1)]
        if not rules.whole_blocks:
            places = [*line, end[::2]]
        elif end[::2] != (x, z):
            places = [end[::2]]
        elif motion.rise or rules.auto_jump or rules.has_chance:  # it may have been overhead
            places = line[:2]
        else:
            places = line[-1:]
        self._sightings.add(frozenset(places))
