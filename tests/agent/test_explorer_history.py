"""The explorer where a step depends on more than the cell: partial blocks, life and prizes."""

import random

import pytest
from mazes import maze_of, scattered
from mission_xml import GOAL_AND_LAVA, block, cuboid, imported, mission

import malmaze
from malmaze.missions import limits
from malmaze.missions.errors import MalmazeError
from malmaze.missions.formats.loading import load, parse
from malmaze.missions.model.changes import Changes

ROCK = '<FlatWorldGenerator generatorString="3;7,24*1;1;"/>'
TURNING = ("forward", "jumpforward", "turn")
PARTIAL = ["stone_slab", "oak_stairs", "carpet", "fence", "ladder", "water", "soul_sand", "cactus"]
PRIZES = """<RewardForTouchingBlockType><Block type="gold_block" reward="100" behaviour="onceOnly"/>
<Block type="lava" reward="-100" behaviour="onceOnly"/>
<Block type="clay" reward="12" behaviour="oncePerBlock"/>
<Block type="wool" reward="25" behaviour="onceOnly"/>
<Block type="sandstone" reward="-6" behaviour="onceOnly"/>
</RewardForTouchingBlockType><AgentQuitFromTouchingBlockType><Block type="gold_block"/><Block type="lava"/>
</AgentQuitFromTouchingBlockType>"""


def quarry(seed, extras=(), handlers=GOAL_AND_LAVA, steepness=3, size=5, actions=None):
    """Columns that fall away from the start, with ledges, and the extra blocks in or on them."""
    rng = random.Random(seed)
    while True:
        tops = {
            (x, z): max(3, 3 + (2 * size - 2 - x - z) * steepness // 2 + rng.randint(-steepness, steepness))
            for x in range(size)
            for z in range(size)
        }
        drawing = [cuboid(x, top + 1, z, x, 24, z, "air") for (x, z), top in tops.items()]
        for kind in [*extras, "lava", "lava", "stone", "stone", "gold_block"]:
            x, z = rng.choice(list(tops)[1:])
            above = rng.choice([0, 0, 1, 3] if steepness else [0, 0, 0, 1]) * (kind != "lava")
            drawing.append(block(x, tops[x, z] + above, z, kind))
        fall = rng.choice(["true", "false"])
        try:
            text = mission(
                "".join(drawing),
                handlers,
                movement=f'<DiscreteMovementCommands autoFall="{fall}"/>',
                world=ROCK,
                start=f'x="0.5" y="{tops[0, 0] + 1}" z="0.5"',
            )
            return load(parse(text.encode(), "quarry.xml", changes=Changes(actions=actions)))
        except MalmazeError:
            continue


def assert_it_proves_the_optimum(maze, **options):
    training = malmaze.solve(maze, **options)
    assert training.optimum is not None
    assert training.reward == training.optimum and training.proved


@pytest.mark.parametrize("seed", range(12))
def test_falls_that_add_up(seed):
    assert_it_proves_the_optimum(quarry(seed, steepness=4), seed=seed, sight=seed % 3 // 2)


@pytest.mark.parametrize("seed", range(8))
def test_partial_blocks(seed):
    assert_it_proves_the_optimum(quarry(seed, PARTIAL, steepness=seed % 3), seed=seed, sight=seed % 2)


@pytest.mark.parametrize("seed", range(12))
def test_prizes_and_penalties(seed):
    extras = ["clay", "clay", "wool", "wool", "sandstone", "sandstone"]
    maze = quarry(seed, extras, PRIZES, steepness=seed % 4 // 2 * 2)
    assert_it_proves_the_optimum(maze, seed=seed, sight=seed % 3 // 2)


@pytest.mark.parametrize("seed", range(4))
def test_falls_under_chance(seed):
    training = malmaze.solve(quarry(seed, steepness=4), slip=0.1, seed=seed)
    assert training.optimum is not None and training.confidence
    assert training.reward == pytest.approx(training.optimum, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_a_fall_that_once_killed_is_tried_again_with_more_life(seed):
    """The last drop takes 14 of 20. The straight way takes 7 before it, and the way round 4."""
    stairs = {(0, 1): 27, (0, 2): 24, (1, 2): 21, (1, 1): 20}
    tops = {(0, 0): 30, (1, 0): 20, (2, 0): 3, **stairs}
    drawing = [cuboid(x, top + 1, z, x, 40, z, "air") for (x, z), top in tops.items()]
    maze = imported(
        "".join(drawing) + cuboid(3, 4, 0, 3, 5, 0, "air") + block(3, 3, 0, "gold_block"),
        world='<FlatWorldGenerator generatorString="3;7,40*1;1;"/>',
        start='x="0.5" y="31" z="0.5"',
    )
    training = malmaze.solve(maze, seed=seed)
    assert (training.reward, training.proved) == (95, True)


@pytest.mark.parametrize("seed", range(10))
def test_with_a_heading(seed):
    actions = [["forward", "turn"], ["forward", "back", "jumpforward", "turn"], ["forward", "turn", "leap2"]]
    maze = scattered(seed, 6, zombies=seed % 2, corners=False, actions=actions[seed % 3])
    assert_it_proves_the_optimum(maze, seed=seed, sight=seed % 4 // 3)


@pytest.mark.parametrize("seed", range(4))
def test_with_a_heading_and_all_else(seed):
    maze = quarry(seed, ["clay", "wool", *PARTIAL[: 2 * seed]], PRIZES, actions=TURNING)
    assert_it_proves_the_optimum(maze, seed=seed)


def test_with_a_heading_under_chance():
    training = malmaze.solve(scattered(1, 5, actions=list(TURNING), slip=0.1))
    assert training.confidence and training.reward == pytest.approx(training.optimum, rel=1e-3)


def test_lava_is_learned_once_whatever_the_heading():
    training = malmaze.solve(
        maze_of(["#####", "#S~G#", "#...#", "#####"], actions=["forward", "back", "turn"])
    )
    assert training.proved and [run.ending for run in training.history].count("hazard") == 1


def test_two_prizes_off_the_way_are_fetched_in_the_best_order():
    room = cuboid(0, 4, 0, 6, 6, 2, "air")
    drawing = room + block(6, 3, 0, "gold_block") + block(1, 3, 2, "clay") + block(4, 3, 2, "clay")
    training = malmaze.solve(imported(drawing, PRIZES, world=ROCK))
    assert (training.reward, training.proved) == (100 + 2 * 12 - 10, True)


ITEMS = """<RewardForCollectingItem><Item type="apple" reward="9"/><Item type="egg" reward="-5"/>
</RewardForCollectingItem>"""


def orchard(ending, apples=((6, 0), (0, 4), (6, 4))):
    items = [*((place, "apple") for place in apples), ((3, 2), "egg")]
    drawing = [f'<DrawItem x="{x}" y="4" z="{z}" type="{kind}"/>' for (x, z), kind in items]
    return imported(cuboid(0, 4, 0, 6, 6, 4, "air") + "".join(drawing), ITEMS + ending, world=ROCK)


@pytest.mark.parametrize(
    ("ending", "reward"),
    [
        ('<AgentQuitFromCollectingItem><Item type="apple"/></AgentQuitFromCollectingItem>', 9 - 3),
        (
            '<AgentQuitFromPossessingItem><Item type="apple" amount="2"/></AgentQuitFromPossessingItem>',
            18 - 8,
        ),
        ('<AgentQuitFromReachingCommandQuota total="12"/>', 27 - 12),
    ],
)
def test_missions_that_end_by_collecting_or_by_the_clock(ending, reward):
    training = malmaze.solve(orchard(ending))
    assert training.proved and training.reward == training.optimum == reward


@pytest.mark.parametrize("seed", [4, 9])
def test_prizes_under_chance_are_found_but_not_vouched_for(seed):
    maze = quarry(seed, ["clay", "clay", "wool", "wool", "sandstone", "sandstone"], PRIZES, steepness=0)
    training = malmaze.solve(maze, slip=0.15, seed=seed)
    assert training.reward == pytest.approx(training.optimum, rel=1e-3) and training.confidence is None


def test_beyond_the_limit_of_prizes_it_claims_no_proof():
    count = limits.EXACT_PRIZES + 2
    row = cuboid(0, 4, 0, count + 1, 6, 1, "air") + cuboid(1, 3, 1, count, 3, 1, "clay")
    training = malmaze.solve(imported(row + block(count + 1, 3, 1, "gold_block"), PRIZES, world=ROCK))
    assert training.reward == 100 + 12 * count - (count + 2) and not training.proved
    assert "prizes" in " ".join(training.notes)
