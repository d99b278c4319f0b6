"""The tabular learners' update rules. Sections are those of Sutton and Barto, Reinforcement Learning, 2018.

Each rule learns from one step: in the state whose row begins at `here`, `action` paid `reward` and led to the
row at `following`, or to TERMINAL. A truncated episode has not reached a terminal state, so its last step
still looks ahead.

The step-by-step learners call these functions and the compiled loop inlines them, so they keep to what numba
compiles without allocating. All rows lie end to end in `table.values`. A row begins with the values that the
agent acts on, one an action. A rule that needs more numbers for each action has further columns of that width
after them, and may keep a list of places in `table.slots`. `agent` holds what else changes from step to step.
"""

from typing import Any, NamedTuple

from ..missions.model.rng import WORD_VALUES, next_random, random_word
from .primitives import count_bits, greedy, highest, nth_bit, total

TERMINAL = -1  # in place of a row
UNDECIDED = -1  # as `agent.next_action`
FAINTEST_TRACE = 1e-3  # fainter ones are dropped, so that a step's work does not grow with the episode
_GOLDEN_RATIO = 0x61C88647  # as the multiplier of Fibonacci hashing


class Rates(NamedTuple):
    epsilon: float
    alpha: float
    gamma: float
    epsilon_decay: float
    decay_after: int
    min_epsilon: float
    own: tuple[Any, ...] = ()  # the settings that only one rule has


def q_learning(
    table: Any, agent: Any, rates: Rates, actions: int, here: int, action: int, reward: float, following: int
) -> None:
    """Look ahead to the best action (Watkins, 1989; section 6.5)."""
    future = 0.0 if following == TERMINAL else highest(table.values, following, actions)
    move_towards(table.values, here + action, reward + rates.gamma * future, rates.alpha)


def sarsa(
    table: Any, agent: Any, rates: Rates, actions: int, here: int, action: int, reward: float, following: int
) -> None:
    """Choose the next action now, and look ahead to that one (Rummery and Niranjan, 1994; section 6.4)."""
    future = 0.0
    if following != TERMINAL:
        agent.next_action = epsilon_greedy(table.values, agent, actions, following)
        future = table.values[following + agent.next_action]
    move_towards(table.values, here + action, reward + rates.gamma * future, rates.alpha)


def expected_sarsa(
    table: Any, agent: Any, rates: Rates, actions: int, here: int, action: int, reward: float, following: int
) -> None:
    """Look ahead to the mean over the epsilon-greedy policy's choices (John, 1994; section 6.6)."""
    future = 0.0
    if following != TERMINAL:
        mean = total(table.values, following, actions) / actions
        best = highest(table.values, following, actions)
        future = best + agent.epsilon * (mean - best)
    move_towards(table.values, here + action, reward + rates.gamma * future, rates.alpha)


def double_q(
    table: Any, agent: Any, rates: Rates, actions: int, here: int, action: int, reward: float, following: int
) -> None:
    """Of two estimates, one picks the best action and the other values it (van Hasselt, 2010; section 6.7).

    The estimates are the second and third columns, and the agent acts on their mean.
    """
    values, coin = table.values, random_below(agent, 2)
    picker, judge = (1 + coin) * actions, (2 - coin) * actions
    future = 0.0
    if following != TERMINAL:
        _, ties = greedy(values, following + picker, actions)
        best = nth_bit(ties, random_below(agent, count_bits(ties)), actions)
        future = values[following + judge + best]
    slot = here + action
    move_towards(values, slot + picker, reward + rates.gamma * future, rates.alpha)
    values[slot] = (values[slot + picker] + values[slot + judge]) / 2


def q_lambda(
    table: Any, agent: Any, rates: Rates, actions: int, here: int, action: int, reward: float, following: int
) -> None:
    """Pass the error back to the greedy steps that led here (Watkins, 1989; section 12.10).

    The second column holds replacing eligibility traces: in each state only the latest action has one (Singh
    and Sutton, 1996). The list has the places whose trace is not 0.
    """
    (lambda_,) = rates.own
    values, slots, slot = table.values, table.slots, here + action
    first, end = agent.first_slot, agent.first_slot + agent.listed
    if agent.step == 0 or values[slot] < highest(values, here, actions):  # a new episode, or exploring
        for index in range(first, end):
            values[slots[index] + actions] = 0.0
        end = first
    if not values[slot + actions]:
        slots[end], end = slot, end + 1
    for each in range(actions):
        values[here + actions + each] = 1.0 if each == action else 0.0

    future = 0.0 if following == TERMINAL else highest(values, following, actions)
    change = rates.alpha * (reward + rates.gamma * future - values[slot])
    kept = first
    for index in range(first, end):
        traced = slots[index]
        trace = values[traced + actions]
        values[traced] += change * trace
        trace *= rates.gamma * lambda_
        if trace < FAINTEST_TRACE:
            trace = 0.0
        else:
            slots[kept], kept = traced, kept + 1
        values[traced + actions] = trace
    agent.listed = kept - first


def dyna_q(
    table: Any, agent: Any, rates: Rates, actions: int, here: int, action: int, reward: float, following: int
) -> None:
    """Q-learning on the real step, and then on remembered ones (Sutton, 1990; section 8.2).

    The further columns are the model: whether an action was tried, and its latest reward and next state. The
    list has the places that were tried.
    """
    (planning_steps,) = rates.own
    values, slot = table.values, here + action
    tried, rewards, targets = actions, 2 * actions, 3 * actions
    q_learning(table, agent, rates, actions, here, action, reward, following)
    if not values[slot + tried]:
        table.slots[agent.first_slot + agent.listed] = slot
        agent.listed += 1
    values[slot + tried], values[slot + rewards], values[slot + targets] = 1.0, reward, following
    for _ in range(planning_steps):
        recalled = table.slots[agent.first_slot + random_below(agent, agent.listed)]
        paid, led_to = values[recalled + rewards], int(values[recalled + targets])
        q_learning(table, agent, rates, actions, recalled, 0, paid, led_to)


def move_towards(values: Any, slot: int, target: float, alpha: float) -> None:
    value = values[slot]
    values[slot] = value + alpha * (target - value)


def epsilon_greedy(values: Any, agent: Any, actions: int, here: int) -> int:
    agent.rng = rng = next_random(agent.rng)
    return choose(greedy(values, here, actions)[1], actions, agent.threshold, rng)


def choose(ties: int, actions: int, threshold: int, rng: int) -> int:
    """Epsilon-greedy with ties broken at random. `ties` has a bit for each of the best actions."""
    word = random_word(rng)
    candidates = (1 << actions) - 1 if word < threshold else ties
    # Multiplying spreads the numbers out again, so the pick does not depend on the comparison above.
    return nth_bit(candidates, random_word(word * _GOLDEN_RATIO) * count_bits(candidates) >> 32, actions)


def random_below(agent: Any, count: int) -> int:
    """A word is a fraction of 2**32, and that fraction of `count` needs no division."""
    agent.rng = rng = next_random(agent.rng)
    return random_word(rng) * count >> 32


def threshold_for(epsilon: float) -> int:
    """The random words below this explore."""
    return int(epsilon * WORD_VALUES)


def next_epsilon(epsilon: float, episodes_done: int, rates: Rates) -> float:
    if episodes_done < rates.decay_after or epsilon <= rates.min_epsilon:
        return epsilon
    return max(epsilon * rates.epsilon_decay, rates.min_epsilon)
