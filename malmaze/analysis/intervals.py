"""95% confidence intervals over seeds.

Both rest on the binomial distribution alone, so they hold at least 95% of the time however few the seeds are
and however their results are spread. A bootstrap does not: from three equal results it concludes that no
other can occur. The distribution is summed here, since SciPy takes as long to load as a small
sweep takes.
"""

from bisect import bisect_right
from functools import lru_cache
from math import exp, inf, isqrt, lgamma, log, log1p

import numpy as np

Interval = tuple[float, float]
_TAIL = 0.025
_HALVINGS = 55  # of an interval within 0 to 1, after which a float has no more digits
FEWEST_SEEDS = 6  # fewer all fall on the same side of the median more than 5% of the time


def median_interval(values: np.ndarray) -> Interval:
    """Between two order statistics, as in the sign test. Unbounded if there are too few values.

    Infinite values are allowed: they stand for seeds that never got there.
    """
    rank = _rank_of_bound(len(values))
    if not rank:
        return -inf, inf
    ordered = np.sort(values)
    return float(ordered[rank - 1]), float(ordered[-rank])


def share_interval(hits: int, count: int) -> Interval:
    """The exact binomial interval of Clopper and Pearson (1934)."""
    return 1 - _highest_share(count - hits, count), _highest_share(hits, count)


@lru_cache
def _rank_of_bound(count: int) -> int:
    return bisect_right(range(count // 2), _TAIL, key=lambda below: _chance_of_at_most(below, count, 0.5))


@lru_cache(maxsize=4096)
def _highest_share(hits: int, count: int) -> float:
    """The share at which so few hits become as unlikely as the tail."""
    if hits == count:
        return 1.0
    low, high = hits / count, 1.0
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if _chance_of_at_most(hits, count, middle) > _TAIL else (low, middle)
    return low


def _chance_of_at_most(hits: int, count: int, share: float) -> float:
    """For hits below the mean. Terms more than twelve standard deviations further down add nothing."""
    ways = lgamma(count + 1) - lgamma(hits + 1) - lgamma(count - hits + 1)
    exactly = exp(ways + hits * log(share) + (count - hits) * log1p(-share))
    fewer = np.arange(hits, max(0, hits - 6 * isqrt(count) - 6), -1)
    ratios = fewer / (count - fewer + 1) * ((1 - share) / share)  # of each term to the one above it
    return exactly * (1 + float(ratios.cumprod().sum()))
