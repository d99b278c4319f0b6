"""Routes among partial blocks, and what hurts on the way. The ground's top is at y = 3."""

import pytest
from mission_xml import block, cuboid, imported, mission

import malmaze
from malmaze.missions import limits
from malmaze.missions.engine.handlers import DIED
from malmaze.missions.formats.loading import parse
from malmaze.missions.model.actions import MOTION_BY_LETTER
from malmaze.missions.model.exact_solver import solve_exactly

GOAL = block(5, 3, 0, "gold_block")
MODES = ("Survival", "Creative")
AUTO_FALL = '<DiscreteMovementCommands autoFall="true"/>'


def first_move(letter, drawing, y=4, **parts):
    maze = parse(mission(GOAL + drawing, start=f'x="0.5" y="{y}" z="0.5"', **parts).encode())
    return maze.transitions.outcome(0, MOTION_BY_LETTER[letter])


def tower(height, x=0):
    return cuboid(x, 4, 0, x, 3 + height, 0, "stone")


@pytest.mark.parametrize(
    ("kind", "walked", "jumped"),
    [
        ("carpet", (1, 4, 0), (1, 4, 0)),
        ("stone_slab", (1, 4, 0), (1, 4, 0)),
        ("fence", (0, 4, 0), (0, 4, 0)),
        ("glass_pane", (0, 4, 0), (1, 5, 0)),
        ("soul_sand", (0, 4, 0), (1, 4, 0)),
    ],
)
def test_a_partial_block_ahead(kind, walked, jumped):
    assert [first_move(letter, block(1, 4, 0, kind)).position for letter in "eE"] == [walked, jumped]


def test_a_blocked_jump_with_auto_fall_touches_the_lava_under_a_wall():
    wall = block(1, 3, 0, "lava") + cuboid(1, 4, 0, 1, 5, 0, "glass")
    assert first_move("E", wall, movement=AUTO_FALL).reason == "lava"
    assert first_move("E", wall).ending is None


@pytest.mark.parametrize(("height", "damage"), [(3, 0), (4, 1), (7, 4)])  # the last two as Minecraft recorded
def test_a_fall_costs_life(height, damage):
    assert first_move("e", tower(height), y=4 + height).damage == damage


def test_water_breaks_a_fall():
    pool = cuboid(1, 2, 0, 1, 3, 0, "water")
    assert first_move("e", tower(30), y=34).reason == DIED
    assert first_move("e", tower(30) + pool, y=34).ending is None


@pytest.mark.parametrize(
    "drawing", [block(1, 4, 0, "fire"), block(1, 3, 0, "magma"), cuboid(1, 0, 0, 1, 3, 0, "air")]
)
def test_what_kills(drawing):
    assert first_move("e", drawing).reason == DIED


@pytest.mark.parametrize("goal", [GOAL, block(1, 3, 0, "gold_block")])
def test_no_route_leads_over_a_fall_that_kills_even_onto_the_goal(goal):
    text = mission(goal + tower(40), start='x="0.5" y="44" z="0.5"')
    with pytest.raises(malmaze.MalmazeError, match=r"in Survival mode the fall at \[1, 4, 0\] kills"):
        malmaze.load(text)
    assert solve_exactly(malmaze.load(text.replace("Survival", "Creative"))).optimum >= 95


def test_falls_add_up():
    steps = "".join(tower(height, x) for x, height in enumerate((36, 24, 12)))
    with pytest.raises(malmaze.MalmazeError, match="the sum of the falls"):
        imported(GOAL + steps, start='x="0.5" y="40" z="0.5"')


def test_a_note_tells_when_an_agent_that_heals_could_do_better():
    falls = "".join(tower(height, x) for x, height in enumerate((36, 24, 12)))
    way_round = cuboid(0, 39, 1, 0, 39, 1, "stone") + block(0, 3, 2, "water")
    text = mission(GOAL + falls + way_round, start='x="0.5" y="40" z="0.5"')
    mortal, immortal = (solve_exactly(malmaze.load(text.replace("Survival", mode))) for mode in MODES)
    assert mortal.optimum < immortal.optimum and "never heals" in mortal.note and immortal.note is None
    survived = imported(GOAL + tower(12), start='x="0.5" y="16" z="0.5"')
    assert survived.rules.can_hurt and solve_exactly(survived) == (95, None)


def test_an_export_keeps_the_mode_and_the_partial_blocks():
    maze = imported(
        GOAL + block(0, 4, 0, "stone_slab") + block(1, 4, 0, "oak_stairs", 'face="EAST"'),
        start='x="0.5" y="5" z="0.5"',
    )
    again = malmaze.load(malmaze.export(maze))
    assert (again.world.mode, again.starts) == ("Survival", ((0, 4, 0),))
    assert again.world.voxels[1, 4, 0].face == "EAST"
    assert solve_exactly(again).optimum == solve_exactly(maze).optimum


def test_a_start_sunk_in_a_carpet_will_do_unless_that_changes_a_move():
    assert solve_exactly(imported(GOAL + block(0, 4, 0, "carpet"))).optimum == 95
    with pytest.raises(malmaze.MalmazeError, match="inside a solid block"):
        imported(GOAL + block(0, 4, 0, "stone_slab") + block(1, 4, 0, "stone"))


def test_a_long_span_costs_nothing_where_the_agent_cannot_go(monkeypatch):
    monkeypatch.setattr(limits, "REACHED_CELLS", 1000)
    islands = cuboid(0, 3, 0, 4, 3, 0, "stone") + GOAL + block(3000, 3, 3000, "gold_block")
    maze = imported(islands, world='<FlatWorldGenerator generatorString="3;0;1;"/>')
    assert solve_exactly(maze).optimum == 95 and len(maze.world) < 100
    with pytest.raises(malmaze.MalmazeError, match="within the agent's reach, and the limit is 1,000"):
        imported(islands)


def test_a_far_site_with_no_bearing_is_left_out():
    maze = imported(GOAL + block(40, 4, 0, "stone") + block(3000, 3, 3000, "clay"))
    assert (maze.world.scenery.arena, solve_exactly(maze).optimum) == ((-3, -3, 43, 3), 95)


def test_the_fall_to_the_start_counts_too():
    assert solve_exactly(imported(GOAL + tower(14), start='x="0.5" y="18" z="0.5"')).optimum == 95
    with pytest.raises(malmaze.MalmazeError, match="the sum of the falls"):
        imported(GOAL + tower(14), start='x="0.5" y="32" z="0.5"')
