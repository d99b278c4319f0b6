"""Q-learning and SARSA (Sutton and Barto, Reinforcement Learning, 2018, sections 6.4 and 6.5).

The step-by-step learners call these functions, and the compiled loop is built from the same ones.
"""

from collections.abc import Sequence

import numpy as np


def greedy(values: Sequence[float] | np.ndarray, first: int, actions: int) -> tuple[float, int]:
    """The highest of a state's values, and a bit for each action that has it."""
    best = values[first]
    for action in range(1, actions):
        best = max(best, values[first + action])
    ties = 0
    for action in range(actions):
        ties |= (values[first + action] == best) << action
    return best, ties


def choose(ties: int, actions: int, epsilon: float, draw: float) -> int:
    """Epsilon-greedy with ties broken at random, from one uniform draw."""
    if draw < epsilon:
        return int(draw / epsilon * actions)
    if ties & (ties - 1):
        for _ in range(int((draw - epsilon) / (1 - epsilon) * count_bits(ties))):
            ties &= ties - 1
    return count_bits((ties & -ties) - 1)


def count_bits(bits: int) -> int:
    return bits.bit_count()


def updated(value: float, reward: float, future: float, alpha: float, gamma: float) -> float:
    """`future` is 0 after an ending; else the next state's best value (q) or its chosen action's (sarsa)."""
    return value + alpha * (reward + gamma * future - value)


def next_epsilon(epsilon: float, runs_done: int, decay: float, decay_after: int) -> float:
    return epsilon * decay if runs_done >= decay_after else epsilon
