from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from mazes import EVERY_ACTION, maze_of, scattered
from mission_xml import block, caves

import malmaze
from malmaze.missions.formats.loading import parse
from malmaze.missions.formats.malmo.exporter import mission_xml
from malmaze.missions.model.exact_solver import solve_exactly

LEVELS = [f"level{number}" for number in range(1, 6)]
fewer = settings(max_examples=settings().max_examples // 2)


def reimported(xml):
    return malmaze.load(parse(xml.encode(), "exported.xml"))


def assert_the_same_game(maze):
    again = reimported(xml := malmaze.export(maze))
    assert (again.rules, again.waypoints, again.starts) == (maze.rules, maze.waypoints, maze.starts)
    assert [(at, motion, each[:3]) for at, motion, each in again.transitions] == [
        (at, motion, each[:3]) for at, motion, each in maze.transitions
    ]
    return xml, again


@pytest.mark.parametrize("level", LEVELS[2:])
def test_a_built_in_level_comes_back_whole(level):
    xml, again = assert_the_same_game(malmaze.load(level, slip=0.1, mistime=0.05))
    assert malmaze.export(replace(again, name=level)) == xml
    assert not again.notes  # its lava is contained


def test_an_export_is_learned_like_its_level():
    assert malmaze.solve(reimported(malmaze.export("level4"))).history == malmaze.solve("level4").history


@fewer
@given(
    st.integers(0, 10**6),
    st.sampled_from([EVERY_ACTION, ["walk"], ["jump", "leap3"], ["leap2", "wait"]]),
    st.dictionaries(st.sampled_from(EVERY_ACTION), st.sampled_from([0, 0.001, 3, 25.5])),
    st.dictionaries(
        st.sampled_from(["goal", "lava", "trap", "zombie"]), st.sampled_from([-1e5, -0.5, 0, 1e-5, 70])
    ),
)
def test_any_level_comes_back_whole(seed, actions, costs, rewards):
    assert_the_same_game(scattered(seed, 5, zombies=seed % 3, actions=actions, costs=costs, rewards=rewards))


@fewer
@given(st.integers(0, 10**6))
def test_someone_elses_mission_comes_back_whole(seed):
    assert_the_same_game(caves(seed))


def test_terrain_is_read_from_the_drawn_blocks():
    xml = malmaze.export("level3")
    bridged = xml.replace(
        "</DrawingDecorator>", block(4, 46, 4, "air") + block(5, 46, 4, "air") + "</DrawingDecorator>"
    )
    assert solve_exactly(reimported(bridged)).optimum == 90


def test_a_roof_and_a_description_of_ones_own_change_nothing():
    xml = malmaze.export(maze_of(["S.G", "..."], zombies=[[(1, 0)]])).replace(
        "<Description>", "<Description>Mine."
    )
    roofed = xml.replace("</DrawingDecorator>", block(1, 50, 0, "glass") + "</DrawingDecorator>")
    assert solve_exactly(reimported(roofed)).optimum == 96


def test_it_clears_its_site_and_fixes_time_weather_and_mobs():
    root = etree.fromstring(malmaze.export("level5"))
    first = root.find(".//{*}DrawingDecorator")[0]
    assert (first.get("type"), first.get("x1"), first.get("x2")) == ("air", "-4", "24")
    texts = [
        root.findtext(f".//{{*}}{tag}")
        for tag in ("StartTime", "AllowPassageOfTime", "Weather", "AllowSpawning")
    ]
    assert texts == ["18000", "false", "clear", "false"]
    assert [root.find(".//{*}Placement").get(axis) for axis in "xyz"] == ["1.5", "46", "1.5"]


def test_a_name_full_of_markup_stays_text():
    name = '</Summary><a b="&amp;">]]> é\n/kill @a'
    xml = malmaze.export(replace(malmaze.load("level1"), name=name))
    assert xml.isascii() and etree.fromstring(xml).findtext(".//{*}Summary") == name.replace("\n", "")


def test_every_mission_is_valid_under_malmos_schema(schema):
    odd = maze_of(["S^G"], actions=["leap2"], costs={"walk": 1e-7}, rewards={"trap": -1e-9})
    validator = schema("Mission")
    for maze in (*map(malmaze.load, LEVELS), odd, caves(1)):
        for live in (False, True):
            assert validator.validate(etree.fromstring(mission_xml(maze, live))), validator.error_log
