"""Folders as they were saved when format 2 was new. held.json has what was read from the trainings then."""

import json
import shutil
from math import isnan
from pathlib import Path

import pytest
from test_folders import FIXTURES, contents

import malmaze

SAVED = FIXTURES / "format-2"
TRAININGS = ["run", "section", "going-on"]  # with chance and a zombie; in a building, with turns; --from


@pytest.fixture
def copies():
    shutil.copytree(SAVED, ".", dirs_exist_ok=True)


def held(training):
    runs = range(1, training.runs + 1)
    return {
        "runs": [[run.reward, run.ending, run.actions, run.moves] for run in training.history],
        "paths": [list(map(list, training.path_of(run))) for run in runs],
        "rewards": [[step.reward for step in training.steps_of(run)] for run in runs],
        "q_table": [
            [*position, scene, *(None if isnan(value) else value for value in row)]
            for (position, scene), row in training.q_table.items()
        ],
    }


@pytest.mark.parametrize("name", TRAININGS)
def test_a_training_opens_whole_and_unchanged(copies, name):
    training, result = malmaze.resume(name), json.loads(Path(name, "result.json").read_text())
    assert held(training) == json.loads(Path("held.json").read_text())[name]
    for key in ("actions", "reward", "optimum", "rewards", "proved", "confidence"):
        assert getattr(training, key) == result[key]
    assert contents(name) == contents(SAVED / name)


def test_a_section_is_still_a_level(copies):
    maze = malmaze.read_folder("section").maze
    assert maze.block(1, 1, 1) == "oak_fence"
    assert malmaze.route("section/level.blocks", actions=["forward", "turn"]).reward == 194


def test_a_training_goes_on(copies):
    assert malmaze.resume("going-on", runs=6).rewards[:4] == malmaze.read_folder(SAVED / "going-on").rewards


def test_a_sweep_opens_whole_and_unchanged(copies):
    sweep = malmaze.resume("sweeps")
    assert [(row.level, row.agent, row.final_reward, row.runs_to_optimum) for row in sweep.results] == [
        ("level1", "explorer", 90, 4),
        ("level1", "q", None, None),
        ("level2", "explorer", 90, 7),
        ("level2", "q", None, None),
    ]
    assert contents("sweeps") == contents(SAVED / "sweeps")


def test_a_script_opens_whole():
    log = malmaze.read_folder(SAVED / "script")
    assert (log.rewards, log.endings) == ([-101, 90], ["lava", "goal"])
    assert log.paths[0] == [(1, 46, 1), (1, 45, 0)] and len(log.paths[1]) == 11


def test_they_all_go_on_a_page(copies):
    page = malmaze.report("run", "sweeps", "script", out="all.html").read_text(encoding="utf-8")
    for text in ("explorer on river", "Sweep on level2", "lava (1), goal (1)"):
        assert text in page
