"""How often to set out for a probe by the shortest way. Under chance, that way may need too much luck."""

from collections import Counter

from .path_tree import Move

_TRIES = 8  # runs; a probe that still matters afterwards gets an expedition


class RetryBudget:
    def __init__(self, has_chance: bool):
        self.spent: set[Move] = set()
        self._has_chance = has_chance
        self._tries: Counter[Move] = Counter()
        self._tried_in_this_run: set[Move] = set()

    def note(self, probe: Move) -> None:
        if self._has_chance:
            self._tried_in_this_run.add(probe)

    def end_run(self) -> None:
        self._tries.update(self._tried_in_this_run)
        self.spent.update(probe for probe in self._tried_in_this_run if self._tries[probe] >= _TRIES)
        self._tried_in_this_run.clear()
