"""Predicting all the moves that go one way from a cell at once, since they meet the same columns."""

from typing import NamedTuple

from ...missions.model.actions import MOTIONS, facing
from ...missions.world.area import Position
from .beliefs import Beliefs, Unknown
from .lines import ByLine
from .move_results import MoveResults
from .tried import relative


class Forecast(NamedTuple):
    motions: int  # bit n is set if motion n can be predicted
    numbers: list[tuple[int, int]]  # each such motion, and the number of its result
    awaited: list[tuple[int, int, int]]  # dx and dz of each column that could tell more, and of which motions


class Ray:
    """The motions that go one compass way, for an agent with one heading."""

    def __init__(self, beliefs: Beliefs, results: MoveResults, compass_motions: dict[int, int]):
        self._beliefs, self._results, self._compass_motions = beliefs, results, compass_motions
        self.motions = sum(1 << motion for motion in compass_motions)
        self.longest = max(compass_motions.values(), key=lambda made: MOTIONS[made].reach)
        self.forecasts = ByLine(beliefs.rows, self._forecast)

    def _forecast(self, position: Position, _: int) -> Forecast:
        numbers, awaited = [], dict[tuple[int, int], int]()
        for motion, made in self._compass_motions.items():
            try:
                outcome = self._beliefs.predict(position, made)
            except Unknown as unknown:
                x, z = unknown.args[0]
                offset = (x - position[0], z - position[2])
                awaited[offset] = awaited.get(offset, 0) | 1 << motion
            else:
                if outcome:
                    numbers.append((motion, self._results.number(motion, relative(outcome, position))))
        predicted = sum(1 << motion for motion, _ in numbers)
        return Forecast(predicted, numbers, [(*offset, motions) for offset, motions in awaited.items()])


def rays_for(beliefs: Beliefs, results: MoveResults, motions: list[int], heading: str | None) -> list[Ray]:
    by_way: dict[str, dict[int, int]] = {}
    for motion in motions:
        made, _ = facing(motion, heading)
        # A motion that goes nowhere meets only its own column, which is on every line.
        by_way.setdefault(MOTIONS[made].direction or "west", {})[motion] = made
    return [Ray(beliefs, results, compass_motions) for compass_motions in by_way.values()]
