"""Minecraft's arithmetic: single-precision floats, and sines from a table of 65,536 angles.

The rounding shows in what an agent observes. A player who walks due west drifts along z, for one.
"""

import math
import struct

_SINGLE = struct.Struct("f")
_TABLE_SIZE = 65536


def single(value: float) -> float:
    """The nearest Java `float`."""
    rounded: float = _SINGLE.unpack(_SINGLE.pack(value))[0]
    return rounded


_RADIANS_PER_DEGREE = single(math.pi / 180)
_ENTRIES_PER_RADIAN = single(_TABLE_SIZE / math.tau)


def radians(degrees: float) -> float:
    return single(single(degrees) * _RADIANS_PER_DEGREE)


def sine_and_cosine(angle: float) -> tuple[float, float]:
    entry = single(angle * _ENTRIES_PER_RADIAN)
    return _table_entry(entry), _table_entry(single(entry + _TABLE_SIZE / 4))


def _table_entry(entry: float) -> float:
    return single(math.sin(int(entry) % _TABLE_SIZE * math.tau / _TABLE_SIZE))
