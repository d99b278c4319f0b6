"""The explorer's Q-table: what each action is worth if the delivered policy is followed after it.

A value depends on the step, through the zombies and the cut-off. So a row is worked out for one moment: the
one at which the policy is likeliest to be in that state, or else that of the cell's first visit.
"""

from collections import defaultdict
from math import inf

import numpy as np

from ...missions.model.decision_process import Model
from ...missions.model.routes import FINISH, Route, distances_to_finish
from ...missions.model.value_iteration import Policy, backward_steps, motions_made
from ..q_learning import QTable
from .frontier import TOLERANCE
from .learned_model import cautious_model, reward_span
from .memory import Memory

Moment = tuple[int, int]  # a cell and a step


def policy_values(memory: Memory, policy: Policy) -> QTable:
    model = cautious_model(memory)
    chances: dict[Moment, float] = defaultdict(float)
    for step, cell, _, chance in motions_made(model, policy):
        chances[cell, step] += chance
    moments = _one_a_state(memory, model, sorted(chances, key=chances.__getitem__, reverse=True))
    return _table(memory, model, moments, _values_at(model, moments, 0.0, policy))


def route_values(memory: Memory, route: Route | None) -> QTable:
    """Without chance, the policy is to take the best known way to a goal, even where dying pays better."""
    model, graph = cautious_model(memory), memory.graph
    cells = [0, *(cell for _, cell in route.legs[:-1])] if route else []
    moments = _one_a_state(memory, model, [(cell, step) for step, cell in enumerate(cells)])
    if memory.patrol_model.visitors or (route and route.cost > graph.cost[FINISH] + TOLERANCE):
        bonus = 4 * reward_span(model.rules)  # puts every way to a goal above every other
        values = _values_at(model, moments, bonus, None)
        values[values > bonus / 2] -= bonus
    else:  # time does not matter, so one search gives every value
        onward = model.rules.goal_reward - np.array(distances_to_finish(graph.links)[0])
        onward[FINISH] = 0.0
        _, motions, costs = zip(*(action.variants[0] for action in model.rules.actions), strict=True)
        rows = np.ix_(motions, [cell for cell, _ in moments])
        values = (model.payoffs[rows] + onward[model.targets[rows]]).T - costs
        values[values == -inf] = np.nan
    return _table(memory, model, moments, values)


def _one_a_state(memory: Memory, model: Model, met: list[Moment]) -> list[Moment]:
    by_state: dict[tuple[int, int], Moment] = {}
    for cell, step in met:
        by_state.setdefault((cell, step % model.patrols.period), (cell, step))
    numbers, cells_met = memory.graph.numbers, {cell for cell, _ in met}
    others = [
        (numbers[position], step % model.patrols.period)
        for position, step in memory.visited.items()
        if position in numbers and numbers[position] not in cells_met
    ]
    return [*by_state.values(), *others]


def _values_at(model: Model, moments: list[Moment], goal_bonus: float, policy: Policy | None) -> np.ndarray:
    cells, steps = np.array(moments).T
    period, values = model.patrols.period, np.empty((len(moments), len(model.rules.actions)))
    by_phase = {phase: np.flatnonzero(steps % period == phase) for phase in set((steps % period).tolist())}
    for step, worth in backward_steps(model, goal_bonus, policy=policy):
        if (rows := by_phase.get(step % period)) is not None:
            rows = rows[steps[rows] <= step]  # the last values written are those nearest to the moment
            values[rows] = worth[:, cells[rows]].T
    return values


def _table(memory: Memory, model: Model, moments: list[Moment], values: np.ndarray) -> QTable:
    """An action that has not been tried has no value."""
    graph, table = memory.graph, QTable()
    intended = [action.variants[0].motion for action in model.rules.actions]
    for (cell, step), row in zip(moments, (values.round(4) + 0.0).tolist(), strict=True):
        outcomes = graph.outcomes[cell]
        table[graph.positions[cell], step % model.patrols.period] = [
            value if outcomes[motion] else np.nan for value, motion in zip(row, intended, strict=True)
        ]
    return table
