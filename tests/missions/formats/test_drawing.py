import pytest

from malmaze.missions.errors import MalmazeError
from malmaze.missions.formats.malmo.drawing import Canvas
from malmaze.missions.formats.malmo.flat_world import read_layers
from malmaze.missions.formats.malmo.markup import parse_xml
from malmaze.missions.formats.malmo.maze_decorator import read_maze
from malmaze.missions.world.blocks import Block
from malmaze.missions.world.scenery import Extent


def node(text):
    return parse_xml(text.encode(), "m.xml")


def drawn(*shapes):
    canvas = Canvas()
    for shape in shapes:
        canvas.draw(node(shape))
    return canvas, canvas.scenery("", (), canvas.area)


def test_a_line_climbs_by_its_steptype_and_fills_its_diagonals():
    ends = 'x1="0" y1="0" z1="0" x2="2" y2="1" z2="1"'
    voxels = drawn(f'<DrawLine {ends} type="stone" steptype="oak_stairs" face="EAST"/>')[1].voxels()
    stone, stairs = Block("stone"), Block("oak_stairs", face="EAST")
    cells = [(0, 0, 0), (1, 1, 0), (1, 1, 1), (2, 1, 1)]
    assert [voxels[cell] for cell in cells] == [stone, stairs, stairs, stone]
    assert voxels.array((-1, 0, -1), (3, 3, 3)).astype(bool).sum() == 4


def test_a_sphere_has_no_face_and_a_sign_turns():
    _, scenery = drawn(
        '<DrawSphere x="0" y="5" z="0" radius="1" type="ladder" face="EAST"/>',
        '<DrawSign x="3000" y="5" z="3000" type="standing_sign" rotation="7"/>',
    )
    assert scenery.voxels()[0, 6, 0] is Block("ladder")
    assert scenery.voxels()[3000, 5, 3000].properties == {"rotation": "7"}


def test_later_shapes_delete_entities_but_containers_do_not():
    items = [f'<DrawItem x="{x}" y="5" z="0" type="apple"/>' for x in range(4)]
    canvas, scenery = drawn(
        '<DrawBlock x="0" y="5" z="0" type="air"/>',
        *items,
        '<DrawBlock x="1" y="5" z="0" type="air"/>',
        '<DrawContainer x="2" y="5" z="0" type="chest"/>',
    )
    assert [since for since, _ in canvas.things] == [1, 1, 1, 1, 3]
    extents = [Extent((x + 0.5, 5.5, 0.5), 0.25, 0.25, since=1) for x in range(4)]
    assert scenery.deletes(extents) == [False, True, False, False]
    assert scenery.deletes([extents[0]._replace(since=0)]) == [True]


def test_a_thin_line_of_endless_length_is_refused():
    with pytest.raises(MalmazeError, match=r"line 1: DrawCuboid: 6,250,001 sections"):
        drawn('<DrawCuboid x1="0" y1="0" z1="0" x2="100000000" y2="0" z2="0" type="stone"/>')


@pytest.mark.parametrize(
    ("text", "names", "note"),
    [
        ("3;7,2*3,2;1;", "bedrock dirt dirt grass", ""),
        ("3;minecraft:bedrock,2*minecraft:stone:1,sand,;1;", "bedrock stone stone sand", ""),
        ("2;7,2x1,2;1;", "bedrock stone stone grass", ""),
        ("7,2x12", "bedrock sand sand", ""),
        ("3;7,0*1,999,35:14", "bedrock air wool", ""),
        ("3;7,1;1;lake,biome_1,lava_lake", "bedrock stone", "scatters lake and lava_lake"),
        ("", "bedrock dirt dirt grass", "village"),
        *(
            (bad, "bedrock dirt dirt grass", "cannot read")
            for bad in ("3;7,what;1;", "2;2*1", "4;7", "3;7, 1")
        ),
    ],
)
def test_generator_strings(text, names, note):
    notes = []
    _, layers = read_layers(node(f'<FlatWorldGenerator generatorString="{text}"/>'), notes)
    assert [block.name for block in layers] == names.split()
    assert note in "".join(notes) and bool(notes) == bool(note)


MAZE = """<MazeDecorator><Seed>random</Seed><SizeAndPosition width="9" length="9" yOrigin="5" height="9"/>
<GapProbability>0.5</GapProbability><StartBlock type="lapis_block" fixedToEdge="true"/>
<EndBlock type="redstone_block" fixedToEdge="true"/><PathBlock type="stone"/><FloorBlock type="lava"/>
<SubgoalBlock type="glowstone"/><GapBlock type="air"/>
<Waypoints quantity="3"><WaypointItem type="cookie"/></Waypoints></MazeDecorator>"""


def test_a_maze_hands_on_its_subgoals_and_items():
    canvas = Canvas()
    maze = read_maze(node(MAZE), canvas, [], seed=4)
    voxels = canvas.scenery("", (), canvas.area).voxels()
    under = [voxels[int(x), int(y) - 1, int(z)].name for x, y, z in maze.subgoals]
    assert len(under) > 2 and under == ["lapis_block", *["glowstone"] * (len(under) - 2), "redstone_block"]
    assert [(item.type, item.point[1]) for item in maze.items] == [("cookie", 7.5)] * 3
    assert maze.is_random and maze != read_maze(node(MAZE), Canvas(), [], seed=5)
