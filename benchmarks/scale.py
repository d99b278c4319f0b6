"""The whole solve command on large scattered mazes with every action and 12 zombies, in CPU time.

Usage: python benchmarks/scale.py [SIZE...] [--seeds N...] [--rounds N] [--against CHECKOUT]

With a checkout of another commit, the explorer takes turns with that commit's; without one, with `q`. Seconds
and megabytes are the medians of the rounds.
"""

import json
import os
from argparse import ArgumentParser
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from mazes import EVERY_ACTION, scattered
from tables import header, row
from timing import timed


def solve(folder, agent, checkout):
    with patch.dict(os.environ, {"PYTHONPATH": str(checkout.resolve())} if checkout else {}):
        return timed("solve", "maze.toml", "--agent", agent, "--json", folder=folder)


def summary(rounds):
    times = [each.cpu_seconds for each in rounds]
    seconds, megabytes, output = median(times), median(each.megabytes for each in rounds), rounds[0].output
    found = json.loads(output)
    reward = "no route" if found["reward"] is None else f"{found['reward']:,g}"
    return (
        f"{found['runs']:,}",
        f"{found['steps']:,}",
        f"{reward}, proved" if found["proved"] else reward,
        f"{found['optimum']:,g}",
        f"{seconds:.1f} ({min(times):.1f} to {max(times):.1f})",
        f"{1e6 * seconds / found['steps']:.1f}",
        f"{megabytes:.0f}",
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[64, 200, 300])
    parser.add_argument("--against", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[100])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    columns = ("Episodes", "Actions", "Reward", "Optimum", "Seconds", "µs an action", "MB")
    header("Maze", "Learner", *columns, text_columns=2)
    other = (
        ("`explorer`, other commit", "explorer", options.against) if options.against else ("`q`", "q", None)
    )
    learners = [("`explorer`", "explorer", None), other]
    for size, seed in product(options.sizes, options.seeds):
        maze = scattered(seed, size, zombies=12, actions=EVERY_ACTION, rewards={"goal": 20 * size})
        with TemporaryDirectory() as folder:
            Path(folder, "maze.toml").write_bytes(maze.source)
            rounds = [[solve(folder, *how) for _, *how in learners] for _ in range(options.rounds)]
        for (name, *_), results in zip(learners, zip(*rounds, strict=True), strict=True):
            row(f"{size} × {size}, seed {seed}", name, *summary(results))
