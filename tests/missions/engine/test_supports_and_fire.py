"""Blocks that break without support, fire, and what water and leaves give."""

import pytest
from mission_xml import block, cuboid, mission
from playing import item, play

from malmaze.missions.engine.digging import drops_of
from malmaze.missions.engine.unsupported import NotSimulated
from malmaze.missions.formats.loading import parse
from malmaze.missions.world.blocks import Block

LADDER = cuboid(5, 4, 5, 5, 6, 5, "ladder")  # it faces north, so it hangs on z = 6


@pytest.mark.parametrize(
    ("drawing", "stays"),
    [
        (cuboid(5, 4, 6, 5, 6, 6, "stone") + LADDER, True),
        (LADDER, False),
        (cuboid(5, 4, 6, 5, 6, 6, "glass") + LADDER, False),
        (block(5, 4, 5, "ladder"), True),  # no neighbour tells it
        (block(5, 4, 5, "ladder") + block(4, 4, 5, "stone"), False),
        (block(5, 3, 5, "air") + block(5, 4, 5, "torch"), False),
        (block(5, 4, 5, "torch"), True),
        (cuboid(5, 4, 5, 6, 4, 5, "red_flower"), False),
        (cuboid(5, 3, 5, 6, 3, 5, "grass") + cuboid(5, 4, 5, 6, 4, 5, "red_flower"), True),
        (block(5, 3, 5, "sand") + cuboid(5, 4, 5, 5, 5, 5, "cactus"), True),
        (block(5, 3, 5, "sand") + block(5, 4, 5, "cactus") + block(6, 4, 5, "stone"), False),
    ],
)
def test_a_drawn_block_needs_its_support_in_the_engine_and_in_a_maze(drawing, stays):
    assert (play(drawing).wait(2).voxels[5, 4, 5].name != "air") == stays
    maze = parse(mission(block(3, 3, 0, "gold_block") + drawing).encode(), "mission.xml")
    assert (maze.world.voxels[5, 4, 5].name != "air") == stays


def test_a_ladder_drops_off_when_its_wall_goes():
    game = play(cuboid(5, 4, 6, 5, 6, 6, "stone") + LADDER).do("chat /setblock 5 5 6 air")
    assert [game.voxels[5, y, 5].name for y in (4, 5, 6)] == ["ladder", "air", "ladder"]
    assert [each.name for each in game.entities] == ["ladder"]


@pytest.mark.parametrize(("ground", "after"), [("stone", "air"), ("netherrack", "fire")])
def test_fire_goes_out_unless_it_is_on_netherrack(ground, after):
    game = play(block(5, 3, 5, ground) + block(5, 4, 5, "fire"))
    assert game.wait(140).voxels[5, 4, 5].name == "fire"
    assert game.wait(2000).voxels[5, 4, 5].name == after


@pytest.mark.parametrize(("rule", "after"), [("true", "air"), ("false", "wool")])
def test_fire_eats_its_way_along_wool(rule, after):
    game = play(block(5, 3, 5, "netherrack") + block(5, 4, 5, "fire") + cuboid(6, 4, 4, 7, 5, 6, "wool"))
    assert game.hold(f"chat /gamerule doFireTick {rule}", 4000).voxels[7, 4, 5].name == after


def test_fire_that_reaches_tnt_stops_the_game():
    with pytest.raises(NotSimulated, match="explosion of the tnt"):
        play(block(5, 3, 5, "netherrack") + block(5, 4, 5, "fire") + block(6, 4, 5, "tnt")).wait(2000)


def test_water_carries_an_item_away():
    game = play(block(10, 4, 10, "flowing_water") + item(12, 40, 10, "apple")).wait(300)
    assert next(iter(game.entities)).x > 15


def test_an_item_that_water_holds_against_a_wall_comes_to_rest():
    drawing = (
        cuboid(14, 4, 0, 14, 5, 20, "stone") + block(10, 4, 10, "flowing_water") + item(12, 40, 10, "apple")
    )
    assert play(drawing).wait(300).is_at_rest


@pytest.mark.parametrize(
    ("kind", "drop", "chance"),
    [("gravel", "flint", 0.1), ("leaves", "sapling", 0.05), ("leaves", "apple", 0.005)],
)
def test_rare_drops_come_by_chance(kind, drop, chance):
    game = play()
    names = [each.name for _ in range(10_000) for each in drops_of(game, Block(kind))]
    assert names.count(drop) / 10_000 == pytest.approx(chance, rel=0.3)
