"""java.util.Random, as its documentation specifies it. Malmo's seeded mazes depend on every draw."""

from collections.abc import Sequence
from math import log, sqrt

_MULTIPLIER, _MODULUS = 0x5DEECE66D, 2**48


class JavaRandom:
    def __init__(self, seed: int):
        self._state = (seed ^ _MULTIPLIER) % _MODULUS

    def below(self, bound: int) -> int:
        if bound.bit_count() == 1:
            return bound * self._bits(31) >> 31
        while (bits := self._bits(31)) - bits % bound + bound > 2**31:
            pass
        return bits % bound

    def fraction(self) -> float:
        return self._bits(24) / 2**24

    def double(self) -> float:
        return ((self._bits(26) << 27) + self._bits(27)) / 2**53

    def gaussian_pair(self) -> tuple[float, float]:
        """Two calls of nextGaussian, which uses Marsaglia's polar method."""
        while True:
            x, y = 2 * self.double() - 1, 2 * self.double() - 1
            if 0 < (square := x * x + y * y) < 1:
                scale = sqrt(-2 * log(square) / square)
                return x * scale, y * scale

    def pick[T](self, options: Sequence[T]) -> T | None:
        return options[self.below(len(options))] if options else None

    def _bits(self, count: int) -> int:
        self._state = (self._state * _MULTIPLIER + 11) % _MODULUS
        return self._state >> (48 - count)
