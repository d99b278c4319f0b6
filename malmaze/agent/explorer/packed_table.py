"""A Q-table in an array. A large maze's takes twice the memory as a dictionary, and is mostly only saved."""

from collections.abc import Iterator
from math import inf, nan
from typing import NamedTuple

import numpy as np

from ...missions.world.area import Position
from ..q_learning import QTable, State


class PackedTable(NamedTuple):
    """By row: a position, the number for the rest of the state, and a value an action, nan if it has none."""

    positions: list[Position]
    numbers: list[int]
    values: np.ndarray

    def items(self) -> Iterator[tuple[State, list[float]]]:
        for position, number, row in zip(self.positions, self.numbers, self.values, strict=True):
            yield (position, number), row.tolist()

    def unpacked(self) -> QTable:
        # Equal values share one float object, since a large table has millions of them and few that differ.
        shared = {inf: nan}  # inf, unlike nan, can be looked up
        rows = self._replace(values=np.where(np.isnan(self.values), inf, self.values)).items()
        return {state: [*map(shared.setdefault, row, row, strict=True)] for state, row in rows}
