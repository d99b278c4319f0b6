"""The maze from above and from the camera."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from matplotlib.textpath import TextPath
from mazes_to_draw import HEADINGS_AND_PRIZES
from msgspec import structs
from PIL import Image
from world_files import structure, write_nbt

import malmaze
from malmaze.analysis.animations import discovery_gif, route_gif
from malmaze.analysis.exhibit import Exhibit, TrainingExhibit
from malmaze.analysis.figures import encoded
from malmaze.analysis.maps import route_figure
from malmaze.analysis.numerals import outline
from malmaze.analysis.value_maps import policy_figure, q_figure, value_figure
from malmaze.analysis.views import view_figure
from malmaze.experiments.discovery import blank_sketch, situation_parts
from malmaze.experiments.sketch import Subject
from malmaze.missions.model.rules import situation_number
from malmaze.missions.model.top_view import AGENT_COLOUR, COLOURS, ZOMBIE_COLOUR, rgb
from malmaze.missions.world.blocks import Block


def frames_of(gif):
    with Image.open(BytesIO(gif)) as film:
        return [film.seek(number) or np.array(film.convert("RGB")) for number in range(film.n_frames)]


def pixel(figure, x, z):
    image = figure.axes[0].images[0]
    (left, right, bottom, top), pixels = image.get_extent(), image.get_array()
    row, column = (z - top) / (bottom - top) * pixels.shape[0], (x - left) / (right - left) * pixels.shape[1]
    return tuple(pixels[int(row), int(column), :3].tolist())


def test_each_q_value_stands_at_its_own_side():
    training = malmaze.solve("level1", "q", runs=1)
    training.q_table = {((2, 46, 3), 0): [11, 12, 13, 14, 21, 22, 23, 24]}
    walk, jump, _ = q_figure(TrainingExhibit(training)).axes
    for axes, title, first in ((walk, "walk", 11), (jump, "jump", 21)):
        sides = {
            tuple(np.sign(each.get_offsets()[0] - (2, 3))): each.get_paths() for each in axes.collections
        }
        assert axes.get_title() == title
        for number, side in enumerate([(-1, 0), (1, 0), (0, -1), (0, 1)], first):
            assert sides[side] == [outline(str(number))]


def test_a_number_is_drawn_as_the_font_has_it():
    drawn, written = outline("-10.5"), TextPath((0, 0), "-10.5", size=1)
    assert drawn.vertices - drawn.vertices[0] == pytest.approx(
        written.vertices - written.vertices[0], abs=0.02
    )
    assert drawn.get_extents().get_points().mean(axis=0) == pytest.approx((0, 0), abs=0.05)


def test_every_part_of_a_large_maze_has_arrows_wherever_its_walls_are():
    training = malmaze.solve("S" + "." * 98 + "G\n" + "." * 100, "q", runs=1)
    training.q_table = {((x, 46, 1), 0): [0, 5, 0, 0, 0, 0, 0, 0] for x in range(1, 100, 2)}
    (lines,) = policy_figure(TrainingExhibit(training)).axes[0].collections
    assert len(lines.get_segments()) == 2 * 50  # a shaft and a head


@pytest.mark.parametrize("rows", [["S.G"], list("S" + "." * 70 + "G"), ["S" + "." * 70 + "G"]])
def test_a_map_is_saved_the_right_way_up_with_nothing_cut_off(rows):
    exhibit = TrainingExhibit(malmaze.solve('map = """\n' + "\n".join(rows) + '\n"""', sight=2))
    for figure in (q_figure(exhibit), route_figure(exhibit)):
        saved = np.array(Image.open(BytesIO(encoded(figure))).convert("RGB"))
        assert (saved[[0, -1]] == 255).all() and (saved[:, [0, -1]] == 255).all()
    resampled = BytesIO()
    figure.savefig(resampled, dpi=2 * figure.dpi)
    for pixels in (saved, np.array(Image.open(resampled).convert("RGB"))[::2, ::2]):
        box = figure.axes[0].bbox
        shown = pixels[::-1][round(box.y0) : round(box.y1), round(box.x0) : round(box.x1)][::-1]
        start, goal = (np.argwhere((shown == rgb(COLOURS[tile])).all(axis=2)).mean(axis=0) for tile in "SG")
        assert (goal - start).max() > 100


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


def test_a_legend_of_long_names_stays_in_its_picture():
    route = malmaze.route("S.G")
    exhibit = Exhibit(route.subject, route)
    exhibit.board.legend.update({f"stripped dark oak wood number {n}": "#000000" for n in range(9)})
    figure = route_figure(exhibit)
    encoded(figure)
    legend = figure.legends[0].get_window_extent()
    assert 0 < legend.x0 < legend.x1 < figure.bbox.x1 and legend.y1 < figure.axes[0].get_tightbbox().y0


def test_the_animations_move_the_zombies_and_lift_the_fog():
    training = malmaze.solve('map = """\nS....\n.....\n....G\n"""\n[[zombies]]\nroute = [[2, 1], [4, 1]]')
    route = frames_of(route_gif(TrainingExhibit(training)))
    first, second = ((frame == rgb(ZOMBIE_COLOUR)).all(axis=2) for frame in route[:2])
    assert len(route) == len(training.path) and first.any() and (first != second).any()
    ink = [(frame[:-30] == rgb(AGENT_COLOUR)).all(axis=2).sum() for frame in route]
    assert ink == sorted(set(ink))  # the trail grows
    frames = frames_of(discovery_gif(TrainingExhibit(training)))
    fog = [(frame == rgb("#343a40")).all(axis=2).sum() for frame in frames]
    assert fog[-1] < 0.7 * fog[0]
    ink = [(frame[:-30] == rgb(AGENT_COLOUR)).all(axis=2).sum() for frame in frames]
    assert min(ink[len(ink) // 2 :]) < 0.7 * max(ink[: len(ink) // 2])  # each episode has a trail of its own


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


def steps_seen(exhibit):
    return len(view_figure(exhibit).axes[0].collections[0].get_segments())


def test_the_view_shows_the_route_except_under_a_bridge():
    figure = view_figure(building(roof=0))
    lines = figure.axes[0].collections[0].get_segments()
    colour = pixel(figure, *lines[-1][1])
    assert np.ptp(colour) < 20 and 50 < colour[0] < 200  # it ends over stone
    assert 0 < steps_seen(building(roof=6)) < len(lines)


def garden(leaves):
    """A walk of six steps on a wide lawn, along a row of leaves at these heights on the camera's side."""
    blocks = {(x, 0, z): "grass_block" for x in range(30) for z in range(30)}
    blocks |= {(x, y, z): "oak_leaves" for x in range(12, 21) for y, z in leaves}
    path = write_nbt(Path("garden.nbt"), structure(blocks, (30, 7, 30)))
    route = malmaze.route(path, start=(12, 1, 15), goal=(18, 1, 15), area=(0, 0, 29, 29))
    return Exhibit(route.subject, route)


def test_the_view_takes_away_a_trees_crown_but_never_a_hedge():
    crown, hedge = garden([(3, 17), (4, 17), (3, 18), (4, 18)]), garden([(1, 16), (2, 16), (3, 16)])
    assert steps_seen(crown) == steps_seen(garden([])) > steps_seen(hedge)


def test_the_plain_ground_around_a_maze_is_left_out():
    exhibit = garden([(1, 16), (2, 16)])
    assert route_figure(exhibit).axes[0].images[0].get_extent() == (8.5, 23.5, 19.5, 11.5)
    text = malmaze.describe(exhibit.result)
    assert "\n. . . S * * * * * G . . . . .\n. . . # # # # # # # # # . . .\n" in text
    assert "x = 9, z = 12.\nThe rest of the map is all '.'." in text
    assert ". S G" + " ." * 20 in malmaze.describe(malmaze.load(".SG" + "." * 20))  # but a typed map is whole


def test_a_training_without_a_map_shows_what_it_discovered():
    maze = malmaze.load('actions = ["walk"]\nmap = """\n~~~~~~\n~S.G.~\n~#~~.~\n~~~~~~\n"""')
    training = malmaze.solve(replace(maze, name="live"), "q", out="run")
    blank = blank_sketch("live", "live.xml", maze.rules, maze.starts[0])
    training = structs.replace(training, subject=Subject(b"<Mission/>", blank), optimum=None)
    assert TrainingExhibit(training).sketch.rows == ["??????", "??~~??", "?~S.G?", "??#~??", "??????"]
    names = [path.name for path in malmaze.plot(training)]
    assert "discovery.gif" in names and "view.png" not in names
    assert "not discovered" in malmaze.report(training).read_text(encoding="utf-8")
