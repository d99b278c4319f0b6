"""Leaving out the plain ground around a maze, such as the lawn of a superflat world."""

from collections.abc import Iterable

from ..experiments.sketch import Sketch
from ..missions.model.top_view import TopView
from ..missions.world.area import Area, Place

_KEPT = 3  # columns of the plain ground


def without_plain_margin(sketch: Sketch, places: Iterable[Place]) -> Area:
    """The part of the map that differs from its corner, or holds one of `places`."""
    area, plain = sketch.area, sketch.rows[0][0]
    if not sketch.goal_names:  # a level file, whose map stays as it was typed
        return area
    corners = list(places)
    for z, row in enumerate(sketch.rows, area.z1):
        if row.strip(plain):
            before, after = len(row) - len(row.lstrip(plain)), len(row) - len(row.rstrip(plain))
            corners += [(area.x1 + before, z), (area.x2 - after, z)]
    return Area.around(corners).grown(_KEPT).clipped(area) if corners else area


def view_within(view: TopView, area: Area) -> TopView:
    """A part of the map."""
    top, left = area.z1 - view.area.z1, area.x1 - view.area.x1
    rows = [row[left : left + area.width] for row in view.rows[top : top + area.depth]]
    return view._replace(area=area, rows=rows)
