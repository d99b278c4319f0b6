"""The maze in three dimensions, like a model on a table, with the route drawn over the camera's picture."""

from itertools import product
from math import ceil, radians, tan

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..missions.engine.camera import view
from ..missions.model.tiles import GOAL_TILE, START
from ..missions.model.top_view import COLOURS, place_of
from ..missions.world.area import Area
from ..missions.world.blocks import AIR, Block
from ..missions.world.voxels import SIDE, FlatLayers, Numbers, Voxels, where
from .exhibit import Exhibit
from .figures import DPI, new_figure, short
from .pixel_images import show_pixels
from .relief import Relief, relief_of
from .strokes import DETAILED_SIDE

_WIDTH, _HEIGHT = 1400, 1000
_BORDER, _CAPTION, _NARROWEST = 20, 50, 800  # pixels: around the model, for its title or legend, and in all
_YAW, _PITCH, _FIELD_OF_VIEW = 160.0, 42.0, 35.0  # from the south-east, so that north is still up
_MARGIN = 24  # blocks around the route, in a maze that is larger
_WIDEST = 400  # blocks; of a wider model, only every second or third block is drawn
_BASE = 2  # blocks under the lowest ground
_AROUND = list(product((-1, 0, 1), repeat=2))  # so that an opening is three blocks wide
_ROUTE_COLOUR, _HOVER = "#ffe600", 0.3
_IN_FRONT = 0.9  # blocks by which something must be nearer than the route, to hide it


class _Model:
    """A box of the world on its own, and a camera that has it all in sight."""

    def __init__(self, world: Voxels, area: Area, heights: range, path: np.ndarray):
        relief = relief_of(world, area, heights)
        bottom = max(min(int(relief.heights.min()), int(path[:, 1].min())) - _BASE, heights[0])
        top = min(int(relief.heights.max()) + 1, heights[-1])
        self._corner, self._stride = np.array([area.x1, bottom, area.z1]), ceil(area.longer_side / _WIDEST)
        self.is_cut_open = self._stride == 1 and heights[-1] <= path[:, 1].max() + 1
        if self._stride > 1:
            blocks = _coarse(relief, bottom, self._stride)
        else:
            blocks = world.array((area.x1, bottom, area.z1), (area.x2, top, area.z2))
            _open_towards_camera(blocks, path - self._corner, only_canopy=not self.is_cut_open)
        if area.longer_side > DETAILED_SIDE:  # from afar, clear glass cannot be seen
            blocks[blocks == Block("glass").number] = Block("packed_ice").number
        self._voxels = Voxels(FlatLayers(top=blocks.shape[1] + SIDE))
        self._voxels.paste((0, 0, 0), blocks)
        # The line of sight and the picture's two axes, scaled so that the picture's edges are at ±1.
        self._axes = np.array(view.axes_of(_YAW, _PITCH, tan(radians(_FIELD_OF_VIEW) / 2), _WIDTH / _HEIGHT))
        self._axes[1:] /= (self._axes[1:] ** 2).sum(axis=1, keepdims=True)
        # The eye backs away along the line of sight until the last corner of the box is in the picture.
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


def _coarse(relief: Relief, bottom: int, stride: int) -> Numbers:
    """Every so many columns, each made of its highest block."""
    numbers, heights = relief.blocks[::stride, ::stride].T, relief.heights[::stride, ::stride].T
    tops = (heights - bottom) // stride
    is_ground = np.arange(tops.max() + 1)[:, None] <= tops[:, None, :]
    return np.where(is_ground, numbers[:, None, :], AIR.number).astype(np.uint16)


def _open_towards_camera(blocks: Numbers, cells: np.ndarray, only_canopy: bool) -> None:
    """Take away what hides these cells, but not the floor under any of them."""

    def mask_of(points: np.ndarray) -> np.ndarray:
        mask, points = np.zeros(blocks.shape, bool), np.floor(points).astype(int)
        mask[tuple(points[((points >= 0) & (points < blocks.shape)).all(axis=1)].T)] = True
        return mask

    backwards = -np.array(view.axes_of(_YAW, _PITCH)[0])
    ray = np.arange(1, blocks.shape[1] / backwards[1], 0.5)[:, None] * backwards
    middles = cells + np.array([0.5, _HOVER, 0.5])
    sights = (middles[:, None] + ray).reshape(-1, 3)
    hides = np.logical_or.reduce([mask_of(sights + np.array([dx, 0, dz])) for dx, dz in _AROUND])
    if only_canopy:
        hides &= _canopy(blocks)
    blocks[hides & ~mask_of(middles - np.array([0, 1, 0]))] = AIR.number


def _canopy(blocks: Numbers) -> np.ndarray:
    """The leaves that hang over open air. Those of a hedge stand on the ground, and are part of the maze."""
    is_leaves, is_open = where(blocks, _is_leaves), where(blocks, lambda block: not block.boxes)
    canopy = np.zeros(blocks.shape, bool)
    for y in range(1, blocks.shape[1]):
        canopy[:, y] = is_leaves[:, y] & (is_open[:, y - 1] | canopy[:, y - 1])
    return canopy


def _is_leaves(block: Block) -> bool:
    return block.kind.startswith("leaves")


def view_figure(exhibit: Exhibit) -> Figure:
    assert exhibit.maze
    area, path = exhibit.sketch.area.clipped(exhibit.focus), exhibit.path
    if exhibit.route:
        area = area.clipped(Area.around(list(map(place_of, path))).grown(_MARGIN))
    model = _Model(exhibit.maze.true_voxels, area, exhibit.heights, np.array(path))
    picture = model.picture()
    figure, axes = _figure_around(picture)
    axes.set_title(
        f"{short(exhibit.sketch.name)} from the south-east" + (", cut open" if model.is_cut_open else "")
    )
    if exhibit.route:
        handles = _draw_route(axes, model, picture, np.array(path) + np.array([0.5, _HOVER, 0.5]))
        figure.legend(handles=handles, loc="lower center", ncols=2, facecolor="#ced4da", frameon=True)
    return figure


def _figure_around(picture: view.Picture) -> tuple[Figure, Axes]:
    """The model without the sky around it, on axes that count the picture's own columns and rows."""
    is_drawn = np.isfinite(picture.depths)
    rows, columns = np.flatnonzero(is_drawn.any(axis=1)), np.flatnonzero(is_drawn.any(axis=0))
    top, bottom, left, right = 0, _HEIGHT, 0, _WIDTH
    if rows.size:
        top, bottom = max(rows[0] - _BORDER, 0), min(rows[-1] + _BORDER, _HEIGHT)
        left, right = max(columns[0] - _BORDER, 0), min(columns[-1] + _BORDER, _WIDTH)
    pixels = np.dstack([picture.colours, np.where(is_drawn, np.uint8(255), np.uint8(0))])
    width, height = right - left, bottom - top
    across, up = max(width, _NARROWEST), height + 2 * _CAPTION
    figure = new_figure(across / DPI, up / DPI, layout="none")
    axes = figure.add_axes(((across - width) // 2 / across, _CAPTION / up, width / across, height / up))
    show_pixels(axes, pixels[top:bottom, left:right], (left, right, bottom, top))
    axes.set_axis_off()
    return figure, axes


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
        *pixels.T, ":", color=_ROUTE_COLOUR, lw=1.6, gapcolor="black", label="behind or under blocks"
    )
    for colour, width in (("black", 3.8), (_ROUTE_COLOUR, 2.2)):
        axes.add_collection(LineCollection(list(seen), colors=colour, lw=width, capstyle="round", zorder=3))
    for (x, y), tile in ((pixels[0], START), (pixels[-1], GOAL_TILE)):
        disc = {"boxstyle": "circle,pad=0.2", "facecolor": COLOURS[tile], "edgecolor": "white"}
        axes.text(x, y, tile, ha="center", va="center", color="white", weight="bold", bbox=disc, zorder=4)
    return [Line2D([], [], color=_ROUTE_COLOUR, lw=3, label="route"), hidden]
