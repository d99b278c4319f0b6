"""The whole solve command on large scattered mazes with every action and 12 zombies, in CPU time.

Usage: python benchmarks/scale.py [SIZE...] [--against CHECKOUT]

With a checkout of another commit, the explorer is timed beside that commit's; without one, beside `q`.
"""

import json
import os
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from mazes import EVERY_ACTION, scattered
from tables import header, row
from timing import timed


def measure(folder, agent, checkout=None):
    with patch.dict(os.environ, {"PYTHONPATH": str(checkout.resolve())} if checkout else {}):
        _, megabytes, output, seconds = timed("solve", "maze.toml", "--agent", agent, "--json", folder=folder)
    found = json.loads(output)
    reward = "no route" if found["reward"] is None else f"{found['reward']:,g}"
    return (
        f"{found['runs']:,}",
        f"{found['steps']:,}",
        f"{reward}, proved" if found["proved"] else reward,
        f"{found['optimum']:,g}",
        f"{seconds:.1f}",
        f"{1e6 * seconds / found['steps']:.1f}",
        f"{megabytes:.0f}",
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[64, 200, 300])
    parser.add_argument("--against", type=Path)
    options = parser.parse_args()
    columns = ("Episodes", "Actions", "Reward", "Optimum", "Seconds", "µs an action", "MB")
    header("Maze", "Learner", *columns, text_columns=2)
    for size in options.sizes:
        maze = scattered(100, size, zombies=12, actions=EVERY_ACTION, rewards={"goal": 20 * size})
        with TemporaryDirectory() as folder:
            Path(folder, "maze.toml").write_bytes(maze.source)
            name = f"{size} × {size}"
            row(name, "`explorer`", *measure(folder, "explorer"))
            if options.against:
                row(name, "`explorer`, other commit", *measure(folder, "explorer", options.against))
            else:
                row(name, "`q`", *measure(folder, "q"))
