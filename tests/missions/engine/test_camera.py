import subprocess
import sys
from math import radians, tan
from random import Random

import numpy as np
import pytest
from side_views import world

from malmaze.missions.engine.camera.figures import Figure
from malmaze.missions.engine.camera.frames import FAR_PLANE, channels, pixels, take_shot
from malmaze.missions.engine.camera.view import Pose, draw, frozen, render
from malmaze.missions.engine.mission import Camera
from malmaze.missions.engine.ray import trace
from malmaze.missions.world.blocks import Block
from malmaze.missions.world.voxels import FlatLayers, Voxels

SIZE, MIDDLE, NOON = 33, (16, 16), 6000


def frame(picture, kind="Video", figures=(), viewpoint=0, **options):
    player, voxels = world(picture)
    return pixels(Camera(kind, SIZE, SIZE, **options), take_shot(player, voxels, NOON, figures, viewpoint))


def depth(picture, **options):
    return frame(picture, "Depth", **options).view("<f4")[..., 0]


@pytest.mark.parametrize("seed", range(3))
def test_each_pixel_is_as_deep_as_the_engines_own_ray_finds(seed):
    rng, voxels = Random(seed), Voxels(FlatLayers([Block("stone")] * 12))
    for _ in range(1500):
        block = Block(rng.choice(("stone", "stone_slab", "oak_stairs", "carpet")))
        voxels[rng.randint(-20, 20), rng.randint(12, 20), rng.randint(-20, 20)] = block
    voxels[0, 15, 0] = Block("air")
    depths = render(frozen(voxels), Pose(0.413, 15.7291, 0.3), 24, 16, NOON, (), 70, 96).depths
    spread = tan(radians(35)) / 16
    for (row, column), found in np.ndenumerate(depths):
        end = 0.413 + 96 * spread * (23 - 2 * column), 15.7291 + 96 * spread * (15 - 2 * row), 96.3
        hit = trace(voxels, (0.413, 15.7291, 0.3), end)
        assert found == pytest.approx(hit.point[2] - 0.3 if hit else np.inf, abs=1e-4)


@pytest.mark.parametrize(
    ("camera", "count"),
    [
        (Camera("Video", 8, 6), 3),
        (Camera("Video", 8, 6, want_depth=True), 4),
        (Camera("Depth", 8, 6), 4),
        (Camera("Luminance", 8, 6), 1),
        (Camera("ColourMap", 8, 6), 3),
    ],
)
def test_frames_have_malmos_layouts(camera, count):
    array = pixels(camera, take_shot(*world("@\n#"), NOON))
    assert (array.shape, array.dtype, channels(camera)) == ((6, 8, count), np.uint8, count)


def test_the_top_row_comes_first_and_depth_is_in_blocks():
    depths = depth("...#\n@..#\n####")
    assert depths[MIDDLE] == pytest.approx(2.45) and depths[0, 16] == pytest.approx(FAR_PLANE)
    assert depths[-1, 16] < 2.45


def test_the_fourth_channel_is_the_scaled_depth_buffer():
    automatic = frame("...#\n@..#\n####", want_depth=True)[..., 3]
    assert (automatic.min(), automatic.max()) == (0, 255)
    fixed = frame("...#\n@..#\n####", want_depth=True, depth_scaling=(0.9, 1))[..., 3]
    assert fixed[MIDDLE] == 203  # 255 * ((1 - 0.05 / 2.45) / (1 - 0.05 / 135.8) - 0.9) / 0.1


def test_luminance_is_weighted_colour():
    grey, colours = frame("..#\n@\n#", "Luminance"), frame("..#\n@\n#")
    assert np.abs(grey[..., 0] - colours @ [0.2126, 0.7152, 0.0722]).max() < 0.51


def test_the_colour_map_has_one_colour_for_each_kind_of_thing():
    pig = Figure("Pig", 3, 2, 2)
    options = {"sky_colour": "010203", "mob_colours": (("Pig", "ff0080"),)}
    colours = {
        tuple(each) for each in frame("...#\n@..I\n####", "ColourMap", [pig], **options).reshape(-1, 3)
    }
    assert len(colours) == 4 and {(1, 2, 3), (255, 0, 128)} < colours


@pytest.mark.parametrize("sign", "G~")
def test_glass_and_water_tint_what_is_behind_them(sign):
    bare, behind = "...#\n@\n#", f".{sign}{sign}#\n@\n#"
    assert depth(behind)[MIDDLE] == depth(bare)[MIDDLE]
    assert frame(behind)[MIDDLE][2] > frame(bare)[MIDDLE][2]


def test_a_figure_shows_in_front_of_a_wall_and_not_behind_it():
    assert depth("...#\n@\n#", figures=[Figure("Zombie", 2, 1, 0.5)])[MIDDLE] == pytest.approx(1.15)
    assert depth("...#\n@\n#", figures=[Figure("Zombie", 5, 1, 0.5)])[MIDDLE] == pytest.approx(2.45)


@pytest.mark.parametrize(
    ("viewpoint", "picture", "gap"), [(1, "@\n#", 3.7), (2, "@\n#", 3.7), (2, "..#\n@\n#", 1.2)]
)
def test_other_viewpoints_see_the_player_from_four_blocks_or_from_a_wall(viewpoint, picture, gap):
    assert depth(picture, viewpoint=viewpoint)[MIDDLE] == pytest.approx(gap, abs=0.01)


def test_a_shot_shows_the_world_as_it_was():
    player, voxels = world("..#\n@\n#")
    camera, before = Camera("Video", SIZE, SIZE), take_shot(player, voxels, NOON)
    voxels[2, 2, 0] = Block("gold_block")
    assert (pixels(camera, before) == frame("..#\n@\n#")).all()
    assert (pixels(camera, take_shot(player, voxels, NOON)) != pixels(camera, before)).any()


def test_night_is_dark_but_for_what_glows():
    _, voxels = world("@#L\n###")
    stone, lava = (
        [draw(voxels, Pose(x, 3, 0.5, pitch=90), 1, 1, time).sum() for time in (NOON, 18000)]
        for x in (1.5, 2.5)
    )
    assert stone[1] < stone[0] / 3 and lava[1] == lava[0]


@pytest.mark.parametrize("y", [-500, 300, 1e6])
def test_a_pose_may_be_outside_the_world(y):
    voxels = Voxels(FlatLayers([Block("lava")] * 256))
    red, _, blue = draw(voxels, Pose(-3e4, y, 1e7, pitch=90), 1, 1)[0, 0]
    assert (red > blue) == (y == 300)


def test_a_pose_must_be_finite():
    with pytest.raises(ValueError, match="cannot draw"):
        draw(Voxels(), Pose(0, 0, 0, yaw=np.nan), 1, 1)


def test_numba_is_not_imported_until_a_frame_is_read():
    code = "import sys, malmaze.missions.engine.camera.frames; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
