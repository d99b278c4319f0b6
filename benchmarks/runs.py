"""Runs until the first optimal one: medians with 95% confidence intervals."""

from math import inf

import numpy as np
from mazes import orientations, scattered
from r_max import RMax
from tables import header, row

import malmaze
from malmaze.analysis.intervals import median_interval


def summary(counts):
    values = np.array([count or inf for count in counts], dtype=float)
    if np.median(values) == inf:
        return "never"
    return "{:,g} [{:,g}, {:,g}]".format(np.median(values), *median_interval(values)).replace("inf", "never")


def compare(name, mazes, seeds, most_runs, r_max_runs=None):
    def train(**options):
        return [malmaze.solve(maze, seed=seed, **options) for maze in mazes for seed in range(seeds)]

    blind = train()
    assert all(each.proved and each.reward == each.optimum for each in blind)
    q, explorer, sighted = (
        [each.first_optimal_run for each in group]
        for group in (train(agent="q", runs=most_runs), blind, train(sight=1))
    )
    ratio = np.median([count or inf for count in q]) / np.median(explorer)
    proofs = summary([each.runs for each in blind])
    # This R-max knows nothing of time, so it is no rival among zombies.
    r_max = (
        summary([each.first_optimal_run for each in train(agent=RMax, runs=r_max_runs)]) if r_max_runs else ""
    )
    row(
        name,
        summary(q),
        r_max,
        summary(explorer),
        f"{ratio:,.1f}" if ratio < inf else "",
        summary(sighted),
        proofs,
    )


if __name__ == "__main__":
    header(
        "Maze", "`q`", "R-max", "`explorer`", "Times fewer", "With `--sight 1`", "`explorer`, until proved"
    )
    for level in ("level1", "level2", "level3"):
        compare(level, list(orientations(level)), seeds=25, most_runs=400, r_max_runs=100)
    for name, corners in (("corner to corner", True), ("start and goal anywhere", False)):
        mazes = [scattered(1000 + seed, 10, corners=corners) for seed in range(200)]
        compare(f"random 10 × 10, {name}", mazes, seeds=1, most_runs=5_000, r_max_runs=250)
    compare("level4", [malmaze.load("level4")], seeds=15, most_runs=200_000, r_max_runs=2_000)
    compare("level5", [malmaze.load("level5")], seeds=15, most_runs=200_000)
