"""Small operations on rows and bits. compiled_primitives.py gives each its machine instructions."""

from collections.abc import Sequence

import numpy as np


def greedy(values: Sequence[float] | np.ndarray, first: int, count: int) -> tuple[float, int]:
    """The highest of `count` values from `first` on, and a bit for each value that equals it."""
    row = list(values[first : first + count])
    best, ties = max(row), 0
    if row.count(best) == 1:  # as it mostly is
        return best, 1 << row.index(best)
    for index, value in enumerate(row):
        if value == best:
            ties |= 1 << index
    return best, ties


def highest(values: Sequence[float] | np.ndarray, first: int, count: int) -> float:
    return max(values[first : first + count])


def total(values: Sequence[float] | np.ndarray, first: int, count: int) -> float:
    """Folded in halves, as a processor adds fastest. Both loops must add in one order, to round alike."""
    row, odd_ones = list(values[first : first + count]), []
    while len(row) > 1:
        half = len(row) // 2
        odd_ones += row[2 * half :]
        row = [row[index] + row[half + index] for index in range(half)]
    result = row[0]
    for value in odd_ones:
        result += value
    return result


def count_bits(bits: int) -> int:
    return bits.bit_count()


def nth_bit(bits: int, skipped: int, width: int) -> int:
    """The position of the lowest bit that is set, once `skipped` of them have been passed over.

    Only the lowest `width` bits may be set, which makes the compiled form quicker.
    """
    for _ in range(skipped):
        bits &= bits - 1
    return count_bits((bits & -bits) - 1)
