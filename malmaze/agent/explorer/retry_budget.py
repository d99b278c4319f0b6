"""How often to set out for a probe by the shortest way. Under chance, that way may need too much luck."""

from collections import Counter

from .known_graph import Probe

_TRIES = 8  # runs; a probe that still matters afterwards gets an expedition


class RetryBudget:
    def __init__(self, has_chance: bool):
        self.spent: set[Probe] = set()
        self._has_chance = has_chance
        self._tries: Counter[Probe] = Counter()
        self._tried_in_this_run: set[Probe] = set()

    def note(self, probe: Probe) -> None:
        if self._has_chance:
            self._tried_in_this_run.add(probe)

    def end_run(self) -> None:
        self._tries.update(self._tried_in_this_run)
        self.spent.update(probe for probe in self._tried_in_this_run if self._tries[probe] >= _TRIES)
        self._tried_in_this_run.clear()
