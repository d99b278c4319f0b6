import math
import pickle
from itertools import product

import pytest

from malmaze.missions.world.blocks import AIR, BLOCK_TYPES, BLOCKS, Block, Drop
from malmaze.missions.world.items import STACK_SIZES
from malmaze.missions.world.newer_blocks import newer_block
from malmaze.missions.world.shapes import STEPS, door_shape, stairs_shape
from malmaze.missions.world.voxels import Voxels


def filled(shape):
    """The sixteenths of a block that a shape fills."""
    spans = ([range(round(box[axis] * 16), round(box[axis + 3] * 16)) for axis in range(3)] for box in shape)
    return {cell for span in spans for cell in product(*span)}


def boxes_among(middle, **around):
    voxels = Voxels()
    voxels[0, 0, 0] = middle
    for side, block in around.items():
        voxels[STEPS[side][0], 0, STEPS[side][1]] = block
    return voxels.collision_boxes(0, 0, 0)


def test_every_state_is_one_object_with_all_its_facts():
    for name, meta in product(BLOCK_TYPES, range(16)):
        block = Block.from_meta(name, meta)
        assert block is BLOCKS[block.number] is block.having() is pickle.loads(pickle.dumps(block))
        assert block.name == name and block.hardness >= 0 and len(block.rgb) == 3
        assert block.drops is None or block.drops.item in STACK_SIZES


@pytest.mark.parametrize(
    ("drawn", "meta"),
    [
        (("wool", "RED", None, None), 14),
        (("stone", "RED", "diorite", "UP"), 3),
        (("ladder", None, None, None), 2),
        (("ladder", None, None, "EAST"), 5),
        (("oak_stairs", None, None, None), 3),
        (("oak_stairs", None, "top", "WEST"), 5),
        (("stone_slab", None, "top", None), 8),
        (("wooden_slab", None, "birch", None), 2),
        (("wooden_door", None, "upper", None), 8),
        (("red_flower", None, "allium", None), 2),
        (("torch", None, None, None), 5),
    ],
)
def test_malmos_attributes_give_minecrafts_meta_and_back(drawn, meta):
    block = Block(*drawn)
    assert block.meta == meta
    assert Block(block.name, block.colour, block.variant, block.face) is block


def test_facts():
    tops = {"stone_slab": 0.5, "carpet": 1 / 16, "soul_sand": 7 / 8, "fence": 1.5, "grass_path": 15 / 16}
    assert {name: Block(name).boxes[0][4] for name in tops} == tops
    assert Block("snow_layer").boxes == () and Block("snow_layer").outline[4] == 1 / 8
    assert [Block(name).slipperiness for name in ("stone", "ice", "slime")] == [0.6, 0.98, 0.8]
    assert [Block(name).hardness for name in ("dirt", "obsidian", "bedrock")] == [0.5, 50, math.inf]
    assert [Block(name).tier for name in ("dirt", "stone", "iron_ore", "gold_ore", "obsidian")] == [
        0,
        1,
        2,
        3,
        4,
    ]
    assert Block("stone").drops == Drop("cobblestone", 0, 1, 1)
    assert Block("stone", variant="granite").drops == Drop("stone", 1, 1, 1)
    assert Block("double_wooden_slab", variant="birch").drops == Drop("wooden_slab", 2, 2, 2)
    assert Block("lapis_ore").drops == Drop("dye", 4, 4, 8)
    assert [STACK_SIZES[name] for name in ("dirt", "egg", "iron_sword")] == [64, 16, 1]


@pytest.mark.parametrize("facing", STEPS)
def test_the_stairs_and_doors_that_we_work_out_are_those_that_later_versions_list(facing):
    corners = ("straight", "inner_left", "inner_right", "outer_left", "outer_right")
    for half, corner in product(("top", "bottom"), corners):
        listed = newer_block("oak_stairs", {"facing": facing, "half": half, "shape": corner})
        assert filled(stairs_shape(facing, half, corner)) == filled(listed.boxes)
    for hinge, is_open in product(("left", "right"), ("true", "false")):
        properties = {"facing": facing, "hinge": hinge, "open": is_open}
        assert door_shape(properties) == newer_block("oak_door", properties).boxes


def test_stairs_turn_corners_but_keep_a_row():
    north, east, west = (Block("oak_stairs", face=face) for face in ("NORTH", "EAST", "WEST"))
    for around, corner in (
        ({"north": east}, "outer_right"),
        ({"north": west}, "outer_left"),
        ({"south": east}, "inner_right"),
        ({"north": east, "west": north}, "straight"),
        ({"north": east, "east": north}, "outer_right"),
        ({"south": east, "east": north}, "straight"),
        ({"north": east.having(half="top")}, "straight"),
    ):
        assert boxes_among(north, **around) == stairs_shape("north", "bottom", corner)


@pytest.mark.parametrize(
    ("name", "joined", "apart"),
    [
        (
            "fence",
            "stone birch_fence fence_gate soul_sand",
            "glass barrier pumpkin leaves nether_brick_fence",
        ),
        ("glass_pane", "stone glass iron_bars leaves barrier", "fence stone_slab air"),
        ("cobblestone_wall", "stone cobblestone_wall fence_gate", "fence glass ice"),
        ("chest", "chest", "trapped_chest stone"),
    ],
)
def test_what_joins_what(name, joined, apart):
    for other in (*joined.split(), *apart.split()):
        reach = max(box[3] for box in boxes_among(Block(name), east=Block(other)))
        assert (reach == 1) == (other in joined.split()), other


def test_a_straight_wall_is_thinner():
    wall = Block("cobblestone_wall")
    assert boxes_among(wall, east=wall, west=wall) == ((0, 0, 5 / 16, 1, 1.5, 11 / 16),)
    assert boxes_among(wall, east=wall, south=wall) == ((0.25, 0, 0.25, 1, 1.5, 1),)


def test_each_half_of_a_door_asks_the_other():
    voxels = Voxels()
    voxels[0, 0, 0] = Block("wooden_door", face="EAST").having(open="true")
    voxels[0, 1, 0] = Block("wooden_door").having(half="upper", hinge="right")
    assert voxels.collision_boxes(0, 0, 0) == voxels.collision_boxes(0, 1, 0) == ((0, 0, 13 / 16, 1, 1, 1),)


@pytest.mark.parametrize(
    ("name", "properties", "kind", "shape"),
    [
        ("cobweb", {}, "web", "partial"),
        ("cave_air", {}, "air", "open"),
        ("kelp", {}, "water", "fluid"),
        ("deepslate", {}, "stone", "cube"),
        ("snow", {"layers": "1"}, "snow_layer", "open"),
        ("snow_block", {}, "snow", "cube"),
        ("oak_slab", {"type": "double"}, "double_wooden_slab", "cube"),
        ("cherry_stairs", {}, "stone_stairs", "partial"),
        ("glow_lichen", {"waterlogged": "true"}, "water", "fluid"),
    ],
)
def test_newer_blocks(name, properties, kind, shape):
    block = newer_block(name, properties)
    assert (block.name, block.kind, block.shape, block.is_known) == (name, kind, shape, True)
    assert block is BLOCKS[block.number] is newer_block(name, dict(properties)) is not AIR


def test_a_wall_of_any_later_version_has_its_arms():
    arms = [
        newer_block("cobblestone_wall", {"east": east}).boxes for east in ("true", "low", "tall", "false")
    ]
    assert [max(box[3] for box in boxes) for boxes in arms] == [1, 1, 1, 0.75]
