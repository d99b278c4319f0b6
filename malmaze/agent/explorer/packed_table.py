"""A Q-table in an array. A large maze's takes twice the memory as a dictionary, and is mostly only saved."""

from collections.abc import Iterator
from math import inf, nan
from typing import NamedTuple

import numpy as np

from ...missions.world.area import Position
from ..q_learning import State


class PackedTable(NamedTuple):
    """By row: a position, the number for the rest of the state, and a value an action, inf if it has none."""

    positions: list[Position]
    numbers: list[int]
    values: np.ndarray

    def items(self) -> Iterator[tuple[State, list[float]]]:
        # Equal values share one float object, since a large table has millions of them and few that differ.
        shared = {inf: nan, 0.0: 0.0}  # inf, unlike nan, can be looked up
        for position, number, row in zip(self.positions, self.numbers, self.values, strict=True):
            floats = row.tolist()
            yield (position, number), [*map(shared.setdefault, floats, floats, strict=True)]
