"""The stand-in as a Malmo script meets it: by its XML, its commands and its frames."""

import json
import time
from contextlib import closing

import pytest
from commands import wait_until
from mission_xml import GOAL_AND_LAVA, block, cuboid, mission

from malmaze.minecraft import host
from malmaze.minecraft.binding import client_link
from malmaze.minecraft.control import ask, connect
from malmaze.minecraft.messages import Ended
from malmaze.minecraft.standin.awkward import Awkward
from malmaze.minecraft.wire import Address, Dropped
from malmaze.missions.errors import MalmazeError

SENSES = """<ObservationFromFullStats/><ObservationFromRecentCommands/>
<MissionQuitCommands quitDescription="bye"/>
<ObservationFromNearbyEntities><Range name="near" xrange="9" yrange="9" zrange="9"/>
</ObservationFromNearbyEntities>
<ObservationFromGrid><Grid name="floor"><min x="0" y="-1" z="0"/><max x="1" y="-1" z="1"/></Grid>
</ObservationFromGrid>"""


class Script:
    def __init__(self, address):
        self.host = host.Host(Address.parse(address))

    def start(self, *drawing, **parts):
        def has_started():
            try:
                self.host.start(mission(*drawing, **{"handlers": GOAL_AND_LAVA + SENSES} | parts).encode())
            except Dropped:
                return False
            return True

        wait_until(has_started)

    def until(self, key):
        while not isinstance(seen := self.host.receive(), Ended) and key not in seen:
            pass
        return seen

    def do(self, *commands):
        self.host.send(list(commands))
        return self.until("CommandsSinceLastObservation")


@pytest.fixture
def script(client, monkeypatch):
    monkeypatch.setattr(host, "read_tick", json.loads)
    with closing((script := Script(client)).host):
        yield script


def where(seen):
    return tuple(seen["near"][0][axis] for axis in "xyz")


def test_statistics_lag_a_move(script):
    script.start()
    script.until("XPos")
    seen = script.do("MoveEast 17")
    assert (seen["CommandsSinceLastObservation"], where(seen), seen["XPos"]) == (
        ["moveeast 17"],
        (1.5, 4, 0.5),
        0.5,
    )


def test_the_last_step_has_no_observation_and_is_paid_only_at_the_end(script):
    script.start(block(1, 3, 0, "gold_block"))
    assert script.do("moveeast 1") == Ended(frozenset(), 99)
    assert script.host.total_reward() == 99


def test_it_is_busy_during_a_mission(script, client):
    script.start()
    with connect(address := Address.parse(client)) as connection:
        assert ask(address, connection, b"MALMO_REQUEST_CLIENT:0.37.0:20000:other") == "MALMOBUSY"


def test_blocks_stay_until_the_world_is_reset(script):
    floors = []
    for drawing, reset in (
        (block(1, 3, 0, "clay"), "false"),
        (block(0, 3, 1, "wool"), "false"),
        (block(1, 3, 1, "dirt"), "true"),
    ):
        script.start(
            drawing, world=f'<FlatWorldGenerator generatorString="3;7,3*1;1;" forceReset="{reset}"/>'
        )
        floors.append(script.until("floor")["floor"])
        assert script.do("quit").reasons == {"bye"}
    assert floors == [
        ["stone", "clay", "stone", "stone"],
        ["stone", "clay", "wool", "stone"],
        ["stone", "stone", "stone", "dirt"],
    ]


def test_an_off_centre_start_undoes_every_move(script):
    script.start(start='x="0" y="4" z="0.5"')
    assert where(script.do("movesouth 1")) == (0, 4, 0.5)


def test_turning_and_relative_moves(script):
    script.start()
    assert where(script.do("move 1", "turn -1", "move 1", "strafe 1", "move -1")) == (0.5, 4, 2.5)


def test_a_jump_takes_ticks_to_land_and_a_move_in_mid_air_clears_a_gap(script):
    script.start(cuboid(1, 3, -1, 1, 3, 1, "lava"))
    heights = [where(script.do("jumpeast 1", "moveeast 2"))]
    while heights[-1][1] != 4:
        heights.append(where(script.host.receive()))
    assert 2 <= len(heights) <= 5 and heights[-1] == (2.5, 4, 0.5)


def test_denied_and_unknown_commands_vanish(script):
    deny = """<DiscreteMovementCommands><ModifierList type="deny-list"><command>moveeast</command>
    </ModifierList></DiscreteMovementCommands>"""
    script.start(movement=deny)
    assert script.do("moveeast 1", "tp 1 2 3", "fly", "turn x", "movewest 1")[
        "CommandsSinceLastObservation"
    ] == ["movewest 1"]


def test_nothing_is_sent_before_the_agent_has_dialled(script, monkeypatch):
    def dial_late(*where):
        time.sleep(0.3)
        early.extend(script.host._agent_host.agent_host._link._selector.select(0))
        return dial(*where)

    early, dial = [], client_link.dial
    monkeypatch.setattr(client_link, "dial", dial_late)
    script.start()
    assert not early and script.until("XPos")


def test_time_runs_out(script):
    script.start(server='<ServerQuitFromTimeUp timeLimitMs="200" description="late"/>')
    assert script.until("nothing").reasons == {"late"}


def test_a_mission_that_it_cannot_play_is_refused_by_name(script):
    with pytest.raises(MalmazeError, match="FileWorldGenerator"):
        script.start(world='<FileWorldGenerator src="a"/>')


def test_a_command_that_it_cannot_play_ends_the_mission_by_name(script):
    script.start(handlers=f"{SENSES}<SimpleCraftCommands/>")
    with pytest.raises(MalmazeError, match="craft of SimpleCraftCommands is not simulated"):
        script.do("craft stick")


def test_it_does_not_run_ahead_of_an_agent_that_moves_continuously(script):
    script.start(movement="<ContinuousMovementCommands/>")
    began, first = time.monotonic(), script.do("move 1")["TotalTime"]
    while (seen := script.until("XPos"))["ZPos"] < 2:
        pass
    assert (seen["TotalTime"] - first - 2) * 0.05 <= time.monotonic() - began


def test_a_reward_that_is_no_number_breaks_the_mission_off(script, monkeypatch):
    monkeypatch.setattr(Awkward, "rewards", lambda *_: [b"0:nan"])
    with pytest.raises(Dropped, match="no number"):
        script.start()
        script.until("never")
