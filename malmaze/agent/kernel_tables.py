"""The arrays that the compiled loop works in. They are made without numba."""

from typing import NamedTuple

import numpy as np

# All that one seed's training has to remember between two steps. What indexes an array is unsigned, which
# spares numba's check for a negative index.
LANE = np.dtype(
    [
        ("trial", np.uint32),  # which of the log's seeds this is
        ("episode", np.uint32),  # the next to be written to the log
        ("episodes_done", np.uint32),  # in the whole training, which may have filled earlier logs
        ("step", np.uint32),
        ("phase", np.uint32),  # of the zombies
        ("cell", np.uint32),
        ("row", np.uint32),  # of the current state
        ("first_state", np.uint32),  # these four mark the lane's share of the QTables
        ("first_row", np.uint32),
        ("last_row", np.uint32),
        ("first_slot", np.uint32),
        ("life", np.int64),
        ("collected", np.int64),
        ("world_rng", np.int64),
        ("total", np.float64),  # the episode's reward so far
        # The rest is what an update rule knows as `agent`.
        ("rng", np.int64),
        ("epsilon", np.float64),
        ("threshold", np.int64),
        ("next_action", np.uint32),
        ("listed", np.int64),
    ],
    align=True,
)


class QTables(NamedTuple):
    """The Q-tables of all lanes. Rows are handed out as states are met, and row 0 has the initial values."""

    lanes: np.ndarray
    row_of: np.ndarray  # where a row begins in `values`, by the lane's first state + a state of the Layout
    states: np.ndarray  # by row
    values: np.ndarray  # the rows, end to end
    slots: np.ndarray  # the rule's list, from the lane's first slot on


class Log(NamedTuple):
    """By seed, then episode."""

    rewards: np.ndarray
    endings: np.ndarray
    steps: np.ndarray
    starts: np.ndarray  # this and the moves are kept only for a single seed
    moves: np.ndarray  # those of the FlatMaze, end to end
    policy_rewards: np.ndarray  # by seed, unless moves are kept; NaN without a route


class Workspace(NamedTuple):
    """The compiled loop cannot allocate. `seen` and `arriving` are all zero between two policies."""

    seen: np.ndarray  # by time * places + place
    queue: np.ndarray  # the states that have been seen
    occupied: np.ndarray  # the places in which an episode can be before this step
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


def new_log(seeds: int, episodes: int, moves: int = 0) -> Log:
    shape = (seeds, episodes)
    return Log(
        rewards=np.empty(shape),
        endings=np.empty(shape, np.int8),
        steps=np.empty(shape, np.int32),
        starts=np.empty(episodes if moves else 0, np.int32),
        moves=np.empty(moves, np.uint8),
        policy_rewards=np.empty(seeds),
    )


class Shape(NamedTuple):
    """What is fixed when a loop is compiled, so that the compiler can drop the rules that are not in play."""

    actions: int
    variants: int
    has_zombies: bool
    has_history: bool
    keeps_moves: bool
