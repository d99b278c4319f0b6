"""Predicting all the moves that go one way from a cell at once, since they meet the same columns.

A large maze asks for hundreds of thousands of forecasts, of which a few thousand differ. So each is made
once, in the form in which the known graph enters it, and is then found again by its line.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, partial

from ...missions.model.actions import MOTIONS
from ...missions.model.movement import Terrain
from ...missions.world.area import Place, Position
from .beliefs import Beliefs, Unknown
from .lines import ByLine
from .move_results import MoveResults
from .tried import relative

type Heading = str | None
# By motion: the compass motion that it comes to, and the heading afterwards.
type Facing = dict[int, tuple[int, Heading]]
# A motion, with the number of its result, dx and dz of a column that could tell, or None if only trying can.
type Prediction = tuple[int, int | tuple[int, int] | None]


@dataclass(frozen=True, slots=True)
class Arrival:
    """Moves from one cell that end in the same place."""

    offset: Position | None  # from the cell; None if they end the episode
    heading: Heading
    weight: float  # the least of theirs
    numbers: tuple[tuple[int, int], ...]  # each motion, and the number of its result


@dataclass(frozen=True, slots=True)
class Forecast:
    motions: int  # bit n is set if motion n has a result
    arrivals: tuple[Arrival, ...]
    awaited: tuple[tuple[int, int], ...]  # dx and dz of each column that could tell more


class Ray:
    """The motions that go one compass way, for an agent with one heading."""

    def __init__(self, beliefs: Beliefs, results: MoveResults, facing: Facing):
        self._beliefs, self._results, self._facing = beliefs, results, facing
        self.motions = sum(1 << motion for motion in facing)
        self.longest = max((made for made, _ in facing.values()), key=lambda made: MOTIONS[made].reach)
        self.forecasts = ByLine(beliefs.rows, self._predict_all).answer
        # Many lines come out alike, and share what is made of them.
        self._forecasts_of = cache(partial(Forecasts, self))
        self.forecast_of = cache(self._new_forecast)
        self._arrival = cache(self._new_arrival)

    def _predict_all(self, position: Position, longest: int) -> Forecasts:
        columns = self._beliefs.columns_on(position, longest)
        return self._forecasts_of(*[self._predict(columns, position, motion) for motion in self._facing])

    def _predict(self, columns: dict[Place, Terrain], position: Position, motion: int) -> Prediction:
        compass_motion, _ = self._facing[motion]
        try:
            outcome = self._beliefs.predict(columns, position, compass_motion)
        except Unknown as unknown:
            x, z = unknown.args[0]
            return motion, (x - position[0], z - position[2])
        return motion, outcome and self._results.number(motion, relative(outcome, position))

    def _new_forecast(self, *predictions: Prediction) -> Forecast:
        motions = 0
        by_end: defaultdict[tuple[Position | None, Heading], list[tuple[int, int]]] = defaultdict(list)
        for motion, number in predictions:
            if isinstance(number, int):
                motions |= 1 << motion
                _, heading = self._facing[motion]
                by_end[self._results.offset(number), heading].append((motion, number))
        arrivals = tuple(self._arrival(*end, *numbers) for end, numbers in by_end.items())
        awaited = dict.fromkeys(column for _, column in predictions if isinstance(column, tuple))
        return Forecast(motions, arrivals, tuple(awaited))

    def _new_arrival(self, offset: Position | None, heading: Heading, *numbers: tuple[int, int]) -> Arrival:
        return Arrival(offset, heading, min(self._results.weights[number] for _, number in numbers), numbers)


class Forecasts(dict[int, Forecast]):
    """What one line foretells, by the set of motions that is asked about."""

    __slots__ = ("_predictions", "_ray")

    def __init__(self, ray: Ray, *predictions: Prediction):
        self._ray, self._predictions = ray, predictions

    def __missing__(self, asked: int) -> Forecast:
        wanted = ((motion, answer) for motion, answer in self._predictions if asked >> motion & 1)
        forecast = self[asked] = self._ray.forecast_of(*wanted)
        return forecast
