"""ClassroomDecorator."""

import pytest
from mission_xml import mission
from playing import CONTINUOUS, OTHER_COMMANDS, Play

from malmaze.missions.engine.supports import break_as_drawn
from malmaze.missions.errors import MalmazeError
from malmaze.missions.formats.malmo.java_random import JavaRandom


def specified(seed=1, size=(7, 7, 7), south=0, above=0, wall="gap", climb="stairs"):
    def counts(chosen, names):
        return "".join(f"<{name}>{int(name == chosen)}</{name}>" for name in names.split())

    building = f"""<ClassroomDecorator seed="{seed}"><specification>
    <width>{size[0]}</width><height>{size[1]}</height><length>{size[2]}</length><pathLength>1</pathLength>
    <divisions><southNorth>{south}</southNorth><eastWest>0</eastWest><aboveBelow>{above}</aboveBelow></divisions>
    <horizontalObstacles>{counts(wall, "gap bridge door puzzle jump")}</horizontalObstacles>
    <verticalObstacles>{counts(climb, "stairs ladder jump")}</verticalObstacles>
    <hintLikelihood>1</hintLikelihood></specification></ClassroomDecorator>"""
    return Play(mission("", OTHER_COMMANDS, CONTINUOUS, server=building))


def names(game, low, high):
    spans = [range(a, b + 1) for a, b in zip(low, high, strict=True)]
    return [game.voxels[x, y, z].name for x in spans[0] for y in spans[1] for z in spans[2]]


def test_the_draws_are_javas():
    assert JavaRandom(42).double() == 0.7275636800328681
    assert JavaRandom(42).gaussian_pair() == pytest.approx((1.1419053154730547, 0.9194079489827879))


def test_one_room_has_walls_a_goal_and_the_start():
    game = specified().wait(20)
    assert game.where[1:] == (55, 0.5) and 0 < game.where[0] < 5
    assert set(names(game, (-1, 55, -1), (7, 58, -1))) == {"cobblestone"}
    assert names(game, (2, 55, 5), (4, 55, 5)).count("gold_block") == 1


@pytest.mark.parametrize(
    ("wall", "height", "row"),
    [
        ("gap", 55, {"air": 2, "cobblestone": 5}),
        ("bridge", 54, {"gold_ore": 2, "lava": 5}),
        ("door", 55, {"wooden_door": 1, "cobblestone": 6}),
        ("puzzle", 56, {"iron_door": 1, "cobblestone": 6}),
        ("jump", 54, {"cobblestone": 4, "lava": 3}),
    ],
)
def test_two_rooms_have_the_obstacle_between_them(wall, height, row):
    game = specified(size=(7, 7, 15), south=1, wall=wall)
    found = names(game, (0, height, 7), (6, height, 7))
    assert {name: found.count(name) for name in found} == row
    assert not break_as_drawn(game.mission.scenery, game.mission.scenery.voxels())


def test_a_ladder_leads_to_the_upper_floor():
    game = specified(size=(7, 10, 7), above=1, climb="ladder")
    game.do("tp 4.5 55 6.5", "setYaw 180").hold("move 1", 62)
    assert game.player.y >= 61


def test_a_seed_gives_one_building_and_no_seed_a_new_one():
    def drawn(seed):
        parts = "".join(f"<{tag}>0.7</{tag}>" for tag in ("building", "path", "division", "obstacle", "hint"))
        server = f'<ClassroomDecorator seed="{seed}"><complexity>{parts}</complexity></ClassroomDecorator>'
        return Play(mission("", server=server)).mission

    assert drawn(3).scenery == drawn(3).scenery != drawn(4).scenery
    assert drawn("__SEED__").is_random and not drawn(3).is_random


def test_a_huge_building_is_refused():
    with pytest.raises(MalmazeError, match="line 5"):
        specified(size=(10**6, 7, 10**6), south=10**6)
