"""What makes generated tiles a task: a route to the goal, patrols in its way, and the goal's reward.

Routes are found by Dijkstra's algorithm. Where a zombie passes, a state is a cell at one phase of the
patrols. Anywhere else the agent can wait for any phase, so the cell alone is the state. That finds a route
whenever there is one, and without zombies the best. Whether the patrols leave any route at all is asked of
every new maze, so a plain flood fill answers that, with all of a cell's phases as the bits of one number.
"""

from heapq import heappop, heappush
from math import lcm

import numpy as np

from ...model.patrols import Patrols, lap
from ...model.rng import seeded
from ...model.step import LOST, WON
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
_NO_ROUTE = -1
_STYLE_WITH_PATROLS = 5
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
_SAFE_PHASES = (DEADLY.reshape(-1, PERIOD) == 0) @ (1 << np.arange(PERIOD, dtype=np.int64))  # by row, as bits
_ALL_PHASES = (1 << PERIOD) - 1


def make_maze(plot: Plot, origin: int, seed: int) -> int:
    """Generate a maze that can be solved, and return its start's cell."""
    plot.rng[0] = seeded(seed, _FIRST_STREAM + plot.size * 8 + plot.level)
    while True:
        start = lay_tiles(plot, origin)
        if plot.level < _STYLE_WITH_PATROLS or _guard(plot, origin, start):
            return start


def _guard(plot: Plot, origin: int, start: int) -> bool:
    """Add patrols, and tell whether there are any and the goal can still be reached."""
    for cell in range(origin, origin + plot.size * plot.stride):
        plot.guard_rows[cell] = 0
    _, route = _find_route(plot, origin, start)
    return _add_patrols(plot, route) > 0 and _can_pass(plot, origin, start)


def _can_pass(plot: Plot, origin: int, start: int) -> bool:
    """Whether any route leads past the patrols to the goal."""
    moves = plot.moves
    phases = [0] * (plot.size * plot.stride)  # at which the agent can be there, by cell less the origin
    phases[start - origin] = _ALL_PHASES
    unexplored = [start]
    while unexplored:
        cell = unexplored.pop()
        for motion in range(len(plot.shapes)):
            ahead = plot.aheads[motion]
            outcome = outcome_of(moves, plot.grid, cell, plot.shapes[motion], ahead)
            if moves.endings[outcome] == WON:
                return True
            if moves.endings[outcome] == LOST:
                continue
            target = cell + moves.distances[outcome] * ahead
            arriving, known, row = _ALL_PHASES, phases[target - origin], plot.guard_rows[target]
            if row:
                leaving = phases[cell - origin] & int(_SAFE_PHASES[row // PERIOD])
                arriving = (leaving << 1 | leaving >> (PERIOD - 1)) & _ALL_PHASES  # each is one step later
            if arriving & ~known:
                phases[target - origin] = known | arriving
                unexplored.append(target)
    return False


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
    return _NO_ROUTE, [start]


def _add_patrols(plot: Plot, route: list[int]) -> int:
    """Patrols that each would catch an agent on the route that is best without them. Returns how many."""
    steps = list(range(len(route) - 2))  # all but the last
    count = 0
    while steps and count * _ROWS_A_PATROL < plot.size:
        step = steps.pop(below(plot, len(steps)))
        count += _add_patrol(plot, route[step + 1], step)
    return count


def _add_patrol(plot: Plot, cell: int, step: int) -> bool:
    """The longest that fits through this cell and is there at this step, if any does."""
    first_way = below(plot, 4)
    room = [_count_free(plot, cell, neighbour(plot, way)) for way in range(4)]
    for length in PATROL_LENGTHS:
        for turn in range(4):
            way = (first_way + turn) % 4
            opposite = way ^ 1  # west and east are ways 0 and 1, and north and south 2 and 3
            for behind in range(length + 1):
                fits = length - behind < room[way] and behind < room[opposite]
                if fits and DEADLY[guard_row(length, behind) + step % PERIOD]:
                    ahead = neighbour(plot, way)
                    for index in range(length + 1):
                        plot.guard_rows[cell + (index - behind) * ahead] = guard_row(length, index)
                    return True
    return False


def _count_free(plot: Plot, first: int, ahead: int) -> int:
    """How many cells in a line are floor, with no patrol near them. It never looks past the map's edge."""
    for count in range(_LONGEST + 1):
        cell = first + count * ahead
        if plot.grid[cell] != FLOOR:
            return count
        for dz in range(-_PATROL_GAP, _PATROL_GAP + 1):
            for dx in range(-_PATROL_GAP, _PATROL_GAP + 1):
                if plot.guard_rows[cell + dz * plot.stride + dx]:
                    return count
    return _LONGEST + 1
