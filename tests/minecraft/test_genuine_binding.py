"""Malmo's compiled AgentHost. It listens on every interface, so these tests run in a network namespace."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from clients import behind_a_firewall, build_worlds_slowly, stand_in, stand_in_process
from commands import MALMAZE, result, saved_runs, started, wait_until
from scripts import CORRIDOR

import malmaze

pytestmark = [pytest.mark.isolated, pytest.mark.usefixtures("malmo_package")]


def test_a_plain_malmo_script_completes_missions():
    Path("mission.xml").write_text(malmaze.export("level3"))
    commands = [name.replace("walk", "move").replace("-", "") for name in malmaze.solve("level3").actions]
    with stand_in_process() as (_, address):
        script = [
            sys.executable,
            Path(__file__).with_name("malmo_script.py"),
            address.split(":")[1],
            "mission.xml",
        ]
        done = subprocess.run([*script, *commands], capture_output=True, text=True, timeout=100)
    runs = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    assert runs == [{"reward": 90, "video": True, "stats": True, "running": False}] * 5, done.stderr


@pytest.mark.parametrize(
    "level", [["level3"], ["level5", "--slip", 0.2, "--runs", 30]], ids=lambda each: each[0]
)
def test_solving_through_the_binding(level):
    with stand_in() as address:
        assert result("solve", *level, "--live", address, "--binding", "malmo") == result("solve", *level)


def test_the_binding_outlives_a_killed_client():
    with stand_in_process(10000) as (first, address):
        command = ["solve", "level3", "--agent", "q", "--runs", 60]
        with started(*MALMAZE, *command, "--live", address, "--binding", "malmo", "--out", "run") as solving:
            wait_until(lambda: saved_runs(Path("run")) >= 10)
            first.kill()
            first.wait()
            with stand_in_process(10000):
                assert solving.wait(150) == 0, solving.stderr.read()
    assert result("resume", "run") == result(*command)


# The binding holds Python's lock while it waits for a reply, so it cannot share a process with its client.
IMPATIENT_AGENT = """
import sys, malmaze
from malmaze.agent.live import environment
from malmaze.minecraft.binding import client_end
client_end.DIAL_SECONDS, environment.RETRY_SECONDS = 0.5, -1
print(malmaze.solve("level1", runs=1, live=sys.argv[1], binding="malmo").history)
"""


def test_the_binding_tells_a_firewall_from_a_world_that_is_built_slowly(monkeypatch):
    def solve(client):
        with client as address:
            command = [sys.executable, "-c", IMPATIENT_AGENT, address]
            return subprocess.run(command, capture_output=True, text=True, timeout=30)

    assert "did not connect back" in solve(behind_a_firewall([])).stderr
    build_worlds_slowly(monkeypatch, 1.5)
    done = solve(stand_in())
    assert str(malmaze.solve("level1", runs=1).history) in done.stdout, done.stderr


def found_by(runner, *arguments):
    command = [*runner, Path(__file__).with_name("either_binding.py"), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=100)
    assert done.returncode == 0, done.stderr
    return json.loads(next(line for line in done.stdout.splitlines() if line.startswith(("{", "["))))


def test_the_two_modules_have_the_same_names():
    genuine = found_by([sys.executable], "names")
    # The fork that can be installed adds these to Malmo's module.
    del genuine["MissionInitSpec"]
    genuine[""].remove("MissionInitSpec")
    genuine["AgentHost"].remove("getMissionInit")
    assert found_by([*MALMAZE, "run"], "names") == genuine


def test_the_two_modules_build_the_same_mission():
    assert found_by([*MALMAZE, "run"], "builders") == found_by([sys.executable], "builders")


def test_a_script_sees_and_earns_the_same_through_either_module():
    still_sun = "<ServerInitialConditions><Time><StartTime>6000</StartTime>"
    still_sun += "<AllowPassageOfTime>false</AllowPassageOfTime></Time></ServerInitialConditions>"
    Path("mission.xml").write_text(CORRIDOR.replace("<ServerSection>", f"<ServerSection>{still_sun}"))
    commands = ["move 1", "turn 1", "strafe -1", "movesouth 1"]
    in_process = found_by([*MALMAZE, "run"], "play", "10000", "mission.xml", *commands)
    assert [step[:2] for step in in_process] == [[True, [-1]]] * 3 + [[False, [99]]]
    for runner in ([sys.executable], [*MALMAZE, "run", "--live", "127.0.0.1:10000"]):
        with stand_in_process(10000):
            assert found_by(runner, "play", "10000", "mission.xml", *commands) == in_process
