"""Which moves have become known, after news of some columns or of a move that was tried.

A ray that cannot be predicted yet waits for the column that could tell more, and is looked at again only when
there is news of that column. What was tried goes before what is predicted.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from ...missions.model.actions import MOTIONS
from ...missions.model.movement import Outcome
from ...missions.world.area import Place, Position
from .beliefs import Beliefs
from .move_results import MoveResults
from .path_tree import Move
from .rays import Facing, Forecast, Heading, Ray
from .tried import Tried


class Forecaster:
    """It reads the known graph's own lists by cell, and the graph enters each forecast before the next."""

    def __init__(
        self,
        beliefs: Beliefs,
        tried: Tried,
        results: MoveResults,
        facing: dict[Heading, Facing],
        width: int,
        cells: tuple[list[Position], list[Heading], list[int]],
    ):
        self._tried, self._results, self._facing, self._width = tried, results, facing, width
        self._positions, self._headings, self._unknown = cells
        self._rays = {
            heading: [Ray(beliefs, results, way) for way in _by_way(motions)]
            for heading, motions in facing.items()
        }
        self._waiting: defaultdict[Place, list[tuple[int, Ray]]] = defaultdict(list)
        self._cells_seen = 0
        self._forecast_of = cache(self._new_forecast)

    def news(self, places: Iterable[Place], probes: Iterable[Move]) -> Iterator[tuple[int, Forecast]]:
        """Cells, each with a forecast of some of its unknown moves."""
        positions, unknown, waiting = self._positions, self._unknown, self._waiting
        for probe in probes:
            cell, motion = divmod(probe, self._width)
            if forecast := self._as_tried(cell, motion):
                yield cell, forecast
        pending: list[tuple[int, Ray]] = []
        if self._cells_seen < len(positions):
            yield from self._take_up_new_cells(pending)
        for place in places:
            pending += waiting.pop(place, ())
        while pending:
            cell, ray = question = pending.pop()
            if asked := unknown[cell] & ray.motions:
                x, _, z = position = positions[cell]
                forecast = ray.forecasts(position, ray.longest)[asked]
                if forecast.motions:
                    yield cell, forecast
                    if self._cells_seen < len(positions):
                        yield from self._take_up_new_cells(pending)
                for dx, dz in forecast.awaited:
                    questions = waiting[x + dx, z + dz]
                    if question not in questions:
                        questions.append(question)

    def _take_up_new_cells(self, pending: list[tuple[int, Ray]]) -> Iterator[tuple[int, Forecast]]:
        while (cell := self._cells_seen) < len(self._positions):
            self._cells_seen += 1
            heading = self._headings[cell]
            pending += [(cell, ray) for ray in self._rays[heading]]
            for motion in self._facing[heading] if self._positions[cell] in self._tried else ():
                if forecast := self._as_tried(cell, motion):
                    yield cell, forecast

    def _as_tried(self, cell: int, motion: int) -> Forecast | None:
        heading = self._headings[cell]
        outcome = self._tried.result(self._positions[cell], self._facing[heading][motion][0])
        if outcome and self._unknown[cell] >> motion & 1:
            return self._forecast_of(heading, motion, outcome)
        return None

    def _new_forecast(self, heading: Heading, motion: int, outcome: Outcome) -> Forecast:
        (ray,) = (each for each in self._rays[heading] if each.motions >> motion & 1)
        return ray.forecast_of((motion, self._results.number(motion, outcome)))


def _by_way(facing: Facing) -> Iterable[Facing]:
    by_way: dict[str, Facing] = {}
    for motion, (made, after) in facing.items():
        # A motion that goes nowhere meets only its own column, which is on every line.
        by_way.setdefault(MOTIONS[made].direction or "west", {})[motion] = made, after
    return by_way.values()
