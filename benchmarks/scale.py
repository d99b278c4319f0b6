"""The whole solve command on large scattered mazes with every action and 12 zombies.

Usage: python benchmarks/scale.py [SIZE...]
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mazes import EVERY_ACTION, scattered
from tables import header, row
from timing import timed

if __name__ == "__main__":
    header("Maze", "Learner", "Runs", "Actions", "Reward", "Optimum", "Seconds", "MB", text_columns=2)
    for size in map(int, sys.argv[1:] or (64, 200)):
        for seed in range(100, 103 if size < 100 else 101):
            with TemporaryDirectory() as folder:
                maze = scattered(seed, size, zombies=12, actions=EVERY_ACTION, rewards={"goal": 20 * size})
                Path(folder, "maze.toml").write_bytes(maze.source)
                for agent in ("explorer", "q"):
                    seconds, megabytes, output = timed(
                        "solve", "maze.toml", "--agent", agent, "--json", folder=folder
                    )
                    found = json.loads(output)
                    reward = (
                        "no route"
                        if found["reward"] is None
                        else f"{found['reward']:,g}" + ", proved" * found["proved"]
                    )
                    counts = f"{found['runs']:,} | {found['steps']:,} | {reward} | {found['optimum']:,g}"
                    row(
                        f"{size} × {size}, seed {seed}",
                        f"`{agent}`",
                        counts,
                        f"{seconds:.1f}",
                        f"{megabytes:.0f}",
                    )
