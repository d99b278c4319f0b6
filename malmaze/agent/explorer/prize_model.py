"""Which moves pay which prizes. A set of prizes is a bit mask, as in an observation.

A prize shows only the first time in an episode that it is touched. So a move that paid nothing may still hold
any prize that had been collected by then, and that is only ruled out by making the move without it.
"""

from collections import defaultdict
from collections.abc import Hashable
from math import inf

from ...missions.model.rules import Rules, bits_in
from ...missions.world.area import Position


def worth(rules: Rules, mask: int) -> float:
    return sum(rules.prizes[prize] for prize in bits_in(mask))


def wanted_prizes(rules: Rules) -> int:
    """Those that pay, as a mask."""
    return sum(1 << prize for prize, amount in enumerate(rules.prizes) if amount > 0)


def completes_the_items(rules: Rules, mask: int) -> bool:
    items = sum(rules.prize_items[prize] for prize in bits_in(mask)) if rules.items_needed else 0
    return 0 < rules.items_needed <= items


class PrizeModel:
    def __init__(self, rules: Rules):
        self._rules = rules
        self._spreads = rules.prize_spreads or (inf,) * len(rules.prizes)
        self._worth_having = wanted_prizes(rules)
        self._worth_having |= sum(1 << prize for prize, items in enumerate(rules.prize_items) if items)
        self._found: dict[Hashable, int] = defaultdict(int)
        self._ruled_out: dict[Hashable, int] = defaultdict(int)
        self._paid_at: dict[int, set[Position]] = defaultdict(set)  # by prize
        self._within_spread: dict[Position, int] = {}
        self.news = 0  # rises whenever anything is learned

    @property
    def prizes_found(self) -> int:
        return len(self._paid_at)

    def note(self, start: Position, motion: int, end: Position, had: int, has: int) -> None:
        source = self._source(start, motion, end)
        paid, lacking = has & ~had, ~has & ((1 << len(self._rules.prizes)) - 1)
        if paid & ~self._found[source] or lacking & ~self._ruled_out[source]:
            self.news += 1
        self._found[source] = (self._found[source] | paid) & ~lacking
        self._ruled_out[source] = (self._ruled_out[source] | lacking) & ~paid
        for prize in bits_in(paid):
            self._paid_at[prize].add(end)
            self._within_spread.clear()

    def known(self, start: Position, motion: int, end: Position) -> int:
        """The prizes that a move is known to pay."""
        return self._found.get(self._source(start, motion, end), 0)

    def hoped_for(self, start: Position, motion: int, end: Position) -> int:
        """The best prizes that a move could pay."""
        source = self._source(start, motion, end)
        return self._found.get(source, 0) | (self._possible_at(end) & ~self._ruled_out.get(source, 0))

    def _source(self, start: Position, motion: int, end: Position) -> Hashable:
        """What the prizes of a move depend on."""
        return end if self._rules.prizes_by_cell and end != start else (start, motion)

    def _possible_at(self, end: Position) -> int:
        if end not in self._within_spread:
            x, _, z = end
            self._within_spread[end] = sum(
                1 << prize
                for prize in bits_in(self._worth_having)
                if all(
                    max(abs(x - other_x), abs(z - other_z)) <= self._spreads[prize]
                    for other_x, _, other_z in self._paid_at.get(prize, ())
                )
            )
        return self._within_spread[end]
