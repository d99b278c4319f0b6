import csv
import json
import shlex
from functools import partial

import pytest
from commands import output, refusal

import malmaze
from malmaze.analysis.reproduction import command_for

STUBBORN = """
class Stubborn:
    def __init__(self, rules, settings, choice: int = 0, *, mood="calm"):
        self.choice = choice if mood == "calm" else 3

    def act(self, seen):
        return self.choice

    def learn(self, *step):
        pass
"""


class Fixed:
    def __init__(self, rules, settings, choice, **others):
        self.choice = choice + others.get("more", 0)

    def act(self, seen):
        return self.choice

    def learn(self, *step):
        pass


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stubborn.py").write_text(STUBBORN)


def first_choice(agent, **settings):
    training = malmaze.solve("level1", agent, runs=1, settings=settings)
    return [action.letter for action in training.maze.actions].index(training.history[0].actions[0])


def test_the_arguments_of_a_class_are_its_settings():
    assert first_choice("stubborn:Stubborn", choice=2) == 2
    assert first_choice("stubborn:Stubborn", mood="cross") == 3
    assert first_choice(Fixed, choice=1, more=2) == 3
    assert first_choice(partial(Fixed, choice=1), more=1) == 2


def test_each_learner_gets_rows_for_its_own_settings_and_the_command_gives_them_again(tmp_path):
    (tmp_path / "broken.py").write_text("import os\nos._exit(0)")
    agents = ["q", "explorer", "broken:Broken", "stubborn:Stubborn"]
    settings = {"choice": [1, 2], "initial_value": [-300, 0.5], "mood": "calm"}
    sweep = malmaze.sweep("level1", agents, settings=settings, seeds=1, runs=9, jobs=1, out="first")
    rows = sorted(sweep.results, key=lambda row: row.setting)
    assert [(row.agent, row.settings, row.failed) for row in rows] == [
        ("q", {"initial_value": -300}, 0),
        ("q", {"initial_value": 0.5}, 0),
        ("explorer", {}, 0),
        ("broken:Broken", {}, 1),
        ("stubborn:Stubborn", {"choice": 1, "mood": "calm"}, 0),
        ("stubborn:Stubborn", {"choice": 2, "mood": "calm"}, 0),
    ]
    assert rows[0].steps != rows[1].steps
    assert malmaze.describe(sweep).splitlines()[2].split()[5:8] == ["initial_value", "choice", "mood"]
    saved = csv.DictReader((tmp_path / "first/ranking.csv").read_text().splitlines())
    assert {(row["choice"], row["initial_value"]) for row in saved if row["agent"] == "q"} == {
        ("", "-300.0"),
        ("", "0.5"),
    }
    command = shlex.split(command_for(sweep.subject, sweep.plan.settings, sweep.folder, 1))
    again = json.loads(output(*command[1:], "--json", "--jobs", 1))["results"]
    assert [(row["settings"], row["steps"]) for row in again] == [
        (row.settings, row.steps) for row in sweep.results
    ]


def test_the_table_of_several_levels_tells_settings_apart(tmp_path):
    malmaze.sweep(["level1", "level2"], settings={"epsilon_decay": [0.9, 0.9000001]}, seeds=1, out="both")
    names = [row[0] for row in csv.reader((tmp_path / "both/table.csv").read_text().splitlines())]
    assert names == ["learner", "q, epsilon_decay 0.9", "q, epsilon_decay 0.9000001"]


def test_a_rate_may_be_set_either_way():
    assert (
        malmaze.solve("level1", "q", settings={"alpha": 1}).settings
        == malmaze.solve("level1", "q", alpha=1).settings
    )


@pytest.mark.parametrize(
    ("agent", "settings", "message"),
    [
        ("q-lambda", {"lamda": 1}, r"'lamda' is no setting of q-lambda \(did you mean lambda\?\); there are"),
        ("explorer", {"epsilon_decay": 1}, "no setting of explorer; there are none"),
        ("q-lambda", {"lambda": 2}, "lambda is 2; expected float <= 1"),
        ("dyna-q", {"planning_steps": 1.5}, "planning_steps is 1.5; expected int"),
        ("q", {"initial_value": float("nan")}, "give one finite number"),
        ("q", {"epsilon_decay": 1.5}, "epsilon_decay"),
        ("q", {"decay_after": "soon"}, "decay_after is 'soon'; expected int"),
        ("q", {"gamma": 0.5}, "gamma is given twice"),
        (Fixed, {}, "a default or --set for choice"),
    ],
)
def test_a_wrong_setting_is_named(agent, settings, message):
    with pytest.raises(malmaze.MalmazeError, match=message):
        malmaze.solve("level1", agent, settings=settings, gamma=1)


def test_the_flag_is_explained():
    assert "such as --set lambda=0.9" in refusal("sweep", "level1", "--set", "lambda")
    assert "use sweep" in refusal("solve", "level1", "--agent", "q", "--set", "initial_value=1,2")
    assert "no setting of q, sarsa" in refusal("sweep", "level1", "--agent", "q,sarsa", "--set", "lambda=1")
