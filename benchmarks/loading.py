"""From a file's bytes to the transition table and the rules, in CPU time.

Usage: python benchmarks/loading.py
"""

import resource
from time import process_time

import numpy as np
from mazes import EVERY_ACTION, level_text
from tables import header, row

from malmaze.missions.formats.loading import parse

MISSION = """<Mission xmlns="http://ProjectMalmo.microsoft.com"><About><Summary/></About>
<ServerSection><ServerHandlers><FlatWorldGenerator generatorString="3;7,59*1,2*9;1;"/>
<DrawingDecorator>{}</DrawingDecorator></ServerHandlers></ServerSection>
<AgentSection mode="Survival"><Name>a</Name><AgentStart><Placement x="0.5" y="{}" z="0.5"/></AgentStart>
<AgentHandlers><DiscreteMovementCommands autoFall="true"/>
<RewardForTouchingBlockType><Block type="gold_block" reward="9999"/></RewardForTouchingBlockType>
<AgentQuitFromTouchingBlockType><Block type="gold_block"/></AgentQuitFromTouchingBlockType>
</AgentHandlers></AgentSection></Mission>"""
COVER = ["air"] * 12 + ["tallgrass"] * 4 + ["snow_layer"] * 2 + ["log", "fence"]


def level(size, actions):
    tiles = np.random.default_rng(size).choice(list("." * 12 + "~#1^"), (size, size))
    tiles[0, 0], tiles[-1, -1] = "SG"
    return level_text(["".join(each) for each in tiles], actions=actions)


def hills(size):
    """Hills 30 high out of a sea, with cliffs, plants, snow, stumps and fences."""
    rng = np.random.default_rng(size)
    x, z = np.ogrid[:size, :size]
    waves = (wave / 4 * np.cos(x / wave) * np.cos(z / (wave + 3)) for wave in (41, 19, 9, 4))
    heights = (68 + sum(waves) + 6 * (np.sin(x / 23 + z / 31) > 0.8)).astype(int)
    shapes = []
    for (x, z), top in np.ndenumerate(heights):
        kind = "gold_block" if x == z == size - 1 else "dirt"
        shapes.append(f'<DrawCuboid x1="{x}" y1="59" z1="{z}" x2="{x}" y2="{top}" z2="{z}" type="{kind}"/>')
        if top > 61 and (cover := rng.choice(COVER)) != "air" and x != z:
            shapes.append(f'<DrawBlock x="{x}" y="{top + 1}" z="{z}" type="{cover}"/>')
    return MISSION.format("".join(shapes), heights[0, 0] + 1)


CASES = {
    "256 × 256 hills, as a mission": lambda: hills(256),
    "300 × 300 level": lambda: level(300, ["walk", "jump"]),
    "1000 × 1000 level": lambda: level(1000, ["walk", "jump"]),
    "1000 × 1000 level, every action": lambda: level(1000, EVERY_ACTION),
}

if __name__ == "__main__":
    header("Maze", "Cells", "Distinct outcomes", "Reading, s", "Table and rules, s", "Peak MB so far")
    for name, make in CASES.items():
        source = make().encode()
        start = process_time()
        maze = parse(source)
        read = process_time()
        table, _ = maze.transitions, maze.rules
        seconds = f"{read - start:.1f}", f"{process_time() - read:.1f}"
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        row(name, f"{len(table.cells):,}", f"{len(table.distinct_outcomes):,}", *seconds, peak)
        del maze, table
