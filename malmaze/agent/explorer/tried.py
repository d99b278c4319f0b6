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
        # Most moves come out like some other, so a result goes by its number.
        self._results: list[Result] = []
        self._numbers: dict[Result, int] = {}
        self._by_start: dict[Position, tuple[int, ...]] = {}
        self._shared: dict[tuple[int, ...], tuple[int, ...]] = {}

    def __contains__(self, start: Position) -> bool:
        return start in self._by_start

    def result(self, start: Position, motion: int) -> Outcome | None:
        """A compass motion's outcome, as if from (0, 0, 0)."""
        for number in self._by_start.get(start, ()):
            made, outcome = self._results[number]
            if made == motion:
                return outcome
        return None

    def outcome(self, start: Position, motion: int) -> Outcome | None:
        result = self.result(start, motion)
        return result and shifted(result, *start)

    def note(self, start: Position, motion: int, outcome: Outcome) -> None:
        """The outcome is as if from (0, 0, 0)."""
        number = self._numbers.setdefault((motion, outcome), len(self._results))
        if number == len(self._results):
            self._results.append((motion, outcome))
        others = self._other_than(start, motion) if start in self._by_start else ()
        self._keep(start, *others, number)

    def forget(self, start: Position, motion: int) -> None:
        self._keep(start, *self._other_than(start, motion))

    def forget_moves_into(self, place: Place) -> None:
        for start, numbers in self._by_start.items():
            for motion, outcome in map(self._results.__getitem__, numbers):
                if shifted(outcome, *start).position[::2] == place:
                    self.forget(start, motion)

    def _other_than(self, start: Position, motion: int) -> list[int]:
        return [number for number in self._by_start.get(start, ()) if self._results[number][0] != motion]

    def _keep(self, start: Position, *numbers: int) -> None:
        self._by_start[start] = self._shared.setdefault(numbers, numbers)
