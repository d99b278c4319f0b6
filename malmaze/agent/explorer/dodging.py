"""Making a way safe from the zombies, with waits and detours. No proof rests on this."""

from functools import cache
from heapq import heappop, heappush
from itertools import count

from ...missions.model.routes import FINISH
from .known_graph import KnownGraph
from .navigation import COST_OF_A_STEP, GREED
from .path_tree import Move
from .patrol_model import PatrolModel

_RUN_UP = 6  # how many steps before a zombie a detour may begin
_LONGEST_BYPASS = 60  # how many steps of the way a detour may leave out
_DETOUR_STATES = 3_000
_DETOURS_KEPT = 2_000


class Dodger:
    def __init__(self, graph: KnownGraph, patrol_model: PatrolModel):
        self._graph, self._patrol_model = graph, patrol_model
        self._patrolled: set[int] = set()  # cells
        self._moves_from_patrolled: set[Move] = set()
        self._sorted_out = self._visited = 0  # how many cells were looked at, and positions patrolled by then
        # Episodes set out along the same ways, and so meet the same zombies at the same steps.
        # So a detour is kept, by the move that it leaves out first, and when.
        self._detours: dict[tuple[Move, int], list[Move]] = {}

    def dodge(self, step: int, way: list[Move]) -> list[Move] | None:
        """The same way, begun at this step, without meeting a zombie; or None if it cannot be made safe."""
        graph, targets, patrolled = self._graph, self._graph.targets, self._patrolled_cells()
        # Most ways leave no patrolled cell, and then only their last move can meet a zombie.
        index = max(0, len(way) - 1) if self._moves_from_patrolled.isdisjoint(way) else 0
        while index < len(way):
            if targets[way[index]] not in patrolled or self._is_safe(way[index], step + index):
                index += 1
                continue
            back = max(0, index - _RUN_UP)
            while back and targets[way[back - 1]] in patrolled:
                back -= 1
            # Rejoin where no zombie comes, or at the very end.
            rejoin = {
                targets[move]: later
                for later, move in enumerate(way[index : index + _LONGEST_BYPASS], index)
                if later == len(way) - 1 or targets[move] not in patrolled
            }
            detour = self._detour(way[back], step + back, rejoin)
            if detour is None:
                return None
            way = way[:back] + detour + way[rejoin[targets[detour[-1]]] + 1 :]
            index = back + len(detour)
        return way if step + len(way) <= graph.rules.max_steps else None

    def _patrolled_cells(self) -> set[int]:
        positions, visitors = self._graph.positions, self._patrol_model.visitors
        if len(visitors) != self._visited:  # a zombie has come somewhere new
            self._visited, self._sorted_out = len(visitors), 0
        for cell in range(self._sorted_out if visitors else len(positions), len(positions)):
            if positions[cell] in visitors:
                self._patrolled.add(cell)
                self._moves_from_patrolled.update(self._graph.moves_of(cell))
        self._sorted_out = len(positions)
        return self._patrolled

    def _is_safe(self, move: Move, step: int) -> bool:
        target = self._graph.targets[move]
        return target == FINISH or not self._patrol_model.may_catch(self._graph.positions[target], step)

    def _detour(self, instead_of: Move, step: int, rejoin: dict[int, int]) -> list[Move] | None:
        detour = self._detours.get((instead_of, step))
        if (
            detour
            and self._graph.targets[detour[-1]] in rejoin
            and all(map(self._is_safe, detour, count(step)))
        ):
            return detour
        detour = self._search(instead_of // self._graph.width, step, rejoin) if rejoin else None
        if detour and self._graph.is_large:  # in a small graph, a better one may be known by the next time
            if len(self._detours) >= _DETOURS_KEPT:
                self._detours.clear()
            self._detours[instead_of, step] = detour
        return detour

    def _search(self, origin: int, step: int, rejoin: dict[int, int]) -> list[Move] | None:
        """Weighted A* over cells and time, toward the first cell at which the way can be rejoined."""
        graph, first = self._graph, next(iter(rejoin))
        to_x, _, to_z = graph.positions[origin if first == FINISH else first]
        trail: dict[tuple[int, int], Move] = {}
        heap = [(0.0, 0.0, origin, step)]
        links_of = cache(graph.links)  # it comes to a cell at many steps
        while heap and len(trail) < _DETOUR_STATES:
            _, so_far, cell, now = heappop(heap)
            if cell in rejoin and now > step:
                moves = []
                while now > step:
                    moves.append(trail[cell, now])
                    cell, now = moves[-1] // graph.width, now - 1
                return moves[::-1]
            for target, move in links_of(cell).items():
                if (target, now + 1) in trail or (target == FINISH and FINISH not in rejoin):
                    continue
                if self._is_safe(move, now):
                    trail[target, now + 1] = move
                    x, _, z = graph.positions[cell if target == FINISH else target]
                    total = so_far + 1 + graph.weight(move) / COST_OF_A_STEP
                    heappush(heap, (total + GREED * (abs(x - to_x) + abs(z - to_z)), total, target, now + 1))
        return None
