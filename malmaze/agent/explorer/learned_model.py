"""What the explorer has learned, as a decision process to plan on.

Its two models differ only in the motions that are still untried. The cautious one takes each for a disaster,
and gives the policy that is delivered. The hopeful one takes each for the start of the best way that could
exist (optimism under uncertainty), so no policy in the true maze can beat its value.
"""

from collections.abc import Container
from math import inf

import numpy as np

from ...missions.model.actions import MOTIONS
from ...missions.model.decision_process import Model
from ...missions.model.movement import GOAL
from ...missions.model.rules import Rules
from ...missions.model.transitions import ENDED
from .frontier import TOLERANCE
from .known_graph import Probe
from .memory import Memory

_LEAST_DISASTER = -100.0


def cautious_model(memory: Memory) -> Model:
    graph, rules = memory.graph, memory.rules
    disaster = min(*rules.ending_rewards, rules.zombie_reward, _LEAST_DISASTER) + min(rules.touch_rewards)
    # A step that paid more than it costs could be farmed, and the policy would never finish.
    most_paid = [inf] * len(MOTIONS)
    for action in rules.actions:
        for variant in action.variants:
            most_paid[variant.motion] = min(most_paid[variant.motion], variant.cost)
    shape = (len(MOTIONS), len(graph.positions))
    targets, payoffs, wins = np.full(shape, ENDED), np.full(shape, disaster), np.zeros(shape, dtype=bool)
    for cell, outcomes in enumerate(graph.outcomes):
        for motion, outcome in enumerate(outcomes):
            if outcome and outcome.ending:
                payoffs[motion, cell], wins[motion, cell] = outcome.payoff, outcome.ending == GOAL
            elif outcome:
                payoffs[motion, cell] = min(outcome.payoff, most_paid[motion])
                targets[motion, cell] = graph.numbers[outcome.position]
    return Model(rules, graph.positions, memory.patrol_model.best_guess(), targets, payoffs, wins)


def hopeful_model(memory: Memory, cautious: Model, abandoned: Container[Probe]) -> Model:
    rules, optimism = memory.rules, memory.optimism()
    payoffs, wins = cautious.payoffs.copy(), cautious.wins.copy()
    failures = [reward for reward in rules.ending_rewards if reward < rules.goal_reward]
    best_failure = max(rules.cut_off_reward, rules.zombie_reward, *failures)
    for cell, motion in memory.graph.untried():
        if (cell, motion) not in abandoned:
            to_go = optimism.cost_after(cell, motion)
            # A little less, so that a hope does not tie with a known way that is as good.
            payoffs[motion, cell] = max(rules.goal_reward - to_go, best_failure) - 100 * TOLERANCE
            wins[motion, cell] = to_go < inf
    return cautious._replace(payoffs=payoffs, wins=wins)


def reward_span(rules: Rules) -> float:
    """The most by which the rewards of two runs can differ."""
    endings = [*rules.ending_rewards, rules.goal_reward, rules.zombie_reward, rules.cut_off_reward, 0.0]
    dearest = max(abs(variant.cost) for action in rules.actions for variant in action.variants)
    return max(endings) - min(endings) + rules.max_steps * (dearest + max(map(abs, rules.touch_rewards)))
