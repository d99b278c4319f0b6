import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from commands import output, refusal, result, run
from mission_xml import mission

import malmaze

OWN_LEARNER = """
class East:
    def __init__(self, rules, settings):
        self.east = [action.name for action in rules.actions].index("walk-east")
    def act(self, observation):
        return self.east
    def learn(self, before, action, reward, after):
        pass

class Wild(East):
    def act(self, observation):
        return 99

class Vague(East):
    def best_action(self, observation):
        return -1

class Bare:
    act = learn = None
"""


def test_solve_prints_the_route_on_the_map_and_what_it_means():
    Path("maze.txt").write_text("S.1\n~~.\nG..")
    text = output("solve", "maze.txt")
    assert "S * J\n~ ~ *\nG * *\n" in text
    assert "walk-east, jump-east, walk-south x2, walk-west x2" in text
    assert all(
        words in text for words in ("85, which is the optimum", "proved", "maze-explorer-1", "malmaze report")
    )


def test_solve_json_keeps_its_contract():
    found = result("solve", "level3", "--seed", 7)
    assert found == result("solve", "level3", "--seed", 7)
    assert (found["reward"], found["optimum"], found["path"][0], found["path"][-1]) == (
        81,
        81,
        [1, 46, 1],
        [6, 46, 6],
    )
    assert len(found["path"]) == len(found["actions"]) + 1 and found["steps"] > len(found["rewards"])
    assert found["rewards"].index(81) + 1 == found["first_optimal_run"]


def test_a_training_without_a_route_says_so():
    found = result("solve", "level3", "--agent", "q", "--runs", 2)
    assert (found["actions"], found["path"], found["reward"], found["first_optimal_run"]) == (
        [],
        [],
        None,
        None,
    )


def test_generate_export_and_show_work_together():
    Path("maze.toml").write_text(output("generate", "--size", 11, "--level", 5))
    Path("maze.xml").write_text(output("export", "maze.toml"))
    assert result("show", "maze.xml") == result("show", "maze.toml")
    assert "Zombies" in output("show", "maze.xml")


def test_show_draws_a_broken_mission_and_names_every_problem():
    Path("mission.xml").write_text(mission("", start='x="0" y="4" z="0"'))
    done = run("show", "mission.xml")
    assert done.returncode and " S " in done.stdout
    assert "line 7: the start" in done.stdout and "line 12: the goal block" in done.stderr


def test_a_users_own_agent_py_is_found_and_shadows_nothing():
    Path("agent.py").write_text(OWN_LEARNER)
    Path("maze.txt").write_text("S..G")
    assert result("solve", "maze.txt")["reward"] == 97
    assert (
        result("solve", "maze.txt", "--agent", "agent:East", "--runs", 3, "--out", "run")["rewards"]
        == [97] * 3
    )
    assert malmaze.read_folder("run").agent == "agent:East"
    assert (
        result("sweep", "maze.txt", "--agent", "agent.py:East", "--seeds", 3)["results"][0]["mean_reward"]
        == 97
    )
    assert "act must return 0 to 7" in refusal("solve", "maze.txt", "--agent", "agent:Wild")
    assert "best_action must return" in refusal("solve", "maze.txt", "--agent", "agent:Vague")
    assert "def __init__(self, rules, settings)" in refusal("solve", "maze.txt", "--agent", "agent:Bare")


def test_play_takes_keys():
    Path("maze.toml").write_text('map = "S1~.G"\nactions = ["walk", "jump", "leap2"]')
    text = output("play", "maze.toml", input="a r D 2d \x1b[C")
    assert "You died" in text and "S @ ~ . G" in text
    assert "Step 3, reward 77. You reached the goal. The optimum is 77." in text


def test_a_console_that_is_not_utf8():
    Path("迷路.txt").write_text("S.G")
    assert "S * G" in output("solve", "迷路.txt", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (
        json.loads(output("show", "迷路.txt", "--json", env=os.environ | {"PYTHONIOENCODING": "cp437"}))[
            "level"
        ]
        == "迷路"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve nowhere.toml", "nowhere.toml: no such file"),
        ("solve level1 --agent dqn", "unknown agent 'dqn'"),
        ("solve level1 --agent mine:Learner", "no module named 'mine'"),
        ("solve level1 --runs 0", "runs is 0"),
        ("solve level1 --runs many", "'--runs'"),
        ("solve level1 --slip nan", "probability"),
        ("solve level1 --live minecraft", "not HOST:PORT"),
        ("solve gridworld --agent explorer", "use --agent q"),
        ("solve gridworld --live 127.0.0.1:1", "offline only"),
        ("export gridworld", "offline only"),
        ("sweep level1 --alpha 0.1,2", "alpha is 2"),
        ("sweep level1 --epsilon 0.1;0.2", "commas"),
        ("sweep level1 --seeds 999999999", "from 1 to 1,000,000"),
        (
            "sweep level1 --seeds 1000000 --alpha 0.1,0.2,0.3,0.4,0.5 --gamma 0.1,0.2,0.3,0.4,0.5",
            "the limit is 20,000,000",
        ),
        ("solve level1 --binding malmo", "add --live"),
        ("watch . --pause nan", "from 0 to 5"),
        ("solv level1", "Did you mean 'solve'?"),
        ("resume .", "no malmaze.json"),
        ("plot nothing", "no such folder"),
    ],
)
def test_a_mistake_gets_a_short_message_and_leaves_nothing_behind(arguments, message):
    assert message in refusal(*arguments.split())
    assert not list(Path().glob("runs/*"))


def test_solve_imports_no_heavy_library():
    at_exit = "import sys, atexit; atexit.register(lambda: print(*sys.modules))"
    script = f"{at_exit}; from malmaze.__main__ import main; main()"
    printed = subprocess.run(
        [sys.executable, "-c", script, "solve", "level3"], capture_output=True, text=True
    ).stdout.split()
    assert "numpy" in printed and not {
        "numba",
        "pydantic",
        "matplotlib",
        "gymnasium",
        "lxml",
        "scipy",
        "PIL",
    } & set(printed)


def test_the_help_lists_each_command_with_a_whole_sentence():
    listed = [line.split(maxsplit=1) for line in output("--help").splitlines() if line.startswith("  ")]
    commands = {
        words[0]: words[1] for words in listed if words[0].replace("-", "").isalpha() and len(words) > 1
    }
    assert commands["check-live"] == "Compare a Minecraft client with the simulator, rule by rule."
    assert {"solve", "sweep", "report", "run", "serve"} < set(commands)
    assert not any(text.endswith("...") for text in commands.values())
