"""Pictures from the camera: the maze as a model on a table, and what the agent sees along its route."""

from io import BytesIO
from itertools import product
from math import atan2, degrees, radians, tan

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from ..missions.engine.camera import figures, view
from ..missions.model.actions import DIRECTIONS
from ..missions.model.tiles import GOAL_TILE, START
from ..missions.model.top_view import COLOURS, place_of
from ..missions.world.area import Area
from ..missions.world.voxels import SIDE, FlatLayers, Voxels
from .exhibit import Exhibit
from .figures import new_figure, short
from .relief import relief_of
from .replays import Replay

_WIDTH, _HEIGHT = 1200, 860
_YAW, _PITCH, _FIELD_OF_VIEW = 160.0, 42.0, 35.0  # from the south-east, so that north is still up
_MARGIN = 24  # blocks around the route, in a maze that is larger
_WIDEST = 256  # blocks; of a wider model, only every second or third block is drawn
_BASE = 2  # blocks under the lowest ground
_ROUTE_COLOUR, _HOVER = "#ffe600", 0.3
_IN_FRONT = 0.9  # blocks by which something must be nearer than the route, to hide it

FRAME_SIZE = 320, 180
_MOST_FRAMES = 150
_EYE, _GAZE = 1.62, 28.0  # above the feet, and degrees below the horizon, to show the next blocks


class _Model:
    """A box of the world on its own, and a camera that has it all in sight."""

    def __init__(self, world: Voxels, area: Area, heights: range, lowest: int):
        ground = relief_of(world, area, heights).heights
        bottom, top = max(min(int(ground.min()), lowest) - _BASE, heights[0]), int(ground.max()) + 1
        self._corner, self._stride = np.array([area.x1, bottom, area.z1]), -(-area.longer_side // _WIDEST)
        slices = [
            world.array((x, bottom, area.z1), (x, min(top, heights[-1]), area.z2))[
                0, :: self._stride, :: self._stride
            ]
            for x in range(area.x1, area.x2 + 1, self._stride)
        ]
        blocks = np.stack(slices)
        self._voxels = Voxels(FlatLayers(top=blocks.shape[1] + SIDE))
        self._voxels.paste((0, 0, 0), blocks)
        self._axes = np.array(view.axes_of(_YAW, _PITCH, tan(radians(_FIELD_OF_VIEW) / 2), _WIDTH / _HEIGHT))
        self._axes[1:] /= (self._axes[1:] ** 2).sum(axis=1, keepdims=True)
        corners = np.array(list(product(*((0, side) for side in blocks.shape))), float)
        ahead, across, up = self._axes @ (corners - corners.mean(axis=0)).T
        self._away = float((np.maximum(abs(across), abs(up)) - ahead).max())
        self._eye = corners.mean(axis=0) - self._away * self._axes[0]

    def picture(self) -> view.Picture:
        x, y, z = self._eye.tolist()
        pose, reach = view.Pose(x, y, z, _YAW, _PITCH), 2.2 * self._away  # so far that no haze shows
        return view.render(self._voxels, pose, _WIDTH, _HEIGHT, view.NOON, (), _FIELD_OF_VIEW, reach)

    def project(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The column and row of each point of the world in the picture, and its depth."""
        depth, across, up = self._axes @ ((points - self._corner) / self._stride - self._eye).T
        return np.column_stack([(1 + across / depth) * _WIDTH / 2, (1 - up / depth) * _HEIGHT / 2]), depth


def view_figure(exhibit: Exhibit) -> Figure:
    assert exhibit.maze
    area, path = exhibit.sketch.area, exhibit.path
    if exhibit.route:
        area = area.clipped(Area.around(list(map(place_of, path))).grown(_MARGIN))
    model = _Model(exhibit.maze.true_voxels, area, exhibit.heights, min(y for _, y, _ in path))
    picture = model.picture()
    is_drawn = np.isfinite(picture.depths)
    figure = new_figure(9, 6.6)
    axes = figure.add_subplot()
    axes.imshow(np.where(is_drawn[..., None], picture.colours, 255), extent=(0, _WIDTH, _HEIGHT, 0))
    if is_drawn.any():
        rows, columns = np.nonzero(is_drawn)
        axes.set(xlim=(columns.min() - 10, columns.max() + 10), ylim=(rows.max() + 10, rows.min() - 10))
    axes.set_axis_off()
    axes.set_title(f"{short(exhibit.sketch.name)} from the south-east")
    if exhibit.route:
        handles = _draw_route(axes, model, picture, np.array(path) + np.array([0.5, _HOVER, 0.5]))
        figure.legend(handles=handles, loc="outside lower center", ncols=2, facecolor="#ced4da", frameon=True)
    return figure


def _draw_route(axes: Axes, model: _Model, picture: view.Picture, points: np.ndarray) -> list[Line2D]:
    # A step goes along at the greater of its two heights, and up or down at its lower end.
    corners = np.where((points[1:, 1] > points[:-1, 1])[:, None], points[:-1], points[1:])
    corners[:, 1] = np.maximum(points[1:, 1], points[:-1, 1])
    points = np.vstack([np.stack([points[:-1], corners], axis=1).reshape(-1, 3), points[-1:]])
    pixels, _ = model.project(points)
    middles, depths = model.project((points[1:] + points[:-1]) / 2)
    columns, rows = np.clip(middles.astype(int), 0, (_WIDTH - 1, _HEIGHT - 1)).T
    is_seen = picture.depths[rows, columns] > depths - _IN_FRONT
    seen = np.stack([pixels[:-1], pixels[1:]], axis=1)[is_seen]
    (hidden,) = axes.plot(
        *pixels.T, ":", color="white", lw=1.6, gapcolor="black", label="behind or under blocks"
    )
    for colour, width in (("black", 3.8), (_ROUTE_COLOUR, 2.2)):
        axes.add_collection(LineCollection(list(seen), colors=colour, lw=width, capstyle="round", zorder=3))
    for (x, y), tile in ((pixels[0], START), (pixels[-1], GOAL_TILE)):
        disc = {"boxstyle": "circle,pad=0.2", "facecolor": COLOURS[tile], "edgecolor": "white"}
        axes.text(x, y, tile, ha="center", va="center", color="white", weight="bold", bbox=disc, zorder=4)
    return [Line2D([], [], color=_ROUTE_COLOUR, lw=3, label="route"), hidden]


def first_person_frames(exhibit: Exhibit) -> dict[int, bytes]:
    """JPEG pictures by step. Of a long route, evenly spaced steps have one."""
    if not (exhibit.maze and exhibit.route):
        return {}
    route, frames = exhibit.route, {}
    yaws = _yaws(route)
    for step in sorted({*range(0, len(route), -(-len(route) // _MOST_FRAMES)), len(route) - 1}):
        x, y, z = route[step].position
        pose = view.Pose(x + 0.5, y + _EYE, z + 0.5, yaws[step], _GAZE)
        zombies = [
            figures.Figure("Zombie", x + 0.5, y, z + 0.5) for x, y, z in exhibit.sketch.zombies_at(step)
        ]
        pixels = view.draw(exhibit.maze.true_voxels, pose, *FRAME_SIZE, figures=zombies)
        Image.fromarray(pixels).save(stream := BytesIO(), "JPEG", quality=70)
        frames[step] = stream.getvalue()
    return frames


def _yaws(route: Replay) -> list[float]:
    """An agent without a heading looks where it goes next, and at the end back the way that it came."""
    ways = np.diff([place_of(moment.position) for moment in route], axis=0).tolist()
    way, yaws = next((way for way in reversed(ways) if any(way)), (0, 1)), []
    for moment, onwards in zip(route[::-1], [(-way[0], -way[1]), *ways[::-1]], strict=True):
        way = onwards if any(onwards) else way
        dx, dz = DIRECTIONS[moment.heading] if moment.heading else way
        yaws.append(degrees(atan2(-dx, dz)))
    return yaws[::-1]
