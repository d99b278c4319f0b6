"""Random numbers that come out the same in Python and in compiled code.

This is Marsaglia's multiply-with-carry generator. Its state is one integer that never overflows 63 bits,
so a sweep can start a seed in nanoseconds, where a NumPy generator costs as much as a short training.
"""

WORLD, LEARNER = 1, 2
WORD_VALUES = 2**32
WORD_MASK = WORD_VALUES - 1
_MULTIPLIER = 2083801278


def seeded(seed: int, stream: int) -> int:
    """The first state. Chance in the world and a learner's choices have separate streams."""
    low = scramble((seed & 0xFFFFFFFF) ^ scramble((seed >> 32) + stream * 0x3C6EF372))
    return (scramble(low ^ scramble(stream + (seed >> 32))) >> 2 | 1) << 32 | low


def scramble(word: int) -> int:
    """An integer hash, so that neighbouring seeds give unrelated streams."""
    word &= 0xFFFFFFFF
    for _ in range(2):
        word = ((word >> 16) ^ word) * 0x45D9F3B & 0xFFFFFFFF
    return (word >> 16) ^ word


def next_random(rng: int) -> int:
    return _MULTIPLIER * (rng & WORD_MASK) + (rng >> 32)


def random_word(rng: int) -> int:
    """The random number in a state, from 0 up to WORD_VALUES."""
    return rng & WORD_MASK


def uniform(rng: int) -> float:
    return random_word(rng) / WORD_VALUES
