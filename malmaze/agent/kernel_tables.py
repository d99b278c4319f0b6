"""The arrays that the compiled loop works in. They are made without numba."""

from typing import NamedTuple

import numpy as np

_SMALL_NUMBERS = ("trial", "run", "runs_done", "life", "step", "phase", "next_action", "listed")
_NUMBERS = ("cell", "collected", "row", "rng", "world_rng", "threshold")
_TABLE_PLACES = ("first_state", "first_row", "last_row", "first_slot")
LANE = np.dtype(  # 128 bytes: two cache lines, and a power of two to index by
    [(name, np.int32) for name in _SMALL_NUMBERS]
    + [(name, np.int64) for name in _NUMBERS + _TABLE_PLACES]
    + [("total", float), ("epsilon", float)]
)


class QTables(NamedTuple):
    """The Q-tables of all lanes. Rows are handed out as states are met, and row 0 has the initial values."""

    lanes: np.ndarray
    row_of: np.ndarray  # where a row begins in `values`, by the lane's first state + a state of the Layout
    states: np.ndarray  # by row
    values: np.ndarray  # the rows, end to end
    slots: np.ndarray  # the rule's list, from the lane's first slot on


class Log(NamedTuple):
    """By seed, then run."""

    rewards: np.ndarray
    endings: np.ndarray
    steps: np.ndarray
    starts: np.ndarray
    moves: np.ndarray  # of a single lane: the moves of the FlatMaze, end to end
    policy_rewards: np.ndarray  # by seed, unless moves are kept; NaN without a route


class Workspace(NamedTuple):
    """The compiled loop cannot allocate. `seen` and `arriving` are all zero between two policies."""

    seen: np.ndarray  # by time * places + place
    queue: np.ndarray  # the states that have been seen
    occupied: np.ndarray  # the places in which a run can be before this step
    chances: np.ndarray  # of each of those
    reached: np.ndarray  # the places in which it can be after this step
    arriving: np.ndarray  # by place: the chance of that


def new_workspace(places: int, period: int) -> Workspace:
    states = places * (period + 1)
    return Workspace(
        seen=np.zeros(states, bool),
        queue=np.empty(states, np.int64),
        occupied=np.empty(places, np.int64),
        chances=np.empty(places),
        reached=np.empty(places, np.int64),
        arriving=np.zeros(places),
    )
