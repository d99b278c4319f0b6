"""Cheapest routes through a graph whose cells can be deadly at some steps.

A* searches cells and time together. Its estimate is each cell's cost to go without zombies or a step limit,
from costs_to_go.py.

Most of the work is in telling which arrivals in a cell are needless (dominance). Coming early is as good as
coming late, since one can wait just before the zombies. Coming late is as good as coming early, since one can
wait until the zombies are back where they were; but that uses up steps. So the search first counts on steps
to spare, and begins again without that rule if it comes to the step limit.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

import numpy as np

from .. import limits

FINISH = -1
TIE_BREAK = 2.0**-30  # added to every weight: of two equally cheap routes the shorter wins
Link = tuple[float, int, int]  # weight, the cell it leads to or FINISH, action
Leg = tuple[int, int]  # action, and the cell it leads to or FINISH


class Route(NamedTuple):
    cost: float
    legs: list[Leg]


class Zombies(NamedTuple):
    is_guarded: Callable[[int], bool]  # by cell
    phase: Callable[[int], int]  # by step
    pause: float  # the most that it costs to wait for a step next to a guarded cell
    period: int  # what is safe at one step is safe this many steps later


def weight(reward: float) -> float:
    return (-reward if reward < 0 else 0.0) + TIE_BREAK


def into_weights(rewards: np.ndarray) -> np.ndarray:
    """Overwrite a table of rewards, which may be large, with weights.

    They are multiples of TIE_BREAK, so that their sums are exact and equal routes really tie.
    """
    weights: np.ndarray = np.minimum(rewards, 0.0, out=rewards)
    weights /= -TIE_BREAK
    np.rint(weights, out=weights)
    weights += 1
    weights *= TIE_BREAK
    return weights


class _OutOfSteps(Exception):
    """A search that counted on steps to spare has come to the step limit."""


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
    zombies = zombies._replace(is_guarded=cache(zombies.is_guarded))
    search = partial(_search, cache(links_of), cache(estimate_of), max_steps, zombies, closing_cost, below)
    if zombies.pause < inf and zombies.period < max_steps:
        with suppress(_OutOfSteps):
            return search(has_steps_to_spare=True)
    return search(has_steps_to_spare=False)


def _search(
    links_of: Callable[[int], Sequence[Link]],
    estimate_of: Callable[[int], tuple[float, float]],
    max_steps: int,
    zombies: Zombies,
    closing_cost: Callable[[int, int], float],
    below: float,
    has_steps_to_spare: bool,
) -> Route | None:
    is_guarded, _, pause, period = zombies
    cheapest: dict[int, tuple[int, float]] = {}  # the step and the cost of the first arrival, by cell
    # Away from the zombies, coming later gains nothing over coming early and waiting just before them.
    arrivals: dict[int, _Arrivals | None] = {}
    # A cell and a step make one number, which takes less room than a pair.
    earliest: dict[int, int] = {}  # by cell and phase
    queued: dict[int, float] = {}  # the least cost so far, by cell and step
    parents, actions, cells = array("q"), array("q"), list[int]()  # by state that was expanded
    heap = [(estimate_of(0)[0], 0, 0.0, -1, 0, 0)]
    while heap:
        _, negative_step, so_far, parent, action, cell = heappop(heap)
        step = -negative_step
        if has_steps_to_spare and step + estimate_of(cell)[1] >= max_steps:
            raise _OutOfSteps
        if cell == FINISH:
            legs = []
            while parent >= 0:
                legs.append((action, cell))
                parent, action, cell = parents[parent], actions[parent], cells[parent]
            return Route(so_far, legs[::-1])
        if has_steps_to_spare and not is_guarded(cell):
            later, least = cheapest.setdefault(cell, (step, so_far))
            if later > step and least + pause * ((step - later) % period) < so_far:
                continue
        links = links_of(cell)
        if cell not in arrivals:
            is_near = is_guarded(cell) or any(is_guarded(target) for _, target, _ in links)
            arrivals[cell] = None if is_near or pause == inf else _Arrivals()
        if others := arrivals[cell]:
            if others.dominates(step, so_far - pause * step):
                continue
            others.add(step, so_far - pause * step)
        # A dearer way to the same state is worth having only if it leaves more steps.
        state = cell * max_steps + zombies.phase(step)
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
        parent, negative_step = len(cells) - 1, -next_step  # which all its entries in the heap share
        for cost, target, action in links:
            total = so_far + cost
            others = arrivals.get(target)
            if others and others.dominates(next_step, total - pause * next_step):
                continue
            if is_guarded(target) or (next_step == max_steps and not has_steps_to_spare):
                total += closing_cost(target, step)
            to_go, steps_to_go = estimate_of(target)
            if (
                total + to_go < below
                and (has_steps_to_spare or step + steps_to_go < max_steps)
                and total < queued.get(target * max_steps + step, inf)
            ):
                queued[target * max_steps + step] = total
                heappush(heap, (total + to_go, negative_step, total, parent, action, target))
    return None
