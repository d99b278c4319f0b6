"""Saved worlds and schematics as mazes."""

import pickle
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from commands import result
from lxml import etree
from mission_xml import block, mission
from playing import Play
from world_files import chunk, schem, write_nbt, write_region

import malmaze
from malmaze import MalmazeError
from malmaze.missions import limits
from malmaze.missions.formats.malmo.drawable import drawable
from malmaze.missions.model.commands import VERBS
from malmaze.missions.world.newer_blocks import newer_block

# The blocks of a column, from two below the floor up.
COLUMNS = {
    ".": "stone stone grass_block",
    "S": "stone stone lapis_block",
    "G": "stone stone redstone_block",
    "R": "stone stone red_wool",
    "#": "stone stone stone deepslate deepslate deepslate",
    "w": "stone sand water",
    "W": "sand water water",
    "L": "stone stone lava",
    "F": "stone stone netherrack fire",
    "C": "stone stone sand cactus",
    "T": "stone stone grass_block air air air oak_leaves snow[layers=1]",
    "M": "stone stone mod:cable",
    "_": "stone stone stone mud_brick_slab[type=bottom]",
    "p": "stone stone dirt_path",
    "D": "stone stone stone oak_door[facing=east,half=lower] oak_door[facing=east,half=upper] stone",
    "g": "stone stone stone oak_fence_gate[facing=east,open=true]",
}


def blocks_of(*rows, floor=10, corner=(0, 0)):
    return {
        (x, y, z): state
        for z, row in enumerate(rows, corner[1])
        for x, letter in enumerate(row, corner[0])
        for y, state in enumerate(COLUMNS.get(letter, "").split(), floor - 2)
    }


def world_with(blocks):
    """The chunks that hold none of the blocks were never generated."""
    regions = defaultdict(lambda: defaultdict(dict))
    for (x, y, z), state in blocks.items():
        regions[x // 512, z // 512][x // 16, z // 16][x, y, z] = state
    for chunks in regions.values():
        write_region(Path("My World/region"), {place: chunk(own, 3955) for place, own in chunks.items()})
    return Path("My World")


def world(*rows, **where):
    return world_with(blocks_of(*rows, **where))


def replayed(xml, route, saved=None):
    play = Play(xml, world=saved).wait(3).do(*(f"{VERBS[action]} 1" for action in route.actions))
    return play.ending and play.ending.description


def test_lapis_is_the_start_and_redstone_the_goal():
    path = world("G....S#G", "#####...", floor=-40, corner=(-4, -20))
    route, maze = malmaze.route(path), malmaze.load(path)
    assert route.path == [(1, -39, -20), (1, -39, -19), (2, -39, -19), (3, -39, -19), (3, -39, -20)]
    assert "--area -20,-36,19,-4" in route.notes[0] and route.level == "My World"
    assert maze.block(2, -39, -20) == "deepslate" and maze.block(100, 0, 0) == "barrier"
    assert maze.rules.goal_reward >= 10 * maze.max_steps


@pytest.mark.parametrize("hazard", "WLFC")
def test_a_hazard_is_walked_around(hazard):
    path = world(f"S{hazard}G", "...")
    assert len(malmaze.route(path).actions) == 4
    with pytest.raises(MalmazeError, match="no way"):
        malmaze.route(path, area=(0, 0, 2, 0), actions="walk")


def test_shallow_water_is_waded_and_deep_water_if_the_user_says_so():
    assert malmaze.route(world("Sw.G")).actions == ["walk-east", "jump-east", "walk-east"]
    path = world("#######", "#SWWWw.", "######G")
    with pytest.raises(MalmazeError, match="there is a way with --reward water=0"):
        malmaze.route(path)
    assert (3, 9, 1) in malmaze.route(path, rewards={"water": 0}).path
    assert malmaze.load(path, goal=(2, 0), start=(1, 0)).block(3, 8, 1) == "sand"


def test_the_map_shows_what_is_in_reach():
    path = world_with(blocks_of("SpWW#", "G_...") | blocks_of(".", floor=11, corner=(2, 1)))
    assert result("show", path, "--area", "0,0,4,1")["map"] == ["S.~~#", "G.1.."]


def test_a_shut_door_is_named_if_it_is_what_stops_the_agent():
    with pytest.raises(MalmazeError, match=r"open the oak_door at \[2, 11, 0\]"):
        malmaze.route(world("S.DgG", "D####"))
    with pytest.raises(MalmazeError, match=r"gets no nearer than [12],11,0$"):
        malmaze.route(world("S.D#G"))


@pytest.mark.parametrize("name", ["log", "log2", "acacia_log"])
def test_a_goal_block_is_found_under_any_name_that_malmo_takes_for_it(name):
    path = world_with(blocks_of("S...") | {(3, 10, 0): "acacia_log"})
    assert malmaze.route(path, goal=name).path[-1] == (3, 11, 0)


def test_a_ladder_is_climbed_if_it_is_the_only_way():
    tower = {(2, y, 0): "stone" for y in range(11, 15)} | {
        (1, y, 0): "ladder[facing=west]" for y in range(11, 15)
    }
    training = malmaze.solve(world_with(blocks_of("S..") | tower), goal=(2, 0), out="run")
    assert training.actions == ["walk-east", "climb-east"] and "climb" in training.notes[-1]
    assert malmaze.route(malmaze.read_folder("run").maze).reward == training.reward


def test_falls_hurt():
    def cliff(height):
        return world_with(blocks_of("S", floor=10 + height) | blocks_of(" .G"))

    assert malmaze.load(cliff(8)).rules.can_hurt
    with pytest.raises(MalmazeError, match="cannot be reached alive"):
        malmaze.load(cliff(30))


def test_the_surface_is_under_a_tree_and_a_cell_in_the_air_is_taken_down():
    assert malmaze.route(world("T.T"), start="0,0", goal="2,0").path == [(x, 11, 0) for x in range(3)]
    assert malmaze.route(world("..."), start=(0, 90, 0), goal=(1, 12, 0)).path == [(0, 11, 0), (1, 11, 0)]


def test_the_section_is_widened_for_a_way_that_leaves_the_margin():
    path = world("S#G", *[".#."] * 30, "...")
    route, training = malmaze.route(path), malmaze.solve(path, "q", runs=1, out="run")
    assert len(route.actions) == 64 and training.optimum == route.reward
    assert malmaze.read_folder("run").maze.notes == malmaze.load(path).notes


def test_a_loaded_maze_can_be_given_a_goal_beyond_its_section():
    maze = malmaze.load(world("SG" + "." * 40), costs={"walk": 2})
    route = malmaze.route(maze, start=(2, 0), goal=(41, 0), rewards={"goal": 100})
    assert route.reward == 100 - 2 * 39


def test_a_goal_may_be_a_newer_block():
    path = world("S..R", "####")
    route = malmaze.route(path, goal="minecraft:red_wool")
    assert len(route.actions) == 3 and replayed(malmaze.export(path, goal="red_wool"), route) == "goal"
    with pytest.raises(MalmazeError, match="cannot tell deepslate from"):
        malmaze.export(path, goal="deepslate")


def test_a_modded_block_is_named_only_if_it_is_met():
    assert "mod:cable at [1, 10, 0]" in malmaze.route(world("SMG")).notes[-1]
    assert "mod:cable" not in str(malmaze.route(world("SG#M")).notes)


@pytest.mark.parametrize(
    ("rows", "changes", "message"),
    [
        ("S#G", {"start": (1, 11, 0)}, "inside deepslate; the next place to stand above it is 1,14,0"),
        ("S.G", {"goal": (40, 0)}, "in a chunk that was never generated"),
        ("SWG", {"start": (1, 0)}, "in deep water"),
        ("S G", {"start": (1, 0)}, "no place to stand"),
        ("..G", {}, "no lapis block marks the start"),
        ("SSG", {}, "several lapis blocks.*--start 0,11,0 or --start 1,11,0"),
        ("S..", {}, "no redstone_block marks a goal"),
        ("S.G", {"goal": "redstone_blok"}, "did you mean"),
        ("S.G", {"area": (0, 0, 9000, 9000)}, "columns in the section"),
        ("S.G", {"area": (0, 0, 1, 1), "goal": (2, 0)}, "outside the area"),
    ],
)
def test_a_mistake_is_named(rows, changes, message):
    with pytest.raises(MalmazeError, match=f"^My World: .*{message}"):
        malmaze.load(world(rows), **changes)


def test_a_schematic_is_a_level():
    blocks = blocks_of("S_.", "##G", floor=2)
    found = result("solve", write_nbt(Path("hut.schem"), schem(blocks, (3, 6, 2))))
    assert found["level"] == "hut" and found["path"][-1] == [2, 3, 1] and found["reward"] == found["optimum"]


def on_saved_world(drawing=""):
    generator = '<FileWorldGenerator src="C:\\Users\\someone\\saves\\My World"/>'
    xml = mission(drawing, world=generator, start='x="0.5" y="11" z="0.5"')
    Path("mission.xml").write_text(xml.replace("gold_block", "redstone_block"))
    return Path("mission.xml")


def test_a_mission_draws_on_its_saved_world():
    path = world("." * 40 + "G", "." * 41)
    assert malmaze.route(on_saved_world()).reward == 100 - 40
    assert malmaze.route(on_saved_world(block(9, 11, 0, "glass"))).reward == 100 - 42
    path.rename("Elsewhere")
    with pytest.raises(MalmazeError, match="--world"):
        malmaze.route("mission.xml")
    assert malmaze.route("mission.xml", world="Elsewhere", goal=(3, 1)).reward == 100 - 4


def test_a_missions_section_holds_its_items():
    world("." * 30, "G")
    xml = on_saved_world('<DrawItem x="29" y="11" z="0" type="apple"/>').read_text()
    paying = '<RewardForCollectingItem><Item type="apple" reward="99"/></RewardForCollectingItem>'
    assert (28, 11, 0) in malmaze.route(
        xml.replace("<AgentHandlers>", f"<AgentHandlers>{paying}"), world="My World"
    ).path


@pytest.mark.parametrize("is_mission", [False, True])
def test_a_folder_outlives_its_world(is_mission):
    path = world("S.W.G", ".w_..", ".....")
    level = on_saved_world() if is_mission else path
    whole = malmaze.solve(level, "q", runs=40)
    malmaze.solve(level, "q", runs=10, out="run")
    if is_mission:  # a time limit sends the maze to another process, and here both its parts must get there
        sweep = malmaze.sweep(level, "explorer", seeds=1, time_limit=100)
        assert sweep.results[0].final_reward == whole.optimum
    shutil.rmtree(path)
    assert malmaze.resume("run", runs=40).rewards == whole.rewards
    script = "import pickle, sys, malmaze; print(malmaze.route(pickle.load(sys.stdin.buffer)).reward)"
    maze = malmaze.read_folder("run").maze
    assert (
        float(subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(maze)))
        == whole.optimum
    )
    Path("run/level.blocks").write_bytes(b"other")
    with pytest.raises(MalmazeError, match=r"level\.blocks: damaged"):
        malmaze.read_folder("run")


@pytest.mark.parametrize("floor", [-60, 10, 300])
def test_an_export_rebuilds_the_section(floor):
    path = world("SW#####", "._gw...", "#######", floor=floor)
    route, xml = malmaze.route(path, goal=(6, 1)), malmaze.export(path, goal=(6, 1))
    heights = [float(y) for y in etree.fromstring(xml).xpath("//@y | //@y1 | //@y2")]
    assert min(heights) >= 0 and max(heights) <= 255 and ("Every y" in xml) == (floor != 10)
    assert replayed(xml, route) == "goal" and malmaze.route(xml).reward == route.reward
    assert Play(xml).wait(3).do("moveeast 1").ending.description == "deep water"


def test_an_export_fits_the_schema(schema):
    xml = malmaze.export(world("S_gwTMG", "#WLFCR.", floor=-50))
    schema("Mission").assertValid(etree.fromstring(xml))


def test_a_mission_that_is_too_long_for_malmo_is_refused(monkeypatch):
    maze = malmaze.load(world("S_gwTMG"))
    monkeypatch.setattr(limits, "MISSION_CHARACTERS", len(malmaze.export(maze)) - 1)
    with pytest.raises(MalmazeError, match=r"characters.*smaller --area"):
        malmaze.export(maze)


@pytest.mark.parametrize(
    ("name", "properties", "drawn"),
    [
        ("mud_brick_slab", {"type": "top"}, "stone_slab"),
        ("oak_fence_gate", {"open": "true"}, "air"),
        ("oak_door", {"open": "true", "half": "lower", "facing": "east"}, "wooden_door"),
        ("snow", {"layers": "5"}, "stone_slab"),
        ("mod:cable", {}, "stone"),
    ],
)
def test_a_newer_block_is_drawn_with_its_shape(name, properties, drawn):
    newer = newer_block(name, properties)
    assert (drawable(newer).name, drawable(newer).boxes) == (drawn, newer.boxes)


@pytest.mark.parametrize(
    ("name", "start", "goal"),
    [
        ("1.11.2", (-8, 50), (-8, 150)),
        ("1.13.2", (-10, -10), (-60, -80)),
        ("1.16", (100, -100), (140, -60)),
        ("1.21.1", (90, 90), (50, 60)),
        ("arrow1a", (451, -317), (451, -306)),
        ("viking-house1.schematic", (0, 0), (22, 22)),
        ("smallhouse1.schem", (10, 2, 1), (10, 13, 13)),
    ],
)
def test_a_route_across_a_real_world_is_replayed_in_the_engine(real_data, name, start, goal):
    path = real_data / "worlds" / name
    maze = malmaze.load(path, start=start, goal=goal)
    route = malmaze.route(maze)
    (x, y, z), goal = maze.placement, maze.goals[0].trigger
    ending = f'<Marker x="{goal.x}" y="{goal.y}" z="{goal.z}" tolerance="0.5" description="goal"/>'
    as_saved = mission(
        "",
        f"<AgentQuitFromReachingPosition>{ending}</AgentQuitFromReachingPosition>",
        movement='<DiscreteMovementCommands autoFall="true"/>',
        world=f'<FileWorldGenerator src="{path}"/>',
        start=f'x="{x}" y="{y}" z="{z}"',
    )
    assert replayed(as_saved, route) == replayed(malmaze.export(maze), route) == "goal"


def test_a_real_mission_finds_its_world(real_data):
    training = malmaze.solve(real_data / "worlds/arrow1a.xml", goal=(451, -306))
    assert training.reward == training.optimum and training.path[-1] == (451, 4, -306)


def test_a_section_below_zero_is_learned_live(client):
    path = world("SW.G", "._w.", floor=-60)
    live, offline = (malmaze.solve(path, area=(0, 0, 3, 1), live=address) for address in (client, None))
    assert live.rewards == offline.rewards and live.path == offline.path and live.path[0] == (0, -59, 0)
