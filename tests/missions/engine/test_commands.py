"""Malmo's commands, and Minecraft's by chat."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mission_xml import block, cuboid
from playing import CONTINUOUS, play, slot

from malmaze.missions.engine.unsupported import NotSimulated

AT_THE_FLOOR = 'x="0.5" y="4" z="0.5" pitch="60"'  # it sees the top of 0, 3, 1
ECHOES = "<ObservationFromRecentCommands/>"


def test_a_discrete_attack_breaks_at_once_into_the_inventory_and_use_builds():
    game = play(start=AT_THE_FLOOR).do("attack 1")
    assert (game.voxels[0, 3, 1].name, game.carried) == ("air", {0: ("cobblestone", 1)})
    game.do("turn 1", "use 1")
    assert (game.voxels[-1, 4, 0].name, game.carried) == ("cobblestone", {})


def test_jumpuse_builds_a_pillar():
    game = play(start='x="0.5" y="4" z="0.5" pitch="90"', inventory=slot(0, "wool", 3, 'colour="RED"'))
    assert game.do("use 1").carried == {0: ("wool", 3)}
    assert game.do("jumpuse 1", "jumpuse 1").where == (0.5, 6, 0.5) and game.voxels[0, 5, 0].colour == "RED"


@pytest.mark.parametrize(
    ("kind", "tool", "ticks", "drop"),
    [
        ("dirt", "stick", 15, "dirt"),
        ("stone", "stick", 151, None),  # 150 shares fall just short of 1 in single precision
        ("stone", "wooden_pickaxe", 23, "cobblestone"),
        ("diamond_ore", "stone_pickaxe", 76, None),
        ("web", "shears", 8, "string"),
        ("obsidian", "diamond_pickaxe", 188, "obsidian"),
    ],
)
def test_digging_takes_minecrafts_time(kind, tool, ticks, drop):
    game = play(block(0, 5, 3, kind), movement=CONTINUOUS, inventory=slot(0, tool)).wait(3)
    assert game.hold("attack 1", ticks - 1).voxels[0, 5, 3].name == kind
    assert game.wait().voxels[0, 5, 3].name == "air"
    assert [each.name for each in game.entities] == ([drop] if drop else [])


def test_an_adventurer_cannot_dig():
    game = play(block(0, 5, 3, "dirt"), movement=CONTINUOUS, mode="Adventure").hold("attack 1", 99)
    assert game.voxels[0, 5, 3].name == "dirt"


@pytest.mark.parametrize(("door", "opens"), [("wooden_door", True), ("iron_door", False)])
def test_use_opens_a_door(door, opens):
    drawing = block(0, 4, 2, door, 'face="SOUTH"') + block(0, 5, 2, door, 'variant="upper"')
    game = play(drawing, movement=CONTINUOUS).do("use 1\nuse 0").hold("move 1", 30)
    assert (game.player.z > 3) == opens


def test_turning_goes_by_the_turn_speed_and_the_head_stops_at_the_feet():
    game = play(movement='<ContinuousMovementCommands turnSpeedDegs="90"/>').hold("turn -2\npitch 1", 30)
    assert (game.player.yaw, game.player.pitch) == (-135, 90)


def test_a_verb_that_one_handler_denies_goes_to_the_next():
    movement = """<ContinuousMovementCommands><ModifierList type="allow-list"><command>turn</command>
    </ModifierList></ContinuousMovementCommands><DiscreteMovementCommands/>"""
    assert play(movement=movement).do("move 1").where == (0.5, 4, 1.5)


def test_a_command_that_does_nothing_is_noted_and_not_echoed():
    game = play(handlers=ECHOES).hold("fly 1\nturn left\ntp 1 2\nJUMP\nfly 2", 1)
    assert game.seen == {"CommandsSinceLastObservation": ["jump "]}
    assert [note.split("'")[1] for note in game.notes] == ["fly", "turn left", "tp 1 2"]


def test_absolute_commands():
    game = play().do("tp 3000.5 4 2.5", "tpz -7.5", "setYaw 90", "move 1")
    assert game.where == (2999.5, 4, -7.5)


def test_a_turn_key_works_once():
    game = play(
        movement='<TurnBasedCommands requestedPosition="0"><DiscreteMovementCommands/></TurnBasedCommands>'
    )
    key = game.wait().seen["turn_key"]
    game.do("move 1", f"{key} move 1", f"{key} move 1")
    assert (game.where, game.seen["turn_number"]) == ((0.5, 4, 1.5), 2)


def test_slots_are_swapped_combined_and_taken_from_a_chest():
    chest = (
        '<DrawContainer x="0" y="5" z="2" type="chest"><Object type="coal" quantity="40"/></DrawContainer>'
    )
    handlers = '<RewardForCollectingItem><Item type="coal" reward="1"/></RewardForCollectingItem>'
    game = play(chest, handlers, inventory=slot(3, "coal", 50))
    game.do("swapInventoryItems 3 9", "combineInventoryItems 9 chest:0", "swapInventoryItems 1 chest:0")
    game.do("hotbar.2 1", "hotbar.2 0")
    assert (game.carried, game.paid[0]) == ({1: ("coal", 26), 9: ("coal", 64)}, 40)
    assert game.inventory.held.size == 26


def test_chat_sets_and_fills_blocks():
    game = play().do(
        "chat /fill 2 4 2 4 6 4 minecraft:wool 14 hollow", "chat /setblock ~-1 ~ ~ planks variant=birch"
    )
    game.do("chat /fill 2 4 2 9 4 2 glass 0 replace wool", "chat /clone -1 4 0 -1 4 0 7 7 7")
    cells = [(2, 5, 2), (3, 5, 3), (7, 7, 7), (4, 4, 2), (5, 4, 2)]
    assert [repr(game.voxels[each]) for each in cells] == [
        *("wool[color=red]", "air", "planks[variant=birch]", "glass", "air")
    ]


def test_chat_gives_more_than_one_stack_holds():
    assert play().do("chat /give @p snowball 20").carried == {0: ("snowball", 16), 1: ("snowball", 4)}


def test_chat_gives_and_clears():
    game = play().do("chat /give @p stone 60", "chat /give tester minecraft:stone 10", "chat /give @p bow")
    assert game.carried == {0: ("stone", 64), 1: ("stone", 6), 2: ("bow", 1)}
    assert game.do("chat /clear @p stone -1 65").carried == {1: ("stone", 5), 2: ("bow", 1)}
    assert game.do("chat /clear").carried == {}


def test_a_mob_without_ai_is_summoned_moved_and_killed():
    game = play().do(
        'chat /summon zombie 3 6 3 {NoAI:1b,CustomName:"z 0"}', "chat /summon pig 9 4 9 {NoAI:1}"
    )
    game.do("chat /tp @e[type=!player,c=1] ~1 ~ 5.0", "chat /kill @e[type=pig]")
    assert [(each.name, each.x, each.y, each.z) for each in game.entities] == [("z 0", 4.5, 6, 5)]
    assert not game.do("chat /difficulty peaceful").entities and not game.notes


def test_chat_changes_the_mode_the_time_and_life():
    game = play(cuboid(1, 3, 0, 1, 3, 0, "lava"), "<ObservationFromFullStats/>")
    game.do("chat /gamerule doDaylightCycle false", "chat /time set night", "chat /weather rain")
    assert game.hold("chat /effect @p instant_damage 1 1", 1).seen["Life"] == 8
    assert game.do("chat /gamemode 1", "moveeast 1").wait(60).seen["WorldTime"] == 13000


def test_a_chat_command_that_minecraft_rejects_is_noted():
    game = play().do("chat /give Bob stone", "chat /setblock 1 4 0 cheese")
    assert "no player called Bob" in game.notes[0] and "no block called cheese" in game.notes[1]


WORDS = st.sampled_from(
    [
        *("0", "1", "-1", "4", "2.5", "~", "~2", "nan", "1e99", "²", "", "{}", "chest:0"),
        *("@p", "@e", "@e[c=-1]", "@e[r=x]", "stone", "air", "item", "pig", "set", "clear", "entity"),
    ]
)
VERBS = st.sampled_from(
    [
        *("move", "tp", "setYaw", "use", "attack", "jumpuse", "swapInventoryItems", "combineInventoryItems"),
        *(
            f"chat /{name}"
            for name in ("tp", "teleport", "fill", "setblock", "clone", "give", "summon", "kill")
        ),
        *(f"chat /{name}" for name in ("clear", "effect", "time", "gamemode", "xp", "replaceitem", "")),
    ]
)


@settings(max_examples=200)
@given(st.lists(st.tuples(VERBS, st.lists(WORDS, max_size=9)), max_size=6))
def test_no_command_crashes_the_game(commands):
    game = play(handlers="<ObservationFromRay/><ObservationFromHotBar/>", start=AT_THE_FLOOR)
    try:
        for verb, words in commands:
            game.hold(" ".join([verb, *words]), 1)
    except NotSimulated as error:
        assert "--live" in str(error)
    else:
        assert game.ticks == 2 * len(commands)


@pytest.mark.parametrize(("heals", "life"), [("true", 20), ("false", 14)])
def test_healing_can_be_switched_off(heals, life):
    game = play().do(f"chat /gamerule naturalRegeneration {heals}", "chat /effect @p instant_damage")
    assert game.wait(400).player.life == life


def test_a_hungry_agent_eats_if_it_holds_the_button():
    game = play(movement=CONTINUOUS, inventory=slot(0, "bread", 2))
    assert game.hold("use 1", 50).carried == {0: ("bread", 2)}
    game.hold("use 0", 1).player.food = 9
    assert game.hold("use 1", 20).hold("use 0", 30).player.food == 9
    assert (game.hold("use 1", 33).player.food, game.carried) == (14, {0: ("bread", 1)})


@pytest.mark.parametrize("command", [" move 1", "attack 1 ", "use 1.0", "tp 3  4 5", "move 1_0", "move inf"])
def test_what_malmo_cannot_read_is_dropped_with_a_note(command):
    game = play(handlers=ECHOES, movement=CONTINUOUS).hold(command, 1)
    assert game.seen == {} and "does nothing, as in Malmo" in game.notes[0]


@pytest.mark.parametrize("amount", ["1", " 1 ", "1.0f", "+1e9", "1."])
def test_a_number_is_read_as_java_reads_it(amount):
    assert play(movement=CONTINUOUS).hold(f"move {amount}", 1).player.controls.forward == 1


def test_only_the_text_1_holds_the_jump_key():
    game = play(movement=CONTINUOUS).hold("jump 1.0", 5)
    assert game.player.y == 4 and "only 'jump 1'" in game.notes[0]


def test_a_teleport_along_one_axis_keeps_the_speed_along_the_others():
    def speed_after(command):
        return play(start='x="0.5" y="60" z="0.5"').wait(20).hold(command, 1).player.vy

    assert speed_after("tpx 9.5") < -1 < speed_after("tpy 50")


def test_set_pitch_stops_at_the_feet():
    assert play().do("setPitch 135", "look -1").player.pitch == 45


@pytest.mark.parametrize(
    ("ground", "held"), [("farmland", "carrot"), ("grass", "iron_shovel"), ("dirt", "dye")]
)
def test_farming_is_refused(ground, held):
    game = play(block(0, 3, 1, ground), movement=CONTINUOUS, start=AT_THE_FLOOR, inventory=slot(0, held))
    with pytest.raises(NotSimulated, match=f"using {held}"):
        game.hold("use 1", 2)


@pytest.mark.parametrize("movement", [CONTINUOUS, "<DiscreteMovementCommands/>"])
def test_a_positive_strafe_is_to_the_right(movement):
    assert play(movement=movement).hold("strafe 1", 10).player.x < 0  # facing south, that is west


def test_move_takes_six_ticks_to_reach_its_pace():
    game = play(movement=CONTINUOUS).hold("move 1", 0)
    paces = [game.wait().player.controls.pace for _ in range(6)]
    assert paces == pytest.approx([1 / 6, 4 / 9, 13 / 18, 49 / 54, 319 / 324, 1])
