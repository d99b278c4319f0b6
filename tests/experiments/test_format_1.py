"""Folders that the first release saved. paths.json has the positions that its own simulator gave."""

import json
import shutil
from pathlib import Path

import pytest
from test_folders import FIXTURES, contents

import malmaze

OLD = FIXTURES / "format-1"
PATHS = json.loads((OLD / "paths.json").read_text())


def unfinished(name):
    shutil.copytree(OLD / name, "old")
    Path("old/result.json").unlink()
    return contents("old")


@pytest.mark.parametrize("name", ["doorway", "wall-on-lava", "fence", "deep-fall", "misspelt", "template"])
def test_a_training_keeps_its_runs_and_route_where_a_rule_was_corrected(name):
    shutil.copytree(OLD / name, "old")
    training, saved = malmaze.resume("old"), json.loads(Path("old/result.json").read_text())
    assert [list(map(list, training.path_of(n + 1))) for n in range(training.runs)] == PATHS[name]
    assert [list(cell) for cell in training.path] == saved["path"]
    assert (training.rewards, training.optimum) == (saved["rewards"], saved["optimum"])
    assert len(training.maze.action_names) == 8 and name in malmaze.describe(training)
    assert contents("old") == contents(OLD / name)


def test_a_level_that_has_no_route_any_more_is_still_drawn():
    shutil.copytree(OLD, "old")
    assert "route.gif" in [path.name for path in malmaze.plot("old/deep-fall")]
    assert malmaze.resume("old/deep-fall-sweep").optimum == 48
    assert "Sweep on deep-fall" in malmaze.report("old/deep-fall-sweep").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["doorway", "wall-on-lava", "fence", "deep-fall", "misspelt"])
def test_a_training_whose_runs_would_differ_says_so_and_still_opens(name):
    before = unfinished(name)
    with pytest.raises(malmaze.MalmazeError, match="a rule has been corrected"):
        malmaze.resume("old")
    assert contents("old") == before
    assert malmaze.read_folder("old").runs == len(PATHS[name])


def test_a_training_whose_runs_come_out_the_same_goes_on_in_todays_format():
    shutil.copytree(OLD / "unfinished-run", "old")
    saved = malmaze.read_folder("old")
    malmaze.resume("old")
    finished = malmaze.read_folder("old")
    assert json.loads(Path("old/malmaze.json").read_text())["format"] == 2
    assert saved.optimum == finished.reward == 81 and finished.path_of(3) == saved.path_of(3)
    assert [step.reward for step in finished.steps_of(1)] == [-1, -1, -101]
