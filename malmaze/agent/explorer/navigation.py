"""Getting about on the known graph quickly, and past the zombies. No proof rests on this.

These searches stop as soon as they have a decent way, so they look at few cells however large the graph is.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf

from ...missions.model.routes import FINISH
from .known_graph import KnownGraph
from .path_tree import Move
from .patrol_model import PatrolModel

Trail = dict[int, Move]  # the move by which each cell was reached
_RUN_UP = 6  # how many steps before a zombie a detour may begin
_LONGEST_BYPASS = 60  # how many steps of the way a detour may leave out
_DETOUR_STATES = 3_000
_COST_OF_A_STEP = 10.0  # saving this much is worth one more step
_GREED = 2.0  # weighted A*: how much more the distance left counts than the way so far


def way_along(graph: KnownGraph, trail: Trail, cell: int) -> list[Move]:
    moves = []
    while cell in trail:
        moves.append(trail[cell])
        cell = trail[cell] // graph.width
    return moves[::-1]


def nearest_first(graph: KnownGraph, origin: int, trail: Trail) -> Iterator[tuple[int, int]]:
    """Cells, each with its number of steps from the origin, by breadth-first search over safe moves."""
    targets, safe_cost, queue = graph.targets, graph.results.safe_cost, [(origin, 0)]
    for cell, steps in queue:
        yield cell, steps
        first = cell * graph.width
        for motion in graph.links(cell):
            target = targets[first + motion]
            if target not in trail and target not in (FINISH, origin):
                if safe_cost == inf or graph.weight(first + motion) < safe_cost:
                    trail[target] = first + motion
                    queue.append((target, steps + 1))


def head_for(graph: KnownGraph, origin: int, destination: int) -> list[Move] | None:
    """A short way, found by leaning toward the destination. FINISH stands for a goal."""
    goal = graph.outcome(graph.cheapest.came_by[FINISH]) if destination == FINISH else None
    to_x, _, to_z = aim = goal.position if goal else graph.positions[destination]
    trail: Trail = {}
    heap = [(0.0, 0.0, origin)]
    while heap:
        _, so_far, cell = heappop(heap)
        if cell == destination:
            return way_along(graph, trail, cell)
        for motion in graph.links(cell):
            move = cell * graph.width + motion
            target = graph.targets[move]
            if target not in trail and target != origin and (target != FINISH or goal):
                trail[target] = move
                x, _, z = aim if target == FINISH else graph.positions[target]
                total = so_far + 1 + graph.weight(move) / _COST_OF_A_STEP
                heappush(heap, (total + _GREED * (abs(x - to_x) + abs(z - to_z)), total, target))
    return None


def dodge(graph: KnownGraph, patrol_model: PatrolModel, step: int, way: list[Move]) -> list[Move] | None:
    """The same way with waits and detours where a zombie would be met, or None if it cannot be made safe."""
    positions, targets, visitors = graph.positions, graph.targets, patrol_model.visitors

    def is_patrolled(cell: int) -> bool:
        return cell != FINISH and positions[cell] in visitors

    index = 0
    while visitors and index < len(way):
        target = targets[way[index]]
        position = positions[target]
        if position not in visitors or target == FINISH or not patrol_model.may_catch(position, step + index):
            index += 1
            continue
        back = max(0, index - _RUN_UP)
        while back and is_patrolled(targets[way[back - 1]]):
            back -= 1
        # Rejoin where no zombie comes, or at the very end.
        rejoin = {
            targets[move]: later
            for later, move in enumerate(way[index : index + _LONGEST_BYPASS], index)
            if later == len(way) - 1 or not is_patrolled(targets[move])
        }
        detour = _detour(graph, patrol_model, way[back] // graph.width, step + back, rejoin)
        if detour is None:
            return None
        way = way[:back] + detour + way[rejoin[targets[detour[-1]]] + 1 :]
        index = back + len(detour)
    return way if step + len(way) <= graph.rules.max_steps else None


def _detour(
    graph: KnownGraph, patrol_model: PatrolModel, origin: int, step: int, rejoin: dict[int, int]
) -> list[Move] | None:
    positions = graph.positions
    if not rejoin:
        return None
    first = next(iter(rejoin))
    to_x, _, to_z = positions[origin if first == FINISH else first]
    trail: dict[tuple[int, int], Move] = {}
    heap = [(0.0, 0.0, origin, step)]
    while heap and len(trail) < _DETOUR_STATES:
        _, so_far, cell, now = heappop(heap)
        if cell in rejoin and now > step:
            moves = []
            while now > step:
                moves.append(trail[cell, now])
                cell, now = moves[-1] // graph.width, now - 1
            return moves[::-1]
        for motion in graph.links(cell):
            move = cell * graph.width + motion
            target = graph.targets[move]
            if (target, now + 1) in trail or (target == FINISH and FINISH not in rejoin):
                continue
            position = positions[cell if target == FINISH else target]
            if target == FINISH or not patrol_model.may_catch(position, now):
                trail[target, now + 1] = move
                total = so_far + 1 + graph.weight(move) / _COST_OF_A_STEP
                distance = abs(position[0] - to_x) + abs(position[2] - to_z)
                heappush(heap, (total + _GREED * distance, total, target, now + 1))
    return None
