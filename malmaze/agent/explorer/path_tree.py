"""The shortest ways from the start, kept up to date while the graph grows.

A way to a known cell is read off the tree, with no search. In a small graph the tree is always exact:
Dijkstra's algorithm is restarted from the moves that are new. In a large one a short cut could change the
ways to most cells, so only new cells are attached at once, and SciPy works out the whole tree now and then.
"""

from array import array
from collections.abc import Iterable
from heapq import heappop, heappush
from math import inf

import numpy as np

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
        self.costs = array("d", [inf])
        self.came_by = array("i", [_NO_MOVE])
        self.is_stale = False  # then a way may not be the shortest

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

    def relax(self, moves: Iterable[Move], in_full: bool) -> None:
        """Take in moves that are new or lighter. Unless `in_full`, a short cut is not followed up."""
        costs, targets, weights = self.costs, self._targets, self.weights
        heap: list[tuple[float, int]] = []
        while True:
            for move in moves:
                total, target = costs[move // MOVES_A_CELL] + weights[move], targets[move]
                if total < costs[target]:
                    if target != FINISH and (in_full or costs[target] == inf):
                        heappush(heap, (total, target))
                    elif target != FINISH:
                        self.is_stale = True
                    costs[target], self.came_by[target] = total, move
            if not heap:
                return
            cost, cell = heappop(heap)
            moves = moves_of(cell) if cost == costs[cell] else ()

    def refresh(self) -> None:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        nodes = len(self.costs)
        moves = np.flatnonzero(np.asarray(self.weights) < inf)
        weights = np.asarray(self.weights)[moves].astype(float, copy=False)
        sources, targets = moves // MOVES_A_CELL, np.asarray(self._targets)[moves]
        targets[targets == FINISH] = nodes - 1
        rows = np.searchsorted(sources, np.arange(nodes + 1))
        links = (weights, targets, rows.astype(np.int32))
        costs = dijkstra(csr_array(links, shape=(nodes, nodes)), indices=0)
        before, after = costs[sources], costs[targets]
        is_shortest = np.flatnonzero((before + weights == after) & (before < after))
        came_by = np.full(nodes, _NO_MOVE, np.intc)
        came_by[targets[is_shortest]] = moves[is_shortest]
        self.costs, self.came_by = array("d", costs.tobytes()), array("i", came_by.tobytes())
        self.is_stale = False
