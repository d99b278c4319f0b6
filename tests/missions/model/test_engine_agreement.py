"""The model against the engine, which is sent plain Malmo commands. MALMAZE_CASES sets how many terrains."""

import os
import random

import pytest
from mazes import EVERY_ACTION, scattered
from mission_xml import block, cuboid, mission

from malmaze.missions.engine.game import Game
from malmaze.missions.engine.handlers import DIED
from malmaze.missions.formats.loading import parse
from malmaze.missions.formats.malmo.markup import parse_xml
from malmaze.missions.formats.malmo.mission import read_mission
from malmaze.missions.model.actions import MOTIONS
from malmaze.missions.model.commands import VERBS
from malmaze.missions.model.movement import GOAL
from malmaze.missions.model.played import STUCK, play_motion

CASES = int(os.environ.get("MALMAZE_CASES", 60))
SIDE, GROUND, TOP = 5, 3, 13
WHOLE = ["stone"] * 8 + [
    "air",
    "clay",
    "clay",
    "wool",
    "gold_block",
    "lava",
    "red_flower",
    "hay_block",
    "ice",
]
PARTIAL = ["stone_slab", "oak_stairs", "carpet", "snow_layer", "fence", "glass_pane", "wooden_door", "ladder"]
PARTIAL += ["water", "soul_sand", "cobblestone_wall", "trapdoor", "web", "slime", "cactus", "magma", "fire"]
LOOKS = {
    "stone_slab": ["", 'variant="top"'],
    **{
        name: [f'face="{way}"' for way in ("NORTH", "EAST", "SOUTH", "WEST")]
        for name in ("oak_stairs", "ladder")
    },
}


def random_mission(rng):
    kinds = WHOLE + rng.sample(PARTIAL, rng.choice([0, 2, 4, len(PARTIAL)])) * 2
    tower = rng.choice([0, 0, 2, 5, 7])
    drawing = [cuboid(0, GROUND + 1, 0, SIDE - 1, TOP, SIDE - 1, "air")]
    for _ in range(rng.randint(SIDE, 2 * SIDE * SIDE)):
        x, z, kind = rng.randrange(SIDE), rng.randrange(SIDE), rng.choice(kinds)
        y = GROUND + rng.choice([0, 1, 1, 2, 3, tower, tower + 1])
        drawing.append(block(x, y, z, kind, rng.choice(LOOKS.get(kind, [""]))))
    drawing += [cuboid(2, GROUND, 2, 2, TOP, 2, "air"), cuboid(2, GROUND, 2, 2, GROUND + tower, 2, "stone")]
    marker = f'x="{rng.randrange(SIDE)}.5" y="{GROUND + rng.choice([1, 1.5, 3])}" z="0.5" tolerance="1"'
    handlers = f"""<RewardForTouchingBlockType><Block type="gold_block" reward="100" behaviour="onceOnly"/>
    <Block type="clay carpet fence water" reward="3"/><Block type="lava" reward="-50" behaviour="onceOnly"/>
    <Block type="wool red_flower" reward="-7" behaviour="onceOnly"/></RewardForTouchingBlockType>
    <RewardForMissionEnd rewardForDeath="-11"><Reward description="there" reward="20"/></RewardForMissionEnd>
    <AgentQuitFromTouchingBlockType><Block type="gold_block" description="gold"/>
    {rng.choice(['<Block type="lava" description="lava"/>'] * 2 + [""])}</AgentQuitFromTouchingBlockType>"""
    handlers += rng.choice(
        [
            "",
            f'<RewardForReachingPosition><Marker {marker} reward="9"/></RewardForReachingPosition>',
            f'<AgentQuitFromReachingPosition><Marker {marker} description="there"/>'
            "</AgentQuitFromReachingPosition>",
        ]
    )
    fall, jump = rng.choice(["true", "false"]), rng.choice(["true", "false", "false"])
    text = mission(
        "".join(drawing),
        handlers,
        f'<DiscreteMovementCommands autoFall="{fall}" autoJump="{jump}"/>',
        '<FlatWorldGenerator generatorString="3;7,20*1;1;"/>',
        start=f'x="2.5" y="{GROUND + tower + 1}" z="2.5"',
    )
    return text.replace("Survival", rng.choice(["Survival", "Survival", "Creative"])).encode()


def wait(game, until_the_end=False):
    """The reward until the body is at rest and no longer burns, or the mission is over."""
    reward = 0
    for _ in range(1500):
        reward += sum(game.tick(observe=False).rewards.values())
        for washed_away in [each for each in game.entities.moving if each.stack]:
            game.entities.remove(washed_away)
        if game.ending or (game.is_at_rest and not until_the_end and game.player.fire <= 0):
            break
        if game.is_at_rest and game.player.mode == "Creative":
            break
    else:
        raise AssertionError("the body never came to rest")
    return reward


def claim(outcome, paid):
    """The payoff less the prizes that this run has had, and all that it has had afterwards."""
    repeated = sum(amount for key, amount in outcome.prizes if key in paid)
    return outcome.payoff - repeated, paid.union(key for key, _ in outcome.prizes)


def play_both(maze, game, rng):
    table, player = maze.transitions, game.player
    owed, paid = claim(table.at_start, frozenset())
    assert wait(game) == owed
    cell, life = 0, 20
    for _ in range(25):
        motion = rng.choice(table.motions)
        outcome, hurt_before = table.outcome(cell, motion), player.damage_taken
        payoff, paid = claim(outcome, paid)
        life -= outcome.damage
        if life <= 0:
            return  # the player may have healed, which the model never counts on
        game.send(VERBS[MOTIONS[motion].name])
        reward = wait(game, until_the_end=outcome.reason == DIED)
        if outcome.reason == STUCK:
            assert (player.x % 1, player.z % 1) != (0.5, 0.5)
            return
        if outcome.reason == DIED and not (game.ending and game.ending.description == DIED):
            # Saved by the goal, by healing or by its air.
            assert player.damage_taken - hurt_before >= 200 or player.air < 300 or not player.is_alive
            return
        if life < 20 and not player.is_alive:
            assert outcome.ending not in (None, GOAL)
            return
        assert (game.ending.description if game.ending else "") == outcome.reason
        assert reward == payoff - 1
        if outcome.ending:
            return
        assert player.cell == outcome.position and player.life >= life
        assert player.damage_taken - hurt_before == 10 * outcome.damage or (outcome.damage and is_wet(maze))
        cell = table.next_cells[cell, motion]


@pytest.mark.parametrize("seed", range(5))
def test_leaps_end_alike_by_the_rule_and_in_the_engine(seed):
    maze = scattered(seed, 7, actions=EVERY_ACTION)
    for position, motion, outcome in maze.transitions:
        assert play_motion(maze.world, position, MOTIONS[motion])[:4] == outcome[:4]


@pytest.mark.parametrize("seed", range(8))
def test_an_outcome_that_is_shared_between_cells_or_directions_is_the_one_played_there(seed):
    rng = random.Random(seed)
    while (maze := parse(random_mission(rng))).problems:
        pass
    assert_each_outcome_is_as_played(maze)


@pytest.mark.parametrize(
    ("own", "around"),
    [("air", "oak_stairs"), ("air", "wooden_door"), ("air", "carpet"), ("red_flower", "gold_block")],
)
def test_four_sides_that_look_alike_may_differ(own, around):
    """A door or stairs faces one way, each block pays for itself, and Malmo looks west before east."""
    sides = [(1, 0), (-1, 0), (0, 1), (0, -1)]
    heights = (4, 5, 6) if around == "gold_block" else (4,)
    drawing = "".join(block(x, y, z, around) for x, z in sides for y in heights)
    drawing += cuboid(-2, 7, -2, 2, 7, 2, "stone") + block(0, 6, 0, own)
    handlers = """<RewardForTouchingBlockType><Block type="carpet" reward="3" behaviour="oncePerBlock"/>
    </RewardForTouchingBlockType><AgentQuitFromTouchingBlockType><Block type="gold_block" description="gold"/>
    <Block type="red_flower" description="flower"/></AgentQuitFromTouchingBlockType>"""
    assert_each_outcome_is_as_played(parse(mission(drawing, handlers).encode()))


def test_a_current_matters_only_to_a_body_that_is_in_it():
    aqueduct = (
        cuboid(1, 6, -1, 5, 7, 1, "glass") + cuboid(2, 7, 0, 4, 7, 0, "air") + block(2, 7, 0, "flowing_water")
    )
    ditch = cuboid(2, 3, 2, 4, 3, 2, "air") + block(2, 3, 2, "flowing_water")
    maze = parse(mission(aqueduct + ditch + block(6, 3, 0, "gold_block")).encode())
    assert (3, 4, 0) in maze.transitions.positions and (3, 3, 2) not in maze.transitions.positions
    assert_each_outcome_is_as_played(maze)


def assert_each_outcome_is_as_played(maze):
    for position, motion, outcome in maze.transitions:
        played = play_motion(maze.world, position, MOTIONS[motion])
        assert (outcome.ending, outcome.reason, outcome.payoff) == (
            played.ending,
            played.reason,
            played.payoff,
        )
        assert outcome.ending or (outcome.position, set(outcome.prizes)) == (
            played.position,
            set(played.prizes),
        )


def is_wet(maze):
    return any(each.liquid == "water" for each in maze.world.palette)


@pytest.mark.parametrize("seed", range(CASES))
def test_random_actions_on_random_terrain(seed):
    rng = random.Random(seed)
    while (maze := parse(source := random_mission(rng))).problems:
        pass
    for _ in range(4):
        play_both(maze, Game(read_mission(parse_xml(source, "maze"))), rng)
