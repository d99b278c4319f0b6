"""Missions in a world that only the client has. The exact route of that world is the yardstick."""

import json
from itertools import product
from pathlib import Path

import pytest
from clients import free_port, stand_in, stand_in_process
from commands import MALMAZE, output, refusal, result, saved_runs, started, wait_until
from lxml import etree
from mission_xml import GOAL_AND_LAVA, block, cuboid, mission
from world_files import chunk, write_nbt, write_region

import malmaze
from malmaze.agent.live.unmapped import UnmappedCourse
from malmaze.agent.live.unmapped_mission import read_unmapped
from malmaze.minecraft.standin import server
from malmaze.missions.formats.changes import changes_from
from malmaze.missions.model.simulator import Simulator

FAST = {"tick_ms": 2}
NATURAL = "<DefaultWorldGenerator/>"
AUTO_FALL = '<DiscreteMovementCommands autoFall="true"/>'
VALLEY = """
######
#..~.#
#.1.s#
#~~.G#
######
"""


@pytest.fixture
def world(tmp_path):
    """The ground's top is at y = 4. `s` is a slab, and `1` a block to jump on."""
    ground = {"~": (11, 0), "G": (41, 0)}
    above = {"#": [(7, 0)] * 4, "1": [(3, 0)], "s": [(44, 0)]}
    blocks = dict.fromkeys(product(range(16), range(4), range(16)), (1, 0))
    for z, row in enumerate(VALLEY.split()):
        for x, tile in enumerate(row):
            blocks[x, 3, z] = ground.get(tile, (2, 0))
            blocks |= {(x, y, z): each for y, each in enumerate(above.get(tile, ()), 4)}
    write_region(tmp_path / "valley/region", {(0, 0): chunk(blocks, 922)})
    write_nbt(tmp_path / "valley/level.dat", {"Data": {"SpawnX": 1, "SpawnY": 4, "SpawnZ": 1}})
    return tmp_path / "valley"


@pytest.fixture
def client(world):
    with stand_in(world=world) as address:
        yield address


def natural(drawing="", name="natural.xml", **parts):
    parts = {"world": NATURAL, "start": 'x="1.5" y="4" z="1.5"', "movement": AUTO_FALL} | parts
    Path(name).write_text(mission(drawing, **parts))
    return name


def same_as_route(training, world, **changes):
    route = malmaze.route("natural.xml", world=world, **changes)
    assert (training.reward, training.path[-1]) == (route.reward, route.path[-1])
    assert (training.optimum, training.proved, training.differences) == (None, False, [])


@pytest.mark.parametrize("options", [{}, {"sight": 2}, {"agent": "q", "runs": 60, "alpha": 1}])
def test_it_reaches_the_route_of_a_world_that_it_never_sees(client, world, options):
    same_as_route(malmaze.solve(natural(), live=client, **FAST, **options), world)


def test_sight_comes_from_the_game_and_saves_runs(client):
    whole = natural(block(4, 4, 2, "air"))
    blind, seeing = (malmaze.solve(whole, live=client, sight=sight, **FAST) for sight in (0, 3))
    assert seeing.reward == blind.reward and seeing.runs < blind.runs / 2


@pytest.mark.parametrize(
    "changes",
    [
        {"start": "4,1", "goal": "1,2"},
        {"start": "2,5,2", "goal": "4,4,1", "rewards": {"goal": 40}, "costs": {"walk": 2}},
        {"goal": "dirt", "area": "1,1,2,2"},
        {"actions": "walk,leap2", "costs": {"leap2": 3}},
        {"actions": "forward,jumpforward,turn"},
    ],
    ids=["surface", "cells", "block", "leaps", "heading"],
)
def test_the_flags(client, world, changes):
    same_as_route(malmaze.solve(natural(), live=client, **FAST, **changes), world, **changes)


def test_prizes_falls_and_a_start_that_the_game_chooses(client, world):
    apple = '<RewardForCollectingItem><Item type="apple" reward="30"/></RewardForCollectingItem>'
    paid_once = '<Block type="dirt" reward="5" behaviour="onceOnly"/></RewardForTouchingBlockType>'
    handlers = GOAL_AND_LAVA.replace("</RewardForTouchingBlockType>", paid_once) + apple
    natural(
        block(4, 4, 1, "air") + '<DrawItem x="4" y="4" z="1" type="apple"/>',
        handlers=handlers,
        movement="<DiscreteMovementCommands/>",
    )
    text = Path("natural.xml").read_text()
    Path("natural.xml").write_text(text.replace('<Placement x="1.5" y="4" z="1.5"/>', ""))
    training = malmaze.solve("natural.xml", live=client, **FAST)
    same_as_route(training, world)
    assert {run.start for run in training.history} == {(1, 4, 1)}


def test_a_slab_is_a_step_up_though_the_blocks_in_sight_say_no(client, world):
    corridor = cuboid(1, 4, 2, 4, 7, 2, "bedrock") + block(2, 4, 1, "stone_slab") + block(3, 4, 1, "stone")
    training = malmaze.solve(natural(corridor + block(4, 3, 1, "gold_block")), live=client, sight=3, **FAST)
    assert training.actions == ["walk-east"] * 3
    same_as_route(training, world)


def test_falls_add_up_in_survival(client):
    steps = cuboid(1, 4, 1, 1, 33, 1, "stone") + cuboid(2, 4, 1, 2, 18, 1, "stone") + block(3, 3, 1, "stone")
    natural(steps, start='x="1.5" y="34" z="1.5"')
    training = malmaze.solve("natural.xml", live=client, actions="walk-east", **FAST)
    assert [each.state.life for each in training.steps_of(1)] == [9, 0] and training.history[
        0
    ].ending == "hazard"


def test_the_mission_is_played_as_written(client, monkeypatch):
    """The stand-in has no classroom, so it is taken out on arrival."""
    sent, parse = [], server.parse_xml
    classroom = (
        '<ClassroomDecorator seed="1"><complexity><building>0</building></complexity></ClassroomDecorator>'
    )
    monkeypatch.setattr(
        server,
        "parse_xml",
        lambda line, name: sent.append(line) or parse(line.replace(classroom.encode(), b""), name),
    )
    clock = '<ServerQuitFromTimeUp timeLimitMs="900000" description="late"/>'
    natural('<DrawEntity x="9.5" y="4" z="9.5" type="Pig"/>', server=classroom + clock)
    assert malmaze.solve("natural.xml", live=client, **FAST).reward == 86
    for written in (NATURAL, classroom, clock, 'type="Pig"', 'mode="Survival"', "<MsPerTick>2<"):
        assert written.encode() in sent[-1]


def test_what_is_sent_is_valid(schema):
    source = Path(natural(block(0, 0, 0, "stone"), movement="<ContinuousMovementCommands/>")).read_bytes()
    for changes in (changes_from(), changes_from(start="1,1", goal="dirt", rewards={"goal": 5})):
        opening = UnmappedCourse(read_unmapped(source, "m.xml", changes, None, None), 2, 10).opening()
        validator = schema("Mission")
        assert validator.validate(etree.fromstring(opening.xml)), validator.error_log


def test_a_clock_cuts_runs_off_and_pays_once(client):
    handlers = (
        GOAL_AND_LAVA + '<RewardForMissionEnd><Reward description="late" reward="-7"/></RewardForMissionEnd>'
    )
    natural(handlers=handlers, server='<ServerQuitFromTimeUp timeLimitMs="1000" description="late"/>')
    training = malmaze.solve("natural.xml", "q", runs=4, live=client, actions="walk-north", **FAST)
    assert [(run.ending, run.reward + len(run.moves)) for run in training.history] == [("cut-off", -7)] * 4


@pytest.mark.parametrize("agent", ["q", "explorer"])
def test_either_side_is_killed_and_no_finished_run_is_lost(world, agent, monkeypatch):
    port, folder = free_port(), Path("run")
    command = ["solve", natural(), "--agent", agent, "--slip", 0.1]
    command += ["--runs", 30, "--tick-ms", 2, "--live", f"127.0.0.1:{port}"]
    with stand_in_process(port, "--world", world) as (first, _), started(*MALMAZE, *command, "--out", folder):
        wait_until(lambda: saved_runs(folder) >= 3)
        first.kill()
    finished = (folder / "runs.csv").read_text().rpartition("\n")[0]
    monkeypatch.setattr(Simulator, "__init__", None)
    with stand_in(world=world) as address:
        resumed = malmaze.resume(folder, live=address)
        whole = result(*command[:-1], address)
    assert (folder / "runs.csv").read_text().startswith(finished)
    assert resumed.rewards == whole["rewards"] and resumed.reward == whole["reward"]


def test_what_was_seen_is_recorded_for_resuming(client):
    options = {"sight": 1, "live": client, "actions": "walk,jump,leap2", **FAST}
    whole = malmaze.solve(natural(), **options)
    malmaze.solve("natural.xml", runs=1, out="run", **options)
    with Path("run/live.jsonl").open("a") as findings:
        findings.write('{"type":"sighting","run":2,"posi')  # as a kill leaves it
    assert whole.runs > 1 and malmaze.resume("run", runs=100).history == whole.history
    assert '"lava"' in Path("run/live.jsonl").read_text()


def test_a_mission_as_a_script_holds_it(client):
    text = (
        Path(natural())
        .read_text()
        .replace("<ServerS", "<ModSettings><MsPerTick>{ms}</MsPerTick></ModSettings><ServerS")
    )
    text = '\n <?xml version="1.0" encoding="UTF-16"?>' + text.replace(">test<", ">Höhle<")
    assert malmaze.solve(text, live=client, sight=2).reward == 86


def test_its_folder_opens_with_no_client_and_its_route_can_be_watched(client):
    training = malmaze.solve(natural(), live=client, out="run", **FAST)
    text = output("resume", "run")
    assert "not discovered" in text and json.loads(Path("run/result.json").read_text())["optimum"] is None
    assert malmaze.read_folder("run").path_of(1) == training.path_of(1)
    assert output("watch", "run", "--live", client, "--pause", 0).endswith(f"reward {training.reward:g}\n")


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"drawing": block(0, 0, 0, "lavaa")}, "line 4: DrawBlock type 'lavaa'"),
        ({"handlers": ""}, "has no goal"),
        ({"movement": '<DiscreteMovementCommands autojump="true"/>'}, "autoJump"),
    ],
)
def test_a_mistake_is_named_before_any_client_is_asked(parts, message):
    assert message in refusal("solve", natural(**parts), "--live", f"127.0.0.1:{free_port()}")
