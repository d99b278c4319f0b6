"""Q-learning and SARSA (Sutton and Barto, Reinforcement Learning, 2018, sections 6.4 and 6.5).

The step-by-step learners call these functions, and the compiled loop is built from the same ones.
"""

from ..missions.model.rng import WORD_VALUES, random_word
from .primitives import count_bits, nth_bit


def choose(ties: int, actions: int, threshold: int, rng: int) -> int:
    """Epsilon-greedy with ties broken at random. `ties` has a bit for each of the best actions."""
    candidates = (1 << actions) - 1 if random_word(rng) < threshold else ties
    # Multiplying spreads the numbers out again, so the pick does not depend on the comparison above.
    return nth_bit(candidates, random_word(random_word(rng) * 0x61C88647) * count_bits(candidates) >> 32)


def threshold_for(epsilon: float) -> int:
    return int(epsilon * WORD_VALUES)


def updated(value: float, reward: float, future: float, alpha: float, gamma: float) -> float:
    """`future` is 0 after an ending; else the next state's best value (q) or its chosen action's (sarsa)."""
    return value + alpha * (reward + gamma * future - value)


def next_epsilon(epsilon: float, runs_done: int, decay: float, decay_after: int) -> float:
    return epsilon * decay if runs_done >= decay_after else epsilon
