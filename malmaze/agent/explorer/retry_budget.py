"""How often to set out for a probe by the shortest way. Under chance, that way may need too much luck."""

from collections import Counter
from collections.abc import Callable

from .path_tree import Move

_TRIES = 8  # episodes; a probe that still matters afterwards is left to the audit


class RetryBudget:
    def __init__(self) -> None:
        self.spent: set[Move] = set()
        self._tries: Counter[Move] = Counter()
        self._tried_in_this_run: set[Move] = set()

    def note(self, probe: Move) -> None:
        self._tried_in_this_run.add(probe)

    def end_run(self, is_untried: Callable[[Move], bool]) -> None:
        for probe in filter(is_untried, self._tried_in_this_run):
            self._tries[probe] += 1
            if self._tries[probe] >= _TRIES:
                self.spent.add(probe)
        self._tried_in_this_run.clear()
