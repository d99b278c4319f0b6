"""The order of a tick, what is kept between missions, and cases from Malmo's users."""

from pathlib import Path
from random import Random

import pytest
from mission_xml import GOAL_AND_LAVA, block, cuboid, mission
from playing import Play, item, play, slot

from malmaze.missions import limits
from malmaze.missions.engine.kept import Kept
from malmaze.missions.engine.unsupported import NotSimulated
from malmaze.missions.formats.worlds.sections import section_bytes
from malmaze.missions.world.area import Area
from malmaze.missions.world.section import Section

CASES = Path(__file__).parents[2] / "cases"
PRICE = '<RewardForSendingCommand reward="-1"/>'


def case(name):
    return Play((CASES / f"{name}.xml").read_text())


def test_a_deep_fall_kills():
    assert case("deep-fall").do("moveeast 1").ending == ("PLAYER_DIED", "MALMO_AGENT_DIED")


def test_a_jump_ends_in_a_doorway():
    assert case("doorway").do("moveeast 1", "jumpeast 1").where == (2.5, 45, 0.5)


def test_a_jump_at_a_wall_touches_the_lava_under_it():
    assert case("wall-on-lava").do("jumpeast 1").ending.description == "lava"


def test_a_fence_cannot_be_jumped():
    assert case("fence").do("jumpsouth 1").where == (0.5, 4, 0.5)


def test_the_first_listed_handler_takes_a_shared_verb():
    game = case("both-movements").hold("move 0.3\nturn 0.1", 10)
    assert 0.6 < game.player.z < 1.2 and game.player.yaw == pytest.approx(9)


def test_chat_teleports_and_turns():
    seen = case("chat-tp").do("chat /tp Walker 3.5 4 2.5 90 0").seen
    assert [seen[key] for key in ("XPos", "YPos", "ZPos", "Yaw")] == [3.5, 4, 2.5, 90]


def test_the_ray_meets_the_bricks():
    sight = case("ray").wait().seen["LineOfSight"]
    assert (sight["type"], sight["z"], sight["distance"], sight["inRange"]) == ("brick_block", 3, 2.5, True)


def test_a_mazes_directions_lead_to_its_end():
    game = case("maze-directions").wait()
    for _ in range(40):
        if "yawDelta" in game.seen:
            game.do("move" + ("south", "west", "north", "east")[round(game.seen["yawDelta"] * 2) % 4])
    assert game.ending and game.paid[0] == 50


def test_a_result_shows_a_tick_after_its_command_and_in_the_statistics_a_tick_later():
    game = play(handlers=f"{PRICE}<ObservationFromFullStats/><ObservationFromDiscreteCell/>")
    game.send("moveeast 1")
    steps = [(game.wait().seen["cell"], game.seen["XPos"], game.paid[0]) for _ in range(3)]
    assert steps == [("(1,1)", 0.5, 0), ("(2,1)", 0.5, -1), ("(2,1)", 1.5, -1)]


def test_the_last_step_is_paid_and_not_observed():
    game = play(block(1, 3, 0, "gold_block"), f"{GOAL_AND_LAVA}{PRICE}<ObservationFromFullStats/>")
    game.hold("moveeast 1", 0)
    assert game.tick() == (None, {0: 99}, ("ENDED", ""))
    assert game.tick().rewards == {}


def test_a_command_after_an_ending_is_lost_and_the_ending_is_paid_twice():
    handlers = """<AgentQuitFromTouchingBlockType><Block type="clay" description="mud"/>
    </AgentQuitFromTouchingBlockType>
    <RewardForMissionEnd><Reward description="MUD" reward="7"/></RewardForMissionEnd>"""
    game = play(block(1, 3, 0, "clay"), handlers).do("moveeast 1\nmoveeast 1")
    assert (game.where, game.ending.description, game.paid[0]) == ((1.5, 4, 0.5), "mud;mud", 14)


def test_skipping_observations_changes_nothing():
    games = [play(item(3, 6, 0, "apple"), "<ObservationFromFullStats/>") for _ in range(2)]
    for observe, game in enumerate(games):
        game.send("jumpeast 1")
        game.tick(bool(observe))
        game.tick(bool(observe))
    assert games[0].tick() == games[1].tick()


def test_blocks_items_inventory_and_statistics_are_kept_until_a_reset():
    kept, stats = Kept(), "<ObservationFromFullStats/>"
    first = play(block(5, 3, 5, "clay") + item(9, 4, 9, "apple"), kept=kept, inventory=slot(0, "stone"))
    first.do("moveeast 1")
    second = play(handlers=stats, kept=kept, start="").wait()
    assert second.voxels[5, 3, 5].name == "clay" and [each.name for each in second.entities] == ["apple"]
    assert (second.where, second.carried) == ((1.5, 4, 0.5), {0: ("stone", 1)})
    assert (second.seen["DistanceTravelled"], second.seen["TotalTime"]) == (100, first.ticks + 1)
    assert not play(cuboid(8, 4, 8, 9, 5, 9, "air"), kept=kept).entities
    fresh = play(kept=kept, world='<FlatWorldGenerator generatorString="3;7,3*1;1;" forceReset="true"/>')
    assert (fresh.voxels[5, 3, 5].name, fresh.carried) == ("stone", {})


def test_the_dead_drop_everything_and_come_back_whole():
    kept = Kept()
    game = play(kept=kept, inventory=slot(0, "diamond")).hold("chat /kill", 19)
    assert game.ending is None and game.wait().ending.status == "PLAYER_DIED"
    again = play(kept=kept, start='x="20.5" y="4" z="0.5"')
    assert (again.player.life, again.carried, [each.name for each in again.entities]) == (20, {}, ["diamond"])


def test_without_a_placement_the_agent_starts_on_the_ground():
    game = play(block(0, 4, 0, "stone"), start="")
    assert game.where == (0.5, 5, 0.5) and "no Placement" in game.mission.notes[0]


@pytest.mark.parametrize(
    ("drawing", "command", "named"),
    [
        ("", "craft stick", "line 9: the command craft of SimpleCraftCommands"),
        ("", "chat /execute @p ~ ~ ~ kill", "/execute"),
        ("", "chat /gamerule randomTickSpeed 500", "growth of plants"),
        ("", "chat /effect @p levitation", "/effect levitation"),
        ("", "chat /summon zombie 5 4 5", "the Zombie, which hunts"),
        ('<DrawEntity x="50" y="4" z="0" type="Creeper"/>', "tpx 30.5", "line 4: the Creeper"),
        ('<DrawEntity x="9" y="4" z="0" type="Boat"/>', "tpx 7.5", "Boat"),
        (block(1, 4, 0, "portal"), "moveeast 1", "portal"),
        (block(1, 4, 0, "stone_pressure_plate") + block(1, 3, 0, "tnt"), "moveeast 1", "redstone"),
    ],
)
def test_what_is_lacking_stops_the_game_only_when_it_is_met(drawing, command, named):
    game = play(drawing, "<SimpleCraftCommands/>").do("movesouth 1", "movenorth 1")
    with pytest.raises(NotSimulated, match=named):
        game.do(command)


def test_sand_falls_when_its_support_goes():
    game = play(block(3, 5, 0, "stone") + cuboid(3, 6, 0, 3, 7, 0, "sand")).wait(30)
    assert game.voxels[3, 7, 0].name == "sand"
    game.do("chat /setblock 3 5 0 air").wait(40)
    assert [game.voxels[3, y, 0].name for y in range(4, 8)] == ["sand", "sand", "air", "air"]


@pytest.mark.parametrize(("liquid", "levels"), [("water", range(8)), ("lava", [0, 2, 4, 6])])
def test_a_liquid_spreads_thins_and_dries_up(liquid, levels):
    game = play(block(20, 4, 0, f"flowing_{liquid}")).wait(200)
    row = [game.voxels[x, 4, 0] for x in range(20, 30)]
    assert [each.meta for each in row if each.name == liquid] == list(levels)
    game.do("chat /setblock 20 4 0 air").wait(400)
    assert not any(game.voxels[x, 4, 0].liquid for x in range(10, 30))


def test_water_makes_for_the_nearest_drop_and_hardens_lava():
    game = play(block(20, 4, 0, "flowing_water") + block(22, 3, 0, "lava")).wait(11)
    assert game.voxels[21, 4, 0].liquid and not game.voxels[19, 4, 0].liquid
    assert game.wait(10).voxels[22, 3, 0].name == "obsidian"


def test_one_still_block_of_lava_flows_only_if_a_neighbour_is_drawn_after_it():
    lava, stone = block(20, 4, 0, "lava"), block(21, 4, 0, "stone")
    assert [play(each).wait(40).voxels[19, 4, 0].liquid for each in (stone + lava, lava + stone)] == [
        None,
        "lava",
    ]


def test_the_last_missions_water_flows_into_what_this_one_clears():
    kept = Kept()
    play(cuboid(20, 3, 0, 21, 3, 0, "water"), kept=kept).wait(10)
    assert play(block(22, 3, 0, "air"), kept=kept).wait(10).voxels[22, 3, 0].liquid == "water"


def test_a_powered_machine_stops_the_game_when_the_agent_is_near():
    play(block(9, 4, 9, "tnt") + block(9, 4, 7, "redstone_block")).wait()
    game = play(block(30, 4, 9, "tnt") + block(30, 4, 8, "redstone_block")).wait()
    with pytest.raises(NotSimulated, match="line 4: the tnt with redstone"):
        game.do("tp 20.5 4 9.5")


def test_an_agent_that_was_pushed_off_centre_is_told_why_it_is_stuck():
    game = play().do("chat /summon pig 0.8 4 0.5 {NoAI:1}", "chat /kill @e[type=pig]")
    pushed = game.where
    assert pushed[0] < 0.49 and game.do("movesouth 1").where == pushed
    assert "off the middle of its block" in game.notes[0]
    assert game.do("tp 0.5 4 0.5", "movesouth 1").where == (0.5, 4, 1.5)


@pytest.mark.parametrize("generator", ['<FileWorldGenerator src="elsewhere"/>', "<DefaultWorldGenerator/>"])
def test_a_given_world_stands_in_for_a_saved_or_natural_one(tmp_path, generator):
    voxels = play(block(1, 3, 0, "gold_block")).voxels
    section = Section(voxels, Area(-4, -4, 4, 4), None, marks_beds=False)
    (path := tmp_path / "world.blocks").write_bytes(section_bytes(section))
    game = Play(mission(block(0, 4, 1, "glass"), world=generator), world=path)
    assert game.do("movesouth 1").where == (0.5, 4, 0.5) and game.do("moveeast 1").paid == {0: 98}


def test_a_spawner_stops_the_game_only_where_spawning_is_allowed():
    xml = mission(block(17, 4, 0, "mob_spawner"))
    assert Play(xml).do("moveeast 1").ending is None
    allowed = "<ServerInitialConditions><AllowSpawning>true</AllowSpawning></ServerInitialConditions>"
    game = Play(xml.replace("<ServerSection>", f"<ServerSection>{allowed}")).wait()
    with pytest.raises(NotSimulated, match="line 4: a mob_spawner"):
        game.do("moveeast 1")


def test_a_marker_that_is_only_passed_between_two_commands_costs_the_second():
    handlers = """<AgentQuitFromReachingPosition><Marker x="0.5" y="4.92" z="0.5" tolerance="0.05"/>
    </AgentQuitFromReachingPosition>"""
    game = play(handlers=handlers).wait(3).do("jump 1\nmoveeast 1\nmovesouth 1")
    assert (game.ending, game.where) == (None, (0.5, 4, 1.5))


def test_entities_are_found_near_a_place_in_the_order_that_they_came():
    rng = Random(0)
    drawn = (item(rng.randint(-20, 20), rng.randint(4, 12), rng.randint(5, 25), "bow") for _ in range(300))
    game = play("".join(drawn)).wait(6).hold("chat /tp @e[type=item,c=-50] ~-9 ~ ~3", 2)
    for x, y, z in ((0, 4, 10), (-17, 8, 21), (12, 5, 16)):
        near = [e for e in game.entities if max(abs(e.x - x), abs(e.y - y), abs(e.z - z)) < 4]
        assert near and game.entities.within((x, y, z), 4) == near


def test_drops_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ENTITIES", 20)
    with pytest.raises(NotSimulated, match="over 20 items and mobs"):
        play().hold("chat /fill 5 6 5 9 6 9 torch", 2)


def test_an_agent_of_another_name_gets_a_new_world():
    kept = Kept()
    play(block(5, 3, 5, "clay"), kept=kept)
    assert Play(mission().replace("tester", "other"), kept).voxels[5, 3, 5].name == "stone"


def test_a_cooldown_must_be_exceeded_before_a_block_pays_again():
    paying = """<RewardForTouchingBlockType>
    <Block type="stone" reward="1" behaviour="oncePerTimeSpan" cooldownInMs="100"/>
    </RewardForTouchingBlockType>"""
    game = play(handlers=paying)
    assert [game.tick().rewards.get(0, 0) for _ in range(7)] == [1, 0, 0, 1, 0, 0, 1]
