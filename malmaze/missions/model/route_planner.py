"""The best route through a model, if chance could be chosen.

Each hard part is first left out, and put back only if the route that is found runs into it.

Life: the cheapest route for an agent that cannot die is nearly always one that a mortal survives. If it is
not, the costs to go are worked out for each amount of life.

Penalties that are paid once: branch and bound. The best route is found as if they were free. If it touches
one, the problem splits in two: that penalty may not be touched, or it is paid in advance.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

import numpy as np

from .. import limits
from .costs_to_go import costs_to_finish
from .decision_process import Model
from .route_search import OutOfEffort, RouteSearch
from .routes import FINISH, TIE_BREAK, Route
from .rules import FULL_LIFE, bits_in
from .tours import Tour, all_tours, good_tour

_TOLERANCE = 1e-7  # smaller gains are rounding, or a step's TIE_BREAK


class Plan(NamedTuple):
    route: Route | None
    is_exact: bool  # else it is the best that was found
    is_short_of_life: bool = (
        False  # a better route may be open to an agent that heals, as the model never does
    )


def plan_route(model: Model) -> Plan:
    search = RouteSearch(model)
    del model  # unless the caller keeps it, the searches can have its memory
    plan = _PrizeSearch(search).run() if search.model.prizes else _without_prizes(search)
    if plan.route is None:
        return plan
    legs = [(move // search.maze.variants, cell) for move, cell in plan.route.legs]
    return plan._replace(route=Route(plan.route.cost, legs))


def _without_prizes(search: RouteSearch) -> Plan:
    weights = search.weights
    to_go, steps = search.costs_and_steps_to_finish()
    cheapest = search.find(weights, lambda cell, life, _: (to_go.item(cell), steps.item(cell)), mortal=False)
    if cheapest is None or search.replay(cheapest):
        return Plan(cheapest, is_exact=True)
    by_life = [to_go] * (FULL_LIFE + 1) if search.can_end_anywhere else _costs_by_life(search)
    route = search.find(weights, lambda cell, life, _: (by_life[life].item(cell), steps.item(cell)))
    is_dearer = route is None or _cost_of(route) > _cost_of(cheapest) + _TOLERANCE
    return Plan(route, is_exact=True, is_short_of_life=is_dearer)


def _cost_of(route: Route) -> float:
    """Without each step's TIE_BREAK, since a route that is only longer is no worse."""
    return route.cost - TIE_BREAK * len(route.legs)


def _costs_by_life(search: RouteSearch) -> Sequence[np.ndarray]:
    """Life never rises. So a move that hurts leads to a cost that is known already, as if it finished."""
    damage = search.arrays.damage.reshape(search.targets.shape)
    hurts = damage > 0
    by_life = np.full((FULL_LIFE + 1, search.model.cells + 1), inf)
    targets, weights = np.where(hurts, FINISH, search.targets), search.weights.copy()
    landings, costs, losses = search.targets[hurts], weights[hurts], damage[hurts]
    for life in range(1, FULL_LIFE + 1):
        weights[hurts] = costs + by_life[np.maximum(life - losses, 0), landings]
        by_life[life] = costs_to_finish(targets, weights, searches=FULL_LIFE)
    return list(by_life)


class _PrizeSearch:
    """A route's score is what its prizes pay, less its cost."""

    def __init__(self, search: RouteSearch):
        self._search, self._amounts = search, search.rules.prizes
        self._entries = search.entries_by_prize
        items = search.rules.prize_items or (0,) * len(self._amounts)
        met = [prize for prize, entries in enumerate(self._entries) if len(entries)]
        self._useful = [prize for prize in met if self._amounts[prize] > 0 or items[prize]]
        self._penalties = {prize for prize in met if self._amounts[prize] < 0 and not items[prize]}
        self._best: Route | None = None
        self._score = -inf

    def run(self) -> Plan:
        search = self._search
        if len(self._useful) <= limits.EXACT_PRIZES:
            with suppress(OutOfEffort):
                self._allow_effort()
                self._branch_and_bound()
                return Plan(self._best, is_exact=True, is_short_of_life=search.has_run_out_of_life)
        # A penalty is paid once, which lies between paying for every touch and paying for none.
        charged = self._charged({prize: -self._amounts[prize] for prize in self._penalties})
        guesses = [charged, search.weights] if self._penalties else [charged]
        if search.arrays.damage.any():  # a tour knows nothing of life, so one is made that costs none
            guesses.append(np.where(search.arrays.damage.reshape(charged.shape) > 0, inf, charged))
        for weights in guesses:
            with suppress(OutOfEffort):
                self._allow_effort()
                self._try(weights, [good_tour(search, weights, self._useful)], floor=-inf)
        search.effort = inf
        return Plan(self._best or _without_prizes(search).route, is_exact=False)

    def _allow_effort(self) -> None:
        search = self._search
        search.effort = limits.PRIZE_STATES + (search.rules.max_steps if search.rules.ends_by_clock else 0)

    def _branch_and_bound(self) -> None:
        search, shares = self._search, self._shares()
        # Each problem has the score that it cannot beat, negated, and the barred and the prepaid penalties.
        problems: list[tuple[float, tuple[int, ...], tuple[int, ...]]] = [(-inf, (), ())]
        while problems and -problems[0][0] > self._score + _TOLERANCE:
            _, barred, prepaid = heappop(problems)
            unpaid = {prize: share for prize, share in shares.items() if prize not in prepaid}
            weights = self._charged(unpaid | dict.fromkeys(barred, inf))
            paid = -sum(self._amounts[prize] for prize in prepaid)
            tours = all_tours(search, weights, self._useful)
            bound, collected = self._try(weights, tours, floor=self._score + paid)
            touched = self._penalties.intersection(bits_in(collected)).difference(prepaid)
            if touched:
                worst = min(touched, key=self._amounts.__getitem__)
                heappush(problems, (paid - bound, (*barred, worst), prepaid))
                heappush(problems, (paid - bound, barred, (*prepaid, worst)))
            search.effort -= self._effort_of_tables()

    def _try(self, weights: np.ndarray, tours: Iterable[Tour], floor: float) -> tuple[float, int]:
        """The best score above `floor` by these weights, and what its route collects."""
        collected = 0
        for tour in tours:
            below = tour.gain - floor - _TOLERANCE
            if tour.cost >= below:
                break
            if route := self._search.find(weights, tour.estimate, tour.wanted, below):
                replayed = self._search.replay(route)
                assert replayed, "the search takes the same steps as the replay"
                floor, (score, collected) = tour.gain - route.cost, replayed
                if score > self._score:
                    self._best, self._score = route, score
        return floor, collected

    def _shares(self) -> dict[int, float]:
        """What can be charged for every touch of a penalty without ever charging more than it.

        Unless it has to pass time, a best route enters no cell twice between one prize and the next.
        """
        search = self._search
        if search.model.patrols.guards or search.rules.ends_by_clock:
            return {}
        return {
            prize: -self._amounts[prize] / (len(self._useful) + 1)
            for prize in self._penalties
            if len(np.unique(np.maximum(search.targets.flat[self._entries[prize]], FINISH))) == 1
        }

    def _charged(self, charges: dict[int, float]) -> np.ndarray:
        weights = self._search.weights.copy()
        for prize, charge in charges.items():
            weights.flat[self._entries[prize]] += np.floor(charge / TIE_BREAK) * TIE_BREAK
        return weights

    def _effort_of_tables(self) -> float:
        """Roughly how many states a search makes in the time that one problem's tables take."""
        prizes = len(self._useful)
        return (prizes + 1) * (10 + self._search.model.cells / 100) + (1 << prizes) / 16
