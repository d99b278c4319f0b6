"""Whole commands on large mazes: a level of a million tiles, and natural terrain.

Usage: python benchmarks/sections.py DATA

DATA/worlds/1.16 has 368 x 176 columns, which is 99% as many as 256 x 256.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from loading import level
from tables import header, row
from timing import timed

WHOLE_WORLD = ("--area", "48,-176,415,-1", "--start", "60,-160", "--goal", "400,-20")
WALKS = {"1.11.2": ("-8,50", "-8,150"), "1.13.2": ("-10,-10", "-60,-80"), "1.16": ("100,-100", "140,-60")}
WALKS |= {"1.21.1": ("90,90", "50,60"), "smallhouse1.schem": ("10,2,1", "10,13,13")}


def measure(name, command, *arguments):
    with TemporaryDirectory() as folder:
        seconds, megabytes, output, _ = timed(command, *arguments, "--json", folder=folder)
    found = json.loads(output)
    is_best = "yes" if found["reward"] == found["optimum"] else "no"
    row(name, f"`{command}`", f"{len(found['actions']):,}", is_best, f"{seconds:.1f}", f"{megabytes:.0f}")


if __name__ == "__main__":
    worlds = Path(sys.argv[1], "worlds").absolute()
    header("Maze", "Command", "Steps", "Optimal", "Seconds", "MB", text_columns=2)
    with TemporaryDirectory() as scratch:
        (large := Path(scratch, "large.toml")).write_text(level(1000, ["walk", "jump"]))
        measure("1000 × 1000 level", "route", large)
    measure("368 × 176 of natural terrain", "route", worlds / "1.16", *WHOLE_WORLD)
    for name, (start, goal) in WALKS.items():
        measure(f"{name}, from {start} to {goal}", "solve", worlds / name, "--start", start, "--goal", goal)
