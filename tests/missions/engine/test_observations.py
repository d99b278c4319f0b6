"""The observations have Malmo's keys and types."""

import json
import tarfile
from pathlib import Path

import pytest
from mission_xml import block
from playing import item, play, slot

from malmaze.missions.engine.game import Game
from malmaze.missions.formats.malmo.markup import parse_xml
from malmaze.missions.formats.malmo.mission import read_mission


def test_a_grid_runs_x_then_z_then_y():
    grids = """<ObservationFromGrid><Grid name="near"><min x="0" y="-1" z="0"/><max x="1" y="0" z="1"/></Grid>
    <Grid name="far" absoluteCoords="true"><min x="1" y="3" z="0"/><max x="1" y="3" z="0"/></Grid>
    </ObservationFromGrid>"""
    game = play(block(1, 3, 0, "clay") + block(0, 4, 1, "wool"), grids).wait()
    assert game.seen["near"] == ["stone", "clay", "stone", "stone", "air", "air", "wool", "air"]
    seen = game.do("movewest 1", "chat /setblock 1 3 0 dirt").seen
    assert (seen["near"][7], seen["far"]) == ("wool", ["dirt"])


def test_nearby_entities_come_at_their_frequency():
    ranges = """<ObservationFromNearbyEntities>
    <Range name="near" xrange="5" yrange="2" zrange="5" update_frequency="20"/>
    </ObservationFromNearbyEntities>"""
    game = play(item(4, 4, 0, "planks", 'variant="birch"') + item(6, 4, 0, "apple"), ranges)
    assert game.wait(19).seen == {}
    agent, planks = game.wait().seen["near"]
    assert (agent["name"], agent["life"]) == ("tester", 20)
    assert [planks[key] for key in ("name", "variation", "quantity", "y")] == ["planks", "birch", 1, 4]


def test_the_ray_tells_a_blocks_state_and_meets_mobs():
    game = play(block(0, 5, 9, "wool", 'colour="BLUE"'), "<ObservationFromRay/>")
    sight = game.wait().seen["LineOfSight"]
    assert (sight["colour"], sight["inRange"]) == ("BLUE", False)
    sight = game.do("chat /summon zombie 0 4 3 {NoAI:1}").seen["LineOfSight"]
    assert (sight["hitType"], sight["type"], sight["distance"]) == ("entity", "Zombie", pytest.approx(2.7))
    assert game.do("look -1").seen == {}


def test_the_hotbar_and_the_inventory():
    handlers = '<ObservationFromHotBar/><ObservationFromFullInventory flat="false"/>'
    game = play(handlers=handlers, inventory=slot(1, "dye", 3, 'colour="RED"')).wait()
    assert [game.seen[f"Hotbar_1_{key}"] for key in ("item", "size", "colour")] == ["dye", 3, "RED"]
    seen = game.do("swapInventoryItems 1 20").seen
    assert (seen["Hotbar_1_item"], seen["Hotbar_1_size"]) == ("air", 0)
    assert seen["inventory"] == [
        {"colour": "RED", "type": "dye", "index": 20, "quantity": 3, "inventory": "inventory"}
    ]


def test_distance_chat_and_compass():
    handlers = """<ObservationFromDistance><Marker name="Home" x="3.5" y="4" z="4.5"/>
    </ObservationFromDistance>
    <ObservationFromChat/><ObservationFromCompass/>"""
    game = play(handlers=handlers).hold("chat hi", 1)
    assert game.seen == {"distanceFromHome": 5, "Chat": ["<tester> hi"], "set": False}
    seen = game.do("chat /give @p compass", "chat /setworldspawn 1 4 11").seen
    assert "Chat" not in seen and (seen["relative-z"], seen["distance"], seen["offset"]) == (10, 10, 90)


def shape_of(value):
    if isinstance(value, dict):
        return [(key, shape_of(each)) for key, each in value.items()]
    return [shape_of(each) for each in value] if isinstance(value, list) else type(value)


@pytest.mark.parametrize("name", ["KuruLab-01", "penglaige-02", "wandgibaut-01"])
def test_the_first_observation_has_the_keys_and_types_that_minecraft_sent(real_data, name):
    with tarfile.open(real_data / "recordings" / f"{name}.tgz") as record:
        files = {Path(each.name).name: record.extractfile(each).read() for each in record if each.isfile()}
    recorded = json.loads(files["observations.txt"].splitlines()[0].partition(b" ")[2])
    game = Game(read_mission(parse_xml(files["missionInit.xml"], name).needs("Mission")))
    assert shape_of(json.loads(game.tick().observation)) == shape_of(recorded)
