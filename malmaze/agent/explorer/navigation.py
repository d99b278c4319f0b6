"""Getting about on the known graph quickly, and past the zombies. No proof rests on this."""

from collections.abc import Iterator
from heapq import heappop, heappush

from ...missions.model.routes import FINISH, Leg
from .known_graph import KnownGraph
from .patrol_model import PatrolModel

Trail = dict[int, tuple[int, int]]  # each cell's predecessor and the action from it
_RUN_UP = 6  # how many steps before a zombie a detour may begin
_DETOUR_STATES = 3_000


def legs_from(trail: Trail, cell: int) -> list[Leg]:
    legs = []
    while cell in trail:
        previous, action = trail[cell]
        legs.append((action, cell))
        cell = previous
    return legs[::-1]


def nearest_first(graph: KnownGraph, origin: int, trail: Trail) -> Iterator[tuple[int, int]]:
    """Cells, each with its number of steps from the origin."""
    queue = [(origin, 0)]
    for cell, steps in queue:
        yield cell, steps
        for cost, target, action in graph.links[cell]:
            if target not in trail and target not in (origin, FINISH) and cost < graph.safe_cost:
                trail[target] = (cell, action)
                queue.append((target, steps + 1))


def head_for(graph: KnownGraph, origin: int, destination: int) -> list[Leg] | None:
    """A short way, found by leaning toward the destination."""
    to_x, _, to_z = graph.positions[destination]
    trail: Trail = {}
    heap = [(0.0, 0.0, origin)]
    while heap:
        _, so_far, cell = heappop(heap)
        if cell == destination:
            return legs_from(trail, cell)
        for cost, target, action in graph.links[cell]:
            if target not in trail and target not in (origin, FINISH):
                trail[target] = (cell, action)
                x, _, z = graph.positions[target]
                total = so_far + 1 + cost / 10
                heappush(heap, (total + 2 * (abs(x - to_x) + abs(z - to_z)), total, target))
    return None


def dodge(
    graph: KnownGraph, patrol_model: PatrolModel, origin: int, step: int, legs: list[Leg]
) -> list[Leg] | None:
    """The same way with waits and detours where a zombie would be met, or None if it cannot be made safe."""
    positions, visitors = graph.positions, patrol_model.visitors
    index = 0
    while visitors and index < len(legs):
        target = legs[index][1]
        if (
            target == FINISH
            or positions[target] not in visitors
            or not patrol_model.may_catch(positions[target], step + index)
        ):
            index += 1
            continue
        back = max(0, index - _RUN_UP)
        while back and positions[legs[back - 1][1]] in visitors:
            back -= 1
        # Rejoin where no zombie comes, or at the very end.
        rejoin = {
            cell: later
            for later, (_, cell) in enumerate(legs[index : index + 60], index)
            if later == len(legs) - 1 or positions[cell] not in visitors
        }
        detour = _detour(graph, patrol_model, legs[back - 1][1] if back else origin, step + back, rejoin)
        if detour is None:
            return None
        legs = legs[:back] + detour + legs[rejoin[detour[-1][1]] + 1 :]
        index = back + len(detour)
    return legs if step + len(legs) <= graph.rules.max_steps else None


def _detour(
    graph: KnownGraph, patrol_model: PatrolModel, origin: int, step: int, rejoin: dict[int, int]
) -> list[Leg] | None:
    positions = graph.positions
    if not rejoin:
        return None
    first = next(iter(rejoin))
    to_x, _, to_z = positions[origin if first == FINISH else first]
    trail: dict[tuple[int, int], tuple[int, int]] = {}
    heap = [(0.0, 0.0, origin, step)]
    while heap and len(trail) < _DETOUR_STATES:
        _, so_far, cell, now = heappop(heap)
        if cell in rejoin and now > step:
            legs = []
            while now > step:
                previous, action = trail[cell, now]
                legs.append((action, cell))
                cell, now = previous, now - 1
            return legs[::-1]
        for cost, target, action in graph.links[cell]:
            if (target, now + 1) in trail or (target == FINISH and FINISH not in rejoin):
                continue
            position = positions[cell if target == FINISH else target]
            if target == FINISH or not patrol_model.may_catch(position, now):
                trail[target, now + 1] = (cell, action)
                total = so_far + 1 + cost / 10
                distance = abs(position[0] - to_x) + abs(position[2] - to_z)
                heappush(heap, (total + 2 * distance, total, target, now + 1))
    return None
