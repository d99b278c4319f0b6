"""The moves that were really made, and how each came out. They outlast any belief about the columns."""

from ...missions.model.movement import Outcome
from ...missions.model.touches import shifted
from ...missions.world.area import Place, Position

Results = tuple[tuple[int, Outcome], ...]  # compass motions, each with its outcome as if from (0, 0, 0)


def relative(outcome: Outcome, start: Position) -> Outcome:
    x, y, z = start
    return shifted(outcome, -x, -y, -z)


class Tried:
    def __init__(self) -> None:
        self._by_start: dict[Position, Results] = {}
        self._shared: dict[Results, Results] = {}  # most positions have the same results as some other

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
        results = dict(self._by_start.get(start, ()))
        results[motion] = relative(outcome, start)
        self._keep(start, tuple(results.items()))

    def forget(self, start: Position, motion: int) -> None:
        self._keep(start, tuple(each for each in self._by_start.get(start, ()) if each[0] != motion))

    def forget_moves_into(self, place: Place) -> None:
        for start, results in self._by_start.items():
            for motion, outcome in results:
                if shifted(outcome, *start).position[::2] == place:
                    self.forget(start, motion)

    def _keep(self, start: Position, results: Results) -> None:
        self._by_start[start] = self._shared.setdefault(results, results)
