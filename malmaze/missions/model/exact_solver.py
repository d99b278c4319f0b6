"""The exact solver. It grades learners, and nothing that it knows reaches one."""

from heapq import heappop, heappush
from math import floor, inf
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from .. import limits
from .maze import Maze
from .movement import GOAL, HAZARD
from .routes import FINISH, Link, Route, cheapest_route, weight
from .simulator import Simulator
from .transitions import ENDED
from .unsupported import explain, within_reach
from .value_iteration import Model, best_policy, enough_bonus

_ROUTES: WeakKeyDictionary[Maze, Route | None] = WeakKeyDictionary()


class Solution(NamedTuple):
    optimum: float | None
    note: str | None = None  # why there is no optimum, or what is odd about it


def tidy(reward: float) -> float:
    """A reward without the noise of floating-point sums."""
    return round(reward, 7) + 0.0


def has_route(maze: Maze) -> bool:
    return maze.random_start or best_route(maze) is not None


def solve_exactly(maze: Maze) -> Solution:
    if reason := why_no_optimum(maze):
        return Solution(None, f"There is no optimum: {reason}.")
    if maze.rules.has_chance:
        policy = best_policy(model := _model(maze))
        if policy.goal_bonus:
            bonus = floor(enough_bonus(model, policy)) + 1
            return Solution(None, _dying_pays(maze, bonus) + " So there is no optimum under chance.")
        return Solution(round(policy.value, 5) + 0.0)
    route = best_route(maze)
    assert route is not None, "a loaded maze has a route"
    if maze.rules.cut_off_by_quota and len(route.legs) == maze.max_steps:
        return Solution(None, "There is no optimum: the best route also sets off the command quota's reward.")
    simulator = Simulator(maze)
    optimum = tidy(sum(simulator.advance(action) for action, _ in route.legs))
    dying = _best_death(maze, optimum)
    notes = [_dying_pays(maze, floor(dying - optimum) + 1)] if dying > optimum else []
    verdict = (
        "at {} is not simulated. No best route can touch it, but runs that do would differ in Minecraft."
    )
    notes += [explain(maze, each, verdict) for each in within_reach(maze)[:1]]
    return Solution(optimum, " ".join(notes) or None)


def why_no_optimum(maze: Maze) -> str | None:
    table = maze.transitions
    if maze.random_start:
        return "every run starts somewhere else"
    if table.depends_on_history:
        return "some rewards are paid only once, so they depend on what the run has touched"
    if maze.rules.cut_off_by_quota and (maze.rules.cut_off_reward > 0 or maze.rules.has_chance):
        return "using up the command quota has a reward of its own"
    variants = [variant for action in maze.actions for variant in action.variants]
    most = max((outcome.payoff for outcome in table.distinct_outcomes if not outcome.ending), default=0)
    for _, motion, cost in variants:
        if most > cost and any(
            not row[motion].ending and row[motion].payoff > cost for row in table.outcomes
        ):
            return "a step that ends nothing can pay a positive reward"
    return None


def _dying_pays(maze: Maze, bonus: float) -> str:
    enough = maze.rules.goal_reward + bonus
    hint = (
        f"A goal reward of {enough:.10g} mends that."
        if enough <= limits.REWARD
        else "No goal reward mends that."
    )
    learners = "reward-driven learners (q, sarsa)"
    return f"Dying pays better than finishing here, so {learners} will learn to die. {hint}"


def best_route(maze: Maze) -> Route | None:
    """The best route if chance could be chosen."""
    if maze not in _ROUTES:
        table, patrols, best_goal = maze.transitions, maze.patrols, maze.rules.goal_reward
        variants = [
            (index, *variant[1:]) for index, action in enumerate(maze.actions) for variant in action.variants
        ]
        links: list[list[Link]] = [
            [
                (
                    weight(outcome.payoff - cost - (best_goal if outcome.ending else 0)),
                    targets[motion],
                    action,
                )
                for action, motion, cost in variants
                if (outcome := outcomes[motion]).ending != HAZARD
            ]
            for outcomes, targets in zip(table.outcomes, table.targets, strict=True)
        ]
        assert ENDED == FINISH
        _ROUTES[maze] = cheapest_route(
            links,
            maze.max_steps,
            guarded={table.numbers[each] for each in patrols.guards if each in table.numbers},
            catches=lambda cell, step: patrols.catches(table.positions[cell], step),
            phase=lambda step: step % patrols.period,
        )
    return _ROUTES[maze]


def _best_death(maze: Maze, optimum: float) -> float:
    """The best reward of a run that ends badly, if that beats the optimum."""
    table, patrols = maze.transitions, maze.patrols
    deaths = [outcome.payoff for outcome in table.distinct_outcomes if outcome.ending == HAZARD]
    mildest = max(deaths + [maze.zombie_reward] * bool(patrols.laps), default=-inf)
    best, seen = optimum, set()
    heap = [(0.0, 0, 0)]
    while heap and mildest - heap[0][0] > best:
        spent, step, cell = heappop(heap)
        if (cell, step % patrols.period) in seen or step == maze.max_steps:
            continue
        seen.add((cell, step % patrols.period))
        for action in maze.actions:
            _, motion, cost = action.variants[0]
            outcome = table.outcomes[cell][motion]
            reward = outcome.payoff - cost - spent
            if outcome.ending:
                best = max(best, reward if outcome.ending == HAZARD else -inf)
            elif patrols.catches(outcome.position, step):
                best = max(best, reward + maze.zombie_reward)
            else:
                heappush(heap, (-reward, step + 1, table.targets[cell][motion]))
    return best


def _model(maze: Maze) -> Model:
    table = maze.transitions
    return Model(
        maze.rules,
        table.positions,
        maze.patrols,
        targets=np.array(table.targets).T,
        payoffs=np.array([[outcome.payoff for outcome in row] for row in table.outcomes], dtype=float).T,
        wins=np.array([[outcome.ending == GOAL for outcome in row] for row in table.outcomes]).T,
    )
