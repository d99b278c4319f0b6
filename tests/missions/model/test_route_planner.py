"""The planners on random decision processes, against a recursion that shares no code with them."""

import random
from functools import cache
from math import inf

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from malmaze.agent.explorer.patrol_model import PatrolModel, WatchedPatrols
from malmaze.missions import limits
from malmaze.missions.model import costs_to_go
from malmaze.missions.model.actions import MOTIONS, action_names, build_actions
from malmaze.missions.model.decision_process import Model
from malmaze.missions.model.patrols import Patrols
from malmaze.missions.model.route_planner import plan_route
from malmaze.missions.model.rules import Rules
from malmaze.missions.model.states import unfold
from malmaze.missions.model.value_iteration import induce

AIMS = st.sampled_from(["goal", "goal", "clock", "items", "goal or items"])


def random_model(seed, aim, slip=0.0):
    """One-way links between a few cells, with falls, prizes, penalties and perhaps a zombie."""
    rng = random.Random(seed)
    cells, amounts = rng.randint(2, 8), rng.choices([30, 9, 2.5, -3, -20], k=rng.randint(0, 5))
    costs = {"walk": rng.choice([1, 0.1, 0]), "jump": 4, "wait": 1}
    shape, prizes = (len(MOTIONS), cells), {}
    targets, payoffs, wins, damage = (np.zeros(shape, kind) for kind in (int, float, bool, np.int8))
    lying = [[prize for prize in range(len(amounts)) if rng.random() < 0.2] for _ in range(cells)]
    for entry in np.ndindex(shape):
        targets[entry] = target = min(entry[1] + rng.randint(-2, 1), cells - 1) % cells
        payoffs[entry], damage[entry] = rng.choice([0, 0, -2, -7]), rng.choice([0, 0, 0, 7, 13])
        if lying[target]:
            prizes[entry] = lying[target]
        if rng.random() < 0.15:
            wins[entry] = "goal" in aim and entry[1] > cells / 3 and rng.random() < 0.6
            targets[entry], payoffs[entry] = -1, rng.choice([50, 45]) if wins[entry] else -60
    rules = Rules(
        actions=build_actions(action_names(["walk", "jump-east", "wait"]), costs, slip, 0.0),
        max_steps=rng.randint(1, 9),
        goals=int("goal" in aim),
        goal_reward=50,
        ending_rewards=(),
        touch_rewards=(),
        zombie_reward=-40,
        cut_off_reward=rng.choice([0, -5]),
        cut_off_by_quota=bool(slip) and rng.random() < 0.5,
        one_surface=False,
        auto_jump=False,
        death_reward=-33,
        prizes=tuple(amounts),
        prize_items=tuple(rng.randint(0, 2) for _ in amounts) if "items" in aim else (),
        items_needed=2 if "items" in aim else 0,
        items_reward=20,
    )
    positions = [(cell, 0, 0) for cell in range(cells)]
    patrols = Patrols([rng.choices(positions, k=3)] if rng.random() < 0.3 else [])
    return Model(rules, positions, patrols, targets, payoffs, wins, damage, prizes)


def plain_step(model, state, variant):
    """The reward, and the next state or the ending."""
    (cell, life, had, step), rules = state, model.rules
    entry = variant.motion, cell
    target, reward, life = model.targets[entry], model.payoffs[entry], life - model.damage[entry]
    ending = "goal" if model.wins[entry] else "hazard" if target < 0 else None
    if life <= 0 and ending != "hazard":
        ending, reward = "hazard", rules.death_reward + (0 if ending else reward)
    fresh = frozenset(model.prizes.get(entry, ())) - had
    reward += sum(rules.prizes[prize] for prize in fresh) - variant.cost
    if not ending and rules.items_needed and sum(rules.prize_items[each] for each in had | fresh) >= 2:
        ending, reward = "goal", reward + rules.items_reward
    if not ending and model.patrols.catches(model.positions[target], step):
        ending, reward = "zombie", reward + rules.zombie_reward
    if step + 1 == rules.max_steps and (not ending or rules.cut_off_by_quota):
        ending, reward = ending or "cut-off", reward + rules.cut_off_reward
    return reward, ending or (target, life, had | fresh, step + 1)


def by_recursion(model, must_finish):
    @cache
    def best(state):
        if isinstance(state, str):
            return -inf if must_finish and state != model.rules.success else 0

        def worth(variant):
            reward, after = plain_step(model, state, variant)
            return variant.chance * (reward + best(after))

        return max(sum(map(worth, action.variants)) for action in model.rules.actions)

    return best((0, 20, frozenset(), 0))


def reward_of(model, route):
    if route is None:
        return -inf
    state, total = (0, 20, frozenset(), 0), 0
    for action, _ in route.legs:
        reward, state = plain_step(model, state, model.rules.actions[action].variants[0])
        total += reward
    assert state == model.rules.success
    return total


@settings(max_examples=max(300, settings().max_examples))
@given(st.integers(0, 10**9), AIMS)
def test_the_planned_route_is_the_best_that_finishes_alive(seed, aim):
    model = random_model(seed, aim)
    route, is_exact, is_short_of_life = plan_route(model)
    optimum = by_recursion(model, must_finish=True)
    assert is_exact and reward_of(model, route) == pytest.approx(optimum)
    unhurt = by_recursion(model._replace(damage=0 * model.damage), must_finish=True)
    if unhurt > optimum + 1e-6:
        assert is_short_of_life
    else:
        assert model.prizes or not is_short_of_life


def guarded_model(seed):
    """A row of cells in which one can wait, with dear short cuts and with zombies."""
    rng = random.Random(seed)
    model, cells = random_model(seed, "goal"), 12
    shape = (len(MOTIONS), cells)
    targets, payoffs = np.zeros(shape, int), np.zeros(shape)
    for motion, cell in np.ndindex(shape):
        ahead = 0 if MOTIONS[motion].kind == "wait" else rng.choice([-1, 1, 1, 2, 3])
        targets[motion, cell] = max(cell + ahead, 0)
        payoffs[motion, cell] = -rng.randint(2, 5) * (ahead > 1)
    wins, positions = targets >= cells, [(cell, 0, 0) for cell in range(cells)]
    targets[wins], payoffs[wins] = -1, 50
    patrols = Patrols(rng.choices(positions[-4:], k=rng.choice([3, 6])) for _ in range(3))
    rules = model.rules._replace(max_steps=rng.randint(4, 30), prizes=())
    return Model(rules, positions, patrols, targets, payoffs, wins, np.zeros(shape, np.int8))


@settings(max_examples=max(200, settings().max_examples))
@given(st.integers(0, 10**9))
def test_no_arrival_is_dropped_that_the_best_way_past_the_zombies_needs(seed):
    model = guarded_model(seed)
    assert reward_of(model, plan_route(model).route) == pytest.approx(by_recursion(model, must_finish=True))


@settings(max_examples=max(200, settings().max_examples))
@given(st.integers(0, 10**9), st.integers(1, 30))
def test_nor_past_zombies_that_were_watched_for_a_while(seed, steps):
    model, watched = guarded_model(seed), PatrolModel()
    for step in range(steps):
        watched.note(model.patrols.at(step))
    model = model._replace(patrols=WatchedPatrols(watched))
    assert reward_of(model, plan_route(model).route) == pytest.approx(by_recursion(model, must_finish=True))


@given(st.integers(0, 10**9), AIMS)
def test_value_iteration_on_the_unfolded_states_gives_the_best_expected_reward(seed, aim):
    model = random_model(seed, aim, slip=0.3)
    value = induce(unfold(model)[0], 0.0).value
    assert value == pytest.approx(by_recursion(model, must_finish=False), abs=1e-6)


@pytest.mark.parametrize("limit", ["EXACT_PRIZES", "PRIZE_STATES"])
@given(st.integers(0, 10**9), AIMS)
def test_past_a_limit_there_is_still_a_route_that_finishes_alive(limit, seed, aim):
    model = random_model(seed, aim)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, limit, 0)
        route, is_exact, _ = plan_route(model)
    reward, optimum = reward_of(model, route), by_recursion(model, must_finish=True)
    assert reward <= optimum + 1e-6 and (reward > -inf) == (optimum > -inf)
    assert reward == pytest.approx(optimum) or not is_exact


@given(st.integers(0, 10**9))
def test_scipy_and_the_search_for_small_graphs_agree_on_parallel_links(seed):
    rng = np.random.default_rng(seed)
    targets, weights = rng.integers(-1, 6, (6, 4)), rng.choice([0.0, 1.0, 2.5, inf], (6, 4))
    costs, steps = costs_to_go.costs_and_steps_to_finish(targets, weights)
    assert costs.tolist() == costs_to_go.costs_to_finish(targets, weights, searches=10**6).tolist()
    assert steps.tolist() == costs_to_go.costs_to_finish(targets, np.where(weights < inf, 1.0, inf)).tolist()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(costs_to_go, "_WORTH_SCIPY", 0)
        assert np.array_equal(costs_to_go.costs_and_steps_to_finish(targets, weights), [costs, steps])
