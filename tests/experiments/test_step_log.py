import shutil
from pathlib import Path

import pytest
from commands import result
from mission_xml import GOAL_AND_LAVA, block, cuboid, imported
from test_folders import contents

import malmaze
from malmaze.agent.loop import Run
from malmaze.experiments import saved_levels, training
from malmaze.experiments.step_log import Effect, State, StepLog
from malmaze.missions.model.simulator import Simulator


def goal_that_pays_less_at_the_quota():
    quota = '<AgentQuitFromReachingCommandQuota total="3" description="spent"/>'
    penalty = '<RewardForMissionEnd><Reward description="spent" reward="-50"/></RewardForMissionEnd>'
    return imported(block(1, 3, 0, "gold_block"), GOAL_AND_LAVA + quota + penalty)


def a_ledge_to_fall_from():
    """The ground is come to with full life by one side, which has a step, and hurt by the others."""
    drawing = (
        cuboid(0, 3, 0, 0, 8, 0, "stone") + cuboid(1, 3, 0, 1, 5, 0, "stone") + block(3, 3, 0, "gold_block")
    )
    return malmaze.load(imported(drawing, start='x="0.5" y="9" z="0.5"'), actions="walk", area=(-1, -1, 3, 1))


@pytest.mark.parametrize(
    "load",
    [
        lambda: malmaze.load("level5", slip=0.1, mistime=0.2),
        lambda: malmaze.load("gridworld", slip=0.1),
        lambda: malmaze.load("level1", actions="forward,turn"),
        goal_that_pays_less_at_the_quota,
        a_ledge_to_fall_from,
    ],
)
def test_a_folder_has_each_position_and_reward_that_the_learner_saw(load, monkeypatch):
    seen, step = [], Simulator.step

    def spy(simulator, action):
        after, reward, *_ = outcome = step(simulator, action)
        seen.append(Effect(State.of(after), reward))
        return outcome

    monkeypatch.setattr(Simulator, "step", spy)
    malmaze.solve(load(), "q", runs=100, epsilon=0.5, out="run")
    saved = malmaze.read_folder("run")
    assert [each for n in range(100) for each in saved.steps_of(n + 1)] == seen
    assert len(Path("run/steps.csv").read_text().splitlines()) < len(seen)


@pytest.mark.parametrize("level", ["level5", "gridworld"])
def test_a_compiled_training_saves_the_same_folder(level, monkeypatch):
    for out, threshold in (("stepwise", float("inf")), ("compiled", 0)):
        monkeypatch.setattr(training, "_WORTH_COMPILING", threshold)
        malmaze.solve(level, "q", runs=300, slip=0.1, mistime=0.2, out=out)
    assert contents("compiled") == contents("stepwise")


def test_prizes_are_kept_in_the_steps_and_the_policy(monkeypatch):
    prize = GOAL_AND_LAVA.replace("</RewardForT", '<Block type="diamond_block" reward="20"/></RewardForT')
    maze = imported(block(2, 3, 0, "gold_block") + block(1, 3, 0, "diamond_block"), prize)
    for out, threshold in (("stepwise", float("inf")), ("compiled", 0)):
        monkeypatch.setattr(training, "_WORTH_COMPILING", threshold)
        played = malmaze.solve(maze, "q", runs=200, epsilon=0.2, out=out)
    saved = malmaze.read_folder("compiled")
    assert contents("compiled") == contents("stepwise")
    assert saved.choices == played.choices and any(len(key) == 3 for key in saved.choices)
    assert [sum(step.reward for step in saved.steps_of(n + 1)) for n in range(200)] == saved.rewards


def test_a_step_may_come_out_differently_each_time():
    log, run = StepLog(), Run(0, "goal", (0, 0, 0), "eee", "eee")
    here, hurt, goal = State(0, 0, 0), State(0, 0, 0, life=17), State(1, 0, 0)
    runs = [
        [Effect(here, 5), Effect(here, -1), Effect(goal, 9)],
        [Effect(here, -1), Effect(hurt, -1), Effect(goal, 9)],
        [Effect(here, 5), Effect(here, -1), Effect(goal, 9)],
    ]
    for number, effects in enumerate(runs, 1):
        log.note_run(number, run, effects)
    assert [StepLog(log.news).steps(number, run) for number in (1, 2, 3)] == runs


def test_a_folder_opens_and_is_drawn_without_reading_its_level(monkeypatch):
    def refuse(*_):
        raise malmaze.MalmazeError("unreadable")

    played = malmaze.solve("level5", "q", runs=5, out="run")
    monkeypatch.setattr(saved_levels, "_parse_level", refuse)
    saved = malmaze.resume("run")
    assert malmaze.describe(saved) == malmaze.describe(played)
    assert saved.maze.action_names == played.maze.action_names
    assert "Run" in malmaze.report("run").read_text(encoding="utf-8")


def test_lost_steps_are_named():
    malmaze.solve("level1", out="run")
    Path("run/steps.csv").write_text("".join(Path("run/steps.csv").read_text().splitlines(True)[:2]))
    with pytest.raises(malmaze.MalmazeError, match="lacks steps of run"):
        malmaze.report("run")


def test_a_finished_training_takes_more_runs():
    malmaze.solve("level3", "q", runs=20, out="run")
    shutil.copytree("run", "short")
    with pytest.raises(malmaze.MalmazeError, match="20 runs already"):
        malmaze.resume("run", runs=10)
    assert contents("run") == contents("short")
    assert result("resume", "run", "--runs", 50)["runs"] == 50
    malmaze.solve("level3", "q", runs=50, out="whole")
    assert contents("run") == contents("whole")
