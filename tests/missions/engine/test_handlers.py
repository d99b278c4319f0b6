"""Rewards and quit conditions, on numbers that can be worked by hand."""

import pytest
from mission_xml import block, cuboid, imported
from playing import item, play, slot

from malmaze.missions.errors import MalmazeError


@pytest.mark.parametrize(
    ("behaviour", "paid"),
    [("onceOnly", 1), ("oncePerBlock", 2), ("constant", 50), ('oncePerTimeSpan" cooldownInMs="500', 5)],
)
def test_touching(behaviour, paid):
    handlers = f"""<RewardForTouchingBlockType><Block type="clay" reward="1" behaviour="{behaviour}"/>
    </RewardForTouchingBlockType>"""
    assert play(cuboid(0, 3, 0, 1, 3, 0, "clay"), handlers).wait(9).hold("moveeast 1", 40).paid[0] == paid


def test_a_blocked_move_touches_the_wall():
    handlers = """<RewardForTouchingBlockType><Block type="wool" colour="RED" reward="3"/>
    </RewardForTouchingBlockType>"""
    game = play(block(1, 4, 0, "wool", 'colour="RED"') + block(-1, 4, 0, "wool"), handlers)
    assert (game.do("movewest 1").paid[0], game.do("moveeast 1").paid[0]) == (0, 3)


def test_dimensions_and_distributions():
    handlers = """<RewardForSendingCommand reward="-4" dimension="1" distribution="other:1 me:0.5"/>
    <RewardForReachingPosition dimension="2">
    <Marker x="1.5" y="4" z="0.5" tolerance="0.1" reward="10" distribution="me:2 tester:3"/>
    <Marker x="1.5" y="4" z="0.5" tolerance="0.1" reward="10" distribution="other:1"/>
    </RewardForReachingPosition>"""
    assert play(handlers=handlers).do("moveeast 1").paid == {1: -2, 2: 30}


@pytest.mark.parametrize(
    ("density", "paid"),
    [("PER_TICK", [-1, -1, -1]), ("PER_TICK_ACCUMULATED", [9, 8, 7]), ("MISSION_END", [None, None, 7])],
)
def test_time_taken(density, paid):
    handlers = f"""<RewardForTimeTaken initialReward="10" delta="-1" density="{density}"/>
    <AgentQuitFromTimeUp timeLimitMs="100"/>"""
    game = play(handlers=handlers)
    assert [game.tick().rewards.get(0) for _ in range(3)] == paid and game.ending


def test_the_servers_time_limit_is_paid_by_its_description():
    handlers = '<RewardForMissionEnd><Reward description="late" reward="-9"/></RewardForMissionEnd>'
    game = play(handlers=handlers, server='<ServerQuitFromTimeUp timeLimitMs="1000" description="late"/>')
    assert game.wait(20).ending is None and game.wait().paid == {0: -9}


def test_death_is_paid():
    game = play(block(1, 3, 0, "lava"), '<RewardForMissionEnd rewardForDeath="-50"/>')
    assert game.do("moveeast 1").wait(40).paid == {0: -50}


def test_a_quota_counts_its_own_verbs():
    handlers = """<AgentQuitFromReachingCommandQuota total="9" description="all">
    <Quota commands="turn look" quota="2" description="dizzy"/></AgentQuitFromReachingCommandQuota>"""
    game = play(handlers=handlers).do("turn 1", "move 1", "fly 1")
    assert game.ending is None and game.do("look 1").ending.description == "dizzy"


def test_matching_chat_pays():
    handlers = """<RewardForSendingMatchingChatMessage>
    <ChatMatch description="" regex="h.llo" reward="2"/></RewardForSendingMatchingChatMessage>"""
    assert play(handlers=handlers).do("chat HELLO", "chat hello there").paid == {0: 2}


def test_an_item_falls_is_picked_up_from_the_next_cell_and_ends_the_mission():
    handlers = """<RewardForCollectingItem><Item type="apple" reward="5"/></RewardForCollectingItem>
    <AgentQuitFromCollectingItem><Item type="apple" description="fed"/></AgentQuitFromCollectingItem>"""
    game = play(item(3, 30, 0, "apple"), handlers).do("moveeast 1")
    assert game.ending is None and [each.y for each in game.entities] == [4]
    game.do("moveeast 1")
    assert (game.ending.description, game.paid[0], game.carried) == ("fed", 5, {0: ("apple", 1)})


@pytest.mark.parametrize(("sparse", "paid"), [("true", [0, 4, 4]), ("false", [4, 8, 8])])
def test_possessing(sparse, paid):
    handlers = f"""<RewardForPossessingItem Sparse="{sparse}"><Item type="coal" amount="2" reward="4"/>
    </RewardForPossessingItem>
    <AgentQuitFromPossessingItem><Item type="coal" amount="3" description="rich"/>
    </AgentQuitFromPossessingItem>"""
    game = play("".join(item(x, 4, 0, "coal") for x in (2, 3, 4)), handlers)
    assert [game.do("moveeast 1").paid[0] for _ in range(3)] == paid and game.ending.description == "rich"


def test_a_thrown_item_costs_and_lies_ahead():
    handlers = '<RewardForDiscardingItem><Item type="egg" reward="-3"/></RewardForDiscardingItem>'
    game = play(handlers=handlers, inventory=slot(0, "egg", 5)).do("discardCurrentItem")
    (egg,) = game.entities
    assert (game.paid[0], game.carried) == (-3, {0: ("egg", 4)}) and 3 < egg.z < 5


def test_a_handler_that_comes_twice_is_refused():
    with pytest.raises(MalmazeError, match="a second RewardForSendingCommand"):
        play(handlers="<RewardForSendingCommand/>" * 2)


@pytest.mark.parametrize(
    ("parts", "named"),
    [
        ({"handlers": "<RewardForSinging/>"}, "line 9: RewardForSinging"),
        ({"server": "<VillageSpawnDecorator/>"}, "line 5: VillageSpawnDecorator"),
        ({"world": "<DefaultWorldGenerator/>"}, "line 3: DefaultWorldGenerator: natural terrain .* --world"),
    ],
)
def test_a_handler_that_would_change_the_result_is_refused_by_name(parts, named):
    with pytest.raises(MalmazeError, match=named):
        play(**parts)


def test_a_reward_too_large_to_learn_from_is_still_paid():
    price = '<RewardForSendingCommand reward="100000000.0"/>'
    assert play(price=price).do("moveeast 1").paid == {0: 1e8}
    with pytest.raises(MalmazeError, match="past the limit of 1,000,000"):
        imported(price=price)
