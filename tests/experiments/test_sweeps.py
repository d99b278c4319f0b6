import asyncio
import csv
import os
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean, median
from unittest.mock import MagicMock

import numpy as np
import pytest
from clients import free_port
from commands import MALMAZE, output, refusal, result, run, started, wait_until
from mission_xml import GOAL_AND_LAVA, block, imported
from scipy.stats import binom, binomtest

import malmaze
from malmaze.agent.evaluation import evaluate
from malmaze.agent.learners import find_learner
from malmaze.agent.settings import settings_for
from malmaze.analysis.heat_maps import heat_maps
from malmaze.analysis.intervals import median_interval, share_interval
from malmaze.experiments.sweeps.parts import read_setting
from malmaze.experiments.training import train
from malmaze.missions.model.simulator import Simulator

OLD_SWEEP = Path(__file__).parents[1] / "fixtures" / "format-1" / "sweep"
PATROL = """
actions = ["walk", "wait"]
max_steps = 12
map = '''
~~~.~~
~S...G
~~~.~~
~~~.~~
'''
zombies = [{ route = [[3, 3], [3, 0]] }]
"""


def saved_parts():
    return sorted(Path("sweep/parts").glob("*.json"))


@pytest.mark.parametrize("level", ["level3", "level5", "gridworld", "prizes"])
def test_every_seed_gives_exactly_the_runs_that_solve_gives(level):
    prize = GOAL_AND_LAVA.replace("</RewardForT", '<Block type="stone" reward="2"/></RewardForT')
    maze = (
        imported(block(2, 3, 0, "gold_block"), prize) if level == "prizes" else malmaze.load(level, slip=0.1)
    )
    sweep = malmaze.sweep(maze, ["q", "sarsa"], alpha=[0.1, 0.5], seeds=11, seed=10, runs=80, out="sweep")
    for row in sweep.results:
        part = read_setting(sweep.folder, sweep.plan, row.setting)
        trainings = [
            malmaze.solve(maze, row.agent, alpha=row.alpha, seed=seed, runs=80) for seed in range(10, 21)
        ]
        assert part.curves == [each.rewards for each in trainings]
        assert row.steps == sum(each.steps for each in trainings)
        assert row.mean_reward == pytest.approx(
            fmean(reward for each in trainings for reward in each.rewards)
        )


def test_the_ranking_counts_seeds_that_never_get_there():
    sweep = malmaze.sweep("level3", ["q", "explorer"], alpha=[0.1, 0], seeds=21, runs=117, out="sweep")
    explorer, q, frozen = sweep.results
    needed = [
        malmaze.solve("level3", "q", seed=seed, runs=117).first_optimal_run or np.inf for seed in range(21)
    ]
    assert 0 < q.never == needed.count(np.inf) < 21 and q.share == pytest.approx(1 - q.never / 21)
    assert (q.runs_to_optimum or np.inf) == np.median(needed)
    assert (frozen.runs_to_optimum, frozen.never, frozen.alpha) == (None, 21, 0)
    assert (explorer.agent, explorer.alpha, explorer.final_reward, explorer.never) == (
        "explorer",
        None,
        81,
        0,
    )
    assert "never" in malmaze.describe(sweep)
    with open("sweep/ranking.csv") as stream:
        assert [row["agent"] for row in csv.DictReader(stream)] == ["explorer", "q", "q"]


def test_under_chance_luck_does_not_outrank_the_optimal_policy():
    best = malmaze.sweep("level4", ["q", "explorer"], mistime=0.1, seeds=3).results[0]
    assert (best.agent, best.never, best.final_reward) == ("explorer", 0, pytest.approx(99.21))


def test_a_learner_without_a_route_ranks_below_one_that_was_stopped_with_the_optimal_policy():
    command = ["sweep", "level5", "--agent", "q,explorer", "--mistime", 0.1, "--runs", 150, "--seeds", 3]
    sweep = result(*command)
    explorer, q = sweep["results"]
    assert (q["agent"], q["final_reward"], q["no_route"], q["share"]) == ("q", None, 3, 0)
    rewards = [malmaze.solve("level5", mistime=0.1, runs=150, seed=seed).reward for seed in range(3)]
    assert (explorer["final_reward"], explorer["no_route"]) == (median(rewards), 0)


def test_the_last_runs_are_the_last_runs_for_every_learner():
    for row in malmaze.sweep("level3", ["q", "explorer"], seeds=3).results:
        trainings = [malmaze.solve("level3", row.agent, seed=seed) for seed in range(3)]
        assert row.last_runs_reward == pytest.approx(fmean(fmean(each.rewards[-10:]) for each in trainings))


def test_stopping_by_itself_changes_nothing_in_a_learners_row():
    class Steady(find_learner("q")):
        pass

    class Stopping(Steady):
        finished = property(lambda self: self._runs_done == 200)

    for slip in (0, 0.05):
        sweep = malmaze.sweep("level1", ["q", Steady, Stopping], runs=200, seeds=6, slip=slip, jobs=1)
        figures = {
            (row.final_reward, row.no_route, row.runs_to_optimum, row.share, row.last_runs_reward)
            for row in sweep.results
        }
        assert len(figures) == 1 and sweep.results[0].final_reward is not None


def test_under_chance_a_lucky_run_is_not_the_optimum():
    sweep = malmaze.sweep("level1", slip=0.2, alpha=[0.1, 0.5], seeds=8)
    for row in sweep.results:
        trainings = [malmaze.solve("level1", "q", slip=0.2, alpha=row.alpha, seed=seed) for seed in range(8)]
        optimal = sum(each.reward == sweep.optimum for each in trainings)
        assert 8 - row.never == optimal < sum(max(each.rewards) >= sweep.optimum for each in trainings)
    assert "final_reward" in dict(heat_maps(sweep))


@pytest.mark.parametrize("agent", ["q", "sarsa"])
@pytest.mark.parametrize(
    ("level", "slip", "runs"),
    [
        ("level1", 0, 45),
        ("level3", 0.1, 150),
        ("gridworld", 0, 3),
        ("gridworld", 0.2, 30),
        ("patrol.toml", 0, 60),
        ("patrol.toml", 0.2, 60),
    ],
)
def test_the_compiled_loop_grades_policies_as_grade_does(level, slip, runs, agent):
    Path("patrol.toml").write_text(PATROL)
    maze = malmaze.load(level, slip=slip)
    sweep = malmaze.sweep(maze, agent, seeds=20, runs=runs, out="sweep")
    expected = []
    for seed in range(20):
        settings = settings_for(maze, agent, seed=seed, runs=runs)
        learner, playing = train(maze, settings, find_learner(agent))
        list(playing)
        expected.append(evaluate(maze, learner.best_action, 0).reward)
    assert len(set(expected)) > 1
    assert read_setting(sweep.folder, sweep.plan, 0).policy_rewards == pytest.approx(expected, abs=2e-5)
    assert sweep.results[0].no_route == expected.count(None)


def test_with_a_random_start_a_policy_is_worth_its_mean_over_the_starts():
    maze = malmaze.load("gridworld")
    totals = []
    for cell in range(len(maze.starts)):
        simulator, total = Simulator(maze), 0
        simulator.place(cell, 0)
        while not simulator.ending:
            total += simulator.advance(simulator.steps % 4)
        totals.append(total)
    assert len(set(totals)) > 1
    assert evaluate(maze, lambda seen: seen.step % 4, 0).reward == pytest.approx(fmean(totals))


def test_a_finished_sweep_without_graded_policies_keeps_its_figures_apart():
    shutil.copytree(OLD_SWEEP, "old")
    sweep = malmaze.resume("old")
    with open("old/ranking.csv") as stream:
        saved = [(int(row["setting"]), float(row["final_reward"])) for row in csv.DictReader(stream)]
    assert [(row.setting, row.last_runs_reward) for row in sweep.results] == saved
    assert all(row.final_reward == row.last_runs_reward and row.no_route is None for row in sweep.results)
    assert "last runs or route" in malmaze.describe(sweep) and "final reward" not in malmaze.describe(sweep)


@pytest.mark.parametrize("lost", [["ranking.csv"], ["ranking.csv", "parts/1-0.json"], ["parts/2-0.json"]])
def test_an_unfinished_sweep_without_graded_policies_resumes_to_what_a_new_one_gives(lost):
    shutil.copytree(OLD_SWEEP, "old")
    for name in lost:
        Path("old", name).unlink()
    fresh = malmaze.sweep("level1", ["q", "explorer"], alpha=[0.1, 0.5], runs=20, seeds=3)
    assert malmaze.resume("old", jobs=1).results == fresh.results
    assert Path("old/parts/ungraded/0-0.json").read_bytes() == (OLD_SWEEP / "parts/0-0.json").read_bytes()
    shutil.copy(OLD_SWEEP / "parts/0-0.json", "old/parts")
    with pytest.raises(malmaze.MalmazeError, match="different releases"):
        malmaze.read_folder("old")


def test_learner_files_of_the_same_name_stay_apart():
    for action in (0, 3):
        Path(f"v{action}").mkdir()
        methods = f"__init__ = learn = lambda *_: None\n    act = lambda *_: {action}"
        Path(f"v{action}/random.py").write_text(f"class Mine:\n    {methods}\n")
    sweep = malmaze.sweep("level1", ["v0/random.py:Mine", "v3/random.py:Mine"], seeds=2, jobs=1)
    assert [row.mean_reward for row in sweep.results] == [-101, -106]


@pytest.mark.parametrize(
    ("hits", "count"), [(0, 1), (3, 3), (0, 5), (7, 20), (99_999, 100_000), (40_000, 100_000)]
)
def test_a_share_has_the_exact_binomial_interval(hits, count):
    assert share_interval(hits, count) == pytest.approx(tuple(binomtest(hits, count).proportion_ci()))


@pytest.mark.parametrize("count", [6, 7, 9, 41, 200, 100_000])
def test_a_median_has_the_narrowest_interval_that_holds_95_percent_of_the_time(count):
    low, high = median_interval(np.arange(count)[::-1])
    assert low + high == count - 1
    assert 2 * binom.cdf(low, count, 0.5) <= 0.05 < 2 * binom.cdf(low + 1, count, 0.5)


def test_no_number_of_seeds_claims_certainty():
    few = malmaze.sweep("level1", "explorer", seeds=3)
    assert "100% [29.2%, 100%]" in malmaze.describe(few) and malmaze.describe(few).count("[") == 1
    row = few.results[0]
    assert (row.runs_to_optimum_interval, row.final_reward_interval) == ((1, None), (None, None))
    many = malmaze.sweep("level1", epsilon=0, seeds=5_000)
    assert "100% [>99.9%, 100%]" in malmaze.describe(many)


@pytest.mark.parametrize("stage", ["connecting", "waiting"])
def test_a_time_out_of_dask_is_explained_where_it_is_not_the_built_in_one(monkeypatch, stage):
    monkeypatch.setattr(asyncio, "TimeoutError", type("TimeoutError", (Exception,), {}))  # as on Python 3.10
    dask = MagicMock(KilledWorker=LookupError)
    failing = dask.Client if stage == "connecting" else dask.Client().wait_for_workers
    failing.side_effect = asyncio.TimeoutError
    monkeypatch.setitem(sys.modules, "distributed", dask)
    with pytest.raises(malmaze.MalmazeError, match="start one with: dask"):
        malmaze.sweep("level1", seeds=2, scheduler="tcp://127.0.0.1:8786")


def test_the_result_does_not_depend_on_the_number_of_workers():
    command = ["sweep", "level2", "--agent", "q,explorer", "--epsilon", "0.01,0.2", "--seeds", 30]
    alone = result(*command, "--jobs", 1)
    assert alone == result(*command, "--jobs", 3)
    assert alone["steps"] > 0 and {"agent", "epsilon", "alpha", "gamma", "mean_reward"} <= set(
        alone["results"][0]
    )


def test_a_processor_without_special_instructions_gives_the_same_result():
    command = ["sweep", "level5", "--seeds", 20, "--runs", 50, "--json", "--out"]
    generic = output(*command, "b", env=os.environ | {"NUMBA_CPU_NAME": "generic"})
    assert output(*command, "a").replace('"a"', '"b"') == generic


def test_a_class_from_a_notebook_runs_on_several_processes():
    class South:
        def __init__(self, rules, settings):
            pass

        def act(self, observation):
            return 3

        def learn(self, before, action, reward, after):
            pass

    assert malmaze.sweep("level1", South, seeds=30, jobs=2).results[0].mean_reward == -106


def test_a_killed_sweep_resumes_without_redoing_finished_parts():
    command = ["sweep", "level3", "--seeds", 60_000, "--jobs", 1]
    with started(*MALMAZE, *command, "--out", "sweep"):
        wait_until(lambda: len(saved_parts()) >= 2)
    finished = {path: path.stat().st_mtime_ns for path in saved_parts()}
    assert "not finished" in refusal("plot", "sweep")
    assert result("resume", "sweep") == result(*command)
    assert len(saved_parts()) > len(finished) and all(
        path.stat().st_mtime_ns == at for path, at in finished.items()
    )
    assert "runs to optimum" in output("resume", "sweep")


@pytest.mark.isolated
def test_a_dask_cluster_that_loses_a_worker():
    command, port = (
        ["sweep", "level3", "--agent", "q,explorer", "--alpha", "0.1,0.2,0.3,0.4", "--seeds", 600],
        free_port(),
    )
    dask, local = (
        [sys.executable, "-m", "distributed.cli.dask_{}"],
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    address = f"tcp://127.0.0.1:{port}"
    assert "no Dask scheduler answers" in refusal(*command, "--scheduler", address)
    with ExitStack() as stack:

        def launch(role, *arguments):
            return stack.enter_context(
                started(*(word.format(role) for word in dask), *local, *arguments, stdout=None, stderr=None)
            )

        launch("scheduler", "--port", port)
        workers = [launch("worker", address, "--no-nanny", "--nthreads", 1) for _ in range(2)]
        sweeping = stack.enter_context(started(*MALMAZE, *command, "--scheduler", address, "--out", "sweep"))
        wait_until(lambda: len(saved_parts()) >= 10)
        workers[0].kill()
        assert sweeping.poll() is None
        assert sweeping.wait(150) == 0, sweeping.stderr.read()
    assert result("resume", "sweep") == result(*command)


def test_machine_code_is_kept_checked_and_not_needed(tmp_path):
    def sweep(cache):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "PYTHONPROFILEIMPORTTIME": "1"}
        done = run("sweep", "level1", "--seeds", 5, env=environment)
        assert done.returncode == 0
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        return done.stdout.partition("Saved in")[0], imported & {"numba"}

    ranking, heavy = sweep(tmp_path / "cache")
    assert "numba" in heavy and sweep(tmp_path / "cache") == (ranking, set())
    (code,) = (tmp_path / "cache").glob("*/*.bin")
    code.write_bytes(code.read_bytes()[:-100])
    assert sweep(tmp_path / "cache") == (ranking, heavy)
    assert sweep(code / "no folder can be made here") == (ranking, heavy)
