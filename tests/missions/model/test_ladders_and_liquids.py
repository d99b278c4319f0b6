"""Ladders, water and blocks that move, with each route sent to the engine. The ground's top is at y = 3."""

import pytest
from mission_xml import GOAL_AND_LAVA, block, cuboid, mission
from playing import Play

import malmaze
from malmaze.missions.formats.loading import parse
from malmaze.missions.model.commands import command_for
from malmaze.missions.model.played import STUCK


def ladder(x, y1, y2, face="WEST"):
    return "".join(block(x, y, 0, "ladder", f'face="{face}"') for y in range(y1, y2 + 1))


def tower(height):
    return cuboid(3, 4, 0, 5, 3 + height, 0, "stone") + block(5, 3 + height, 0, "gold_block")


HOUSE = cuboid(-1, 4, -1, 3, 14, 1, "stone") + cuboid(0, 4, 0, 2, 6, 0, "air")
WAYS = {
    "up a tower": tower(7) + ladder(2, 4, 10),
    "from the head up": tower(12) + ladder(2, 5, 15),
    **{
        f"through a ceiling at {y}": HOUSE
        + cuboid(0, y, 0, 2, y + 1, 0, "air")
        + ladder(2, 4, y - 1)
        + block(0, y - 1, 0, "gold_block")
        for y in (9, 10)
    },
    **{
        f"into a doorway at {y}": tower(12).replace("gold_block", "stone")
        + ladder(2, 4, 13)
        + cuboid(3, y, 0, 4, y + 1, 0, "air")
        + block(4, y - 1, 0, "gold_block")
        for y in (8, 9, 10)
    },
    "up a well": HOUSE
    + cuboid(0, 4, 0, 2, 6, 0, "stone")
    + cuboid(0, 4, 0, 0, 14, 0, "water")
    + block(2, 14, 0, "gold_block"),
}


def script_plays(text, result):
    """As a script would: it knows how high each climb goes, and sees where it is."""
    game = Play(text).do("look 1")
    for name, (_, ledge, _) in zip(result.actions, result.path[1:], strict=True):
        kind, _, way = name.partition("-")
        if kind == "climb":
            for _ in range(300):
                if ledge <= game.player.y <= ledge + 0.2:
                    break
                if game.player.y < ledge:
                    game.send("jump 1")
                game.wait()
            game.send(f"move{way} 1")
            game._obey()
            game.do("look 1")
        else:
            game.do(command_for(name))
    assert game.ending and game.player.is_alive
    return game.player.cell


@pytest.mark.parametrize("drawing", WAYS.values(), ids=WAYS)
def test_the_only_way_is_a_climb(drawing):
    text = mission(drawing)
    best = malmaze.route(text)
    assert sum(name.startswith("climb") for name in best.actions) == 1
    assert script_plays(text, best) == tuple(best.path[-1])
    assert malmaze.route(malmaze.export(text)).actions == best.actions


@pytest.mark.parametrize("agent", ["explorer", "q"])
def test_learners_climb(agent):
    text = mission(WAYS["through a ceiling at 9"])
    assert malmaze.solve(text, agent=agent).reward == malmaze.route(text).reward


@pytest.mark.parametrize(
    "parts",
    [
        {"drawing": tower(7) + ladder(2, 4, 6) + ladder(2, 9, 10)},
        {"movement": '<DiscreteMovementCommands autoFall="true"/>'},
        {"drawing": WAYS["up a tower"] + block(2, 11, 0, "stone")},
    ],
    ids=["a gap", "autoFall", "a lid"],
)
def test_what_cannot_be_climbed(parts):
    with pytest.raises(malmaze.MalmazeError, match="unreachable with walk, jump; draw"):
        malmaze.load(mission(**{"drawing": WAYS["up a tower"]} | parts))


def test_a_quota_counts_the_commands_of_a_climb():
    quota = '<AgentQuitFromReachingCommandQuota total="8"/>'
    with pytest.raises(malmaze.MalmazeError, match="the quota is 8"):
        malmaze.load(mission(WAYS["up a tower"], GOAL_AND_LAVA + quota))


def test_a_ladder_leads_down_what_would_be_a_deadly_fall():
    drawing = cuboid(0, 4, 0, 0, 43, 0, "stone") + ladder(1, 4, 43, "EAST") + block(3, 3, 0, "gold_block")
    text = mission(drawing, start='x="0.5" y="44" z="0.5"')
    best = malmaze.route(text)
    assert best.actions == ["walk-east"] * 3 and script_plays(text, best) == (3, 4, 0)


def flooded_tunnel(length):
    drawing = cuboid(0, 4, 0, length + 1, 5, 0, "water") + block(length, 3, 0, "gold_block")
    return mission(drawing, world='<FlatWorldGenerator generatorString="3;7,12*1;1;"/>')


def test_a_dive_is_as_long_as_one_breath_allows():
    best = malmaze.route(flooded_tunnel(45))
    game = Play(flooded_tunnel(45))
    for name in best.actions:
        game.hold(command_for(name), 3)
    assert game.ending and game.player.life == 20 and sum(game.paid.values()) == best.reward == 55
    with pytest.raises(malmaze.MalmazeError, match="cannot be reached alive"):
        malmaze.load(flooded_tunnel(300))


def test_a_current_that_pushes_the_agent_off_centre_is_no_way():
    stream = (
        cuboid(0, 4, 0, 20, 6, 0, "air") + block(10, 6, 0, "flowing_water") + block(20, 3, 0, "gold_block")
    )
    text = mission(stream, world='<FlatWorldGenerator generatorString="3;7,12*1;1;"/>')
    with pytest.raises(malmaze.MalmazeError, match="unreachable"):
        malmaze.load(text)
    assert STUCK in {outcome.reason for outcome in parse(text.encode()).transitions.distinct_outcomes}


def test_fire_beside_fuel_gets_a_note():
    fire = block(3, 3, 0, "gold_block") + block(0, 4, 3, "fire")
    assert not malmaze.load(mission(fire)).notes
    assert "can spread" in malmaze.load(mission(block(0, 3, 3, "planks") + fire)).notes[0]


def shaft(depth):
    water = cuboid(0, 4, -1, 2, 3 + depth, 1, "stone") + cuboid(1, 4, 0, 1, 3 + depth, 0, "water")
    return mission(water + block(1, 3, 0, "gold_block"), start=f'x="0.5" y="{4 + depth}" z="0.5"')


def test_a_deep_dive_is_survived_while_the_air_would_last():
    assert malmaze.route(shaft(30)).actions == ["walk-east"]
    game = Play(shaft(30)).hold("moveeast 1", 1000)
    damage = max(each.damage for each in malmaze.load(shaft(30)).transitions.distinct_outcomes)
    assert game.ending.description == "" and damage == pytest.approx(game.ticks / 25, abs=1.5)
    with pytest.raises(malmaze.MalmazeError, match="cannot be reached alive"):
        malmaze.load(shaft(70))
    assert not Play(shaft(70)).hold("moveeast 1", 1000).player.is_alive


@pytest.mark.parametrize(
    "drawing",
    [
        block(3, 4, 1, "flowing_lava"),
        cuboid(3, 4, -1, 3, 4, 1, "water"),
        cuboid(3, 9, 0, 3, 11, 0, "sand"),
        cuboid(3, 0, 0, 3, 2, 0, "air") + block(3, 3, 0, "gravel"),
    ],
    ids=["lava spreads", "water spreads", "sand piles up", "gravel caves in"],
)
def test_a_route_keeps_clear_of_what_moves(drawing):
    text = mission(
        block(14, 3, 0, "gold_block") + block(0, 3, 12, "dirt") + drawing, start='x="-7.5" y="4" z="0.5"'
    )
    best = malmaze.route(text)
    assert best.reward < 100 - 22 and script_plays(text, best) == (14, 4, 0)
    assert malmaze.route(malmaze.export(text)).reward == best.reward


def test_open_ground_that_is_too_wide_is_refused_before_it_is_searched():
    with pytest.raises(malmaze.MalmazeError, match=r"9,0\d\d,\d+ cells or more .* give --area"):
        malmaze.load(mission(block(3000, 3, 3000, "gold_block")))


def test_a_start_that_water_flows_over_is_refused():
    basin = cuboid(-2, 4, -1, 2, 4, 1, "stone") + cuboid(-1, 4, 0, 1, 4, 0, "air")
    springs = block(-1, 4, 0, "flowing_water") + block(1, 4, 0, "flowing_water")
    goal = block(2, 4, 0, "gold_block")
    with pytest.raises(malmaze.MalmazeError, match=r"water flows over the start at \[0, 4, 0\]"):
        malmaze.route(mission(basin + springs + goal))
    assert malmaze.route(mission(basin + springs + goal), start="-2,5,0").reward
