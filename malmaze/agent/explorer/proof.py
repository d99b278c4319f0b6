"""Whether anything unknown could still beat what is known."""

from collections import defaultdict
from collections.abc import Container
from math import inf

import numpy as np

from ...missions.actions import MOTIONS
from ...missions.expectation import Model, Policy, best_policy, motions_made
from ...missions.movement import GOAL
from ...missions.routes import FINISH, Link, Route, cheapest_route, weight
from ...missions.transitions import ENDED
from .agenda import TOLERANCE
from .chart import Chart, Probe
from .optimism import Optimism
from .watch import Watch

UNLIKELY = 1e-6  # a share of runs that is too small to move the expected reward


def best_known_route(chart: Chart, watch: Watch, watched_only: bool = False) -> Route | None:
    max_steps = watch.until if watched_only else chart.rules.max_steps
    return _search(chart, watch, chart.links, max_steps)


def best_possible_route(chart: Chart, watch: Watch, optimism: Optimism, below: float) -> Route | None:
    """The best route that could exist and cost less than `below`, as far as its first untried motion."""
    links = [known + _hopeful_link(chart, optimism, cell) for cell, known in enumerate(chart.links)]
    return _search(chart, watch, links, chart.rules.max_steps, below)


def route_to_probe(chart: Chart, watch: Watch, probe: Probe) -> Route | None:
    links = [[link for link in known if link[1] != FINISH] for known in chart.links]
    links[probe[0]].append((0.0, FINISH, chart.action_for[probe[1]]))
    return _search(chart, watch, links, chart.rules.max_steps)


def _search(
    chart: Chart, watch: Watch, links: list[list[Link]], max_steps: int, below: float = inf
) -> Route | None:
    last_watched = watch.until + 1 if watch.visitors else 0
    return cheapest_route(
        links,
        max_steps,
        guarded={chart.numbers[each] for each in watch.visitors if each in chart.numbers},
        catches=lambda cell, step: watch.seen_to_catch(chart.positions[cell], step),
        phase=lambda step: min(step, last_watched),
        below=below,
    )


def _hopeful_link(chart: Chart, optimism: Optimism, cell: int) -> list[Link]:
    hope, motion = min(
        ((optimism.probe_cost(cell, motion), motion) for motion in chart.open[cell]), default=(inf, 0)
    )
    return [(weight(-hope) + TOLERANCE / 2, FINISH, chart.action_for[motion])] if hope < inf else []


def plan_for_chance(
    chart: Chart, watch: Watch, optimism: Optimism | None, abandoned: Container[Probe] = ()
) -> tuple[Policy, dict[Probe, float], int]:
    """The best policy, its chance of meeting each untried motion, and how many steps it takes at most."""
    rules = chart.rules
    death = min(*rules.ending_rewards, rules.zombie_reward, -100.0)
    shape = (len(MOTIONS), len(chart.positions))
    targets, payoffs, wins = np.full(shape, ENDED), np.full(shape, death), np.zeros(shape, dtype=bool)
    for cell, outcomes in enumerate(chart.outcomes):
        for motion, outcome in enumerate(outcomes):
            if outcome:
                # Rewards that could be farmed would keep the policy from ever finishing.
                payoffs[motion, cell] = (
                    outcome.payoff if outcome.ending else min(outcome.payoff, chart.least_cost)
                )
                wins[motion, cell] = outcome.ending == GOAL
                targets[motion, cell] = ENDED if outcome.ending else chart.numbers[outcome.position]
        if optimism is None:
            continue
        for motion in chart.open[cell]:
            if (cell, motion) not in abandoned and (to_go := optimism.cost_after(cell, motion)) < inf:
                payoffs[motion, cell], wins[motion, cell] = rules.goal_reward - to_go - 100 * TOLERANCE, True
    model = Model(rules, chart.positions, watch.best_guess(), targets, payoffs, wins)
    policy = best_policy(model)
    counted_on: dict[Probe, float] = defaultdict(float)
    longest = 0
    for step, cell, motion, chance in motions_made(model, policy):
        if chance > UNLIKELY:
            longest = step + 1
            if motion in chart.open[cell]:
                counted_on[cell, motion] += chance
    return policy, counted_on, longest
