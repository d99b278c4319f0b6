"""The least cost from every cell to the finish, by Dijkstra's search backwards from there.

Row n of `targets` and of `weights` has the links out of cell n, and an infinite weight is no link. A result
has one entry more than there are cells: the 0 at index FINISH. SciPy searches a large graph, and plain Python
one that is done before SciPy would have loaded.
"""

from heapq import heappop, heappush
from math import inf
from typing import Any

import numpy as np

from .routes import FINISH

_WORTH_SCIPY = 60_000  # links, for which Python takes about as long as SciPy takes to load


def costs_to_finish(targets: np.ndarray, weights: np.ndarray, searches: int = 1) -> np.ndarray:
    """`searches` says how many like this one are to come, which decides whether SciPy is worth importing."""
    is_link = _is_link(targets, weights)
    if np.count_nonzero(is_link) * searches < _WORTH_SCIPY:
        return _by_python(targets, weights, is_link)
    return _by_scipy(_backwards(targets, weights, is_link))


def costs_and_steps_to_finish(targets: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least cost, and the fewest steps, which may be those of another route."""
    is_link = _is_link(targets, weights)
    if np.count_nonzero(is_link) < _WORTH_SCIPY:
        return _by_python(targets, weights, is_link), _by_python(targets, np.ones(weights.shape), is_link)
    graph = _backwards(targets, weights, is_link)
    costs = _by_scipy(graph)
    graph.data[:] = 1.0
    return costs, _by_scipy(graph)


def _is_link(targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    is_link: np.ndarray = weights < inf
    is_link &= targets != np.arange(len(targets))[:, None]  # staying put leads nowhere
    return is_link


def _by_python(targets: np.ndarray, weights: np.ndarray, is_link: np.ndarray) -> np.ndarray:
    incoming: list[list[tuple[float, int]]] = [[] for _ in range(len(targets) + 1)]
    links = zip(
        is_link.nonzero()[0].tolist(), targets[is_link].tolist(), weights[is_link].tolist(), strict=True
    )
    for cell, target, cost in links:
        incoming[target].append((cost, cell))
    costs = [inf] * len(incoming)
    costs[FINISH], heap = 0.0, [(0.0, FINISH)]
    while heap:
        so_far, target = heappop(heap)
        if so_far == costs[target]:
            for cost, cell in incoming[target]:
                if so_far + cost < costs[cell]:
                    costs[cell] = so_far + cost
                    heappush(heap, (so_far + cost, cell))
    return np.array(costs)


def sparse_links(targets: np.ndarray, is_link: np.ndarray, values: np.ndarray) -> Any:
    """A sparse matrix whose row n has the links out of cell n, with a value each. The finish is last."""
    from scipy.sparse import csr_array

    cells = len(targets)
    heads = targets[is_link].astype(np.int32, copy=False)
    heads[heads == FINISH] = cells
    rows = np.cumsum(np.concatenate([[0], is_link.sum(axis=1), [0]]), dtype=np.int32)
    # Built from its rows, the matrix keeps parallel links apart. Built from pairs, it would add them up.
    return csr_array((values, heads, rows), shape=(cells + 1, cells + 1))


def _backwards(targets: np.ndarray, weights: np.ndarray, is_link: np.ndarray) -> Any:
    """A sparse matrix whose row n has the links into cell n."""
    width = targets.shape[1]
    # Turning the matrix round copies it. So until then a link has its column's number, a byte, for a weight.
    columns = np.broadcast_to(np.arange(width, dtype=np.min_scalar_type(width)), targets.shape)
    graph = sparse_links(targets, is_link, columns[is_link]).T.tocsr()
    graph.data = weights[graph.indices, graph.data].astype(float, copy=False)
    return graph


def _by_scipy(backwards: Any) -> np.ndarray:
    from scipy.sparse.csgraph import dijkstra

    return np.asarray(dijkstra(backwards, indices=backwards.shape[0] - 1))
