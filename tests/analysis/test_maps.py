"""The maze from above and from the camera."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from mazes_to_draw import HEADINGS_AND_PRIZES
from msgspec import structs
from PIL import Image
from world_files import structure, write_nbt

import malmaze
from malmaze.analysis.exhibit import Exhibit, TrainingExhibit
from malmaze.analysis.maps import route_figure
from malmaze.analysis.value_maps import policy_figure, q_figure, value_figure
from malmaze.analysis.views import view_figure
from malmaze.experiments.discovery import blank_sketch, situation_parts
from malmaze.experiments.sketch import Subject
from malmaze.missions.model.rules import situation_number
from malmaze.missions.model.top_view import COLOURS, ZOMBIE_COLOUR, rgb
from malmaze.missions.world.blocks import Block


def frames_of(path):
    with Image.open(path) as film:
        return [film.seek(number) or np.array(film.convert("RGB")) for number in range(film.n_frames)]


def pixel(figure, x, z):
    image = figure.axes[0].images[0]
    (left, right, bottom, top), pixels = image.get_extent(), image.get_array()
    row, column = (z - top) / (bottom - top) * pixels.shape[0], (x - left) / (right - left) * pixels.shape[1]
    return tuple(pixels[int(row), int(column)].tolist())


def test_each_q_value_stands_at_its_own_side():
    training = malmaze.solve("level1", "q", runs=1)
    training.q_table = {((2, 46, 3), 0): [11, 12, 13, 14, 21, 22, 23, 24]}
    walk, jump, _ = q_figure(TrainingExhibit(training)).axes
    for axes, title, first in ((walk, "walk", 11), (jump, "jump", 21)):
        sides = {
            text.get_text(): tuple(np.sign(np.subtract(text.get_position(), (2, 3)))) for text in axes.texts
        }
        assert axes.get_title() == title
        assert [sides[str(first + n)] for n in range(4)] == [(-1, 0), (1, 0), (0, -1), (0, 1)]


def test_a_policys_arrow_points_where_the_best_action_goes():
    training = malmaze.solve("level1", "q", runs=1)
    training.q_table = {((2, 46, 3), 0): [0, 0, 5, 0, 0, 0, 0, 0]}
    (lines,) = policy_figure(TrainingExhibit(training)).axes[0].collections
    (tail, tip), (barb, point, _) = lines.get_segments()
    assert tail[0] == tip[0] == 2 and tail[1] > barb[1] > tip[1] == point[1]


def test_a_value_map_keeps_walls_start_and_goal_in_sight():
    training = malmaze.solve('map = """\nS.#.\n...G\n"""')
    training.q_table = {((x, 46, z), 0): [x] * 8 for x in range(4) for z in range(2)}
    figure = value_figure(TrainingExhibit(training))
    assert pixel(figure, 0.46, 0) == rgb(COLOURS["S"]) and pixel(figure, 3.46, 1) == rgb(COLOURS["G"])
    assert sum(pixel(figure, 2.47, 0)) < 200 < 600 < sum(pixel(figure, 2.47, 1))
    assert pixel(figure, 2, 0) == pixel(figure, 2, 1) != pixel(figure, 1, 1)


def test_the_animations_move_the_zombies_and_lift_the_fog():
    training = malmaze.solve("level5", out="run")
    assert [path.name for path in malmaze.plot("run")] == [
        *(f"{name}.png" for name in ("route", "rewards", "steps", "view", "policy", "values", "q_table")),
        *("route.gif", "discovery.gif"),
    ]
    route = frames_of("run/route.gif")
    first, second = ((frame == rgb(ZOMBIE_COLOUR)).all(axis=2) for frame in route[:2])
    assert len(route) == len(training.path) and first.any() and (first != second).any()
    fog = [(frame == rgb("#343a40")).all(axis=2).mean() for frame in frames_of("run/discovery.gif")]
    assert fog[0] > 0.8 and fog[-1] < 0.4


def test_the_route_has_its_heading_turns_and_prizes():
    route = malmaze.route(HEADINGS_AND_PRIZES)
    exhibit = Exhibit(route.subject, route)
    legend = [text.get_text().strip() for text in route_figure(exhibit).legends[0].get_texts()]
    assert {"$ prize", "turn", "walk", "starts facing south"} <= set(legend)
    assert sorted(exhibit.sketch.prizes) == [((2, 46, 0), 30), ((2, 46, 2), 30)]
    assert sum(moment.reward for moment in exhibit.route[1:]) == route.reward
    assert situation_parts(situation_number(2, 7, 5)) == ("east", 7, 5)


def building(roof):
    """A stone floor with a ridge of sand along x = 3, and a roof over the columns from x = 1 up to `roof`."""
    blocks = {(x, 0, z): "stone" for x in range(12) for z in range(5)} | {
        (3, 1, z): "sandstone" for z in range(5)
    }
    blocks |= {(x, 4, z): "oak_planks" for x in range(1, roof) for z in range(5)}
    route = malmaze.route(
        write_nbt(Path("house.nbt"), structure(blocks, (12, 7, 5))), start=(0, 1, 1), goal=(11, 1, 1)
    )
    return Exhibit(route.subject, route)


def ground_at(board, x, z):
    return board.ground[z - board.area.z1, x - board.area.x1].astype(int)


def test_terrain_has_its_blocks_colours_and_relief():
    board = building(roof=0).board
    assert {"stone", "sandstone"} <= set(board.legend)
    assert ground_at(board, 8, 2) == pytest.approx(Block("stone").rgb, abs=12)
    assert (ground_at(board, 4, 2) < ground_at(board, 8, 2) - 5).all()  # in the ridge's shade


def test_a_roof_is_cut_away_only_if_it_hides_most_of_the_route():
    assert "oak planks" in building(roof=3).board.legend
    assert "oak planks" not in building(roof=12).board.legend


def test_the_view_shows_the_route_except_under_a_bridge():
    def seen(exhibit):
        axes = view_figure(exhibit).axes[0]
        lines, picture = axes.collections[0].get_segments(), axes.images[0].get_array()
        column, row = lines[-1][1].astype(int)
        assert np.ptp(picture[row, column]) < 20 and picture[row, column, 0] < 200  # it ends over stone
        return len(lines)

    assert 0 < seen(building(roof=6)) < seen(building(roof=0))


def test_a_training_without_a_map_shows_what_it_discovered():
    maze = malmaze.load('actions = ["walk"]\nmap = """\n~~~~~~\n~S.G.~\n~#~~.~\n~~~~~~\n"""')
    training = malmaze.solve(replace(maze, name="live"), "q", out="run")
    blank = blank_sketch("live", "live.xml", maze.rules, maze.starts[0])
    training = structs.replace(training, subject=Subject(b"<Mission/>", blank), optimum=None)
    assert TrainingExhibit(training).sketch.rows == ["??????", "??~~??", "?~S.G?", "??#~??", "??????"]
    names = [path.name for path in malmaze.plot(training)]
    assert "discovery.gif" in names and "view.png" not in names
    assert "not discovered" in malmaze.report(training).read_text(encoding="utf-8")
