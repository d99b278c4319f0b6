"""The flags that change a maze, on every command and in what is saved."""

import json
import pickle

import pytest
from commands import output, refusal, result

import malmaze

LEVEL = "S.~.G\n..~..\n..~.."
FLAGS = ["--actions", "walk,leap2", "--cost", "leap2=5", "--cost", "walk=2", "--reward", "goal=300"]
FLAGS += ["--start", "0,1", "--goal", "4,2", "--area", "0,1,4,2"]
KEYWORDS = {"actions": ["walk", "leap2"], "costs": {"leap2": 5, "walk": 2}, "rewards": {"goal": 300}}
KEYWORDS |= {"start": (0, 1), "goal": (4, 2), "area": (0, 1, 4, 2)}
BEST = 300 - 5 - 3 * 2


@pytest.fixture
def level(tmp_path):
    (tmp_path / "river.txt").write_text(LEVEL)
    return tmp_path / "river.txt"


def test_every_command_with_a_level_takes_them(level, tmp_path):
    assert "--actions walk,jump,leap2" in refusal("route", level)
    assert result("route", level, *FLAGS)["reward"] == result("show", level, *FLAGS)["optimum"] == BEST
    assert result("solve", level, *FLAGS)["reward"] == BEST
    assert f"reward {BEST}. You reached the goal" in output("play", level, *FLAGS, input="d2dds")
    (tmp_path / "river.xml").write_text(output("export", level, *FLAGS))
    assert malmaze.route("river.xml").reward == BEST


def test_a_folder_resumes_under_the_same_changes(level):
    whole = malmaze.solve(level, "q", runs=60, **KEYWORDS)
    malmaze.solve(level, "q", runs=20, out="part", **KEYWORDS)
    level.unlink()
    resumed = malmaze.resume("part", runs=60)
    assert resumed.rewards == whole.rewards and resumed.optimum == BEST
    assert malmaze.route(malmaze.read_folder("part").maze).reward == BEST
    assert pickle.loads(pickle.dumps(resumed)).maze.changes == whole.maze.changes


def test_a_sweeps_other_processes_train_on_the_changed_maze(level):
    arguments = ["--agent", "explorer", "--seeds", 2, "--time-limit", 100, "--json"]
    (row,) = json.loads(output("sweep", level, *FLAGS, *arguments))["results"]
    assert row["final_reward"] == BEST and not row["failed"]


def test_a_maze_names_its_blocks(level):
    maze = malmaze.load(level, **KEYWORDS)
    x, y, z = maze.starts[0]
    assert [maze.block(x, y, z), maze.block(2, y - 1, z)] == ["air", "lava"]


def test_play_and_the_summaries_tell_of_headings_and_prizes(tmp_path):
    (tmp_path / "gold.toml").write_text('map = "S$G"\n[tiles]\n"$" = { block = "gold_block", reward = 7 }')
    flags = ["gold.toml", "--actions", "forward,turn"]
    assert "Prizes    1, which pay 7 in all" in output("show", *flags)
    assert "facing south: turn-left, forward x2" in output("route", *flags)
    assert "Step 2, facing east, prizes 1 of 1, reward 5." in output("play", *flags, input="aw")
