"""What the explorer has learned, as a decision process for the model's own planners.

Its two models differ only in what is still untried. The cautious one takes each such move for a disaster, and
gives the policy that is delivered. The hopeful one takes each for the start of the best way that could exist
(optimism under uncertainty), so no policy in the true maze can beat its value.
"""

from collections.abc import Callable, Container, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from ...missions.model.decision_process import Model
from ...missions.model.movement import GOAL, HAZARD
from ...missions.model.patrols import Patrols
from ...missions.model.rules import FULL_LIFE, Observation, Rules, bits_in
from ...missions.model.states import State, unfold
from ...missions.model.transitions import ENDED
from ...missions.world.area import Position
from .frontier import TOLERANCE
from .memory import Memory
from .move_results import UNKNOWN
from .optimism import Optimism
from .path_tree import Move
from .prize_model import wanted_prizes, worth

_LEAST_DISASTER = -100.0
_NOWHERE = (0, -(1 << 30), 0)  # where no zombie goes


class Unfolded(NamedTuple):
    """A model whose cells are states: a cell of the known graph, with life and prizes."""

    model: Model
    states: Sequence[State]
    numbers: dict[State, int]

    def number(self, memory: Memory, observation: Observation) -> int | None:
        cell = memory.graph.numbers[observation.heading].get(observation.position, ENDED)
        return self.numbers.get(State(cell, observation.life, observation.collected))

    def move(self, number: int, motion: int) -> Move:
        return self.states[number].cell * len(self.model.targets) + motion


def cautious_model(memory: Memory, patrols: Patrols) -> Model:
    return _model(memory, patrols, memory.prize_model.known)


def hopeful_route_model(memory: Memory, patrols: Patrols, optimism: Optimism) -> Model:
    """For a maze without chance. An untried move also pays every prize that is still to be had."""
    model, rules = _model(memory, patrols, memory.prize_model.hoped_for), memory.rules
    untried = memory.graph.untried()
    cells, motions = np.divmod(np.array(untried, int), memory.graph.width)
    if wanted := bits_in(wanted_prizes(rules)):
        hoped_for = dict.fromkeys(zip(motions.tolist(), cells.tolist(), strict=True), wanted)
        model = model._replace(prizes={**model.prizes, **hoped_for})
    if rules.ends_by_clock:  # no move can finish the episode, so it leads to a cell in which all is well
        model = _with_a_haven(model)
        model.targets[motions, cells], model.payoffs[motions, cells] = model.cells - 1, 0.0
        return model
    costs = np.array(list(map(optimism.cost_after, untried)))
    model.wins[motions, cells] = costs < inf
    # A little less, so that a hope does not tie with a known way that is as good.
    model.payoffs[motions, cells] = np.where(costs < inf, best_finish(rules) - costs - TOLERANCE / 2, 0.0)
    return model


def cautious_states(memory: Memory) -> Unfolded:
    return _unfolded(cautious_model(memory, memory.patrol_model.best_guess()))


def states_with_hidden_prizes(memory: Memory) -> Unfolded:
    return _unfolded(_model(memory, memory.patrol_model.best_guess(), memory.prize_model.hoped_for))


def _unfolded(model: Model) -> Unfolded:
    model = model._replace(targets=model.targets.copy(order="K"))  # it is kept while the graph grows
    states = [State(cell, FULL_LIFE, 0) for cell in range(model.cells)]
    if model.has_history:
        model, states = unfold(model)
    return Unfolded(model, states, {state: number for number, state in enumerate(states)})


def hopeful_states(memory: Memory, cautious: Unfolded, abandoned: Container[Move]) -> Model:
    rules, optimism, model = memory.rules, memory.optimism(), cautious.model
    payoffs, wins = model.payoffs.copy(), model.wins.copy()
    failures = [reward for reward in rules.ending_rewards if reward < rules.goal_reward]
    if rules.can_hurt:
        failures.append(rules.death_reward)
    best_failure = max(rules.cut_off_reward, rules.zombie_reward, *failures)
    to_go = {probe: optimism.cost_after(probe) for probe in memory.graph.untried() if probe not in abandoned}
    for number, motion in chances_to_try(memory, cautious, to_go):
        cost = to_go[cautious.move(number, motion)]
        prizes = worth(rules, wanted_prizes(rules) & ~cautious.states[number].collected)
        # A little less, so that a hope does not tie with a known way that is as good.
        payoffs[motion, number] = max(best_finish(rules) - cost, best_failure) + prizes - 100 * TOLERANCE
        wins[motion, number] = cost < inf
    return model._replace(payoffs=payoffs, wins=wins)


def chances_to_try(memory: Memory, unfolded: Unfolded, probes: Container[Move]) -> list[tuple[int, int]]:
    """Each state and motion that makes one of the probes, with more life than it is known to take."""
    return [
        (number, motion)
        for number, state in enumerate(unfolded.states)
        for motion in memory.graph.action_for
        if (move := unfolded.move(number, motion)) in probes and state.life > memory.graph.damage(move)
    ]


def best_finish(rules: Rules) -> float:
    """The most that an episode can be paid for ending well."""
    if rules.ends_by_clock:
        return rules.cut_off_reward
    return max(rules.goal_reward, rules.items_reward) if rules.items_needed else rules.goal_reward


def reward_span(rules: Rules) -> float:
    """The most by which the rewards of two episodes can differ."""
    endings = [*rules.ending_rewards, best_finish(rules), rules.zombie_reward, rules.cut_off_reward, 0.0]
    dearest = max(abs(variant.cost) for variant in rules.variants) + max(map(abs, rules.touch_rewards))
    once = abs(rules.death_reward) + sum(map(abs, rules.prizes))
    return max(endings) - min(endings) + rules.max_steps * dearest + once


def _model(memory: Memory, patrols: Patrols, prizes_of: Callable[[Position, int, Position], int]) -> Model:
    """Its targets are the graph's own array, which cannot grow until the model is let go."""
    graph, rules = memory.graph, memory.rules
    results = graph.results
    worst = min(*rules.ending_rewards, rules.zombie_reward, rules.death_reward, _LEAST_DISASTER)
    by_result = [each.payoff for each in results.outcomes]
    by_result[UNKNOWN] = worst + min(rules.touch_rewards)
    targets, payoffs = np.asarray(graph.targets).reshape(-1, graph.width).T, graph.table(by_result, float).T
    # A step that paid more than it costs could be farmed, and the policy would never finish.
    most_paid = np.full((graph.width, 1), inf)
    for variant in rules.variants:
        most_paid[variant.motion] = min(most_paid.item(variant.motion), variant.cost)
    np.minimum(payoffs, most_paid, out=payoffs, where=targets != ENDED)
    wins = graph.table([each.ending == GOAL for each in results.outcomes], bool).T
    prizes = {}
    for move in range(len(graph.targets) if rules.prizes else 0):
        (cell, motion), outcome = divmod(move, graph.width), graph.outcome(move)
        if not outcome or outcome.ending == HAZARD:
            continue
        if mask := prizes_of(graph.positions[cell], graph.compass_motion(cell, motion), outcome.position):
            prizes[motion, cell] = bits_in(mask)
    hurts = graph.table([each.damage > 0 and each.ending != HAZARD for each in results.outcomes], bool)
    damage = graph.table(results.damages, np.int8).T if graph.doubtful_deaths or hurts.any() else None
    return Model(rules, graph.positions[:], patrols, targets, payoffs, wins, damage, prizes)


def _with_a_haven(model: Model) -> Model:
    """The model with one more cell, which no move leaves and in which nothing is charged."""

    def widened(table: np.ndarray, value: int) -> np.ndarray:
        return np.pad(table, [(0, 0), (0, 1)], constant_values=value)

    return model._replace(
        positions=[*model.positions, _NOWHERE],
        targets=widened(model.targets, model.cells),
        payoffs=widened(model.payoffs, 0),
        wins=widened(model.wins, False),
        damage=None if model.damage is None else widened(model.damage, 0),
    )
