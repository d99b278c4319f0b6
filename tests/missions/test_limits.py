"""Each limit of a reader refuses what is past it, and lets through what is just at it."""

from pathlib import Path

import pytest
from mission_xml import GOAL_AND_LAVA, block, cuboid, mission
from world_files import structure, write_nbt

import malmaze
from malmaze.experiments.logs.reward_files import read_reward_file
from malmaze.missions import limits

GOAL = block(3, 3, 0, "gold_block")
GRID = '<Grid name="g"><min x="0" y="0" z="0"/><max x="1" y="1" z="1"/></Grid>'
GRIDS = f"{GOAL_AND_LAVA}<ObservationFromGrid>{GRID * 2}</ObservationFromGrid>"
MARKER = """<RewardForReachingPosition><Marker x="0" y="4" z="9" reward="1" tolerance="2"/>
</RewardForReachingPosition>"""
PATROLS = 'map = "S...G"\nactions = ["walk", "leap3"]\n' + "[[zombies]]\nroute = [[1, 0], [2, 0]]\n" * 2


def level(text):
    return lambda: malmaze.load(text)


def log(text):
    def read():
        Path("log.csv").write_text(text)
        return read_reward_file(Path("log.csv"))

    return read


def building():
    blocks = {(0, 0, 0): "lapis_block", (1, 0, 0): "redstone_block"}
    return malmaze.load(write_nbt(Path("a.nbt"), structure(blocks, (5, 3, 2))))


CASES = {  # the size of an input by the measure of that limit, and what reads it
    "FILE_BYTES": (7, level("S.\n.G\n\n")),
    "LEVEL_TILES": (6, level("S..\n..G")),
    "LEVEL_SIDE": (3, level("S..\n..G")),
    "MAP_LINES": (3, level("My maze\nS..\n..G\n")),
    "ALL_PATROL_STEPS": (4, level(PATROLS)),
    "STATES": (10, level(PATROLS)),
    "ARENA_COLUMNS": (70, level(mission())),
    "DRAWN_BLOCKS": (512, level(mission(GOAL * 2))),
    "DRAWN_SHAPES": (20, level(mission(GOAL + cuboid(0, 9, 0, 4, 9, 3, "torch")))),
    "DRAWN_SECTIONS": (2, level(mission(GOAL + block(0, 20, 0, "stone")))),
    "DRAWN_ENTITIES": (2, level(mission(GOAL + '<DrawItem x="1" y="4" z="0" type="apple"/>' * 2))),
    "HANDLER_ENTRIES": (4, level(mission())),
    "MARKED_COLUMNS": (25, level(mission(handlers=GOAL_AND_LAVA + MARKER))),
    "GRID_BLOCKS": (8, level(mission(handlers=GRIDS))),
    "ALL_GRID_BLOCKS": (16, level(mission(handlers=GRIDS))),
    "SAVED_HEIGHT": (3, building),
    "SECTION_COLUMNS": (10, building),
    "SECTION_SIDE": (5, building),
    "RUNS": (3, log("1\n2\n3\n")),
    "LOG_LINES": (3, log("reward\n2\n3\n")),
    "LOG_CELLS": (4, log("run,reward\n1,5\n2,4\n")),
}


@pytest.mark.parametrize("name", CASES)
def test_a_limit_is_exact(monkeypatch, name):
    size, read = CASES[name]
    monkeypatch.setattr(limits, name, size)
    read()
    monkeypatch.setattr(limits, name, size - 1)
    with pytest.raises(malmaze.MalmazeError, match=rf"limit (is|of) {size - 1}\b"):
        read()
