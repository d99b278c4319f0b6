"""A fact about every block of an array, for those who ask it of many arrays."""

from collections.abc import Callable

import numpy as np

from ..world.blocks import BLOCKS, Block
from ..world.voxels import Numbers

_BLOCK_NUMBERS = 1 << 16


class BlockFact:
    """Like `by_block`, but it remembers the answer for each block state, and so takes one look-up."""

    def __init__(self, fact: Callable[[Block], int], dtype: type = bool):
        self._fact = fact
        self._is_known = np.zeros(_BLOCK_NUMBERS, bool)
        self._answers: np.ndarray = np.zeros(_BLOCK_NUMBERS, dtype)

    def __call__(self, numbers: Numbers) -> np.ndarray:
        indices = numbers.astype(np.intp)
        is_known = self._is_known.take(indices)
        if not is_known.all():
            for number in set(numbers[~is_known].tolist()):
                self._answers[number], self._is_known[number] = self._fact(BLOCKS[number]), True
        answers: np.ndarray = self._answers.take(indices)
        return answers
