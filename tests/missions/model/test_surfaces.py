"""Whether a mission is a height map. The ground's top is at y = 3."""

import pytest
from mission_xml import block, cuboid, imported

from malmaze.missions.model.surfaces import has_one_surface

GOAL = block(5, 3, 0, "gold_block")


@pytest.mark.parametrize(
    ("drawing", "expected"),
    [
        ("", True),
        (block(2, 4, 0, "stone"), True),
        (cuboid(2, 4, 0, 2, 8, 0, "stone"), True),  # a wall, on which no move ends
        (block(2, 3, 0, "air"), True),
        (block(2, 6, 0, "stone"), False),  # a roof that stops a jump
        (cuboid(2, 4, 0, 2, 5, 0, "stone") + block(3, 4, 0, "stone") + block(1, 5, 0, "stone"), True),
        (cuboid(2, 4, 0, 2, 6, 0, "stone") + block(3, 4, 0, "stone") + block(1, 6, 0, "stone"), False),
    ],
)
def test_one_floor_in_each_column_and_open_sky(drawing, expected):
    assert has_one_surface(imported(GOAL + drawing).transitions) is expected
