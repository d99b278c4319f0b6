import re
from pathlib import Path

import pytest
from mission_xml import GOAL_AND_LAVA, block, cuboid, imported, mission

import malmaze
from malmaze.missions.formats.loading import parse
from malmaze.missions.model.exact_solver import solve_exactly
from malmaze.missions.model.simulator import Simulator

GOAL = block(3, 3, 0, "gold_block")


def optimum(*arguments, **parts):
    return solve_exactly(imported(*arguments, **parts)).optimum


def rewards(maze, script):
    simulator = Simulator(maze)
    simulator.reset()
    return [simulator.step(maze.action_names.index(name))[1] for name in script.split()]


def paying(*entries):
    return GOAL_AND_LAVA.replace("</RewardForTouching", "".join(entries) + "</RewardForTouching")


@pytest.mark.parametrize(
    "layers", ["3;7,3*1;1;", "2;7,2x1,2;1;", "3;minecraft:bedrock,3*minecraft:stone:1;1;village"]
)
def test_generator_strings(layers):
    assert optimum(world=f'<FlatWorldGenerator generatorString="{layers}"/>') == 97


def test_a_walk_costs_what_a_command_does_and_a_jump_nine_more():
    assert rewards(imported(price='<RewardForSendingCommand reward="-2.5"/>'), "walk-west jump-west") == [
        -2.5,
        -11.5,
    ]
    assert rewards(imported(price=""), "walk-west jump-west") == [0, -9]


def test_drawing_goes_in_order_with_corners_either_way_and_padded_numbers():
    wall = (
        cuboid(" 1 ", 300, 9, 1, 4, -9, "stone")
        + "</DrawingDecorator><DrawingDecorator>"
        + cuboid(1, 4, 2, 1, 5, 2, "air")
    )
    assert optimum(GOAL + wall) == 93


def test_spheres_and_lines():
    shapes = """<DrawSphere x="9" y="9" z="9" radius="1" type="clay"/>
    <DrawLine x1="0" y1="7" z1="5" x2="2" y2="7" z2="7" type="clay"/>"""
    world = imported(GOAL + shapes).world
    clay = {
        (x, y, z)
        for x, z in world.scenery.arena.places()
        for y in range(12)
        if world[x, z].block(y) == "clay"
    }
    ball = {(9, 9, 9), (8, 9, 9), (10, 9, 9), (9, 8, 9), (9, 10, 9), (9, 9, 8), (9, 9, 10)}
    assert clay == ball | {(0, 7, 5), (1, 7, 5), (1, 7, 6), (2, 7, 6), (2, 7, 7)}


def test_the_arena_ends_three_columns_beyond_what_is_drawn():
    assert min(x for x, _, _ in imported().transitions.positions) == -3


def test_goals_and_hazards_come_from_the_handlers():
    swapped = GOAL_AND_LAVA.replace('"lava"', '"redstone_block"').replace('"gold_block"', '"lava"')
    training = malmaze.solve(imported(block(3, 3, 0, "lava") + block(1, 3, 0, "redstone_block"), swapped))
    assert (training.reward, training.path[-1]) == (95, (3, 4, 0))


def test_one_quit_entry_with_colours_that_pay_differently():
    handlers = """<RewardForTouchingBlockType><Block type="wool" colour="RED" reward="-9"/>
    <Block type="wool" colour="GREEN" reward="50"/></RewardForTouchingBlockType>
    <AgentQuitFromTouchingBlockType><Block type="wool"/></AgentQuitFromTouchingBlockType>"""
    assert (
        optimum(block(1, 3, 0, "wool", 'colour="RED"') + block(2, 3, 0, "wool", 'colour="GREEN"'), handlers)
        == 46
    )


def test_a_goal_by_position_that_pays_at_the_missions_end():
    handlers = """<RewardForMissionEnd rewardForDeath="-7"><Reward description="THERE" reward="20"/>
    </RewardForMissionEnd>
    <AgentQuitFromReachingPosition><Marker x="6.5" y="4" z="0.5" tolerance="1" description="there"/>
    </AgentQuitFromReachingPosition>"""
    maze = imported(block(0, 3, 1, "lava"), handlers)
    assert solve_exactly(maze).optimum == 15
    assert rewards(maze, "walk-south") == [-8]


def test_running_into_a_goal_wall_touches_it():
    training = malmaze.solve(imported(cuboid(3, 4, 0, 3, 6, 0, "gold_block")))
    assert (training.reward, training.path[-1]) == (97, (2, 4, 0))


def test_auto_jump_and_lists_of_commands():
    step = block(3, 4, 0, "gold_block") + cuboid(1, 4, -9, 1, 4, 9, "stone")
    assert optimum(step, movement='<DiscreteMovementCommands autoJump="true"/>') == 97
    listed = """<DiscreteMovementCommands><ModifierList type="{}-list"><command>moveeast</command>
    </ModifierList></DiscreteMovementCommands>"""
    assert imported(movement=listed.format("allow")).action_names == ("walk-east",)
    assert optimum(movement=listed.format("deny")) == 70


def test_limits_of_time_and_commands_become_max_steps():
    timed = imported(
        server='<ServerQuitFromTimeUp timeLimitMs="450" description="late"/>',
        handlers=GOAL_AND_LAVA
        + '<RewardForMissionEnd><Reward description="late" reward="-5"/></RewardForMissionEnd>',
    )
    assert rewards(timed, "walk-west walk-east walk-west walk-east") == [-1, -1, -1, -6]
    assert imported(handlers=GOAL_AND_LAVA + '<AgentQuitFromReachingCommandQuota total="7"/>').max_steps == 7


@pytest.mark.parametrize(
    ("behaviour", "paid"), [("oncePerBlock", [4, 4, -1, -1]), ("onceOnly", [4, -1, -1, -1])]
)
def test_rewards_that_depend_on_history_are_paid_exactly_and_count_in_the_optimum(behaviour, paid):
    maze = imported(
        GOAL + cuboid(1, 3, 0, 2, 3, 0, "clay"),
        paying(f'<Block type="clay" reward="5" behaviour="{behaviour}"/>'),
    )
    assert rewards(maze, "walk-east walk-east walk-west walk-east") == paid
    training = malmaze.solve(maze)
    assert (training.optimum, training.path[-1]) == (97 + 5 * paid.count(4), (3, 4, 0))


@pytest.mark.parametrize("toml", ['actions = ["leap3"]\n[costs]\nleap3 = 1', "[costs]\nwalk = 0.3333333333"])
def test_toml_in_a_description_needs_no_version(toml):
    text = mission().replace("</Summary>", f"</Summary><Description>Find the gold.\n{toml}</Description>")
    assert solve_exactly(malmaze.load(text)).optimum == pytest.approx(99)


def test_a_description_without_our_keys_is_prose():
    text = mission().replace("</Summary>", "</Summary><Description>alpha = 0.1, I think</Description>")
    assert solve_exactly(malmaze.load(text)).optimum == 97


def test_where_no_ending_pays_the_goal_is_guessed_and_said():
    quits = GOAL_AND_LAVA.split("</RewardForTouchingBlockType>")[1].replace("lava", "water")
    maze = imported(GOAL + block(1, 3, 0, "water"), quits)
    assert solve_exactly(maze).optimum == -5 and "gold_block is taken as the goal" in maze.notes[0]


def test_move_and_strafe_stand_in_for_the_compass():
    verbs = "".join(f"<command>{verb}</command>" for verb in ("move", "strafe", "jumpnorth"))
    listed = f'<ModifierList type="allow-list">{verbs}</ModifierList>'
    assert optimum(movement=f"<DiscreteMovementCommands>{listed}</DiscreteMovementCommands>") == 97


def test_continuous_movement_and_an_off_centre_start_are_solved_with_notes():
    maze = imported(movement="<ContinuousMovementCommands/>", start='x="1" y="4" z="0.2"')
    assert (solve_exactly(maze).optimum, maze.starts) == (98, ((1, 4, 0),))
    assert "line 8: the mission moves only continuously" in maze.notes[0]
    assert "line 7: the start at x = 1, z = 0.2 is off-centre" in maze.notes[1]


@pytest.mark.parametrize(("yaw", "best"), [(270, 97), (90, 97), (0, 96), (180, 96)])
def test_move_and_turn_give_a_heading(yaw, best):
    listed = '<ModifierList type="allow-list"><command>move</command><command>turn</command></ModifierList>'
    movement = f"<DiscreteMovementCommands>{listed}</DiscreteMovementCommands>"
    maze = imported(movement=movement, start=f'x="0.5" y="4" z="0.5" yaw="{yaw}"')
    assert maze.action_names == ("forward", "back", "turn-left", "turn-right")
    assert solve_exactly(maze).optimum == solve_exactly(malmaze.load(malmaze.export(maze))).optimum == best


def test_sand_over_air_gets_a_note():
    assert "near the sand at [1, 9, 0]" in imported(GOAL + block(1, 9, 0, "sand")).notes[0]


def test_what_has_no_bearing_is_passed_over():
    video = "<VideoProducer><Width>8</Width><Height>8</Height></VideoProducer>"
    extras = f"{video}<ObservationFromFullStats/><InventoryCommands/>"
    unreached = block(0, 20, 0, "ladder") + '<DrawItem x="1" y="4" z="0" type="diamond"/>'
    text = "\ufeff\n  <?xml version='1.0'?>\r\n" + mission(GOAL + unreached, GOAL_AND_LAVA + extras)
    Path("MISSION.XML").write_bytes(text.encode())
    assert malmaze.solve("MISSION.XML").reward == 97


# Made by running the methods of Malmo's own MazeDecoratorImplementation.java with these inputs.
MALMO_MAZES = {
    (5823232568, 4, 10, 0.5, "false", "false", "true", 1): "#s#ws#o.o##Gs####o##..wS####.###...#.###",
    (476938197, 11, 4, 0.3, "false", "true", "false", 3): ".#######.w##.#Soooos#..#..#...w.##.w#....G..",
    (740997151, 4, 12, 0.5, "true", "true", "true", 1): ".#.S.##s..s##.o##.o.#.o##.s####ww..w##s#.#s#.G..",
}


@pytest.mark.parametrize("inputs", MALMO_MAZES)
def test_a_seed_gives_malmos_own_maze(inputs):
    decorator = """<MazeDecorator><Seed>{}</Seed>
    <SizeAndPosition width="{}" length="{}" height="5" yOrigin="5"/>
    <GapProbability variance="0.1">{}</GapProbability><StartBlock type="emerald_block" fixedToEdge="{}"/>
    <EndBlock type="gold_block" fixedToEdge="{}"/><AllowDiagonalMovement>{}</AllowDiagonalMovement>
    <GapBlock type="stone" height="{}"/><PathBlock type="clay"/><FloorBlock type="clay"/>
    <OptimalPathBlock type="dirt"/>
    <SubgoalBlock type="glowstone"/><Waypoints quantity="3"><WaypointBlock type="wool"/></Waypoints>
    </MazeDecorator>"""
    maze = parse(mission("", server=decorator.format(*inputs)).encode())
    tiles = {
        "stone": "#",
        "emerald_block": "S",
        "gold_block": "G",
        "wool": "w",
        "glowstone": "s",
        "dirt": "o",
        "clay": ".",
    }
    drawn = "".join(tiles[maze.world[x, z].block(6)] for z in range(inputs[2]) for x in range(inputs[1]))
    assert drawn == MALMO_MAZES[inputs]
    assert maze.starts[0] == (drawn.index("S") % inputs[1], 7, drawn.index("S") // inputs[1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            mission(world='<FileWorldGenerator src="saves/a"/>'),
            "line 3: FileWorldGenerator: the world 'saves/a' is neither there",
        ),
        (mission(server="<SnakeDecorator/>"), "line 5: SnakeDecorator is not simulated"),
        (mission(GOAL + '<DrawEntity x="1" y="4" z="1" type="Zombie"/>'), "line 4: DrawEntity: a Zombie"),
        (mission(block(3, 3, 0, "gold")), "line 4: DrawBlock type 'gold' is not known"),
        (mission(block("{{x}}", 3, 0, "gold_block")), "line 4: DrawBlock x '{{x}}' is not a number"),
        (mission(handlers=GOAL_AND_LAVA + "<RewardForTimeTaken/>"), "line 12: RewardForTimeTaken"),
        (
            mission(handlers=paying('<Block type="stone" reward="-1" behaviour="constant"/>')),
            "line 11: the reward for stone",
        ),
        (mission(start='x="0.5" y="2" z="0.5"'), "line 7: the start at [0, 2, 0] is inside a solid block"),
        (mission(block(1, 3, 1, "clay")), "line 12: the goal block gold_block is never drawn"),
        (mission(block(3, 9, 0, "gold_block")), "line 12: no way from the start at [0, 0] to a goal"),
        (
            mission(handlers=GOAL_AND_LAVA.replace('<Block type="gold_block"/>', "")),
            "line 10: the goal, gold_block, pays 100 but ends nothing",
        ),
        (
            mission(cuboid(0, 0, 0, 10**4, 10**4, 10**4, "stone")),
            "line 4: DrawCuboid: 6,270,016 sections",
        ),
        (mission('<DrawSphere x="0" y="0" z="0" radius="99999" type="stone"/>'), "line 4: DrawSphere"),
        (mission(GOAL + block(10**5, 3, 10**5, "gold_block")), "line 7: 10,001,400,049 columns in the arena"),
        (mission()[:400], "not well-formed XML"),
        ("<html><body/></html>", "this is no Malmo mission"),
        ("", "not well-formed XML"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_cannot_be_played_is_refused_by_name_and_line(text, message):
    Path("bad.xml").write_text(text)
    with pytest.raises(malmaze.MalmazeError, match="^bad.xml.*" + re.escape(message)):
        malmaze.load("bad.xml")


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    (tmp_path / "secret").write_text("hidden words")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in (f'<!ENTITY e0 "ha">{laughs}', f'<!ENTITY e9 SYSTEM "{(tmp_path / "secret").as_uri()}">'):
        with pytest.raises(malmaze.MalmazeError, match=r"DOCTYPE|entit") as refusal:
            parse(f"<!DOCTYPE Mission [{entities}]>{mission().replace('test<', '&e9;<')}".encode())
        assert "hidden" not in str(refusal.value)


def test_too_few_items_within_reach_are_named():
    count = '<AgentQuitFromPossessingItem><Item type="apple" amount="2"/></AgentQuitFromPossessingItem>'
    with pytest.raises(malmaze.MalmazeError, match="line 9: a count of 2 items is unreachable"):
        imported('<DrawItem x="4" y="4" z="0" type="apple"/>', count)


def test_markers_that_reach_too_many_columns_are_refused():
    markers = '<Marker x="0.5" y="4" z="0.5" reward="1" tolerance="200"/>' * 7
    with pytest.raises(malmaze.MalmazeError, match="1,125,607 columns near markers"):
        imported(GOAL, f"{GOAL_AND_LAVA}<RewardForReachingPosition>{markers}</RewardForReachingPosition>")


def test_an_item_that_lies_beyond_all_drawn_blocks_is_fetched():
    paying = '<RewardForCollectingItem><Item type="apple" reward="50"/></RewardForCollectingItem>'
    route = malmaze.route(
        imported(GOAL + '<DrawItem x="0" y="4" z="12" type="apple"/>', GOAL_AND_LAVA + paying)
    )
    assert max(z for _, _, z in route.path) == 11 and route.reward > 100


def test_a_block_that_ends_for_nothing_is_no_goal_beside_one_that_pays():
    handlers = GOAL_AND_LAVA.replace('<Block type="gold_block"/>', '<Block type="clay"/>')
    with pytest.raises(malmaze.MalmazeError, match="gold_block, pays 100 but ends nothing"):
        imported(GOAL + block(0, 3, 3, "clay"), handlers)
