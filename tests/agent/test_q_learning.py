from itertools import accumulate
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mazes import EVERY_ACTION, scattered

import malmaze
from malmaze.agent.compiled import play_compiled
from malmaze.agent.learners import find_learner
from malmaze.agent.primitives import greedy
from malmaze.agent.q_learning import QLearner
from malmaze.agent.settings import Settings
from malmaze.agent.update_rules import choose, threshold_for
from malmaze.missions.model.rng import LEARNER, next_random, seeded


def test_ties_and_exploration_share_the_draws_evenly():
    best, ties = greedy([1.0, 5.0, 3.0, 5.0], 0, 4)
    throws = accumulate(range(100_000), lambda rng, _: next_random(rng), initial=seeded(0, LEARNER))
    choices = [choose(ties, 4, threshold_for(0.2), rng) for rng in throws]
    shares = [choices.count(action) / len(choices) for action in range(4)]
    assert best == 5 and shares == pytest.approx([0.05, 0.45, 0.05, 0.45], abs=0.004)


def test_the_table_gains_states_as_they_are_met_and_jumps_start_lower():
    training = malmaze.solve("level3", "q", runs=1, alpha=0)
    path = training.maze.transitions.trace(*training.history[0][2::2])
    assert {position for position, _ in training.q_table} == set(path[:-1])
    assert training.q_table[path[0], 0] == [0] * 4 + [-2] * 4


def test_sarsa_learns_the_cost_of_its_own_exploration_and_q_does_not():
    values = {
        agent: max(malmaze.solve("gridworld", agent, epsilon=1).q_table[(1, 46, 2), 0])
        for agent in ("q", "sarsa")
    }
    assert values["q"] == pytest.approx(-2.85, abs=0.05) and values["sarsa"] < -5


@pytest.mark.parametrize("seed", range(3))
def test_gridworld_values_and_policy(seed):
    training = malmaze.solve("gridworld", seed=seed)

    def distance(x, z):
        return min(x + z, abs(x - 3) + abs(z - 1))

    for z, row in enumerate(training.values):
        for x, value in enumerate(row):
            assert value == pytest.approx(-(1 - 0.95 ** distance(x, z)) / 0.05, abs=0.05)
            if distance(x, z):
                dx, dz = {"west": (-1, 0), "east": (1, 0), "north": (0, -1), "south": (0, 1)}[
                    training.policy[z][x][5:]
                ]
                assert distance(x + dx, z + dz) == distance(x, z) - 1


@pytest.mark.parametrize(("level", "expected"), [("level1", 40), ("level2", 65), ("level3", 116)])
def test_q_needs_as_many_runs_as_in_a_separate_simulator(level, expected):
    assert malmaze.sweep(level, seeds=300).results[0].runs_to_optimum == pytest.approx(expected, rel=0.08)


def test_the_explorer_needs_a_seventh_of_the_runs_on_random_mazes():
    mazes = [scattered(seed, 10) for seed in range(12)]
    q = median(malmaze.sweep(maze, seeds=9, runs=3000).results[0].runs_to_optimum or 3000 for maze in mazes)
    assert q >= 7 * median(malmaze.solve(maze).first_optimal_run for maze in mazes)


@given(
    st.integers(0, 2**63 - 1),
    st.sampled_from([("q", 0, 0.0), ("q", 2, 0.2), ("sarsa", 1, 0.0), ("sarsa", 0, 0.2)]),  # a loop each
)
def test_the_compiled_loop_plays_the_same_runs_and_learns_the_same_table(seed, case):
    agent, zombies, chance = case
    maze = scattered(
        seed, 6, zombies=zombies, actions=EVERY_ACTION, slip=chance, mistime=chance, max_steps=30
    )
    stepwise = malmaze.solve(maze, agent, runs=60, seed=seed, epsilon=0.1, gamma=0.9)
    settings = Settings(agent=agent, runs=60, seed=seed, epsilon=0.1, gamma=0.9)
    learner = find_learner(agent)(maze.rules, settings)
    assert list(play_compiled(maze, learner, settings)) == stepwise.history
    assert learner.q_table == stepwise.q_table


def test_a_long_training_is_compiled_and_graded_like_a_short_one(monkeypatch):
    updates_in_python, learn = [], QLearner.learn
    monkeypatch.setattr(QLearner, "learn", lambda *given: updates_in_python.append(learn(*given)))
    training = malmaze.solve("level5", "q", runs=12_000, alpha=1)
    assert not updates_in_python
    short = malmaze.solve("level5", "q", runs=200, alpha=1)
    assert len(updates_in_python) == short.steps and training.history[:200] == short.history
    assert training.runs == 12_000 and training.steps == sum(len(run.moves) for run in training.history)
