import csv
import json
import shutil
from functools import partial
from pathlib import Path

import pytest
from commands import run

import malmaze
from malmaze.experiments.script_folders import script_log

LEARNER = """import os, sys
class L:
    def __init__(self, rules, settings): self.seed = settings.seed
    def learn(self, *_): pass
    def act(self, seen):
        {}
        return 3
"""
FAULTS = {
    "raises": ("1 / 0", "raises.py, line 6: ZeroDivisionError: division by zero"),
    "exits": ("sys.exit()", "exits.py, line 6: it called sys.exit()"),
    "dies": ("os._exit(0)", "its process died"),
    "loops": ("while True: pass", "loops.py, line 6: it passed the time limit of 1 s"),
    "typo": ("def", "typo.py, line 6: SyntaxError"),
    "strays": ("return 99", "the learner chose 99"),
}


def written(name, line):
    Path(f"{name}.py").write_text(LEARNER.format(line))
    return f"{name}.py:L"


def test_a_learner_fails_only_its_own_rows():
    agents = {written(name, line): cause for name, (line, cause) in FAULTS.items()}
    Path("early.py").write_text("import os\nos._exit(0)")
    agents["early.py:L"] = "its process died"
    listed = ",".join([*agents, written("sound", "pass"), "q"])
    done = run(
        "sweep", "level1", "--agent", listed, "--seeds", 1, "--runs", 2, "--time-limit", 1, "--out", "s"
    )
    assert done.returncode == 0, done.stderr
    rows = {row.agent: row for row in malmaze.read_folder("s").results}
    for agent, cause in agents.items():
        assert (rows[agent].failed, rows[agent].mean_reward) == (1, None) and rows[agent].rank > 2
        assert cause in rows[agent].failure and cause in done.stdout
    assert (rows["sound.py:L"].mean_reward, rows["sound.py:L"].failed, rows["q"].failed) == (-106, 0, 0)
    assert "ZeroDivisionError" in malmaze.report("s").read_text(encoding="utf-8")


def test_the_other_seeds_of_a_learner_still_count():
    (row,) = malmaze.sweep("level1", written("odd", "assert self.seed != 6"), seeds=3, seed=5, runs=2).results
    assert (row.failed, row.no_route, row.mean_reward, row.steps) == (1, 3, -106, 24)
    assert row.failure == "seed 6: odd.py, line 6: AssertionError"


def test_levels_and_chances_make_a_table():
    options = ["--agent", "q,explorer", "--slip", "0,0.1", "--sight", "0,1", "--seeds", 2, "--runs", 20]
    options += ["--jobs", 1]
    printed = json.loads(run("sweep", "level1", "level3", *options, "--out", "s", "--json").stdout)
    rows = {(row["level"], row["slip"], row["agent"], row["sight"]): row for row in printed["results"]}
    alone = malmaze.sweep("level3", "q", slip=0.1, sight=1, seeds=2, runs=20).results[0]
    assert len(rows) == 16 and rows["level3", 0.1, "q", 1]["mean_reward"] == alone.mean_reward
    with open("s/table.csv") as stream:
        table = {row.pop("learner"): row for row in csv.DictReader(stream)}
    assert list(table) == ["q, sight 0", "q, sight 1", "explorer, sight 0", "explorer, sight 1"]
    assert list(table["q, sight 0"]) == ["level1", "level1, slip 0.1", "level3", "level3, slip 0.1"]
    assert float(table["explorer, sight 1"]["level3"]) == 81

    whole = malmaze.read_folder("s")
    assert "level3, slip 0.1" in malmaze.describe(whole) and malmaze.plot("s") == [Path("s/curves.png")]
    shutil.rmtree("s/3-level3/parts")
    assert malmaze.resume("s", jobs=1).results == whole.results


def test_results_go_into_pandas():
    pytest.importorskip("pandas")
    frame = malmaze.sweep(["level1", "level3"], "explorer", seeds=1).to_pandas()
    assert frame.set_index("level")["final_reward"].to_dict() == {"level1": 90, "level3": 81}

    training = malmaze.solve("level3")
    runs = training.to_pandas().set_index("run")
    assert list(runs["reward"]) == training.rewards
    assert runs.loc[training.first_optimal_run].to_dict() == {"reward": 81, "ending": "goal", "steps": 10}

    with script_log(Path("mine"), "agent.py") as save:
        save(-3, "lava", [])
    missions = malmaze.read_folder("mine").to_pandas()
    assert missions.to_dict("records") == [{"mission": 1, "reward": -3, "ending": "lava"}]


def test_a_partial_is_an_agent():
    class OneWay:
        def __init__(self, rules, settings, way):
            self.act, self.learn = lambda seen: way, lambda *_: None

    west, south = partial(OneWay, way=0), partial(OneWay, way=3)
    rows = malmaze.sweep("level1", [west, south], seeds=1, runs=2, jobs=1).results
    assert {row.agent[-13:]: row.mean_reward for row in rows} == {
        "OneWay(way=0)": -101,
        "OneWay(way=3)": -106,
    }
    malmaze.solve("level1", south, runs=1, out="run")
    with pytest.raises(malmaze.MalmazeError, match=r"began with agent .*way=3"):
        malmaze.resume("run", west, runs=2)
    assert malmaze.resume("run", south, runs=2).rewards == [-106, -106]
