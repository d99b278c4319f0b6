import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from mission_xml import GOAL_AND_LAVA, block, cuboid, mission

import malmaze
from malmaze import MalmoPython

CONTINUOUS = "<ContinuousMovementCommands/>"
WALKS = ["moveeast 1", "movewest 1"]
AIR, STONE, GOLD = 0, 1, 41


def make(text, commands=None, **options):
    return gymnasium.make("malmaze/Mission-v0", mission=text, commands=commands, **options)


def episode(environment, actions):
    """The first observation, and then each step's observation, reward and flags."""
    steps = [environment.reset(seed=0)[0]]
    for action in actions:
        steps.append(environment.step(action)[:4])
        if any(steps[-1][2:]):
            break
    return steps


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observation", ["state", "grid", "pixels", ("state", "grid")], ids=str)
@pytest.mark.parametrize("movement", ["<DiscreteMovementCommands/>", CONTINUOUS])
def test_gymnasium_accepts_it(movement, observation):
    check_env(make(mission(movement=movement), observation=observation).unwrapped)


def test_a_discrete_step_shows_its_result_and_its_reward():
    first, *steps = episode(make(mission(), WALKS), [0] * 9)
    assert first.tolist() == [0.5, 4, 0.5, 0, 0, 20, 20, 300]
    assert [(seen[0], *rest) for seen, *rest in steps[:2]] == [
        (1.5, -1, False, False),
        (2.5, -1, False, False),
    ]
    assert steps[2][1:] == (99, True, False)


def test_a_discrete_step_lasts_until_the_agent_has_landed():
    cliff = mission(cuboid(0, 4, 0, 0, 8, 0, "stone"), start='x="0.5" y="12" z="0.5"')
    first, (seen, *_) = episode(make(cliff, WALKS), [0])
    assert (first[1], seen[1]) == (9, 4) and seen[5] < 20


@pytest.mark.parametrize(("name", "number"), [("log2", 162), ("snow_layer", 78), ("wooden_button", 143)])
def test_blocks_that_malmos_handlers_take_for_others_keep_their_own_ids(name, number):
    grid = make(mission(block(1, 4, 0, name)), observation="grid", sight=1).reset()[0]
    assert grid[1, 1, 2] == number


def test_the_grid_has_block_ids_by_height_row_and_column():
    grid = make(mission(block(1, 4, -1, "gold_block")), observation="grid", sight=1).reset()[0]
    assert (grid[0] == STONE).all() and grid[1].tolist() == [[AIR, AIR, GOLD], [AIR] * 3, [AIR] * 3]


def test_continuous_commands_are_held_for_so_many_ticks():
    environment = make(mission(movement=CONTINUOUS), ["move {}", "turn {}"], ticks=10)
    _, turned, _, walked = episode(environment, [[0, 0.5], [0, 0], [1, 0]])
    assert environment.action_space.shape == (2,) and 30 < turned[0][3] < 45
    assert walked[0][3] == pytest.approx(45) and walked[0][0] < 0 and walked[0][2] > 1


@pytest.mark.parametrize(
    "limit", ['<AgentQuitFromTimeUp timeLimitMs="900"/>', '<AgentQuitFromReachingCommandQuota total="3"/>']
)
def test_a_time_limit_truncates_and_a_goal_terminates(limit):
    environment = make(mission(block(1, 3, 0, "gold_block"), GOAL_AND_LAVA + limit), WALKS)
    assert episode(environment, [1] * 9)[-1][2:] == (False, True)
    assert episode(environment, [0])[-1][2:] == (True, False)
    with pytest.raises(RuntimeError, match="reset"):
        environment.step(0)


def test_each_episode_has_a_fresh_world_and_the_missions_own_observations():
    handlers = "<ObservationFromRay/>"
    environment = make(mission(handlers=handlers, start='x="0.5" y="4" z="0.5" pitch="90"'), ["attack 1"])
    for _ in range(2):
        assert environment.reset()[1]["observation"]["LineOfSight"]["y"] == pytest.approx(4)
        assert environment.step(0)[4]["position"] == (0.5, 3, 0.5)


def test_a_pickled_copy_goes_on_alike():
    original = make(mission(movement=CONTINUOUS), ["move 1"])
    episode(original, [0])
    np.testing.assert_equal(pickle.loads(pickle.dumps(original)).step(0), original.step(0))


def test_a_random_maze_goes_by_the_seed():
    blocks = "".join(f'<{part}Block type="stone"/>' for part in ("Start", "End", "Path", "Floor", "Gap"))
    maze = f"""<MazeDecorator><Seed>random</Seed><GapProbability>0.5</GapProbability>{blocks}
        <SizeAndPosition width="20" length="20" height="5" xOrigin="0" yOrigin="4" zOrigin="0"/>
        <AllowDiagonalMovement>false</AllowDiagonalMovement></MazeDecorator>"""
    environment = make(mission(server=maze))
    starts = [environment.reset(seed=seed)[1]["position"] for seed in (0, 1, 2, 0)]
    assert starts[0] == starts[3] and len(set(starts)) > 1


def test_it_takes_turns():
    movement = '<TurnBasedCommands requestedPosition="1"><DiscreteMovementCommands/></TurnBasedCommands>'
    assert episode(make(mission(movement=movement), WALKS), [0, 0])[-1][0][0] == 2.5


def test_a_mission_is_a_file_or_text_or_a_spec_or_a_level():
    Path("mission.xml").write_text(mission(), encoding="utf-8-sig")
    declared = '\n<?xml version="1.0" encoding="UTF-16"?>' + mission()
    for given in (
        "mission.xml",
        Path("mission.xml"),
        declared,
        MalmoPython.MissionSpec(mission(), True),
        "S..G",
    ):
        assert sum(step[1] for step in episode(make(given, WALKS), [0] * 9)[1:]) == 97


@pytest.mark.parametrize(
    ("text", "commands", "message"),
    [
        (mission(), ["pitch 1"], "no handler of the mission takes the command 'pitch'"),
        (mission(), "move 1", "give a list"),
        (mission(movement=CONTINUOUS), ["move {}", "jump 1"], "all or to none"),
        ("level5", None, "Maze-v0"),
        ("absent.xml", None, "no such file"),
    ],
    ids=range(5),
)
def test_wrong_arguments_are_refused(text, commands, message):
    with pytest.raises(malmaze.MalmazeError, match=message):
        make(text, commands)


@pytest.mark.parametrize("observation", [("state", "grid"), "pixels"], ids=str)
def test_a_client_gives_what_the_engine_does(client, observation):
    text = mission(
        block(3, 3, 0, "gold_block") + block(0, 4, 2, "stone"), start='x="0.5" y="4" z="0.5" pitch="30"'
    )
    noon = "<Time><StartTime>6000</StartTime><AllowPassageOfTime>false</AllowPassageOfTime></Time>"
    text = text.replace(
        "<ServerSection>", f"<ServerSection><ServerInitialConditions>{noon}</ServerInitialConditions>"
    )
    live, offline = (make(text, WALKS, observation=observation, live=where) for where in (client, None))
    with live:
        for actions in ([1, 0], [0, 0, 0]):  # the first episode is left before its end
            ours, theirs = episode(live, actions), episode(offline, actions)
            np.testing.assert_equal(ours[:3], theirs[:3])
    assert ours[-1][1:] == theirs[-1][1:] == (99, True, False)


def test_continuous_commands_reach_the_goal_in_a_client(client):
    text = mission(block(0, 3, 2, "gold_block"), movement=CONTINUOUS, price="")
    with make(text, ["move 1"], live=client) as environment:
        assert episode(environment, [0] * 30)[-1][1:] == (100, True, False)
