"""The explorer's Q-table: what each action is worth if the delivered policy is followed after it.

A value depends on the step, through the zombies and the cut-off. So a row is worked out for one moment: the
one at which the policy is likeliest to be in that state, or else that of the cell's first visit.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import inf

import numpy as np

from ...missions.model.costs_to_go import costs_to_finish
from ...missions.model.decision_process import Model
from ...missions.model.patrols import Patrols
from ...missions.model.routes import FINISH
from ...missions.model.rules import FULL_LIFE, HEADINGS, situation_number
from ...missions.model.states import START, State
from ...missions.model.step import flatten, for_python, take_step
from ...missions.model.value_iteration import Policy, backward_steps, motions_made
from ..q_learning import state_number
from .frontier import TOLERANCE
from .learned_model import Unfolded, cautious_model, cautious_states, reward_span
from .memory import Memory
from .move_results import UNKNOWN
from .packed_table import PackedTable
from .path_tree import Move

Moment = tuple[State, int]  # and a step
_MOST_STATES = 5_000  # beyond this, the values of a route are not worth a backward induction


def policy_values(memory: Memory, unfolded: Unfolded, policy: Policy) -> PackedTable:
    chances: dict[Moment, float] = defaultdict(float)
    for step, number, _, chance in motions_made(unfolded.model, policy):
        chances[unfolded.states[number], step] += chance
    met = sorted(chances, key=chances.__getitem__, reverse=True)
    moments = _one_a_state(memory, unfolded, met)
    return _table(memory, unfolded.model.patrols.period, moments, _values_at(unfolded, moments, 0.0, policy))


def route_values(memory: Memory, route: list[Move]) -> PackedTable:
    """Without chance, the policy is to take the best known way to a goal, even where dying pays better."""
    return _table(memory, memory.patrol_model.best_guess().period, *_along(memory, route))


def _along(memory: Memory, route: list[Move]) -> tuple[Iterable[Moment], np.ndarray]:
    """The moments of a route and of all other cells, with their action values."""
    graph, rules = memory.graph, memory.rules
    graph.cheapest.refresh()
    model = cautious_model(memory, memory.patrol_model.best_guess())
    met, rewards = _replay(memory, model, route)
    is_cheapest = sum(graph.weight(move) for move in route) <= graph.cheapest.costs[FINISH] + TOLERANCE
    is_plain = is_cheapest and not (memory.patrol_model.visitors or model.has_history or rules.ends_by_clock)
    lives = 1 if model.damage is None else FULL_LIFE
    if not is_plain and model.cells * lives << len(rules.prizes) <= _MOST_STATES:
        unfolded = cautious_states(memory)
        moments = _one_a_state(memory, unfolded, met)
        bonus = 4 * reward_span(rules)  # puts every way to a goal above every other
        values = _values_at(unfolded, moments, bonus, None)
        values[values > bonus / 2] -= bonus
        return moments, values
    period = model.patrols.period
    del model  # it is large, and so is the search
    rows = _first_of_each(met, period)
    along = [met[row] for row in rows]
    cells = [state.cell for state, _ in _with_other_cells(memory, along, period)]
    values = _values_by_one_search(memory, cells)
    if not is_plain:  # one search knows nothing of time, life or prizes, but the route's own worth is known
        values[: len(rows)] = np.nan
        actions = [graph.action_for[route[row] % graph.width] for row in rows]
        values[np.arange(len(rows)), actions] = np.cumsum(rewards[::-1])[::-1][rows]
    return _with_other_cells(memory, along, period), values


def _replay(memory: Memory, model: Model, route: list[Move]) -> tuple[list[Moment], list[float]]:
    """The moments of a route, and each one's reward."""
    maze, state, moments, rewards = (
        for_python(flatten(model._replace(patrols=Patrols())), copy=False),
        START,
        [],
        [],
    )
    for step, move in enumerate(route):
        moments.append((state, step))
        ending, *after, reward = take_step(
            maze, *state, memory.graph.action_for[move % memory.graph.width], step, 0
        )
        state = State._make(after)
        rewards.append(reward)
        if ending:
            break
    return moments, rewards


def _one_a_state(memory: Memory, unfolded: Unfolded, met: list[Moment]) -> list[Moment]:
    period = unfolded.model.patrols.period
    moments = [each for each in _with_other_cells(memory, met, period) if each[0] in unfolded.numbers]
    return [moments[row] for row in _first_of_each(moments, period)]


def _first_of_each(moments: list[Moment], period: int) -> list[int]:
    """The index of the first moment of each state and scene."""
    firsts: dict[Moment, int] = {}
    for index, (state, step) in enumerate(moments):
        firsts.setdefault((state, step % period), index)
    return list(firsts.values())


def _with_other_cells(memory: Memory, met: list[Moment], period: int) -> Iterator[Moment]:
    yield from met
    cells_met = {state.cell for state, _ in met}
    for position, visit in memory.first_visits.items():
        cell = memory.graph.numbers[visit.heading].get(position)
        if cell is not None and cell not in cells_met:
            yield State(cell, visit.life, visit.collected), visit.step % period


def _values_by_one_search(memory: Memory, cells: list[int]) -> np.ndarray:
    graph = memory.graph
    targets = np.asarray(graph.targets).reshape(-1, graph.width)
    onward = memory.rules.goal_reward - costs_to_finish(targets, graph.table(graph.results.weights, float))
    model = cautious_model(memory, Patrols())
    onward[FINISH] = 0.0
    rows, values = np.array(cells), np.empty((len(cells), len(model.rules.variants)))
    for action, (_, motion, cost) in enumerate(model.rules.variants):
        values[:, action] = model.payoffs[motion, rows] + onward[model.targets[motion, rows]] - cost
    values[values == -inf] = np.nan
    return values


def _values_at(
    unfolded: Unfolded, moments: list[Moment], goal_bonus: float, policy: Policy | None
) -> np.ndarray:
    model = unfolded.model
    states, steps = np.array([(unfolded.numbers[state], step) for state, step in moments]).T
    period, values = model.patrols.period, np.empty((len(moments), len(model.rules.actions)))
    by_phase = {phase: np.flatnonzero(steps % period == phase) for phase in set((steps % period).tolist())}
    for step, worth in backward_steps(model, goal_bonus, policy=policy):
        if (rows := by_phase.get(step % period)) is not None:
            rows = rows[steps[rows] <= step]  # the last values written are those nearest to the moment
            values[rows] = worth[:, states[rows]].T
    return values


def _table(memory: Memory, period: int, moments: Iterable[Moment], values: np.ndarray) -> PackedTable:
    """An action that has not been tried has no value."""
    graph, rules = memory.graph, memory.rules
    cells, numbers = [], []
    for (cell, life, collected), step in moments:
        situation = situation_number(HEADINGS.index(graph.headings[cell]), life, collected)
        cells.append(cell)
        numbers.append(state_number(rules, step % period, situation))
    intended = [action.variants[0].motion for action in rules.actions]
    is_untried = (np.asarray(graph.result_numbers) == UNKNOWN).reshape(-1, graph.width)[:, intended]
    values[is_untried[cells]] = np.nan
    values.round(4, out=values)
    values += 0.0  # so that there is no -0.0
    return PackedTable([graph.positions[cell] for cell in cells], numbers, values)
