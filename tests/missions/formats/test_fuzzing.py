"""Whatever the readers are given, they answer with a result or a message."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st
from mazes import level_text
from mission_xml import GOAL_AND_LAVA, block, mission

import malmaze
from malmaze.minecraft.messages import read_control, read_tick
from malmaze.minecraft.wire import Frames, frame
from malmaze.missions.formats.changes import changes_from, flags_of
from malmaze.missions.formats.loading import BUILT_INS, parse

ODD = [
    "",
    "0",
    "-1",
    "1e99",
    "nan",
    "inf",
    "0.5",
    "99999999999999999999",
    "300",
    "true",
    "air",
    "lava",
    "é",
    "\0",
    '"',
    "[]",
    "{}",
    "\n",
    "<",
    "&",
]
MAZE = """<MazeDecorator><Seed>1</Seed>
<SizeAndPosition width="4" length="4" height="5" yOrigin="3" scale="1"/>
<GapProbability variance="0.1">0.3</GapProbability>
<StartBlock type="clay" height="1" heightVariance="0"/><EndBlock type="gold_block"/>
<GapBlock type="air"/><PathBlock type="clay"/><FloorBlock type="lava"/><Waypoints quantity="1"/>
</MazeDecorator>
<ServerQuitFromTimeUp timeLimitMs="9000"/>"""
MARKER = """<AgentQuitFromReachingPosition><Marker x="5.5" y="4" z="0.5" tolerance="1"/>
</AgentQuitFromReachingPosition>"""
LINE = """<DrawLine x1="1" y1="4" z1="1" x2="3" y2="6" z2="2" type="stone"/>
<DrawSphere x="5" y="4" z="4" radius="1" type="clay"/>"""
LEVEL = level_text(
    ["S.1.", ".^~G"], [[(1, 0), (3, 0)]], costs={"walk": 1}, actions=["walk", "leap2"], slip=0.1, max_steps=30
)
SAMPLES = [
    LEVEL,
    BUILT_INS["gridworld"].read_text(),
    malmaze.export(parse(LEVEL.encode())),
    mission(block(3, 3, 0, "gold_block") + LINE, GOAL_AND_LAVA + MARKER),
    mission(server=MAZE),
]
more = settings(max_examples=10 * settings().max_examples)


@st.composite
def mangled(draw, samples):
    tokens = re.findall(r"-?[\w.]+|\W", draw(st.sampled_from(samples)))
    values = [
        index for index, token in enumerate(tokens) if re.match(r"-?\d", token) or tokens[index - 1] == '"'
    ]
    for _ in range(draw(st.integers(1, 2))):
        tokens[draw(st.sampled_from(values) | st.integers(0, len(tokens) - 1))] = draw(st.sampled_from(ODD))
    return "".join(tokens).encode()


@more
@given(mangled(SAMPLES) | st.binary())
def test_level_and_mission_readers(source):
    try:
        assert "Cut-off" in malmaze.describe(malmaze.load(parse(source, "fuzzed")))
    except malmaze.MalmazeError as error:
        assert str(error).startswith("fuzzed") and len(str(error)) < 1000


@more
@given(st.lists(st.binary(max_size=20)), st.integers(1, 9))
def test_frames_survive_any_cutting(bodies, size):
    stream, frames = b"".join(map(frame, bodies)), Frames()
    assert [
        body for first in range(0, len(stream), size) for body in frames.feed(stream[first : first + size])
    ] == bodies


@more
@given(
    st.binary()
    | mangled(
        [
            '{"entities": [{"name": "a", "x": 1.5, "y": 2, "z": 3}], "CommandsSinceLastObservation": ["a"]}',
            '<MissionEnded><Status>ENDED</Status><Reward><Value value="1"/></Reward></MissionEnded>',
            """<MissionInit a="1"><ClientAgentConnection><ClientCommandsPort>1</ClientCommandsPort>
            </ClientAgentConnection></MissionInit>""",
        ]
    )
)
def test_message_decoders(body):
    for decode in (read_tick, read_control):
        try:
            decode(body)
        except malmaze.MalmazeError as error:
            assert "\n" not in str(error)


@given(
    st.sampled_from(["actions", "costs", "rewards", "start", "goal", "area"]),
    st.lists(st.sampled_from([*ODD, *",,,= ()", "2", "46", "walk", "goal"]), max_size=7).map("".join),
)
def test_flags(flag, text):
    try:
        changes = changes_from(**{flag: text})
        assert changes_from(**{flag: flags_of(changes)[1::2]}) == changes or flag == "goal"
        assert malmaze.load("S..\n..G", **{flag: text}).changes == changes
    except malmaze.MalmazeError as error:
        assert len(str(error)) < 1000
