"""Which prizes to collect, and in what order: the orienteering problem.

Both methods work on the costs between *stops*, the cells where prizes are had, and know nothing of life or
zombies. What they give is a set of prizes and an estimate, with which `RouteSearch` finds the real route.

`all_tours` is Held and Karp's dynamic programme over sets of prizes. Its estimates are never too high, so
trying its tours from the most promising on gives the optimum. `good_tour` is for more prizes than that can
take: cheapest insertion, improved by reversing stretches (2-opt).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import inf, isqrt
from typing import NamedTuple

import numpy as np

from .costs_to_go import costs_to_finish
from .route_search import Estimate, RouteSearch
from .routes import FINISH, TIE_BREAK

# These keep either method to seconds, and to a few hundred megabytes.
_MOST_STOPS = 300
_MOST_STOPS_TIMES_CELLS = 20_000_000
_MOST_TABLE_WORK = 2_000_000_000  # sets of prizes times stops squared
_LEAST_GAIN = 1e-6  # of a reversal; less is rounding


class Stop(NamedTuple):
    prize: int
    entries: np.ndarray  # those that collect the prize, and land in one place or a few


class Tour(NamedTuple):
    wanted: int  # a bit for each prize
    gain: float  # what they pay
    cost: float  # the estimate at the start
    estimate: Estimate


class _Distances(NamedTuple):
    to_stop: np.ndarray  # by cell, then stop
    between: np.ndarray  # by the stop left, then the stop reached
    cell_to_finish: np.ndarray
    stop_to_finish: np.ndarray


def all_tours(search: RouteSearch, weights: np.ndarray, prizes: Sequence[int]) -> Iterator[Tour]:
    """Every set of the prizes that might be had within the step limit, the most promising first."""
    most = min(_most_stops(search), isqrt(_MOST_TABLE_WORK >> len(prizes)))
    by_prize = _stops_by_prize(search, weights, prizes)
    for prize in sorted(prizes, key=lambda prize: -len(by_prize[prize])):
        if sum(map(len, by_prize.values())) > most and by_prize[prize]:  # one stop for all its places
            by_prize[prize] = [Stop(prize, np.concatenate([stop.entries for stop in by_prize[prize]]))]
    stops = [stop for prize in prizes for stop in by_prize[prize]]
    bits = np.array([1 << prizes.index(stop.prize) for stop in stops], np.int64)
    costs, steps = (_distances(search, each, stops) for each in (weights, search.steps_of(weights)))
    cost_table, step_table = (_held_karp(each, bits, len(prizes)) for each in (costs, steps))
    columns = np.arange(len(stops))

    @cache
    def after_each_stop(wanted: int) -> tuple[np.ndarray, np.ndarray]:
        left = sum(1 << index for index, prize in enumerate(prizes) if wanted >> prize & 1)
        closed = np.where(left & bits, 0.0, inf)
        return cost_table[left & ~bits, columns] + closed, step_table[left & ~bits, columns] + closed

    def estimate(cell: int, life: int, wanted: int) -> tuple[float, float]:
        if not wanted:
            return costs.cell_to_finish.item(cell), steps.cell_to_finish.item(cell)
        cost_after, steps_after = after_each_stop(wanted)
        return (
            float((costs.to_stop[cell] + cost_after).min(initial=inf)),
            float((steps.to_stop[cell] + steps_after).min(initial=inf)),
        )

    rules = search.rules
    members = np.arange(1 << len(prizes))[:, None] >> np.arange(len(prizes)) & 1
    gains = members @ np.array([rules.prizes[prize] for prize in prizes], float)
    least_costs = _from_start(costs, cost_table, bits)
    is_possible = _from_start(steps, step_table, bits) <= rules.max_steps
    if rules.items_needed and not search.has_goal_cells:
        is_possible &= (
            members @ np.array([rules.prize_items[prize] for prize in prizes]) >= rules.items_needed
        )
    possible = np.flatnonzero(is_possible)
    for each in possible[np.argsort((least_costs - gains)[possible], kind="stable")]:
        wanted = sum(1 << prize for prize, is_in in zip(prizes, members[each], strict=True) if is_in)
        yield Tour(wanted, float(gains[each]), float(least_costs[each]), estimate)


def _held_karp(distances: _Distances, bits: np.ndarray, prizes: int) -> np.ndarray:
    """By set of prizes, then stop: the least that it takes from the stop to collect the set and finish."""
    sets = np.arange(1 << prizes)
    sizes = (sets[:, None] >> np.arange(prizes) & 1).sum(axis=1)
    table = np.full((len(sets), len(bits)), inf)
    table[0] = distances.stop_to_finish
    for size in range(1, prizes + 1):
        layer = sets[sizes == size]
        for bit in np.unique(bits):
            chosen = layer[layer & bit > 0]
            for rows in np.array_split(chosen, len(chosen) // 256 + 1):  # pieces that stay in the cache
                best = table[rows]
                for first in np.flatnonzero(bits == bit):
                    np.minimum(best, table[rows ^ bit, first, None] + distances.between[:, first], out=best)
                table[rows] = best
    return table


def _from_start(distances: _Distances, table: np.ndarray, bits: np.ndarray) -> np.ndarray:
    """By set of prizes: the least that it takes to collect them all and finish."""
    sets, least = np.arange(len(table)), np.full(len(table), inf)
    least[0] = distances.cell_to_finish[0]
    for first, bit in enumerate(bits):
        chosen = sets[sets & bit > 0]
        least[chosen] = np.minimum(least[chosen], distances.to_stop[0, first] + table[chosen ^ bit, first])
    return least


def good_tour(search: RouteSearch, weights: np.ndarray, prizes: Sequence[int]) -> Tour:
    by_prize = _stops_by_prize(search, weights, prizes)
    # Cells are numbered outwards from the start, so a prize's first stop is its nearest.
    stops = [by_prize[prize][0] for prize in prizes if by_prize[prize]]
    stops = sorted(stops, key=lambda stop: -search.rules.prizes[stop.prize])[: _most_stops(search)]
    costs = _distances(search, weights, stops)
    # One more TIE_BREAK a link changes no cheapest way, and so counts the steps along it.
    dearer = _distances(search, weights + TIE_BREAK, stops)
    with np.errstate(invalid="ignore"):
        pairs = zip(dearer, costs, strict=True)
        steps = _Distances(*(np.where(less < inf, (more - less) / TIE_BREAK, inf) for more, less in pairs))
        order = _good_order(search, stops, _with_ends(costs), _with_ends(steps))

    @cache
    def ahead(wanted: int) -> tuple[int, float, float]:
        left = [stop for stop in order if wanted >> stops[stop].prize & 1]
        cost, length = (
            each.between[left[:-1], left[1:]].sum() + each.stop_to_finish[left[-1]] for each in (costs, steps)
        )
        return left[0], float(cost), float(length)

    def estimate(cell: int, life: int, wanted: int) -> tuple[float, float]:
        if not wanted:
            return costs.cell_to_finish.item(cell), steps.cell_to_finish.item(cell)
        stop, cost, length = ahead(wanted)
        return costs.to_stop.item(cell, stop) + cost, steps.to_stop.item(cell, stop) + length

    chosen = [stops[stop].prize for stop in order]
    wanted = sum(1 << prize for prize in chosen)
    return Tour(
        wanted, sum(search.rules.prizes[prize] for prize in chosen), estimate(0, 0, wanted)[0], estimate
    )


def _with_ends(distances: _Distances) -> np.ndarray:
    """`between`, with a last row for leaving the start and a last column for finishing."""
    from_start = np.append(distances.to_stop[0], distances.cell_to_finish[0])
    return np.vstack([np.column_stack([distances.between, distances.stop_to_finish]), from_start])


def _good_order(search: RouteSearch, stops: list[Stop], costs: np.ndarray, steps: np.ndarray) -> list[int]:
    """Insert stops while any fits, since far ones may pay only together. Keep the best order seen."""
    rules, end = search.rules, len(stops)
    amounts = np.array([rules.prizes[stop.prize] for stop in stops])
    items = np.array([rules.prize_items[stop.prize] if rules.items_needed else 0 for stop in stops])
    path, best, best_value = np.array([end, end]), [], -inf
    while True:
        order, before, after = path[1:-1], path[:-1], path[1:]
        value = amounts[order].sum() - costs[before, after].sum()
        has_enough = 0 < rules.items_needed <= items[order].sum()
        if value > best_value and (has_enough or search.has_goal_cells or rules.ends_by_clock):
            best, best_value = order.tolist(), value
        others = np.setdiff1d(np.arange(end), order)
        extra_cost, extra_steps = (
            each[before][:, others] + each[others][:, after].T - each[before, after][:, None]
            for each in (costs, steps)
        )
        fits = steps[before, after].sum() + extra_steps <= rules.max_steps
        if has_enough or not fits.any():
            return best
        gain_a_step = np.where(fits, (amounts[others] - extra_cost) / np.maximum(extra_steps, 1), -inf)
        gap, other = np.unravel_index(gain_a_step.argmax(), fits.shape)
        path = np.insert(path, gap + 1, others[other])
        while (shorter := _best_reversal(path, costs)) is not None:
            if steps[shorter[:-1], shorter[1:]].sum() > rules.max_steps:
                break
            path = shorter


def _best_reversal(path: np.ndarray, costs: np.ndarray) -> np.ndarray | None:
    """The path with the one stretch reversed that saves most. A way back may cost more, or not exist."""
    inner, forwards = path[1:-1], costs[path[:-1], path[1:]]
    backwards = costs[inner[1:], inner[:-1]]
    one_way = np.cumsum([0, *(backwards == inf)])
    turned = np.cumsum([0, *np.where(backwards < inf, backwards - forwards[1:-1], 0.0)])
    first, last = np.triu_indices(len(inner), 1)
    new_ends = costs[path[first], inner[last]] + costs[inner[first], path[last + 2]]
    change = new_ends - forwards[first] - forwards[last + 1] + turned[last] - turned[first]
    change[one_way[last] != one_way[first]] = inf
    if change.min(initial=0.0) > -_LEAST_GAIN:
        return None
    stretch, reversed_path = slice(first[change.argmin()] + 1, last[change.argmin()] + 2), path.copy()
    reversed_path[stretch] = path[stretch][::-1]
    return reversed_path


def _most_stops(search: RouteSearch) -> int:
    return min(_MOST_STOPS, _MOST_STOPS_TIMES_CELLS // search.model.cells)


def _stops_by_prize(search: RouteSearch, weights: np.ndarray, prizes: Sequence[int]) -> dict[int, list[Stop]]:
    entries, stops = search.entries_by_prize, {}
    for prize in prizes:
        by_landing = defaultdict(list)
        for entry in entries[prize].tolist():
            if weights.item(entry) < inf:
                by_landing[search.targets.item(entry)].append(entry)
        stops[prize] = [Stop(prize, np.array(each)) for each in by_landing.values()]
    return stops


def _distances(search: RouteSearch, weights: np.ndarray, stops: list[Stop]) -> _Distances:
    to_stop = np.full((len(weights) + 1, len(stops)), inf)  # FINISH is last, and leads nowhere
    onwards = np.where(search.targets == FINISH, inf, weights)
    for index, stop in enumerate(stops):
        targets, costs = search.targets.copy(), onwards.copy()
        targets.flat[stop.entries], costs.flat[stop.entries] = FINISH, weights.flat[stop.entries]
        to_stop[:-1, index] = costs_to_finish(targets, costs, searches=2 * len(stops))[:-1]
    to_finish = search.to_finish(weights)
    landings = [np.unique(search.targets.flat[stop.entries]) for stop in stops]
    between = np.array([to_stop[cells].min(axis=0) for cells in landings]).reshape(len(stops), len(stops))
    stops_by_entry = defaultdict(list)
    for index, stop in enumerate(stops):
        for entry in stop.entries.tolist():
            stops_by_entry[entry].append(index)
    for together in stops_by_entry.values():  # one move can collect several prizes
        between[np.ix_(together, together)] = 0.0
    return _Distances(to_stop, between, to_finish, np.array([to_finish[cells].min() for cells in landings]))
