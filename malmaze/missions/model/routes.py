"""Cheapest routes through a graph whose cells can be deadly at some steps.

The exact solver searches the true graph, and the explorer the graph of what it has learned.
"""

from collections.abc import Callable, Collection, Sequence
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

from .. import limits

FINISH = -1
TIE_BREAK = 2.0**-30  # added to every weight: of two equally cheap routes the shorter wins
Link = tuple[float, int, int]  # weight, the cell it leads to or FINISH, action
Leg = tuple[int, int]  # action, and the cell it leads to or FINISH


class Route(NamedTuple):
    cost: float
    legs: list[Leg]


def weight(reward: float) -> float:
    return (-reward if reward < 0 else 0.0) + TIE_BREAK


def distances_to_finish(links: Sequence[Sequence[Link]]) -> tuple[list[float], list[float]]:
    """The least cost and the fewest steps from each cell, without zombies. FINISH indexes the last entry."""
    incoming: list[list[tuple[float, int]]] = [[] for _ in range(len(links) + 1)]
    for cell, outgoing in enumerate(links):
        for cost, target, _ in outgoing:
            incoming[target].append((cost, cell))
    costs = [inf] * len(links) + [0.0]
    steps = costs.copy()
    heap = [(0.0, FINISH)]
    while heap:
        so_far, target = heappop(heap)
        if so_far == costs[target]:
            for cost, cell in incoming[target]:
                if so_far + cost < costs[cell]:
                    costs[cell] = so_far + cost
                    heappush(heap, (so_far + cost, cell))
    queue = [FINISH]
    for target in queue:
        for _, cell in incoming[target]:
            if steps[cell] == inf:
                steps[cell] = steps[target] + 1
                queue.append(cell)
    return costs, steps


def _dearest_pause(links: Sequence[Sequence[Link]], guarded: Collection[int]) -> float:
    """The most that it costs to stay for a step in a cell from which a guarded one can be entered."""
    return max(
        (
            min((cost for cost, target, _ in outgoing if target == cell), default=inf)
            for cell, outgoing in enumerate(links)
            if cell not in guarded and any(link[1] in guarded for link in outgoing)
        ),
        default=0.0,
    )


def cheapest_route(
    links: Sequence[Sequence[Link]],
    max_steps: int,
    guarded: Collection[int],
    catches: Callable[[int, int], bool],
    phase: Callable[[int], int],
    below: float = inf,
) -> Route | None:
    """A* from cell 0 over cells and time. Only guarded cells catch, and equal phases have equal futures."""
    to_go, steps_to_go = distances_to_finish(links)
    pause = _dearest_pause(links, guarded) if guarded else inf
    arrivals: dict[int, list[tuple[int, float]]] = {}
    earliest: dict[tuple[int, int], int] = {}
    queued: dict[tuple[int, int], float] = {}
    trail: list[tuple[int, Leg]] = []
    heap = [(to_go[0], 0, 0.0, -1, (0, 0))]
    while heap:
        _, negative_step, so_far, parent, leg = heappop(heap)
        step, cell = -negative_step, leg[1]
        if cell == FINISH:
            legs = []
            while parent >= 0:
                legs.append(leg)
                parent, leg = trail[parent]
            return Route(so_far, legs[::-1])
        # A dearer way to the same state is worth having only if it leaves more steps.
        state = (cell, phase(step))
        if earliest.get(state, inf) <= step:
            continue
        earliest[state] = step
        # Away from the zombies, coming later gains nothing over coming early and waiting just before them.
        if pause < inf and cell not in guarded and not any(link[1] in guarded for link in links[cell]):
            others = arrivals.setdefault(cell, [])
            if any(early <= step and paid + pause * (step - early) <= so_far for early, paid in others):
                continue
            others.append((step, so_far))
        trail.append((parent, leg))
        if len(queued) > limits.SEARCHED_STATES:
            hint = "shorten the patrols' joint period, or raise max_steps"
            limits.require_within(len(queued), limits.SEARCHED_STATES, "states searched for a route", hint)
        for cost, target, action in links[cell]:
            total = so_far + cost
            if (
                total + to_go[target] < below
                and step + steps_to_go[target] < max_steps
                and total < queued.get((target, step), inf)
                and not (target in guarded and catches(target, step))
            ):
                queued[target, step] = total
                heappush(heap, (total + to_go[target], -step - 1, total, len(trail) - 1, (action, target)))
    return None
