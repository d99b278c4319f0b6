"""A maze as a Markov decision process, in plain arrays.

The exact solver makes one of the true maze, and the explorer one of what it has learned. A state is a cell,
the life that is left, the prizes that have been collected, and the step. Where the agent has a heading, each
heading at a position is a cell of its own, so nothing that works on cells needs to know of headings.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..world.area import Position
from .patrols import Patrols
from .rules import Rules


class Model(NamedTuple):
    """The arrays are indexed by motion, then cell. Episodes start in cell 0."""

    rules: Rules
    positions: Sequence[Position]  # read only where there are zombies
    patrols: Patrols
    targets: np.ndarray  # a cell, or ENDED
    payoffs: np.ndarray  # without the prizes
    wins: np.ndarray  # whether the motion ends on a goal
    damage: np.ndarray | None = None  # None where nothing hurts
    prizes: Mapping[tuple[int, int], Sequence[int]] = {}  # by motion and cell: indices into `rules.prizes`

    @property
    def cells(self) -> int:
        return int(self.targets.shape[1])

    @property
    def has_history(self) -> bool:
        """Whether a step can depend on life or on what has been collected."""
        return self.damage is not None or bool(self.prizes)

    def guards(self) -> list[tuple[int, int, int]]:
        """Each cell that a zombie passes, the length of its lap, and a step of the lap that is deadly."""
        if not self.patrols.laps:
            return []
        return [
            (cell, length, step)
            for cell, position in enumerate(self.positions)
            for length, deadly in self.patrols.guards.get(position, ())
            for step in deadly
        ]
