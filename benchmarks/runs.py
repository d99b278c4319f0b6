"""Runs until the first optimal one: medians with 95% confidence intervals."""

from math import inf

import numpy as np
from mazes import orientations, scattered
from tables import header, row

import malmaze
from malmaze.analysis.intervals import median_interval


def summary(counts):
    values = np.array([count or inf for count in counts], dtype=float)
    if np.median(values) == inf:
        return "never"
    return "{:,g} [{:,g}, {:,g}]".format(np.median(values), *median_interval(values)).replace("inf", "never")


def compare(name, mazes, seeds, most_runs):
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
    row(name, summary(q), summary(explorer), f"{ratio:,.1f}" if ratio < inf else "", summary(sighted), proofs)


if __name__ == "__main__":
    header("Maze", "`q`", "`explorer`", "Times fewer", "With `--sight 1`", "`explorer`, until proved")
    for level in ("level1", "level2", "level3"):
        compare(level, list(orientations(level)), seeds=25, most_runs=400)
    compare("random 10 × 10", [scattered(1000 + seed, 10) for seed in range(200)], seeds=1, most_runs=5_000)
    for level in ("level4", "level5"):
        compare(level, [malmaze.load(level)], seeds=15, most_runs=200_000)
