import json

import pytest
from clients import answering
from scripts import CORRIDOR, NAMESPACE

from malmaze import MalmoPython
from malmaze.minecraft.binding import client_end, engine_link
from malmaze.minecraft.binding.engine_end import EngineEnd
from malmaze.minecraft.runner.virtual_clock import VirtualClock
from malmaze.minecraft.wire import Address, Frames, frame


class Playing:
    def __init__(self, mission=None):
        self.clock = VirtualClock()
        self.host = MalmoPython.AgentHost(EngineEnd(self.clock, seed=0))
        self.start(mission)

    def start(self, mission=None):
        self.host.startMission(
            mission or MalmoPython.MissionSpec(CORRIDOR, True), MalmoPython.MissionRecordSpec()
        )
        while not self.host.getWorldState().has_mission_begun:
            pass

    def do(self, *commands):
        for command in commands:
            self.host.sendCommand(command)
            self.clock._now += 200_000_000
        return self.host.getWorldState()


@pytest.mark.parametrize(
    ("policy", "values"),
    [("SUM_REWARDS", [97]), ("LATEST_REWARD_ONLY", [99]), ("KEEP_ALL_REWARDS", [-1, -1, 99])],
)
def test_reward_policies(policy, values):
    playing = Playing()
    playing.host.setRewardsPolicy(MalmoPython.RewardsPolicy[policy])
    state = playing.do(*["move 1"] * 3)
    assert [each.getValue() for each in state.rewards] == values
    assert state.number_of_rewards_since_last_state == 3 and not state.is_mission_running
    assert ">goal<" in state.mission_control_messages[-1].text


def test_observation_policies():
    latest, every = Playing(), Playing()
    every.host.setObservationsPolicy(MalmoPython.ObservationsPolicy.KEEP_ALL_OBSERVATIONS)
    one, many = latest.do("move 1", "turn 1"), every.do("move 1", "turn 1")
    assert [each.text for each in one.observations] == [many.observations[-1].text]
    assert one.number_of_observations_since_last_state == len(many.observations) == 8
    assert json.loads(one.observations[0].text)["ZPos"] == 1.5


def test_a_mission_that_ends_during_a_sleep_leaves_its_last_observation():
    playing = Playing()
    playing.clock._now += 10**12
    state = playing.host.getWorldState()
    assert not state.is_mission_running and json.loads(state.observations[-1].text)["ZPos"] == 0.5


def test_peeking_takes_nothing_away():
    playing = Playing()
    counts = [playing.host.peekWorldState().number_of_observations_since_last_state for _ in range(3)]
    assert counts == [1, 2, 3]


def test_one_mission_at_a_time_but_one_that_quits_is_waited_for():
    playing = Playing()
    with pytest.raises(MalmoPython.MissionException) as raised:
        playing.start()
    assert raised.value.details.errorCode == MalmoPython.MissionErrorCode.MISSION_ALREADY_RUNNING
    playing.host.sendCommand("quit")
    playing.start()
    assert "not open" in playing.do("quit", "move 1").errors[0].text


def test_a_frame_is_drawn_only_when_read_and_shows_its_own_moment(monkeypatch):
    drawn, draw = [], engine_link.pixels
    monkeypatch.setattr(engine_link, "pixels", lambda *given: drawn.append(1) or draw(*given))
    mission = MalmoPython.MissionSpec(CORRIDOR, True)
    mission.requestVideoWithDepth(16, 12)
    mission.setTimeOfDay(6000, False)
    mission.allowAllChatCommands()
    playing = Playing(mission)
    first, second, walled = (
        playing.do(command).video_frames[-1]
        for command in ("move 0", "move 0", "chat /fill -2 4 1 2 6 1 redstone_block")
    )
    assert not drawn
    assert len(first.pixels) == 16 * 12 * 4 and first.pixels == second.pixels != walled.pixels


def test_xml_is_read_as_loosely_as_malmo_reads_it():
    loose = f"""
        <?xml version="1.0" encoding="UTF-16"?>
        <Mission xmlns="{NAMESPACE}"><!---- a -- b ---->
        <About><Summary>Tom & Jérry</Sumary></About><A x="1"y='a<b'/></Mision>"""
    mission = MalmoPython.MissionSpec(loose, True)
    assert mission.getSummary() == "Tom & Jérry" and '<A x="1" y="a&lt;b"/>' in mission.getAsXML(False)
    with pytest.raises(RuntimeError, match="line 2: not well-formed"):
        MalmoPython.MissionSpec("\n<Mission", True)
    with pytest.raises(RuntimeError, match="namespace"):
        MalmoPython.MissionSpec("<Mission/>", True)


def test_a_refusal_names_the_element_the_line_and_the_way_out():
    xml = "<!-- two\nlines -->\n" + CORRIDOR.replace(
        "<DrawingDecorator>", "<SnakeDecorator/><DrawingDecorator>"
    )
    with pytest.raises(MalmoPython.MissionException, match=r"line 5: .*SnakeDecorator.*--live"):
        Playing(MalmoPython.MissionSpec(xml, True))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", 3),
        ("--number=4", 4),
        ("--nu -4 other", -4),
        ("-hn5", 5),
        ("--bad", "unrecognised option '--bad'"),
        ("-n x", r"the argument \('x'\)"),
        ("-n", "is missing"),
        ("--test=1", "does not take"),
        ("-n 1 -n 2", "more than once"),
    ],
)
def test_arguments(words, expected):
    host = MalmoPython.AgentHost()
    host.addOptionalIntArgument("number,n", "a number", 3)
    if isinstance(expected, str):
        with pytest.raises(RuntimeError, match=expected):
            host.parse(["script", *words.split()])
    else:
        host.parse(["script", *words.split()])
        assert host.getIntArgument("number") == expected and not host.receivedArgument("test")


def test_a_parameter_set_goes_through_json():
    parameters = MalmoPython.ParameterSet('{"a": {"b": 2}, "c": true}')
    parameters.setDouble("a.d", 0.5)
    copy = MalmoPython.ParameterSet(parameters.toJson())
    assert (copy.getInt("a.b"), copy.getBool("c"), copy.getDouble("a.d")) == (2, True, 0.5)


def test_several_agents_reserve_their_clients_and_find_their_server(monkeypatch):
    monkeypatch.setattr(client_end, "DIAL_SECONDS", 0.05)
    heard = []

    def answer(connection):
        heard.append((connection.getsockname()[1], line := connection.makefile().readline()))
        connection.sendall(frame(b"MALMOS127.0.0.1:25565" if "FIND_SERVER" in line else b"MALMOOK"))

    agent = CORRIDOR[CORRIDOR.index("<AgentSection>") : CORRIDOR.index("</Mission>")]
    mission, pool = (
        MalmoPython.MissionSpec(CORRIDOR.replace(agent, agent * 2), True),
        MalmoPython.ClientPool(),
    )
    with answering(answer) as first, answering(answer) as second:
        addresses = [Address.parse(first), Address.parse(second)]
        for address in addresses:
            pool.add(MalmoPython.ClientInfo(*address))
        for role in range(2):
            host = MalmoPython.AgentHost(client_end.ClientEnd(addresses[0]))
            with pytest.raises(MalmoPython.MissionException, match="did not connect back"):
                host.startMission(mission, pool, MalmoPython.MissionRecordSpec(), role, "pair")
    ports = [address.port for address in addresses]
    assert [port for port, line in heard if line.endswith(":20000:pair\n")] == ports
    offers = [(port, 'port="25565"' in line) for port, line in heard if line.startswith("<MissionInit")]
    assert offers == [(ports[0], False), (ports[1], True)]


def test_a_frame_too_large_for_the_wire_is_refused_before_the_mission_starts(client):
    mission = MalmoPython.MissionSpec(CORRIDOR, True)
    mission.requestVideo(4096, 4096)
    host = MalmoPython.AgentHost(client_end.ClientEnd(Address.parse(client)))
    with pytest.raises(MalmoPython.MissionException, match="bytes in a frame, and the limit is"):
        host.startMission(mission, MalmoPython.MissionRecordSpec())


@pytest.mark.parametrize("start", ["<!--", "<?", "<![CDATA[", "a"])
def test_what_is_never_closed_is_refused_at_once(start):
    with pytest.raises(RuntimeError, match="not well-formed"):
        MalmoPython.MissionSpec("<" + start * 1_000_000, True)  # a quadratic search would take hours


def test_a_mission_that_has_ended_has_still_begun():
    playing = Playing()
    playing.do("quit")
    assert playing.host.getWorldState().has_mission_begun


@pytest.mark.parametrize(("size", "message"), [((6, 4), "width"), ((8, 3), "height")])
def test_a_video_size_that_malmo_refuses(size, message):
    mission = MalmoPython.MissionSpec(CORRIDOR, True)
    mission.requestVideo(*size)
    with pytest.raises(MalmoPython.MissionException, match=f"Video {message} must be divisible"):
        Playing(mission)


def test_a_frame_past_the_limit_is_refused_from_its_length_alone():
    assert list(Frames(limit=3).feed(frame(b"abc"))) == [b"abc"]
    with pytest.raises(ValueError, match="the limit is 3"):
        list(Frames(limit=3).feed(frame(b"abcd")[:4]))
