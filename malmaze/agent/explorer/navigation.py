"""Getting about on the known graph quickly. No proof rests on this.

These searches stop as soon as they have a decent way, so they look at few cells however large the graph is.
"""

from collections.abc import Iterator
from heapq import heappop, heappush

from ...missions.model.routes import FINISH
from .known_graph import KnownGraph
from .path_tree import Move

Trail = dict[int, Move]  # the move by which each cell was reached
COST_OF_A_STEP = 10.0  # saving this much is worth one more step
GREED = 2.0  # weighted A*: how much more the distance left counts than the way so far


def way_along(graph: KnownGraph, trail: Trail, cell: int) -> list[Move]:
    moves = []
    while cell in trail:
        moves.append(trail[cell])
        cell = trail[cell] // graph.width
    return moves[::-1]


def nearest_first(graph: KnownGraph, origin: int, trail: Trail) -> Iterator[tuple[int, int]]:
    """Cells, each with its number of steps from the origin, by breadth-first search over safe moves."""
    queue, seen = [(origin, 0)], {origin, FINISH}
    targets, numbers, width = graph.targets, graph.result_numbers, graph.width
    weights, safe_cost = graph.results.weights, graph.results.safe_cost
    yield origin, 0
    for cell, steps in queue:
        for move, target in enumerate(targets[cell * width : (cell + 1) * width], cell * width):
            if target not in seen and weights[numbers[move]] < safe_cost:
                seen.add(target)
                trail[target] = move
                queue.append((target, steps + 1))
                yield target, steps + 1


def head_for(graph: KnownGraph, origin: int, destination: int) -> list[Move] | None:
    """A short way, found by leaning toward the destination. FINISH stands for a goal."""
    goal = graph.outcome(graph.cheapest.came_by[FINISH]) if destination == FINISH else None
    to_x, _, to_z = aim = goal.position if goal else graph.positions[destination]
    trail: Trail = {}
    heap = [(0.0, 0.0, origin)]
    positions, numbers, weights = graph.positions, graph.result_numbers, graph.results.weights
    while heap:
        _, so_far, cell = heappop(heap)
        if cell == destination:
            return way_along(graph, trail, cell)
        for target, move in graph.links(cell, except_to=trail).items():
            if target != origin and (target != FINISH or goal):
                trail[target] = move
                x, _, z = aim if target == FINISH else positions[target]
                total = so_far + 1 + weights[numbers[move]] / COST_OF_A_STEP
                heappush(heap, (total + GREED * (abs(x - to_x) + abs(z - to_z)), total, target))
    return None
