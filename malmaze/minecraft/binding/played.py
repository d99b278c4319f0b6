"""The outline of a mission that a script has played."""

from math import floor
from typing import NamedTuple

Cell = tuple[int, int, int]
_ROUNDING = 1e-3  # feet that rest on a block may be reported a hair below its top


class PlayedMission(NamedTuple):
    reward: float  # of all dimensions
    ending: str  # Malmo's description
    path: list[Cell]  # the feet's cells, one for each change; live, only where the script observes its stats


def extend_path(path: list[Cell], x: float, y: float, z: float) -> None:
    cell = floor(x), floor(y + _ROUNDING), floor(z)
    if not path or path[-1] != cell:
        path.append(cell)
