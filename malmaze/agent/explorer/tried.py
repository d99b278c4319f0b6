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

    def results_from(self, start: Position) -> dict[int, Outcome]:
        """By compass motion, as if from (0, 0, 0)."""
        return dict(self._by_start.get(start, ()))

    def outcome(self, start: Position, motion: int) -> Outcome | None:
        for made, outcome in self._by_start.get(start, ()):
            if made == motion:
                return shifted(outcome, *start)
        return None

    def note(self, start: Position, motion: int, outcome: Outcome) -> None:
        results = self.results_from(start)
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
