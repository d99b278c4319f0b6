import csv
import shutil
from pathlib import Path
from statistics import fmean, median

import numpy as np
import pytest
from commands import MALMAZE, started, wait_until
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


@pytest.mark.parametrize(
    ("level", "agent"), [("level3", "sarsa"), ("level5", "q"), ("gridworld", "sarsa"), ("prizes", "q")]
)
def test_every_seed_gives_exactly_the_runs_that_solve_gives(level, agent):
    prize = GOAL_AND_LAVA.replace("</RewardForT", '<Block type="stone" reward="2"/></RewardForT')
    maze = (
        imported(block(2, 3, 0, "gold_block"), prize) if level == "prizes" else malmaze.load(level, slip=0.1)
    )
    sweep = malmaze.sweep(maze, agent, alpha=[0.1, 0.5], seeds=35, seed=10, runs=30, out="sweep")
    for row in sweep.results:
        part = read_setting(sweep.folder, sweep.plan, row.setting)
        trainings = [
            malmaze.solve(maze, row.agent, alpha=row.alpha, seed=seed, runs=30) for seed in range(10, 45)
        ]
        assert part.curves == [each.rewards for each in trainings]
        assert row.steps == sum(each.steps for each in trainings)
        assert row.mean_reward == pytest.approx(
            fmean(reward for each in trainings for reward in each.rewards)
        )


def test_the_ranking_counts_seeds_that_never_get_there():
    sweep = malmaze.sweep(
        "level3", ["q", "explorer"], alpha=[0.1, 0], seeds=21, runs=117, jobs=1, out="sweep"
    )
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
    best = malmaze.sweep("level4", ["q", "explorer"], mistime=0.1, seeds=1, jobs=1).results[0]
    assert (best.agent, best.never, best.final_reward) == ("explorer", 0, pytest.approx(99.21))


def test_a_learner_without_a_route_ranks_below_one_that_was_stopped_before_it_had_finished():
    chosen = {"mistime": 0.1, "runs": 60}
    explorer, q = malmaze.sweep("level4", ["q", "explorer"], seeds=3, jobs=1, **chosen).results
    assert (q.agent, q.final_reward, q.no_route, q.share) == ("q", None, 3, 0)
    trainings = [malmaze.solve("level4", seed=seed, **chosen) for seed in range(3)]
    assert [each.runs for each in trainings] == [60] * 3
    assert (explorer.final_reward, explorer.no_route) == (median(each.reward for each in trainings), 0)


def test_the_last_runs_are_the_last_runs_for_every_learner():
    for row in malmaze.sweep("level3", ["q", "explorer"], seeds=3, jobs=1).results:
        trainings = [malmaze.solve("level3", row.agent, seed=seed) for seed in range(3)]
        assert row.last_runs_reward == pytest.approx(fmean(fmean(each.rewards[-10:]) for each in trainings))


def test_stopping_by_itself_changes_nothing_in_a_learners_row():
    class Steady(find_learner("q")):
        pass

    class Stopping(Steady):
        finished = property(lambda self: self._episodes_done == 200)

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


@pytest.mark.parametrize(
    ("level", "slip", "runs", "agent"),
    [
        ("level1", 0, 45, "q"),
        ("level3", 0.1, 150, "sarsa"),
        ("gridworld", 0, 3, "q"),
        ("gridworld", 0.2, 30, "sarsa"),
        ("patrol.toml", 0, 60, "q"),
        ("patrol.toml", 0.2, 60, "q"),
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
    fresh = malmaze.sweep("level1", ["q", "explorer"], alpha=[0.1, 0.5], runs=20, seeds=3, jobs=1)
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
    few = malmaze.sweep("level1", "explorer", seeds=3, jobs=1)
    assert "100% [29.2%, 100%]" in malmaze.describe(few) and malmaze.describe(few).count("[") == 1
    row = few.results[0]
    assert (row.runs_to_optimum_interval, row.final_reward_interval) == ((1, None), (None, None))
    many = malmaze.sweep("level1", epsilon=0, seeds=5_000)
    assert "100% [>99.9%, 100%]" in malmaze.describe(many)


def test_the_result_does_not_depend_on_the_number_of_workers():
    alone, shared = (
        malmaze.sweep("level2", ["q", "explorer"], epsilon=[0.01, 0.2], seeds=14, jobs=jobs)
        for jobs in (1, 2)
    )
    assert alone.results == shared.results and alone.steps > 0


def test_much_planning_makes_small_parts_so_that_all_cores_share_it():
    sweep = malmaze.sweep("level1", "dyna-q", settings={"planning_steps": [10, 10_000]}, seeds=1, runs=30)
    assert sweep.plan.part_sizes == [2_000, 10]


def test_a_class_from_a_notebook_runs_on_several_processes():
    class South:
        def __init__(self, rules, settings):
            pass

        def act(self, observation):
            return 3

        def learn(self, before, action, reward, after):
            pass

    assert malmaze.sweep("level1", South, seeds=14, jobs=2).results[0].mean_reward == -106


def test_a_killed_sweep_resumes_without_redoing_finished_parts():
    command = ["sweep", "level3", "--seeds", 30_000, "--jobs", 1]
    with started(*MALMAZE, *command, "--out", "sweep"):
        wait_until(lambda: len(saved_parts()) >= 2)
    finished = {path: path.stat().st_mtime_ns for path in saved_parts()}
    with pytest.raises(malmaze.MalmazeError, match="not finished"):
        malmaze.plot("sweep")
    assert malmaze.resume("sweep").results == malmaze.sweep("level3", seeds=30_000).results
    assert len(saved_parts()) > len(finished) and all(
        path.stat().st_mtime_ns == at for path, at in finished.items()
    )
