"""95% confidence intervals over seeds.

Both rest on the binomial distribution alone, so they hold at least 95% of the time however few the seeds are
and however their results are spread. A bootstrap does not: from three equal results it concludes that no
other can occur. scipy.special has all that is needed, and loads much faster than scipy.stats.
"""

from bisect import bisect_right
from math import inf

import numpy as np

Interval = tuple[float, float]
_TAIL = 0.025
FEWEST_SEEDS = 6  # fewer all fall on the same side of the median more than 5% of the time


def median_interval(values: np.ndarray) -> Interval:
    """Between two order statistics, as in the sign test. Unbounded if there are too few values.

    Infinite values are allowed: they stand for seeds that never got there.
    """
    from scipy.special import betainc  # only a sweep has to wait for it

    count = len(values)

    def chance_of_at_most(below_median: int) -> float:
        return float(betainc(count - below_median, below_median + 1, 0.5))

    rank = bisect_right(range(count), _TAIL, key=chance_of_at_most)
    if not rank:
        return -inf, inf
    ordered = np.sort(values)
    return float(ordered[rank - 1]), float(ordered[-rank])


def share_interval(hits: int, count: int) -> Interval:
    """The exact binomial interval of Clopper and Pearson (1934)."""
    from scipy.special import betaincinv

    low = betaincinv(hits, count - hits + 1, _TAIL) if hits else 0
    high = betaincinv(hits + 1, count - hits, 1 - _TAIL) if hits < count else 1
    return float(low), float(high)
