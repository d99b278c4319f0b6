import pytest
from side_views import world

from malmaze.missions.engine.ray import line_of_sight, look_vector, trace


@pytest.mark.parametrize(
    ("yaw", "pitch", "vector"),
    [(0, 0, (0, 0, 1)), (90, 0, (-1, 0, 0)), (-90, 0, (1, 0, 0)), (0, 90, (0, -1, 0))],
)
def test_the_look_vector(yaw, pitch, vector):
    assert look_vector(yaw, pitch) == pytest.approx(vector, abs=1e-3)


@pytest.mark.parametrize(
    ("row", "name", "x"),
    [
        ("..#", "stone", 2),
        (".~LF#", "stone", 4),
        ("._#", "stone", 2),
        (".+#", "fence", 1.375),
        (".W#", "web", 1),
    ],
)
def test_the_line_of_sight_stops_at_outlines(row, name, x):
    player, voxels = world(f"{row}\n@\n#")
    hit = line_of_sight(player, voxels, 50)
    assert (hit.block.name, hit.face) == (name, (-1, 0, 0))
    assert hit.point == pytest.approx((x, 2.62, 0.5), abs=1e-3) and hit.distance == pytest.approx(x - 0.5)


def test_a_ray_from_above_meets_the_top_of_a_slab_and_ends_at_its_length():
    _, voxels = world("@_\n##")
    assert trace(voxels, (1.5, 4, 0.5), (1.5, 0, 0.5))[:3] == ((1, 1, 0), (0, 1, 0), (1.5, 1.5, 0.5))
    assert trace(voxels, (1.5, 4, 0.5), (1.5, 1.6, 0.5)) is None
