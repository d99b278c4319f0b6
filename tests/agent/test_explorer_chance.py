"""The explorer where walks slip and leaps fall short: what it delivers, what it claims, and its values."""

import logging
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from mazes import EVERY_ACTION, maze_of, scattered
from mission_xml import caves

import malmaze
from malmaze.experiments import progress

CASES = Path(__file__).parents[1] / "cases"
seeds = st.integers(0, 10**6)
chances = st.sampled_from([0.0, 0.0002, 0.0009, 0.01, 0.2, 0.5, 0.9])


def assert_any_claim_is_true(training):
    if training.confidence:
        assert training.reward >= training.optimum - 0.001 * max(abs(training.optimum), 1)


def long_patrol(laps):
    """The zombie bars the short way until, at long last, it steps aside."""
    patrol = [(2, 0), (3, 0)] * laps + [(3, 2)]
    rows = ["S....G", ".~~.~.", ".~~.~.", ".~~~~.", "......"]
    keys = {"actions": ["walk", "jump", "wait"], "max_steps": 1000, "slip": 0.01, "costs": {"wait": 0}}
    return maze_of(rows, zombies=[patrol], **keys)


@given(
    seed=seeds,
    zombies=st.integers(0, 2),
    slip=chances,
    mistime=chances,
    trap=st.sampled_from([-20, -9, -10_000]),
    lava=st.sampled_from([-100, -100, -50_000]),
    wait=st.sampled_from([0, 1]),
    leap=st.sampled_from([2, 14]),
)
def test_a_stated_confidence_is_true(seed, zombies, slip, mistime, trap, lava, wait, leap):
    rewards, costs = {"goal": 400, "trap": trap, "lava": lava}, {"wait": wait, "leap3": leap}
    keys = {"actions": EVERY_ACTION, "slip": slip, "mistime": mistime, "rewards": rewards, "costs": costs}
    training = malmaze.solve(scattered(seed, 5, zombies=zombies, **keys), seed=seed)
    assert training.reward is not None
    assert_any_claim_is_true(training)
    if training.optimum is not None and slip in (0, 0.2) and mistime in (0, 0.2, 0.5):
        assert training.proved or training.confidence


@given(seeds, st.sampled_from([0.01, 0.2, 0.6]))
def test_among_bridges_and_tunnels(seed, slip):
    training = malmaze.solve(caves(seed), slip=slip, seed=seed)
    assert training.reward is not None
    assert_any_claim_is_true(training)


@settings(max_examples=6)
@given(st.integers(1, 240), seeds)
@example(229, 0)
def test_a_patrol_that_changes_late_is_watched_to_the_end(laps, seed):
    training = malmaze.solve(long_patrol(laps), seed=seed)
    assert training.confidence and training.reward == pytest.approx(94.55, abs=1e-3)


def test_a_rare_mishap_with_a_large_penalty_is_tried():
    training = malmaze.solve(CASES / "rare-trap.toml")
    assert training.confidence and training.reward == pytest.approx(94.821, abs=1e-3)


def test_what_is_too_rare_to_try_leaves_a_route_and_no_confidence():
    keys = {"actions": ["walk", "leap3"], "costs": {"leap3": 3}, "rewards": {"trap": -1_000_000}}
    training = malmaze.solve(maze_of(["S~.G", ".~~.", "...."], mistime=1e-5, max_steps=9, **keys))
    assert training.reward is not None and training.confidence is None and training.runs < 1000


@pytest.mark.parametrize(("goal", "optimum"), [(100, None), (1_000_000, 120.17)])
def test_it_goes_on_until_it_has_a_route(goal, optimum):
    Path("row.toml").write_text((CASES / "twelve-leaps.toml").read_text() + f"[rewards]\ngoal = {goal}\n")
    training = malmaze.solve("row.toml")
    assert training.actions == ["leap2-east"] * 12
    assert training.optimum == pytest.approx(optimum, abs=0.01)


def test_it_says_what_it_is_waiting_for(caplog, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    with caplog.at_level(logging.WARNING):
        training = malmaze.solve(CASES / "twelve-leaps.toml", runs=1500)
    assert training.reward is None and "(about 1 in " in caplog.text
    assert "still waiting for a run that gets to try" in malmaze.describe(training)


@pytest.mark.parametrize("seed", range(10))
def test_a_slip_that_costs_as_much_as_a_block(seed):
    assert malmaze.solve(CASES / "slip-looks-like-a-prize.xml", slip=0.2, seed=seed).actions


@pytest.mark.parametrize("slip", [1e-7, 0.2])
def test_a_trap_that_costs_as_much_as_a_slip_is_found_out(slip):
    training = malmaze.solve(maze_of(["S^G", "..."], actions=["walk"], slip=slip, rewards={"trap": -9}))
    assert len(training.actions) == 4 and training.confidence


def assert_the_table_agrees(training):
    period = 1 + max(scene for _, scene in training.q_table)
    start = training.q_table[training.path[0], 0]
    assert np.nanmax(start) == pytest.approx(training.reward, abs=1e-3)
    for step, (position, name) in enumerate(zip(training.path, training.actions, strict=False)):
        row = training.q_table[position, step % period]
        assert row[training.maze.action_names.index(name)] == pytest.approx(np.nanmax(row), abs=1e-3)


@pytest.mark.parametrize(
    ("level", "mistime", "worth"), [("level4", 0.1, 99.21), ("level5", 0, 187), ("level5", 0.1, 167.119)]
)
def test_the_values_are_expected_rewards(level, mistime, worth):
    training = malmaze.solve(level, mistime=mistime)
    assert training.reward == pytest.approx(worth, abs=1e-3)
    assert_the_table_agrees(training)


@given(seeds, st.integers(0, 2), st.sampled_from([0.0, 0.0, 0.1]), st.sampled_from([6, 200]))
def test_the_table_agrees_with_the_policy(seed, zombies, chance, max_steps):
    keys = {"actions": EVERY_ACTION, "rewards": {"goal": 1000}, "max_steps": max_steps}
    maze = scattered(seed, 6, zombies=zombies, slip=chance, mistime=chance, **keys)
    training = malmaze.solve(maze, seed=seed)
    if training.optimum is not None:
        assert_the_table_agrees(training)


def test_where_dying_pays_the_values_are_still_true_rewards():
    training = malmaze.solve(maze_of(["S~.~G"], actions=["walk", "leap2"], mistime=0.9))
    leap = training.maze.action_names.index("leap2-east")
    assert training.optimum is None
    assert training.q_table[training.path[0], 0][leap] == pytest.approx(training.reward, abs=1e-3)


def test_another_learners_claims_are_not_passed_on():
    class Boaster:
        proved, confidence = True, 0.99

        def __init__(self, rules, settings):
            self.names = [action.name for action in rules.actions]

        def act(self, observation):
            return self.names.index("jump-east")

        def learn(self, *step):
            pass

    training = malmaze.solve(maze_of(["S.G"]), Boaster, runs=2)
    assert (training.reward, training.proved, training.confidence) == (80, False, None)
    assert "has not ruled out" in malmaze.describe(training)
