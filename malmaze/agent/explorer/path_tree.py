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

from ...missions.model.costs_to_go import sparse_links
from ...missions.model.routes import FINISH

Move = int  # cell * width + motion
_NO_MOVE = -1


class PathTree:
    def __init__(self, width: int, targets: array[int], numbers: array[int], weights: list[float]):
        self._width = width
        self._targets, self._numbers = targets, numbers  # by move
        self._weights = weights  # by the number of a move's result
        # By cell. FINISH indexes the last entry.
        self.costs = array("d", [inf])
        self.came_by = array("i", [_NO_MOVE])
        self.is_stale = False  # then a way may not be the shortest
        self._refreshed_at = 0  # cells

    def add_cell(self) -> None:
        is_start = len(self.costs) == 1
        self.costs.insert(FINISH, 0.0 if is_start else inf)
        self.came_by.insert(FINISH, _NO_MOVE)

    def way_to(self, cell: int) -> list[Move] | None:
        if self.costs[cell] == inf:
            return None
        moves, came_by, width = [], self.came_by, self._width
        while cell:
            moves.append(move := came_by[cell])
            cell = move // width
        return moves[::-1]

    def relax(self, moves: Iterable[Move], in_full: bool) -> None:
        """Take in moves that are new or lighter. Unless `in_full`, a short cut is not followed up."""
        costs, width = self.costs, self._width
        targets, numbers, weights = self._targets, self._numbers, self._weights
        heap: list[tuple[float, int]] = []
        self.is_stale |= not in_full
        while True:
            for move in moves:
                total, target = costs[move // width] + weights[numbers[move]], targets[move]
                if total < costs[target]:
                    costs[target], self.came_by[target] = total, move
                    if in_full and target != FINISH:
                        heappush(heap, (total, target))
            if not heap:
                return
            cost, cell = heappop(heap)
            moves = range(cell * width, (cell + 1) * width) if cost == costs[cell] else ()

    def refresh_if_grown(self, factor: float) -> None:
        if len(self.costs) > self._refreshed_at * factor:
            self.refresh()

    def refresh(self) -> None:
        self._refreshed_at = len(self.costs)
        if not self.is_stale:
            return
        from scipy.sparse.csgraph import dijkstra

        nodes, width = len(self.costs), self._width
        numbers, by_number = np.asarray(self._numbers).reshape(-1, width), np.array(self._weights)
        targets = np.asarray(self._targets).reshape(-1, width)
        is_link = (by_number < inf)[numbers] & (targets != np.arange(nodes - 1)[:, None])
        links = sparse_links(targets, is_link, by_number[numbers[is_link]])
        costs = dijkstra(links, indices=0)
        # A move is on a shortest way if it gets to its target at the least cost.
        links.data += np.repeat(costs, np.diff(links.indptr))
        is_shortest = links.data == costs[links.indices]
        came_by = np.full(nodes, _NO_MOVE, np.intc)
        came_by[links.indices[is_shortest]] = np.flatnonzero(is_link)[is_shortest]
        self.costs, self.came_by = array("d", costs.tobytes()), array("i", came_by.tobytes())
        self.is_stale = False
