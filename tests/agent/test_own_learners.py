"""Users' learners: each has its own neighbours, and no training mixes two versions of one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import malmaze
from malmaze.analysis.curves import comparison_figure

WEST, SOUTH = 0, 3
REWARDS = {WEST: -101, SOUTH: -106}  # of walking one way on level 1
LEARNER = """{top}
class L:
    def __init__(self, rules, settings): pass
    def learn(self, *_): pass
    def act(self, seen):
        {inside}
        return helper.ACTION
"""
WAYS = {
    "at the top": ("import helper", "", "helper.py"),
    "in a method": ("", "import helper", "helper.py"),
    "from a package": ("", "from tools import helper", "tools/helper.py"),
}


def write(folder, action, way="at the top"):
    top, inside, helper = WAYS[way]
    Path(folder, helper).parent.mkdir(parents=True, exist_ok=True)
    Path(folder, helper).write_text(f"ACTION = {action}\n")
    Path(folder, "learner.py").write_text(LEARNER.format(top=top, inside=inside))
    return f"{folder}/learner.py:L"


def interrupt(folder):
    Path(folder, "result.json").unlink()
    lines = Path(folder, "runs.csv").read_text().splitlines(keepends=True)
    Path(folder, "runs.csv").write_text("".join(lines[:3]))


@pytest.mark.parametrize(("way", "jobs"), [*((way, 1) for way in WAYS), ("in a method", 2)])
def test_each_learner_gets_its_own_helper(way, jobs):
    agents = [write("alice", WEST, way), write("bob", SOUTH, way)]
    sweep = malmaze.sweep("level1", agents, alpha=[0.1, 0.2], seeds=2, runs=2, jobs=jobs)
    assert {(row.agent, row.mean_reward) for row in sweep.results} == set(
        zip(agents, [-101, -106], strict=True)
    )
    assert not {"helper", "tools"} & set(sys.modules)


def test_the_callers_own_helper_is_neither_used_nor_lost(monkeypatch):
    write(".", WEST)
    monkeypatch.syspath_prepend(Path.cwd())
    import helper

    try:
        assert malmaze.solve("level1", write("bob", SOUTH, "in a method"), runs=1).rewards == [-106]
        assert sys.modules["helper"] is helper
    finally:
        del sys.modules["helper"]


@pytest.mark.parametrize("agent", ["learner.py:L", "learner:L"])
def test_an_edit_counts_from_the_next_training_and_gets_its_own_curve(agent):
    trainings = []
    for seed, action in enumerate(REWARDS):
        write(".", action)
        trainings.append(malmaze.solve("level1", agent, runs=2, seed=seed, out=True))
    curves = comparison_figure(trainings).axes[0].lines[:2]
    assert [list(curve.get_ydata()) for curve in curves] == [[-101, -101], [-106, -106]]


@pytest.mark.parametrize("agent", ["learner.py:L", "learner:L"])
@pytest.mark.parametrize(
    ("way", "file"), [("at the top", "learner.py"), *((way, WAYS[way][2]) for way in WAYS)]
)
def test_a_training_is_not_resumed_with_an_edited_learner(agent, way, file):
    write(".", WEST, way)
    malmaze.solve("level1", agent, runs=5, out="run")
    interrupt("run")
    original = Path(file).read_bytes()
    Path(file).write_bytes(original + b"ACTION = 3\n")
    with pytest.raises(malmaze.MalmazeError, match=f": {file} changed since the training began"):
        malmaze.resume("run")
    Path(file).write_bytes(original.replace(b"\n", b"\r\n"))
    Path("unrelated.py").write_text("x = 1")
    assert malmaze.resume("run").rewards == [-101] * 5


def test_a_sweep_takes_an_edit_only_before_the_learners_first_saved_part():
    agents = [write("alice", WEST), write("bob", WEST)]
    malmaze.sweep("level1", agents, alpha=[0.1, 0.2], seeds=1, runs=2, jobs=1, out="sweep")
    write("bob", SOUTH)
    Path("sweep/parts/3-0.json").unlink()
    with pytest.raises(malmaze.MalmazeError, match=r"bob/learner.py:L: helper.py changed"):
        malmaze.resume("sweep", jobs=1)
    Path("sweep/parts/2-0.json").unlink()
    assert (
        sorted(row.mean_reward for row in malmaze.resume("sweep", jobs=1).results) == [-106] * 2 + [-101] * 2
    )
    Path("sweep/parts/2-0.json").unlink()
    assert len(malmaze.resume("sweep", jobs=1).results) == 4


def test_an_edit_while_a_sweep_runs_does_not_reach_it():
    agent = write(".", WEST)
    Path("learner.py").write_text(
        LEARNER.format(
            top="import helper, pathlib", inside="pathlib.Path('helper.py').write_text('ACTION = 3')"
        )
    )
    assert malmaze.sweep("level1", agent, seeds=3, runs=2, jobs=1).results[0].mean_reward == -101


def test_a_folder_without_checksums_still_resumes():
    malmaze.solve("level1", write(".", WEST), runs=5, out="run")
    interrupt("run")
    manifest = json.loads(Path("run/malmaze.json").read_text())
    del manifest["learners"]
    Path("run/malmaze.json").write_text(json.dumps(manifest))
    assert malmaze.resume("run").runs == 5


def test_a_script_may_change_around_its_learner_but_not_in_it():
    def script(action, call):
        learner = LEARNER.format(top="import malmaze", inside=f"return {action}")
        Path("script.py").write_text(f"{learner}\nprint(malmaze.{call}.runs)\n")
        return subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)

    script(WEST, "solve('level1', L, runs=5, out='run')")
    interrupt("run")
    assert "class L changed" in script(SOUTH, "resume('run', L)").stderr
    assert script(WEST, "resume('run', L)").stdout == "5\n"


def test_resume_refuses_another_class():
    class Other:
        pass

    malmaze.solve("level1", "q", runs=5, out="run")
    interrupt("run")
    with pytest.raises(malmaze.MalmazeError, match="began with agent q"):
        malmaze.resume("run", Other)
