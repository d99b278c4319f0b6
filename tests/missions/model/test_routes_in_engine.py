"""The routes that are delivered earn their stated reward when the engine is sent their commands."""

import random

import pytest
from mission_xml import block, cuboid, mission

import malmaze
from malmaze.missions.engine.game import Game
from malmaze.missions.formats.malmo.markup import parse_xml
from malmaze.missions.formats.malmo.mission import read_mission
from malmaze.missions.model.commands import command_for
from malmaze.missions.model.exact_solver import best_route, solve_exactly

KINDS = [
    "stone",
    "stone",
    "stone_slab",
    "oak_stairs",
    "carpet",
    "fence",
    "soul_sand",
    "clay",
    "lava",
    "ladder",
]
PAYING = """<RewardForTouchingBlockType><Block type="clay" reward="4"/><Block type="gold_block" reward="100"/>
</RewardForTouchingBlockType><RewardForCollectingItem><Item type="apple" reward="6"/>
<Item type="egg" reward="-5"/><Item type="diamond" reward="50"/></RewardForCollectingItem>"""
ENDINGS = {
    "block": '<AgentQuitFromTouchingBlockType><Block type="gold_block"/></AgentQuitFromTouchingBlockType>',
    "item": '<AgentQuitFromCollectingItem><Item type="diamond"/></AgentQuitFromCollectingItem>',
    "count": '<AgentQuitFromPossessingItem><Item type="apple" amount="2"/></AgentQuitFromPossessingItem>',
    "clock": '<AgentQuitFromReachingCommandQuota total="7"/>',
}


def random_mission(rng, ending):
    def place():
        return rng.randrange(7), rng.choice([3, 4, 4, 5]), rng.randrange(5)

    drawing = [cuboid(0, 4, 0, 6, 9, 4, "air"), *(block(*place(), rng.choice(KINDS)) for _ in range(12))]
    drawing.append(block(*place(), "gold_block"))
    for item in ("apple", "apple", "egg", "diamond"):
        x, _, z = place()
        drawing.append(f'<DrawItem x="{x}" y="6" z="{z}" type="{item}"/>')
    verbs = "".join(f"<command>{verb}</command>" for verb in ("move", "turn", "jumpmove"))
    listed = rng.choice(["", f'<ModifierList type="allow-list">{verbs}</ModifierList>'])
    falls = rng.choice(["true", "false"])
    text = mission(
        "".join(drawing),
        PAYING + ENDINGS[ending],
        f'<DiscreteMovementCommands autoFall="{falls}">{listed}</DiscreteMovementCommands>',
        '<FlatWorldGenerator generatorString="3;7,12*1;1;"/>',
        start=f'x="0.5" y="4" z="0.5" yaw="{rng.choice([0, 90, 180, 270])}"',
    )
    costs = "<Description>[costs]\njump = 1\njumpforward = 1</Description>"  # Malmo has one price for all
    return text.replace("</Summary>", "</Summary>" + costs)


def earned(text, actions):
    game = Game(read_mission(parse_xml(text.encode(), "maze")))
    reward = sum(sum(game.tick(observe=False).rewards.values()) for _ in range(40))  # the items fall
    while not game.is_at_rest:  # and the lava flows
        reward += sum(game.tick(observe=False).rewards.values())
    for name in actions:
        assert not game.ending
        game.send(command_for(name))
        while not (game.ending or game.is_at_rest):
            reward += sum(game.tick(observe=False).rewards.values())
    assert game.ending and game.player.is_alive
    return reward


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ending", ENDINGS)
def test_the_best_route_earns_the_optimum_in_the_mission_and_its_export(ending, seed):
    rng = random.Random(f"{ending} {seed}")
    while True:
        try:
            maze = malmaze.load(text := random_mission(rng, ending))
            break
        except malmaze.MalmazeError:
            continue
    actions = [maze.action_names[action] for action, _ in best_route(maze).legs]
    optimum, exported = solve_exactly(maze).optimum, malmaze.export(maze)
    assert earned(text, actions) == optimum == earned(exported, actions)
    assert solve_exactly(malmaze.load(exported)).optimum == optimum


def test_the_best_route_avoids_the_penalty_for_using_up_the_quota():
    """The way round the clay takes all six commands."""
    handlers = """<RewardForTouchingBlockType><Block type="clay" reward="-5"/>
    <Block type="gold_block" reward="100"/>
    </RewardForTouchingBlockType><AgentQuitFromReachingCommandQuota total="6" description="spent"/>
    <RewardForMissionEnd><Reward description="spent" reward="-50"/></RewardForMissionEnd>"""
    text = mission(block(2, 3, 0, "clay") + block(4, 3, 0, "gold_block"), handlers + ENDINGS["block"])
    best = malmaze.route(text)
    assert best.reward == earned(text, best.actions) == solve_exactly(malmaze.load(text)).optimum == 91
