"""No route is delivered, and no death foretold, that the engine would not bear out."""

import pytest
from mission_xml import GOAL_AND_LAVA, block, cuboid, mission
from playing import Play

import malmaze
from malmaze.agent.live.choosing import load_for_live
from malmaze.missions.formats.malmo.agent_handlers import READ_TAGS
from malmaze.missions.model.changes import UNCHANGED

ROCK = '<FlatWorldGenerator generatorString="3;7,12*1;1;"/>'
PLATE = block(2, 4, 0, "stone_pressure_plate")
WIRED_PISTON = block(3, 4, 2, "piston") + cuboid(3, 4, 3, 3, 4, 6, "redstone_wire")


def tunnel(drawing):
    """Six walks east to the goal."""
    return mission(cuboid(0, 4, 0, 6, 6, 0, "air") + block(6, 3, 0, "gold_block") + drawing, world=ROCK)


def stairs(heights, **parts):
    towers = "".join(cuboid(x, 4, 0, x, 3 + height, 0, "stone") for x, height in enumerate(heights))
    start = f'x="0.5" y="{4 + heights[0]}" z="0.5"'
    return mission(towers + block(len(heights), 3, 0, "gold_block"), start=start, **parts)


def has_a_map_live(text):
    return load_for_live(text, None, None, UNCHANGED)[1]


@pytest.mark.parametrize(
    ("drawing", "named"),
    [
        (block(3, 4, 0, "end_portal"), "the end_portal at"),
        (PLATE + block(2, 2, 0, "tnt"), "redstone, which the stone_pressure_plate"),
        (PLATE + cuboid(3, 4, 0, 3, 6, 0, "piston"), "redstone, which"),  # it may open the way
        (block(3, 3, 0, "tnt") + block(3, 2, 0, "redstone_block"), "the tnt with redstone"),
        (WIRED_PISTON + block(3, 4, 7, "redstone_block"), "the piston with redstone"),
        ('<DrawEntity x="3.5" y="4" z="0.5" type="Boat"/>', "the Boat"),
    ],
)
def test_what_the_engine_lacks_is_refused_on_the_route_and_played_live_as_written(drawing, named):
    with pytest.raises(malmaze.MalmazeError, match=f"line 4: {named}.* is not simulated"):
        malmaze.route(tunnel(drawing))
    assert not has_a_map_live(tunnel(drawing))


@pytest.mark.parametrize(
    "drawing",
    [
        PLATE,
        PLATE + block(2, 3, 0, "redstone_ore") + block(2, 4, 1, "redstone_block"),
        PLATE + block(3, 4, 1, "trapdoor"),
        WIRED_PISTON + block(-9, 4, -9, "redstone_block"),
        cuboid(-1, 4, 0, -1, 5, 0, "portal"),
    ],
)
def test_what_the_route_does_not_set_off_has_no_bearing(drawing):
    assert malmaze.route(tunnel(drawing)).reward == 94 and has_a_map_live(tunnel(drawing))


def test_an_orb_of_experience_is_in_nobodys_way():
    assert malmaze.route(tunnel('<DrawEntity x="3.5" y="4" z="0.5" type="XPOrb"/>')).reward == 94


@pytest.mark.parametrize(("seconds", "is_in_time"), [(1.5, False), (3, True)])
def test_falls_count_against_the_time_limit(seconds, is_in_time):
    text = stairs(range(10, 0, -1), server=f'<ServerQuitFromTimeUp timeLimitMs="{seconds * 1000}"/>')
    game = Play(text).wait(2)
    for _ in range(10):
        game.hold("moveeast 1", 0)
        while not (game.ending or game.player.on_ground):
            game.wait()
    assert (game.paid[0] > 0) == has_a_map_live(text) == is_in_time
    if is_in_time:
        assert malmaze.route(text).reward == 90
    else:
        with pytest.raises(malmaze.MalmazeError, match=r"takes 2 s, and the time limit is 1\.5 s"):
            malmaze.route(text)


@pytest.mark.parametrize("side", [1, -1])
def test_of_two_best_routes_the_one_within_the_time_limit_is_taken(side):
    ways = cuboid(-8, 7, 0, 8, 9, 0, "air") + cuboid(side, 4, 0, 8 * side, 6, 0, "air")
    goals = block(8 * side, 3, 0, "gold_block") + block(-8 * side, 6, 0, "gold_block")
    clock = '<ServerQuitFromTimeUp timeLimitMs="1000"/>'
    route = malmaze.route(mission(ways + goals, world=ROCK, server=clock, start='x="0.5" y="7" z="0.5"'))
    assert (route.reward, tuple(route.path[-1])) == (92, (-8 * side, 7, 0))


@pytest.mark.parametrize(
    ("text", "moves", "words"),
    [
        (stairs([36, 24, 12]), 3, "without a rest.*is 24 life points"),
        (tunnel(block(3, 3, 0, "magma")), 6, "without hurrying.*the magma at"),
        (tunnel(block(3, 3, 0, "netherrack") + block(3, 4, 0, "fire")), 6, "without hurrying.*the fire at"),
    ],
    ids=["falls", "magma", "fire"],
)
def test_harm_that_a_script_survives_is_not_said_to_kill(text, moves, words):
    game = Play(text)
    for _ in range(moves):
        game.hold("moveeast 1", 100 if "rest" in words else 1)
    assert game.player.is_alive and game.paid[0] == 100 - moves
    with pytest.raises(malmaze.MalmazeError, match=words) as refusal:
        malmaze.route(text)
    assert "kills" not in str(refusal.value) and not has_a_map_live(text)


@pytest.mark.parametrize("x", [1, 2, 3])
@pytest.mark.parametrize("face", ["EAST", "WEST"])
def test_no_leap_passes_a_shut_door(x, face):
    door = block(x, 4, 0, "wooden_door", f'face="{face}"') + block(x, 5, 0, "wooden_door", 'variant="upper"')
    with pytest.raises(malmaze.MalmazeError, match="unreachable"):
        malmaze.route(tunnel(door), actions=["walk", "jump", "leap2", "leap3"])


def test_a_handler_that_only_the_engine_has_been_taught_is_refused(monkeypatch):
    for module in ("mission", "refusals"):
        monkeypatch.setattr(
            f"malmaze.missions.formats.malmo.{module}.READ_TAGS", (*READ_TAGS, "AgentQuitFromBoredom")
        )
    text = mission(handlers=GOAL_AND_LAVA + "<AgentQuitFromBoredom/>")
    assert Play(text).wait().ending is None
    with pytest.raises(malmaze.MalmazeError, match="AgentQuitFromBoredom cannot be learned"):
        malmaze.route(text)
