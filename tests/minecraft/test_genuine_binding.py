"""Malmo's compiled AgentHost. It listens on every interface, so these tests run in a network namespace."""

import json
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from clients import behind_a_firewall, build_worlds_slowly, stand_in, stand_in_process
from commands import MALMAZE, result, saved_runs, started, wait_until
from scripts import CORRIDOR

import malmaze
from malmaze.agent.live import retrying
from malmaze.minecraft.binding import client_end

pytestmark = [pytest.mark.isolated, pytest.mark.usefixtures("malmo_python")]


def test_a_plain_malmo_script_completes_missions(malmo_python):
    Path("mission.xml").write_text(malmaze.export("level3"))
    commands = [name.replace("walk", "move").replace("-", "") for name in malmaze.solve("level3").actions]
    with stand_in_process() as (_, address):
        script = [
            malmo_python,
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


def test_the_binding_tells_a_firewall_from_a_world_that_is_built_slowly(monkeypatch):
    monkeypatch.setattr(client_end, "DIAL_SECONDS", 0.5)
    monkeypatch.setattr(retrying, "RETRY_SECONDS", -1)
    with behind_a_firewall([]) as address, pytest.raises(malmaze.MalmazeError, match="did not connect back"):
        malmaze.solve("level1", runs=1, live=address, binding="malmo")
    build_worlds_slowly(monkeypatch, 1.5)
    with stand_in() as address:
        live = malmaze.solve("level1", runs=1, live=address, binding="malmo")
    assert live.history == malmaze.solve("level1", runs=1).history


@contextmanager
def in_mid_training():
    """A live training through the binding, its relay, and the same command without --live."""
    command = ["solve", "level3", "--agent", "q", "--runs", 30]
    with stand_in() as address:
        live = ["--live", address, "--binding", "malmo", "--out", "run"]
        with started(*MALMAZE, *command, *live) as solving:
            wait_until(lambda: saved_runs(Path("run")) >= 5)
            (relay,) = psutil.Process(solving.pid).children()
            yield solving, relay, command


def test_a_training_outlives_a_crash_of_the_binding():
    with in_mid_training() as (solving, relay, command):
        relay.kill()
        assert solving.wait(100) == 0, solving.stderr.read()
    assert result("resume", "run") == result(*command)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda each: each.name)
def test_nothing_listens_on_after_malmaze_has_stopped(stop):
    with in_mid_training() as (solving, relay, _):
        solving.send_signal(stop)
        assert "Traceback" not in solving.stderr.read()  # which ends when both processes have
        wait_until(lambda: not relay.is_running() or relay.status() == psutil.STATUS_ZOMBIE)


def found_by(runner, *arguments):
    command = [*runner, Path(__file__).with_name("either_binding.py"), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=100)
    assert done.returncode == 0, done.stderr
    return json.loads(next(line for line in done.stdout.splitlines() if line.startswith(("{", "["))))


def test_the_two_modules_have_the_same_names(malmo_python):
    genuine = found_by([malmo_python], "names")
    # The fork that can be installed adds these to Malmo's module.
    del genuine["MissionInitSpec"]
    genuine[""].remove("MissionInitSpec")
    genuine["AgentHost"].remove("getMissionInit")
    assert found_by([*MALMAZE, "run"], "names") == genuine


def test_the_two_modules_build_the_same_mission(malmo_python):
    assert found_by([*MALMAZE, "run"], "builders") == found_by([malmo_python], "builders")


def test_a_script_sees_and_earns_the_same_through_either_module(malmo_python):
    still_sun = "<ServerInitialConditions><Time><StartTime>6000</StartTime>"
    still_sun += "<AllowPassageOfTime>false</AllowPassageOfTime></Time></ServerInitialConditions>"
    Path("mission.xml").write_text(CORRIDOR.replace("<ServerSection>", f"<ServerSection>{still_sun}"))
    commands = ["move 1", "turn 1", "strafe -1", "movesouth 1"]
    in_process = found_by([*MALMAZE, "run"], "play", "10000", "mission.xml", *commands)
    assert [step[:2] for step in in_process] == [[True, [-1]]] * 3 + [[False, [99]]]
    for runner in ([malmo_python], [*MALMAZE, "run", "--live", "127.0.0.1:10000"]):
        with stand_in_process(10000):
            assert found_by(runner, "play", "10000", "mission.xml", *commands) == in_process
