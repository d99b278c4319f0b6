"""What a learner is told of how prizes are had. None of it says where one is."""

from collections.abc import Collection, Hashable
from math import inf

import numpy as np

from .movement import HAZARD, Outcome
from .transitions import Transitions

_PICK_UP_SPREAD = 2  # an item is picked up from the columns on either side of it


def describe_prizes(
    table: Transitions, prizes: Collection[Hashable], first_touch: Outcome
) -> tuple[bool, tuple[float, ...]]:
    """`Rules.prizes_by_cell` and `Rules.prize_spreads`."""
    if not prizes:
        return False, ()
    at_start = {key for key, _ in first_touch.prizes if key in prizes}
    paid_at: dict[Hashable, set[tuple[int, int]]] = {key: set() for key in prizes}
    on_arrival: dict[tuple[int, int, int], set[Hashable]] = {}
    is_by_cell = not at_start
    for start, _, outcome in table:
        if outcome.ending == HAZARD:
            continue
        paid = {key for key, _ in outcome.prizes if key in prizes}
        for key in paid:
            paid_at[key].add(outcome.position[::2])
        if outcome.position != start and on_arrival.setdefault(outcome.position, paid) != paid:
            is_by_cell = False
    spreads = [inf if key in at_start else _spread(paid_at[key]) for key in prizes]
    return is_by_cell, tuple(spreads)


def without_prizes(outcome: Outcome, prizes: Collection[Hashable]) -> Outcome:
    return outcome._replace(
        payoff=outcome.payoff - sum(amount for key, amount in outcome.prizes if key in prizes)
    )


def _spread(places: set[tuple[int, int]]) -> float:
    """Only its kind is told: one column, a few side by side, or anywhere."""
    spread = np.ptp(list(places), axis=0).max()
    return 0 if not spread else _PICK_UP_SPREAD if spread <= _PICK_UP_SPREAD else inf
