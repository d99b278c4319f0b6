"""The exact solver. It grades learners, and nothing that it knows reaches one."""

from collections import defaultdict
from collections.abc import Callable
from heapq import heappop, heappush
from math import floor, inf
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from .. import limits
from ..errors import MalmazeError
from .decision_process import Model
from .maze import Maze
from .movement import HAZARD
from .route_planner import Plan, plan_route
from .routes import Route
from .rules import FULL_LIFE
from .simulator import Simulator
from .states import START, State, unfold
from .step import CAUGHT, LOST, take_step
from .timing import route_ms, table_of_ms
from .true_model import flat_maze, true_model
from .value_iteration import NEGLIGIBLE, Policy, best_policy, enough_bonus

Chooser = Callable[[State, int], int]  # the action in a state at a step
_PLANS: WeakKeyDictionary[Maze, Plan] = WeakKeyDictionary()
_QUICKLY_UNFOLDED = 2_000  # cells; in a larger maze, planning for each amount of life is worth avoiding
_CHARGE_PER_MS = 2.0**-26  # so little that it only breaks ties
_NEVER_HEALS = (
    "The optimum is that of an agent that never heals. A script that waits to heal or to breathe may survive "
    "a route that pays more."
)


class Solution(NamedTuple):
    optimum: float | None
    note: str | None = None  # why there is no optimum, or what is odd about it


def tidy(reward: float) -> float:
    """A reward without the noise of floating-point sums."""
    return round(reward, 7) + 0.0


def has_route(maze: Maze) -> bool:
    return maze.random_start or best_route(maze) is not None


def best_route(maze: Maze) -> Route | None:
    """The best route if chance could be chosen."""
    return _plan(maze).route


def best_actions(maze: Maze) -> Chooser:
    """The optimal policy. Without chance, it has an action only along the best route."""
    if maze.rules.has_chance:
        return _plan_for_chance(maze)[2]
    route = best_route(maze)
    assert route is not None, "a loaded maze has a route"
    return lambda state, step: route.legs[step][0]


def solve_exactly(maze: Maze) -> Solution:
    if reason := why_no_optimum(maze):
        return Solution(None, f"There is no optimum: {reason}.")
    optimum, note = _solve_under_chance(maze) if maze.rules.has_chance else _solve_without_chance(maze)
    if optimum is not None and maze.rules.can_hurt and _plan(maze).is_short_of_life:
        note = f"{note} {_NEVER_HEALS}" if note else _NEVER_HEALS
    return Solution(optimum, note)


def _solve_without_chance(maze: Maze) -> Solution:
    route, is_exact, _ = _plan(maze)
    assert route is not None, "a loaded maze has a route"
    reward = _reward_of(maze, route)
    if not is_exact:
        useful = sum(amount > 0 for amount in maze.rules.prizes)
        cause = "there are too many ways to collect the prizes to try them all"
        if useful > limits.EXACT_PRIZES:
            cause = f"there are {useful:,} prizes, and the solver is exact for up to {limits.EXACT_PRIZES}"
        return Solution(None, f"The optimum is not known: {cause}. The best route found pays {reward:.10g}.")
    dying = _best_death(maze, reward)
    return Solution(reward, _dying_pays(maze, floor(dying - reward) + 1) if dying > reward else None)


def why_no_optimum(maze: Maze) -> str | None:
    if maze.random_start:
        return "every run starts somewhere else"
    if maze.rules.cut_off_by_quota and maze.rules.cut_off_reward > 0 and not maze.rules.ends_by_clock:
        return "using up the command quota has a reward of its own"
    tables = flat_maze(maze)
    goes_on = np.asarray(tables.targets) >= 0
    if not maze.rules.ends_by_clock and (np.asarray(tables.rewards)[goes_on] > 0).any():
        return "a step that ends nothing can pay a positive reward"
    return None


def _plan(maze: Maze) -> Plan:
    if maze not in _PLANS:
        plan, limit = plan_route(true_model(maze)), maze.time_limit_ms
        if plan.route and limit and not maze.rules.ends_by_clock and route_ms(maze, plan.route) > limit:
            plan = plan._replace(route=_quickest_as_good(maze, plan.route))
        _PLANS[maze] = plan
    return _PLANS[maze]


def _quickest_as_good(maze: Maze, route: Route) -> Route:
    """Of the routes that pay as much as this one, the one that takes the least time."""
    model = true_model(maze)
    charged = model._replace(payoffs=model.payoffs - _CHARGE_PER_MS * table_of_ms(maze).T)
    quickest = plan_route(charged).route
    return quickest if quickest and _reward_of(maze, quickest) >= _reward_of(maze, route) else route


def _reward_of(maze: Maze, route: Route) -> float:
    simulator = Simulator(maze)
    return tidy(sum(simulator.advance(action, mishap=0) for action, _ in route.legs))


def _solve_under_chance(maze: Maze) -> Solution:
    try:
        model, policy, _ = _plan_for_chance(maze)
    except MalmazeError as error:
        if not flat_maze(maze).has_history:
            raise
        return Solution(None, f"The optimum is not known: {error}.")
    if policy.goal_bonus:
        bonus = floor(enough_bonus(model, policy)) + 1
        return Solution(None, _dying_pays(maze, bonus) + " So there is no optimum under chance.")
    return Solution(round(policy.value, 5) + 0.0)


def _plan_for_chance(maze: Maze) -> tuple[Model, Policy, Chooser]:
    model = true_model(maze)
    if not model.prizes and (model.damage is None or model.cells > _QUICKLY_UNFOLDED):
        policy = best_policy(model)
        if model.damage is None or not _runs_out_of_life(maze, policy):
            return model, policy, lambda state, step: policy.action(state.cell, step)
    model, states = unfold(model)
    policy, numbers = best_policy(model), {state: number for number, state in enumerate(states)}
    return model, policy, lambda state, step: policy.action(numbers[state], step)


def _runs_out_of_life(maze: Maze, policy: Policy) -> bool:
    """Whether a policy that takes no notice of life can die of several blows."""
    simulator, chances = Simulator(maze), {START: 1.0}
    for step in range(maze.max_steps):
        following: dict[State, float] = defaultdict(float)
        for (cell, life, _), chance in chances.items():
            action = policy.action(cell, step)
            for mishap, variant in enumerate(maze.actions[action].variants):
                simulator.place(cell, step, life)
                simulator.advance(action, mishap)
                if not simulator.life and simulator.outcome.damage < FULL_LIFE:
                    return True
                if not simulator.ending:
                    following[State(simulator.cell, simulator.life, 0)] += chance * variant.chance
        chances = {state: chance for state, chance in following.items() if chance > NEGLIGIBLE}
    return False


def _dying_pays(maze: Maze, bonus: float) -> str:
    learners = "reward-driven learners (q, sarsa)"
    warning = f"Dying pays better than finishing here, so {learners} will learn to die."
    enough = maze.rules.goal_reward + bonus
    if maze.rules.ends_by_clock:
        return warning
    if enough > limits.REWARD:
        return f"{warning} No goal reward mends that."
    return f"{warning} A goal reward of {enough:.10g} mends that."


def _best_death(maze: Maze, optimum: float) -> float:
    """The best reward of an episode that ends badly, if that beats the optimum.

    Each cell is left once in each phase of the zombies, so a death that takes a detour for prizes or for
    several falls can be missed.
    """
    tables, rules, table = flat_maze(maze), maze.rules, maze.transitions
    deaths = [-inf, *(each.payoff for each in table.distinct_outcomes if each.ending == HAZARD)]
    if maze.patrols.laps:
        deaths.append(rules.zombie_reward)
    if rules.can_hurt:
        deaths.append(rules.death_reward)
    mildest = max(deaths) + sum(amount for amount in rules.prizes if amount > 0)
    best, seen = optimum, set()
    heap = [(0.0, 0, *START)]
    while heap and mildest - heap[0][0] > best:
        spent, step, cell, life, collected = heappop(heap)
        phase = step % maze.patrols.period
        if (cell, phase) in seen:
            continue
        seen.add((cell, phase))
        for move in range(tables.moves):
            ending, target, left, had, reward = take_step(tables, cell, life, collected, move, step, phase)
            if ending in (LOST, CAUGHT):
                best = max(best, reward - spent)
            elif not ending and (target, (step + 1) % maze.patrols.period) not in seen:
                heappush(heap, (spent - reward, step + 1, target, left, had))
    return best
