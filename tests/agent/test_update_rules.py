"""Each rule on a corridor of states A, B and C with two actions, worked by hand, and then on whole mazes."""

import pytest
from mazes import EVERY_ACTION, scattered

import malmaze
from malmaze.agent.catalogue import BUILT_IN
from malmaze.agent.compiled import play_compiled, tabular_learner
from malmaze.agent.learners import find_learner
from malmaze.agent.primitives import total
from malmaze.agent.settings import Settings
from malmaze.missions.model.rules import Observation

A, B, C = ((x, 0, 0) for x in range(3))
# test_q_learning.py tries the first two. A learner that is added to the catalogue is tried here.
OTHER_RULES = [
    name for name in BUILT_IN if hasattr(find_learner(name), "rule") and name not in ("q", "sarsa")
]


def learner_of(agent, epsilon=0.0, seed=0, **own):
    rules = malmaze.load("gridworld").rules
    settings = Settings(agent=agent, epsilon=epsilon, alpha=0.5, gamma=0.5, seed=seed)
    return find_learner(agent)(rules._replace(actions=rules.actions[:2]), settings, **own)


def teach(learner, *steps, ending="goal"):
    """One run of (position, action, reward), whose last step leads to C."""
    for number, (position, action, reward) in enumerate(steps):
        is_last = number == len(steps) - 1
        after = Observation(
            C if is_last else steps[number + 1][0], (), number + 1, ending if is_last else None, None
        )
        learner.learn(Observation(position, (), number, None, None), action, reward, after)
    return {position: values for (position, _), values in learner.q_table.items()}


@pytest.mark.parametrize(
    ("agent", "epsilon", "future"),
    [("q", 0.5, 8), ("sarsa", 0, 8), ("expected-sarsa", 0.5, 0.75 * 8 + 0.25 * 4)],
)
def test_what_a_one_step_rule_looks_ahead_to(agent, epsilon, future):
    learner = learner_of(agent, epsilon, initial_value=2)
    learner.set_values((C, 0), [4, 8])
    assert teach(learner, (A, 1, -1), ending="cut-off")[A] == [2, 2 + 0.5 * (-1 + 0.5 * future - 2)]
    assert teach(learner, (B, 0, 10))[B] == [6, 2]


def test_a_total_leaves_out_no_action():
    powers = [2.0**power for power in range(20)]
    assert [total(powers, 1, count) for count in range(1, 19)] == [
        2 ** (count + 1) - 2 for count in range(1, 19)
    ]


def test_double_q_picks_with_one_estimate_and_values_with_the_other():
    found = []
    for seed in range(40):
        learner = learner_of("double-q", seed=seed)
        learner.set_values((C, 0), [8, 8, 12, 0, 4, 16])  # the mean, then the two estimates
        found.append(teach(learner, (A, 0, 2), ending="cut-off")[A][0])
    # The first picks action 0, which the second values at 4. The second picks 1, which the first values at 0.
    assert set(found) == {0.5 * (2 + 0.5 * 4) / 2, 0.5 * (2 + 0.5 * 0) / 2}
    assert 12 < found.count(1) < 28


def test_a_trace_fades_by_gamma_and_lambda_and_ends_with_its_run():
    learner = learner_of("q-lambda", lambda_=0.5)
    assert teach(learner, (A, 0, 0), (B, 1, 0), (C, 0, 32)) == {A: [1, 0], B: [0, 4], C: [16, 0]}
    assert teach(learner, (C, 0, 32)) == {A: [1, 0], B: [0, 4], C: [24, 0]}


def test_an_exploring_action_cuts_the_traces():
    learner = learner_of("q-lambda", lambda_=1)
    learner.set_values((B, 0), [0, -2])
    assert teach(learner, (A, 0, 0), (B, 1, 30)) == {A: [0, 0], B: [0, 14]}


def test_a_state_keeps_one_trace_for_its_latest_action():
    steps = (A, 0, 0), (A, 1, 0), (A, 1, 0), (B, 0, 8)
    assert teach(learner_of("q-lambda", lambda_=1), *steps) == {A: [0, 2], B: [4, 0]}


def test_dyna_q_repeats_what_it_remembers():
    assert teach(learner_of("dyna-q", planning_steps=2), (A, 0, 16))[A] == [8 + 4 + 2, 0]
    planned = teach(learner_of("dyna-q", planning_steps=200), (A, 1, -1), (B, 0, 16))
    assert planned == {A: [0, pytest.approx(-1 + 0.5 * 16)], B: [pytest.approx(16), 0]}


@pytest.mark.parametrize(("agent", "name"), [("dyna-q", "planning_steps"), ("q-lambda", "lambda")])
def test_without_planning_or_traces_it_is_q(agent, name):
    plain, q = malmaze.solve("level3", agent, settings={name: 0}), malmaze.solve("level3", "q")
    assert (plain.history, plain.q_table) == (q.history, q.q_table)


@pytest.mark.parametrize("agent", OTHER_RULES)
def test_the_exact_values_of_the_gridworld(agent):
    # Expected SARSA values its own exploration, so that has to fade.
    schedule = {"epsilon_decay": 0.995, "decay_after": 300}
    training = malmaze.solve("gridworld", agent, runs=2500, alpha=0.5, settings=schedule)
    distances = [[min(x + z, abs(x - 3) + abs(z - 1)) for x in range(4)] for z in range(3)]
    assert training.values == [
        [pytest.approx(-(1 - 0.95**steps) / 0.05, abs=0.001) for steps in row] for row in distances
    ]


@pytest.mark.parametrize("agent", OTHER_RULES)
def test_both_loops_play_the_same_runs(agent):
    schedule = {"epsilon_decay": 0.9, "decay_after": 5, "min_epsilon": 0.1, "initial_value": -3}
    chosen = {"runs": 40, "epsilon": 0.5, "gamma": 0.9, "settings": schedule}
    for seed in range(4):
        maze = scattered(seed, 6, zombies=2, actions=EVERY_ACTION, slip=0.2, mistime=0.2, max_steps=30)
        stepwise = malmaze.solve(maze, agent, seed=seed, **chosen)
        learner = tabular_learner(maze, stepwise.settings)
        assert list(play_compiled(maze, learner, stepwise.settings)) == stepwise.history
        assert learner.q_table == stepwise.q_table


@pytest.mark.parametrize("agent", OTHER_RULES)
def test_seeds_that_share_a_lane_leave_nothing_to_each_other(agent):
    row = malmaze.sweep("level3", agent, seeds=36, runs=15, epsilon=0.2).results[0]
    alone = [malmaze.solve("level3", agent, seed=seed, runs=15, epsilon=0.2) for seed in range(36)]
    assert row.steps == sum(each.steps for each in alone)
    assert row.mean_reward == pytest.approx(sum(sum(each.rewards) for each in alone) / (36 * 15))


def test_epsilon_decays_from_a_run_on_and_down_to_its_floor():
    settings = Settings(agent="q", epsilon=0.8, epsilon_decay=0.5, decay_after=2, min_epsilon=0.15)
    learner, seen = find_learner("q")(malmaze.load("gridworld").rules, settings), []
    for _ in range(5):
        teach(learner, (A, 0, 0))
        seen.append(learner.epsilon)
    assert seen == [0.8, 0.4, 0.2, 0.15, 0.15]


@pytest.mark.parametrize(
    ("settings", "walk", "jump"),
    [
        ({"initial_value": 5}, 5, 5),
        ({"initial_jump_value": -30}, 0, -30),
        ({"initial_value": 5, "initial_jump_value": 0}, 5, 0),
    ],
)
def test_initial_values(settings, walk, jump):
    table = malmaze.solve("level3", "double-q", runs=1, alpha=0, settings=settings).q_table
    assert {tuple(row) for row in table.values()} == {(walk,) * 4 + (jump,) * 4}
