"""What makes generated tiles a task: a route to the goal, patrols in its way, and the goal's reward.

Routes are found by Dijkstra's algorithm. Where a zombie passes, a state is a cell at one phase of the
patrols. Anywhere else the agent can wait for any phase, so the cell alone is the state. That finds a route
whenever there is one, and without zombies the best.
"""

from heapq import heappop, heappush
from math import lcm

import numpy as np

from ...model.patrols import Patrols, lap
from ...model.rng import seeded
from ...model.step import LOST
from .landscape import lay_tiles
from .plot import Plot, below, neighbour
from .tile_moves import FLOOR, GOAL, outcome_of

PATROL_LENGTHS = (6, 4, 3, 2, 1)
PERIOD = lcm(*(2 * length for length in PATROL_LENGTHS))
_LONGEST = max(PATROL_LENGTHS)
_ROWS_A_PATROL = 5
_PATROL_GAP = 2  # tiles between one patrol and the next, in which the agent can wait
_REWARD_STEP = 100
_FIRST_STREAM = 16  # of random numbers; those below it are the world's and the learner's
NO_ROUTE = -1
_UNREACHED = 2**62


def guard_row(length: int, index: int) -> int:
    """Where the phases of the cell so far along a patrol begin in DEADLY. Row 0 is for unguarded cells."""
    return (length * (_LONGEST + 1) + index) * PERIOD


def straight_patrol(length: int) -> Patrols:
    """Along x, from 0."""
    return Patrols([lap([(0, 0), (length, 0)], lambda place: (place[0], 0, 0))])


def _deadly_phases() -> np.ndarray:
    deadly = np.zeros(guard_row(_LONGEST + 1, 0), np.uint8)
    for length in PATROL_LENGTHS:
        patrol = straight_patrol(length)
        for index in range(length + 1):
            row = guard_row(length, index)
            deadly[row : row + PERIOD] = [patrol.catches((index, 0, 0), step) for step in range(PERIOD)]
    return deadly


DEADLY = _deadly_phases()


def make_maze(plot: Plot, origin: int, seed: int) -> int:
    """Generate a maze that can be solved, and return its start's cell."""
    plot.rng[0] = seeded(seed, _FIRST_STREAM + plot.size * 8 + plot.level)
    while True:
        start = lay_tiles(plot, origin)
        if plot.level < 5 or _guard(plot, origin, start):
            return start


def _guard(plot: Plot, origin: int, start: int) -> bool:
    """Add patrols, and tell whether there are any and the goal can still be reached."""
    for cell in range(origin, origin + plot.size * plot.stride):
        plot.guard_rows[cell] = 0
    _, route = _find_route(plot, origin, start)
    return _add_patrols(plot, route) > 0 and _find_route(plot, origin, start)[0] != NO_ROUTE


def goal_reward(plot: Plot, origin: int, start: int) -> int:
    """Twice the route's cost leaves room for chance and for detours."""
    return -(-2 * _find_route(plot, origin, start)[0] // _REWARD_STEP) * _REWARD_STEP


def _find_route(plot: Plot, origin: int, start: int) -> tuple[int, list[int]]:
    """Its cost and, in a maze without zombies, its cells from the start to the goal."""
    moves, cells = plot.moves, plot.size * plot.stride
    best, previous = [_UNREACHED] * cells, [start] * cells  # by cell less the origin
    phases_done = [0] * cells  # as bits
    queue = [(0, 0, start)]
    best[start - origin] = 0
    while queue:
        cost, steps, cell = heappop(queue)
        if plot.grid[cell] == GOAL:
            route = [cell]
            while route[-1] != start:
                route.append(previous[route[-1] - origin])
            return cost, route[::-1]
        is_guarded = plot.guard_rows[cell] != 0
        phase_bit = 1 << steps % PERIOD if is_guarded else 1
        if phases_done[cell - origin] & phase_bit:
            continue
        phases_done[cell - origin] |= phase_bit
        for motion in range(len(plot.shapes)):
            ahead = plot.aheads[motion]
            outcome = outcome_of(moves, plot.grid, cell, plot.shapes[motion], ahead)
            ending = moves.endings[outcome]
            if ending == LOST:
                continue
            target = cell + moves.distances[outcome] * ahead
            total = cost + plot.costs[motion] - (0 if ending else int(moves.payoffs[outcome]))
            row = plot.guard_rows[target]
            if row:
                for waits in range(1 if is_guarded else PERIOD):  # a wait costs 1
                    is_done = phases_done[target - origin] >> (steps + waits + 1) % PERIOD & 1
                    if not (is_done or DEADLY[row + (steps + waits) % PERIOD]):
                        heappush(queue, (total + waits, steps + waits + 1, target))
            elif total < best[target - origin]:
                best[target - origin], previous[target - origin] = total, cell
                heappush(queue, (total, steps + 1, target))
    return NO_ROUTE, [start]


def _add_patrols(plot: Plot, route: list[int]) -> int:
    """Patrols that each would catch an agent on the route that is best without them. Returns how many."""
    steps = list(range(len(route) - 2))  # all but the last
    count = 0
    while steps and count * _ROWS_A_PATROL < plot.size:
        step = steps.pop(below(plot, len(steps)))
        count += _add_patrol(plot, route[step + 1], step)
    return count


def _add_patrol(plot: Plot, cell: int, step: int) -> bool:
    first_way = below(plot, 4)
    for length in PATROL_LENGTHS:
        for way in range(first_way, first_way + 4):
            ahead = neighbour(plot, way % 4)
            for behind in range(length + 1):
                catches = DEADLY[guard_row(length, behind) + step % PERIOD]
                if (
                    catches
                    and _is_free(plot, cell, ahead, length - behind)
                    and _is_free(plot, cell, -ahead, behind)
                ):
                    for index in range(length + 1):
                        plot.guard_rows[cell + (index - behind) * ahead] = guard_row(length, index)
                    return True
    return False


def _is_free(plot: Plot, first: int, ahead: int, length: int) -> bool:
    """Whether a line of cells is floor, with no patrol near it. It never looks past the map's edge."""
    for index in range(length + 1):
        cell = first + index * ahead
        if plot.grid[cell] != FLOOR:
            return False
        for dz in range(-_PATROL_GAP, _PATROL_GAP + 1):
            for dx in range(-_PATROL_GAP, _PATROL_GAP + 1):
                if plot.guard_rows[cell + dz * plot.stride + dx]:
                    return False
    return True
