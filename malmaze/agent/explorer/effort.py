"""How often to set out for a probe. Under chance, the way there may need more luck than it is worth."""

from collections import Counter
from collections.abc import Iterable

from .chart import Probe

_CASUAL_TRIES, _DOGGED_TRIES = 8, 2_000  # runs
_NEGLIGIBLE_SHARE = 0.002  # of the expected reward


class Effort:
    def __init__(self, has_chance: bool):
        self.spent: set[Probe] = set()
        self.abandoned: set[Probe] = set()  # though they could matter
        self._has_chance = has_chance
        self._tries: Counter[Probe] = Counter()
        self._tried_in_this_run: set[Probe] = set()
        self._important: set[Probe] = set()

    def note(self, probe: Probe) -> None:
        if self._has_chance:
            self._tried_in_this_run.add(probe)

    def end_run(self) -> None:
        self._tries.update(self._tried_in_this_run)
        self.spent.update(
            each for each in self._tried_in_this_run if self._tries[each] >= self._allowance(each)
        )
        self._tried_in_this_run.clear()

    def weigh(self, counted_on: dict[Probe, float], value: float, stake: float) -> None:
        """Try harder for the probes at which losing `stake` would move a policy's value, or abandon them."""
        important, ignored = [], 0.0
        for probe in sorted(counted_on, key=counted_on.__getitem__):
            ignored += counted_on[probe] * stake
            if ignored > _NEGLIGIBLE_SHARE * abs(value):
                important.append(probe)
        self.insist_on(probe for probe in important if counted_on[probe] * _DOGGED_TRIES > 1)
        self.abandoned |= self.spent.intersection(important)

    def insist_on(self, probes: Iterable[Probe]) -> None:
        self._important.update(probes)
        self.spent = {probe for probe in self.spent if self._tries[probe] >= self._allowance(probe)}

    def _allowance(self, probe: Probe) -> int:
        return _DOGGED_TRIES if probe in self._important else _CASUAL_TRIES
