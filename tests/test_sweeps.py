import csv
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from clients import free_port
from commands import MALMAZE, output, refusal, result, started, wait_until
from missions import GOAL_AND_LAVA, block, imported
from scipy.stats import bootstrap

import malmaze
from malmaze.agent.sweeps.parts import read_setting
from malmaze.analysis.intervals import mean_interval, median_interval, share_interval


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


def test_learner_files_of_the_same_name_stay_apart():
    for action in (0, 3):
        Path(f"v{action}").mkdir()
        methods = f"__init__ = learn = lambda *_: None\n    act = lambda *_: {action}"
        Path(f"v{action}/random.py").write_text(f"class Mine:\n    {methods}\n")
    sweep = malmaze.sweep("level1", ["v0/random.py:Mine", "v3/random.py:Mine"], seeds=2, jobs=1)
    assert [row.mean_reward for row in sweep.results] == [-101, -106]


@pytest.mark.parametrize("count", [41, 200, 3000])
def test_intervals_are_those_of_scipys_bootstrap(count):
    values = np.random.default_rng(count).gamma(2, 30, count)
    for ours, sample, statistic in (
        (mean_interval(values), values, np.mean),
        (median_interval(values), values, np.median),
        (share_interval(int((values > 40).sum()), count), values > 40, np.mean),
    ):
        low, high = bootstrap(
            (sample,), statistic, n_resamples=3000, method="percentile", random_state=0
        ).confidence_interval
        assert ours == pytest.approx((low, high), abs=0.12 * (high - low))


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


def test_a_sweep_runs_where_numba_has_no_folder_for_its_cache():
    nowhere = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    command = ("sweep", "level1", "--seeds", 5)
    ranking = output(*command).partition("Saved in")[0]
    assert output(*command, env=nowhere).partition("Saved in")[0] == ranking
