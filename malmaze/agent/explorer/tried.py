"""The moves that were really made, and how each came out. They outlast any belief about the columns."""

from ...missions.model.movement import Outcome
from ...missions.model.touches import shifted
from ...missions.world.area import Place, Position

Result = tuple[int, Outcome]  # a compass motion, and its outcome as if from (0, 0, 0)


def relative(outcome: Outcome, start: Position) -> Outcome:
    x, y, z = start
    return shifted(outcome, -x, -y, -z)


class Tried:
    def __init__(self) -> None:
        self._by_start: dict[Position, tuple[Result, ...]] = {}
        self._shared: dict[Result, Result] = {}  # most moves come out like some other

    def __contains__(self, start: Position) -> bool:
        return start in self._by_start

    def result(self, start: Position, motion: int) -> Outcome | None:
        """A compass motion's outcome, as if from (0, 0, 0)."""
        for made, outcome in self._by_start.get(start, ()):
            if made == motion:
                return outcome
        return None

    def outcome(self, start: Position, motion: int) -> Outcome | None:
        result = self.result(start, motion)
        return result and shifted(result, *start)

    def note(self, start: Position, motion: int, outcome: Outcome) -> None:
        if self.result(start, motion):
            self.forget(start, motion)
        result = motion, relative(outcome, start)
        self._by_start[start] = (*self._by_start.get(start, ()), self._shared.setdefault(result, result))

    def forget(self, start: Position, motion: int) -> None:
        self._by_start[start] = tuple(each for each in self._by_start.get(start, ()) if each[0] != motion)

    def forget_moves_into(self, place: Place) -> None:
        for start, results in self._by_start.items():
            for motion, outcome in results:
                if shifted(outcome, *start).position[::2] == place:
                    self.forget(start, motion)
