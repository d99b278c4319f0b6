import pytest
from malmo_schema import names_in_schema

from malmaze.missions.errors import MalmazeError
from malmaze.missions.formats.malmo.markup import parse_xml
from malmaze.missions.formats.malmo.spelling import check_spelling, schema, without_misspellings

MISSION = """<Mission xmlns="http://ProjectMalmo.microsoft.com" xmlns:xsi="misspelt" xsi:schemaLocation="">
<About><Summary/><Author/></About>
<ServerSection><ServerHandlers><DrawingDecorator><DrawCuboid/></DrawingDecorator></ServerHandlers></ServerSection>
<AgentSection><AgentHandlers><DiscreteMovementCommands autoJump="true"/><ObservationFromFullStats/>
<RewardForTouchingBlockType><Block behaviour="onceOnly"/></RewardForTouchingBlockType>
</AgentHandlers></AgentSection></Mission>"""


def notes_on(text):
    return check_spelling(parse_xml(text.encode(), "m.xml"))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("autoJump", "autojump", "line 4: DiscreteMovementCommands has no attribute autojump; .* autoJump?"),
        ("behaviour", "behavior", "line 5: .* did you mean behaviour?"),
        ("DrawCuboid", "DrawCubiod", "line 3: .* did you mean DrawCuboid?"),
        ("FullStats", "FullStat", "line 4: .* did you mean ObservationFromFullStats?"),
        ("autoJump", "zzz", "its attributes are autoFall, autoJump"),
        ("ObservationFromFullStats", "DrawBlock", "move it into DrawingDecorator"),
        ("behaviour", "description", "Block has no attribute description"),  # as a quit handler's Block has
    ],
)
def test_a_misspelling_is_refused_with_its_mend(right, wrong, message):
    text = MISSION.replace(right, wrong)
    with pytest.raises(MalmazeError, match=message):
        notes_on(text)
    assert notes_on(without_misspellings(text.encode(), "m.xml").decode()) == []


def test_what_has_no_bearing_passes():
    assert notes_on(MISSION) == []
    (note,) = notes_on(MISSION.replace("ObservationFromFullStats", "FileBasedPerformanceProducer"))
    assert "line 4: FileBasedPerformanceProducer is no element of Malmo" in note


def test_the_table_is_malmos_schema(schemas):
    rows = names_in_schema(schemas)
    assert schema() == {name: tuple(set(words.split()) for words in row) for name, row in rows.items()}


def test_of_the_public_missions_only_one_that_minecraft_refuses_is_refused(real_data):
    refused = []
    for file in real_data.rglob("*.xml"):
        try:
            check_spelling(parse_xml(file.read_bytes(), file.name))
        except MalmazeError as error:
            refused.append(str(error))
    assert len(refused) == 1 and "Block cannot stand in MazeDecorator" in refused[0]
