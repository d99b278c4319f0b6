import json
import shutil
import socket
from dataclasses import replace
from pathlib import Path

import pytest
from clients import answering, behind_a_firewall, build_worlds_slowly, free_port, stand_in
from commands import output, refusal, run
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from mazes import maze_of
from mission_xml import GOAL_AND_LAVA, block, caves, cuboid, imported
from world_files import chunk, write_region

import malmaze
from malmaze.agent.live import mission_driver, retrying
from malmaze.experiments.playback import play_back
from malmaze.minecraft import control, host
from malmaze.minecraft.binding import client_end
from malmaze.minecraft.standin import server, session
from malmaze.minecraft.wire import frame


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(mission_driver, "_PATIENT_TICKS", 8)
    monkeypatch.setattr(mission_driver, "_PATIENT_SECONDS", 0.2)
    monkeypatch.setattr(session, "TICK_MS", 5)
    monkeypatch.setattr(session, "_SLOWEST_TICK_MS", 10)  # for the missions that keep real time


@pytest.mark.parametrize(
    ("level", "agent", "has_chance"),
    [(1, "q", False), (2, "sarsa", True), (4, "explorer", True), (5, "explorer", False), (5, "q", True)],
)
def test_live_and_offline_give_identical_episodes(client, level, agent, has_chance):
    chance = {"slip": 0.2, "mistime": 0.1} if has_chance else {}
    live, offline = (
        malmaze.solve(f"level{level}", agent, runs=30, seed=2, live=where, **chance)
        for where in (client, None)
    )
    assert live.history == offline.history and live.result == offline.result


@settings(max_examples=4)
@given(seed=st.integers(0, 10**6))
def test_other_peoples_missions_in_one_world_after_another(client, seed):
    maze = caves(seed)
    assert malmaze.solve(maze, runs=5, live=client).history == malmaze.solve(maze, runs=5).history


def test_a_name_full_of_markup_reaches_no_command(client):
    maze = replace(malmaze.load("level5"), name='"}\nchat /kill @a\n</Summary>&')
    assert malmaze.solve(maze, runs=3, live=client).history == malmaze.solve("level5", runs=3).history


def test_zombies_beyond_the_clients_sight(client):
    patrols = [[(3, 0), (3, 1)], [(97, 1), (97, 0), (99, 0)]]
    maze = maze_of(["S" + "." * 100 + "G", "." * 102], zombies=patrols, actions=["walk", "leap2", "wait"])
    training = malmaze.solve(maze)
    assert [run.reward for run in play_back(training, client, None, 1, 0, 0)] == [training.optimum]


def test_a_slow_learner_does_not_restart_the_mission(client, monkeypatch):
    monkeypatch.setattr(mission_driver, "_UNHEARD_TICKS", 20)
    monkeypatch.setattr(mission_driver, "_UNHEARD_SECONDS", 0)
    starts, start = [], host.Host.start
    monkeypatch.setattr(host.Host, "start", lambda *given: starts.append(start(*given)))
    runs = list(play_back(malmaze.solve(maze_of(["SG"])), client, None, 1, 0, pause=0.5))
    assert (len(starts), runs[0].reward) == (1, 99)


def test_a_training_of_format_1_goes_on_live(client):
    for name in ("live", "offline"):
        shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1/unfinished-run", name)
    assert malmaze.resume("live", live=client).result == malmaze.resume("offline").result


def test_headings_prizes_and_falls_are_the_same_live(client):
    apple = '<RewardForCollectingItem><Item type="apple" reward="30"/></RewardForCollectingItem>'
    drawing = cuboid(0, 4, 0, 0, 8, 0, "stone") + block(1, 4, 0, "stone_slab") + block(3, 3, 0, "gold_block")
    drawing += '<DrawItem x="2" y="4" z="3" type="apple"/>'
    maze = imported(drawing, GOAL_AND_LAVA + apple, start='x="0.5" y="9" z="0.5"')
    options = {"actions": "forward,turn", "runs": 6}
    live = malmaze.solve(maze, live=client, **options)
    assert live.result == malmaze.solve(maze, **options).result
    steps = [each for number in range(1, live.runs + 1) for each in live.steps_of(number)]
    assert min(each.state.life for each in steps) < 20 and 29 in [each.reward for each in steps]


def test_a_section_below_malmos_world_is_lifted(client):
    floor = {(x, -20, 0): "stone" for x in (0, 1, 3, 4)} | {(2, -20, 0): "lava"}
    write_region(Path("deep/region"), {(0, 0): chunk(floor, 3955)})
    options = {"start": "0,0", "goal": "4,0", "area": "0,0,4,0", "actions": "walk,leap2"}
    live = malmaze.solve("deep", live=client, **options)
    assert live.result == malmaze.solve("deep", **options).result and live.path[-1] == (4, -19, 0)


def test_it_finds_the_mods_version():
    with stand_in(version="0.36.0") as address:
        assert malmaze.solve("level1", live=address).reward == 90


def test_mission_init_is_valid_and_offers_loopback_ports(schema):
    lines = []

    def refuse(connection):
        lines.append(connection.makefile("rb").readline())
        connection.sendall(frame(b"MALMOERROR no"))

    with answering(refuse) as address, pytest.raises(malmaze.MalmazeError):
        malmaze.solve("level5", live=address)
    init, validator = etree.fromstring(lines[-1]), schema("MissionInit")
    assert validator.validate(init), validator.error_log
    assert init.findtext(".//{*}AgentIPAddress") == "127.0.0.1"


def test_it_listens_on_loopback_only(client, monkeypatch):
    hosts, create_server = set(), socket.create_server
    monkeypatch.setattr(
        socket,
        "create_server",
        lambda address, **more: hosts.add(address[0]) or create_server(address, **more),
    )
    malmaze.solve("level1", live=client)
    assert hosts == {"127.0.0.1"}


def test_check_live_agrees_with_the_stand_in(client):
    lines = output("check-live", client).splitlines()
    assert [line[:9].strip() for line in lines if line[9:15] == "agrees"] == [
        *("walk", "bump", "jump up", "ceiling", "fall", "lava", "goal", "trap", "leap", "zombie"),
        *("doorway", "slab", "carpet", "fence", "hurt", "autoFall", "run", "hop", "item"),
    ]


def test_check_live_names_the_rules_that_differ(client, monkeypatch):
    parse = server.parse_xml

    def parse_otherwise(line, name):
        return parse(line.replace(b'"-20"', b'"-30"').replace(b'"carpet"', b'"stone_slab"'), name)

    monkeypatch.setattr(server, "parse_xml", parse_otherwise)
    done = run("check-live", client, "--json")
    assert done.returncode and done.stderr.endswith("in: trap, carpet\n")
    found = json.loads(done.stdout)
    details = [each["detail"] for each in found["rules"] if not each["agrees"]]
    assert "paid -30" in details[0] and "y 4.062" in details[1] and "y 4.5" in details[1]
    assert found["malmo"] == "0.37.0"


def test_a_saved_route_is_played_live(client):
    malmaze.solve("level5", out="run")
    assert output("watch", "run", "--live", client, "--pause", 0).endswith("reward 187\n")


def test_each_way_of_not_being_a_client_has_its_own_message():
    def like_env_mode(connection):
        connection.recv(4)  # too long for its greeting, so it hangs up

    def refuse(connection):
        is_reservation = connection.makefile("rb").readline().startswith(b"MALMO_")
        connection.sendall(frame(b"MALMOOK" if is_reservation else b"MALMOERRORcvc-complex-type.2.4.a"))

    assert "no Minecraft client at" in refusal("solve", "level1", "--live", f"127.0.0.1:{free_port()}")
    for answer, message in (
        (lambda connection: connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n"), "wrong port"),
        (like_env_mode, "-env mode"),
        (refuse, "refused the mission (cvc-complex-type.2.4.a)"),
    ):
        with answering(answer) as address:
            assert message in refusal("solve", "level1", "--live", address, "--out", "run")
    assert not Path("run").exists()


@pytest.mark.parametrize(("reply", "message"), [(None, "gave no answer"), (b"MALMOBUSY", "busy")])
def test_every_wait_has_a_deadline(monkeypatch, reply, message):
    monkeypatch.setattr(control, "REPLY_SECONDS", 0.3)
    monkeypatch.setattr(retrying, "RETRY_SECONDS", 0.3)

    def answer(connection):
        connection.makefile("rb").readline()
        connection.sendall(frame(reply)) if reply else connection.recv(1)

    with answering(answer) as address, pytest.raises(malmaze.MalmazeError, match=message):
        malmaze.solve("level1", live=address)


def test_a_client_that_cannot_connect_back_is_named_at_the_first_try(monkeypatch):
    monkeypatch.setattr(client_end, "DIAL_SECONDS", 0.2)
    missions = []
    with (
        behind_a_firewall(missions) as address,
        pytest.raises(malmaze.MalmazeError, match=r"did not connect back.*firewall.*Docker"),
    ):
        malmaze.solve("level1", live=address, out="run")
    assert len(missions) == 1 and not Path("run").exists()


def test_a_client_that_has_connected_back_before_is_tried_again(client, monkeypatch):
    monkeypatch.setattr(client_end, "DIAL_SECONDS", 0.5)
    plays, play = iter([True, False]), session.Session.run
    monkeypatch.setattr(session.Session, "run", lambda *given: next(plays, True) and play(*given))
    assert malmaze.solve("level1", runs=3, live=client).history == malmaze.solve("level1", runs=3).history


def test_a_world_may_be_built_slowly_but_not_for_ever(client, monkeypatch):
    monkeypatch.setattr(client_end, "DIAL_SECONDS", 0.5)
    monkeypatch.setattr(retrying, "RETRY_SECONDS", -1)  # no second try
    build_worlds_slowly(monkeypatch, 1)
    assert malmaze.solve("level1", runs=1, live=client).history == malmaze.solve("level1", runs=1).history
    monkeypatch.setattr(host, "START_SECONDS", 0.2)
    with stand_in() as address, pytest.raises(malmaze.MalmazeError, match="sent nothing"):
        malmaze.solve("level1", live=address)
