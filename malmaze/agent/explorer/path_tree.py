"""The shortest ways from the start, kept up to date while the graph grows.

This is Dijkstra's algorithm, restarted from the moves that are new. A way to a known cell can then be read
off the tree, with no search.
"""

from array import array
from collections.abc import Iterable
from heapq import heappop, heappush
from math import inf

from ...missions.model.actions import MOTIONS
from ...missions.model.routes import FINISH

Move = int  # cell * MOVES_A_CELL + motion
MOVES_A_CELL = len(MOTIONS)
_NO_MOVE = -1


def moves_of(cell: int) -> range:
    return range(cell * MOVES_A_CELL, (cell + 1) * MOVES_A_CELL)


class PathTree:
    def __init__(self, targets: "array[int]", weights: "array[float]"):
        self._targets, self.weights = targets, weights  # by move
        # By cell. FINISH indexes the last entry.
        self.costs = [inf]
        self.came_by = [_NO_MOVE]

    def add_cell(self) -> None:
        is_start = not self.weights
        self.weights.fromlist([inf] * MOVES_A_CELL)
        self.costs.insert(FINISH, 0.0 if is_start else inf)
        self.came_by.insert(FINISH, _NO_MOVE)

    def way_to(self, cell: int) -> list[Move] | None:
        if self.costs[cell] == inf:
            return None
        moves, came_by = [], self.came_by
        while cell:
            moves.append(move := came_by[cell])
            cell = move // MOVES_A_CELL
        return moves[::-1]

    def relax(self, moves: Iterable[Move]) -> None:
        """Take in moves that are new, or lighter than they were."""
        costs, targets, weights = self.costs, self._targets, self.weights
        heap: list[tuple[float, int]] = []
        while True:
            for move in moves:
                total, target = costs[move // MOVES_A_CELL] + weights[move], targets[move]
                if total < costs[target]:
                    costs[target], self.came_by[target] = total, move
                    if target != FINISH:
                        heappush(heap, (total, target))
            if not heap:
                return
            cost, cell = heappop(heap)
            moves = moves_of(cell) if cost == costs[cell] else ()
