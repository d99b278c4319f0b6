import re

import msgspec
import pytest
from mission_xml import GOAL_AND_LAVA, block, mission

import malmaze
from malmaze.missions.formats.changes import changes_from
from malmaze.missions.formats.loading import load
from malmaze.missions.model.changes import Changes
from malmaze.missions.model.exact_solver import solve_exactly

LEVEL = "S.^.G\n.1~.."


@pytest.mark.parametrize(
    ("level", "flags", "best"),
    [
        (LEVEL, {"actions": "walk"}, 76),
        (LEVEL, {"actions": "walk,leap2", "costs": ["leap2=2"]}, 96),
        (LEVEL, {"actions": "forward,turn"}, 75),
        (LEVEL, {"rewards": {"goal": 300, "trap": -1}}, 295),
        (LEVEL, {"start": "3,1"}, 98),
        (LEVEL, {"start": "1,47,1", "goal": (0, 0)}, 98),
        (LEVEL, {"goal": "1,1"}, 89),
        (LEVEL, {"goal": "obsidian"}, 98),
        ("S^G\n...", {"area": "0,0,2,0"}, 78),
        (mission(), {"goal": "-9,4,0", "rewards": "goal=20"}, 11),
        (mission(), {"start": "9.5, 0"}, 94),
        (mission(start='x="0.5" y="1" z="0.5"'), {"start": "1,0"}, 98),
        (mission(block(0, 3, 2, "clay"), handlers=""), {"goal": "minecraft:clay"}, 98),
        (mission(), {"rewards": "stone=-2"}, 93),
        (mission(handlers=GOAL_AND_LAVA), {"actions": ["jump"], "costs": {"jump": 2}}, 94),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_change_is_played_exported_and_stored(level, flags, best):
    changes = changes_from(**flags)
    maze = load(level, changes=changes)
    assert solve_exactly(maze).optimum == solve_exactly(load(malmaze.export(maze))).optimum == best
    assert msgspec.json.decode(msgspec.json.encode(maze.changes), type=Changes) == changes


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"actions": "walk,leep2"}, "unknown action 'leep2'; did you mean 'leap2'?"),
        ({"actions": ""}, "actions is empty"),
        ({"costs": "walk"}, "has no number"),
        ({"costs": "walk=nan"}, "the cost of walk is nan"),
        ({"rewards": "gaol=3"}, "did you mean 'goal'?"),
        ({"start": "1"}, "give X,Y,Z or X,Z"),
        ({"start": "9,9"}, "outside the map"),
        ({"start": "2,1"}, "ends the run at once"),
        ({"start": "1,46,1"}, "inside a solid block"),
        ({"goal": "1,45,0"}, "cannot stand at the goal"),
        ({"goal": "gold_block"}, "there is no gold_block to be the goal"),
        ({"area": "1,0,4,1"}, "the start at [0, 46, 0] is outside the area"),
    ],
)
def test_a_mistaken_change_is_named(flags, message):
    with pytest.raises(malmaze.MalmazeError, match=re.escape(message)):
        load(LEVEL, changes=changes_from(**flags))


@pytest.mark.parametrize(("level", "flags"), [("S~G", "walk,jump,leap2"), ("S~~G", "walk,jump,leap2,leap3")])
def test_with_no_route_the_flags_that_give_one_are_named(level, flags):
    with pytest.raises(malmaze.MalmazeError, match=f"there is a way with --actions {flags}$"):
        load(level)


def test_no_flags_are_named_that_do_not_help():
    with pytest.raises(malmaze.MalmazeError, match="open a way"):
        load("S~~~G")
