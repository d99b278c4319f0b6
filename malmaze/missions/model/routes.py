"""Cheapest routes through a graph whose cells can be deadly at some steps.

Dijkstra's search, backwards from the finish, gives each cell's cost to go without zombies or a step limit.
A* takes that as its estimate, and searches cells and time together.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

import numpy as np

from .. import limits

FINISH = -1
TIE_BREAK = 2.0**-30  # added to every weight: of two equally cheap routes the shorter wins
Link = tuple[float, int, int]  # weight, the cell it leads to or FINISH, action
Leg = tuple[int, int]  # action, and the cell it leads to or FINISH
_WORTH_SCIPY = 60_000  # links, for which Python takes about as long as SciPy takes to load


class Route(NamedTuple):
    cost: float
    legs: list[Leg]


class Zombies(NamedTuple):
    is_guarded: Callable[[int], bool]  # by cell
    phase: Callable[[int], int]  # by step
    pause: float  # the most that it costs to wait for a step next to a guarded cell


def weight(reward: float) -> float:
    return (-reward if reward < 0 else 0.0) + TIE_BREAK


def weights_for(rewards: np.ndarray) -> np.ndarray:
    """Multiples of TIE_BREAK, so that their sums are exact and equal routes really tie."""
    weights: np.ndarray = np.minimum(rewards, 0.0)  # the rest is done in place, since the table may be large
    weights /= -TIE_BREAK
    np.rint(weights, out=weights)
    weights += 1
    weights *= TIE_BREAK
    return weights


def costs_to_finish(targets: np.ndarray, weights: np.ndarray, searches: int = 1) -> np.ndarray:
    """The least cost from each cell, and 0 at index FINISH.

    Row n of the arrays has the links out of cell n, and an infinite weight is no link. `searches` says how
    many more like this one are to come, which decides whether SciPy is worth importing.
    """
    cells = len(targets)
    is_link = (weights < inf) & (targets != np.arange(cells)[:, None])  # staying put leads nowhere
    heads, costs, counts = targets[is_link], weights[is_link], is_link.sum(axis=1)
    if len(heads) * searches < _WORTH_SCIPY:
        incoming: list[list[tuple[float, int]]] = [[] for _ in range(cells + 1)]
        tails = np.repeat(np.arange(cells), counts)
        for cell, target, cost in zip(tails.tolist(), heads.tolist(), costs.tolist(), strict=True):
            incoming[target].append((cost, cell))
        return np.array(_dijkstra(incoming))
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    heads[heads == FINISH] = cells
    rows = np.cumsum(np.concatenate([[0], counts, [0]]), dtype=np.int32)
    # Built from its rows, the matrix keeps parallel links apart. Built from pairs, it would add them up.
    graph = csr_array((costs, heads.astype(np.int32, copy=False), rows), shape=(cells + 1, cells + 1))
    backwards = graph.T.tocsr()
    del graph, heads, costs, is_link  # they are large, and the search makes copies of its own
    return np.asarray(dijkstra(backwards, indices=cells))


def _dijkstra(incoming: list[list[tuple[float, int]]]) -> list[float]:
    costs = [inf] * len(incoming)
    costs[FINISH], heap = 0.0, [(0.0, FINISH)]
    while heap:
        so_far, target = heappop(heap)
        if so_far == costs[target]:
            for cost, cell in incoming[target]:
                if so_far + cost < costs[cell]:
                    costs[cell] = so_far + cost
                    heappush(heap, (so_far + cost, cell))
    return costs


class _Arrivals:
    """The arrivals in one cell that no other makes needless. The later they are, the lower their cost.

    Each cost is counted less that of waiting from step 0, so arrivals at different steps can be compared.
    """

    __slots__ = ("_costs", "_steps")

    def __init__(self) -> None:
        self._steps: list[int] = []
        self._costs: list[float] = []

    def dominates(self, step: int, cost: float) -> bool:
        earlier = bisect_right(self._steps, step)
        return earlier > 0 and self._costs[earlier - 1] <= cost

    def add(self, step: int, cost: float) -> None:
        first = last = bisect_left(self._steps, step)
        while last < len(self._costs) and self._costs[last] >= cost:
            last += 1
        self._steps[first:last], self._costs[first:last] = [step], [cost]


def a_star(
    links_of: Callable[[int], Sequence[Link]],
    estimate_of: Callable[[int], tuple[float, float]],
    max_steps: int,
    zombies: Zombies,
    closing_cost: Callable[[int, int], float],
    below: float,
) -> Route | None:
    """A* from cell 0 over cells and time. It is exact if the costs and steps to go are never too high.

    `closing_cost` is that of ending a step in a cell. It is asked in guarded cells, and at the last step.
    """
    estimate_of, links_of, is_guarded = cache(estimate_of), cache(links_of), cache(zombies.is_guarded)
    pause = zombies.pause
    # Away from the zombies, coming later gains nothing over coming early and waiting just before them.
    arrivals: dict[int, _Arrivals | None] = {}
    earliest: dict[tuple[int, int], int] = {}  # by cell and phase
    queued: dict[tuple[int, int], float] = {}  # the least cost so far, by cell and step
    parents, actions, cells = array("q"), array("q"), list[int]()  # by state that was expanded
    heap = [(estimate_of(0)[0], 0, 0.0, -1, 0, 0)]
    while heap:
        _, negative_step, so_far, parent, action, cell = heappop(heap)
        step = -negative_step
        if cell == FINISH:
            legs = []
            while parent >= 0:
                legs.append((action, cell))
                parent, action, cell = parents[parent], actions[parent], cells[parent]
            return Route(so_far, legs[::-1])
        links = links_of(cell)
        if cell not in arrivals:
            is_near = is_guarded(cell) or any(is_guarded(target) for _, target, _ in links)
            arrivals[cell] = None if is_near or pause == inf else _Arrivals()
        if others := arrivals[cell]:
            if others.dominates(step, so_far - pause * step):
                continue
            others.add(step, so_far - pause * step)
        # A dearer way to the same state is worth having only if it leaves more steps.
        state = (cell, zombies.phase(step))
        if earliest.get(state, inf) <= step:
            continue
        earliest[state] = step
        parents.append(parent)
        actions.append(action)
        cells.append(cell)
        if len(queued) > limits.SEARCHED_STATES:
            hint = "shorten the patrols' joint period, or raise max_steps"
            limits.require_within(len(queued), limits.SEARCHED_STATES, "states searched for a route", hint)
        next_step = step + 1
        for cost, target, action in links:
            total = so_far + cost
            others = arrivals.get(target)
            if others and others.dominates(next_step, total - pause * next_step):
                continue
            if next_step == max_steps or is_guarded(target):
                total += closing_cost(target, step)
            to_go, steps_to_go = estimate_of(target)
            if (
                total + to_go < below
                and step + steps_to_go < max_steps
                and total < queued.get((target, step), inf)
            ):
                queued[target, step] = total
                heappush(heap, (total + to_go, -next_step, total, len(cells) - 1, action, target))
    return None
