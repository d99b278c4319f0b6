"""95% percentile-bootstrap intervals over seeds.

Resampling 100,000 seeds would take longer than training them, so wherever the distribution of the resampled
statistic is known, it is drawn from directly. The tests compare each with scipy.stats.bootstrap.
"""

from functools import lru_cache
from statistics import NormalDist

import numpy as np

Interval = tuple[float, float]
_RESAMPLES, _TAILS = 2_000, (0.025, 0.975)
_MANY = 1_000  # seeds, beyond which the resampled mean is normal


def median_interval(values: np.ndarray) -> Interval:
    """Infinite values are allowed: they stand for seeds that never got there."""
    low, high = np.sort(values)[list(_middle_ranks(len(values)))]
    return float(low), float(high)


def share_interval(hits: int, count: int) -> Interval:
    low, high = (
        np.quantile(np.random.default_rng(0).binomial(count, hits / count, _RESAMPLES), _TAILS) / count
    )
    return float(low), float(high)


def mean_interval(values: np.ndarray) -> Interval:
    if len(values) > _MANY:
        margin = NormalDist().inv_cdf(_TAILS[1]) * values.std() / len(values) ** 0.5
        low, high = values.mean() - margin, values.mean() + margin
    else:
        low, high = np.quantile(values[_resamples(len(values))].mean(axis=1), _TAILS)
    return float(low), float(high)


@lru_cache(maxsize=1)
def _resamples(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(count, size=(_RESAMPLES, count))


@lru_cache(maxsize=1)
def _middle_ranks(count: int) -> tuple[int, int]:
    # The k-th smallest of n uniform draws follows Beta(k, n + 1 - k).
    k = (count + 1) // 2
    low = float(np.quantile(np.random.default_rng(0).beta(k, count + 1 - k, 10 * _RESAMPLES), _TAILS[0]))
    return int(low * count), count - 1 - int(low * count)
