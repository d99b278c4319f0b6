"""The curve of what had been learned after each run."""

import random
from pathlib import Path

import numpy as np
import pytest
from mazes_to_draw import HEADINGS_AND_PRIZES

import malmaze
from malmaze.analysis.exhibit import TrainingExhibit
from malmaze.analysis.worth import worth_of

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


def by_run(training):
    worth = TrainingExhibit(training).worth
    values = worth.values[np.searchsorted(worth.runs, range(1, training.runs + 1), "right") - 1]
    return worth, [None if np.isnan(value) else pytest.approx(value, abs=1e-4) for value in values]


@pytest.mark.parametrize(("agent", "slip"), [("q", 0), ("sarsa", 0.1)])
def test_a_greedy_policy_is_worth_what_a_shorter_training_delivers(agent, slip):
    worth, values = by_run(malmaze.solve("level1", agent, slip=slip))
    delivered = [malmaze.solve("level1", agent, runs=runs, slip=slip).reward for runs in range(10, 151, 10)]
    assert worth.label == "greedy policy" and values[9::10] == delivered
    assert delivered[0] is None and any(delivered)


def test_the_compiled_loops_curve_ends_at_its_result():
    training = malmaze.solve("level1", "q", runs=20_000)
    worth, values = by_run(training)
    assert worth.label == "greedy policy" and values[-1] == training.reward and worth.found < 200


def test_the_best_known_route_joins_the_parts_of_several_runs():
    class Scripted:
        """The first run takes a detour by the south, and the second tries the short cut and then dies."""

        def __init__(self, rules, settings):
            names = [action.name for action in rules.actions]
            ways = ["north", "south", "east", "north", "east", "east", "east", "north"]
            self.script = iter([names.index(f"walk-{way}") for way in ways])

        def act(self, seen):
            return next(self.script, 0)

        def learn(self, *step):
            pass

    level = 'actions = ["walk"]\nmap = """\n~~~~\nS..G\n..~~\n"""'
    training = malmaze.solve(level, Scripted, runs=3)
    assert training.rewards == [-101, 95, -102]
    worth, values = by_run(training)
    assert (worth.label, values, worth.found) == ("best known route", [None, 95, 97], 3)


def test_drawing_asks_nothing_of_a_users_learner():
    calls = []

    class Wanderer:
        def __init__(self, rules, settings):
            self.random = random.Random(settings.seed)

        def act(self, seen):
            calls.append(seen)
            return self.random.randrange(4)

        def learn(self, *step):
            pass

    training = malmaze.solve('map = """\nS.\n.G\n"""', Wanderer, runs=60)
    calls.clear()
    assert by_run(training)[1][-1] == training.optimum and not calls


@pytest.mark.parametrize(("level", "slip"), [("level4", 0), ("level3", 0.1), (HEADINGS_AND_PRIZES, 0)])
def test_the_explorers_curve_rises_to_the_optimum(level, slip):
    training = malmaze.solve(level, slip=slip)
    worth, values = by_run(training)
    known = worth.values[~np.isnan(worth.values)]
    assert values[-1] == training.optimum and (np.diff(known) >= 0).all()
    assert slip or worth.found <= training.first_optimal_run


def test_runs_that_do_not_come_out_again_are_not_given_anothers_curve():
    training = malmaze.solve("level1", "q")
    training.settings = malmaze.solve("level1", "q", seed=1).settings
    assert by_run(training)[0].label == "best known route"


def test_without_a_map_it_is_the_best_run_so_far():
    training = malmaze.solve("level1", "q")
    worth = worth_of(training, None)
    assert (worth.values[-1], worth.found) == (training.optimum, training.first_optimal_run)


def test_a_folder_of_format_1_has_the_curve():
    training = malmaze.read_folder(FORMAT_1 / "run")
    assert by_run(training)[1][-1] == training.reward
