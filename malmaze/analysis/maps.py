"""Figures of the maze from above, and the route on it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import IdentityTransform

from ..missions.model.actions import DIRECTIONS
from ..missions.model.top_view import AGENT_COLOUR, ZOMBIE_COLOUR, place_of
from .board import Board
from .exhibit import Exhibit
from .figures import short
from .map_layout import MapLayout
from .replays import lines_of
from .strokes import STYLES, Line
from .wording import number

_POINTERS = dict(zip(DIRECTIONS, "<>^v", strict=True))


class _MapImage(AxesImage):
    """A map is painted at the size at which it is usually shown, and then needs no slow resampling."""

    def make_image(self, renderer: RendererBase, magnification: float = 1.0, unsampled: bool = False) -> Any:
        pixels, box = np.asarray(self.get_array()), self.get_window_extent(renderer)
        is_upright = self.axes.yaxis_inverted() and not self.axes.xaxis_inverted()
        fits = np.allclose((abs(box.height), box.width), pixels.shape[:2], rtol=0, atol=0.01)
        if fits and is_upright and magnification == 1 and not unsampled and self.get_alpha() is None:
            return pixels[::-1], round(box.xmin), round(box.ymin), IdentityTransform()  # the bottom row first
        return super().make_image(renderer, magnification, unsampled)


def route_figure(exhibit: Exhibit) -> Figure:
    board, sketch, result = exhibit.board.within(exhibit.focus), exhibit.sketch, exhibit.result
    lines = lines_of(exhibit.route, exhibit.is_detailed)
    layout = MapLayout(board.area, entries=len(board.legend) + len(lines) + bool(sketch.heading))
    (axes,) = layout.panels
    show_board(axes, board, layout.scale)
    handles = legend_of(board) + draw_lines(axes, board, lines)
    size = 3.5 * _line_width(board)
    if sketch.patrols:
        xs, _, zs = np.array(sketch.zombies_at(0)).T
        axes.scatter(xs, zs, size**2, ZOMBIE_COLOUR, marker="s")
    if sketch.start and sketch.heading:
        look = {
            "color": AGENT_COLOUR,
            "mec": "white",
            "label": f"starts facing {sketch.heading}",
            "zorder": 4,
        }
        handles += axes.plot(*place_of(sketch.start), _POINTERS[sketch.heading], ms=1.3 * size, **look)  # type: ignore[arg-type]
    title = short(sketch.name) + ("" if sketch.has_map else ", as far as it was discovered")
    if result and sketch.start:
        title += ": no route yet" if result.reward is None else f": route, reward {number(result.reward)}"
    axes.set_title(title)
    layout.add_legend(handles)
    return layout.figure


def show_board(axes: Axes, board: Board, scale: int, painted: np.ndarray | None = None) -> None:
    x1, z1, x2, z2 = board.area
    extent = x1 - 0.5, x2 + 0.5, z2 + 0.5, z1 - 0.5
    image = _MapImage(axes, extent=extent, origin="upper")
    image.set_data(np.asarray(board.picture(scale, painted).convert("RGBA")))
    axes.add_image(image)
    axes.set(xlim=extent[:2], ylim=extent[2:], aspect="equal", xlabel="x (east)", ylabel="z (south)")
    axes.spines[:].set_visible(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def legend_of(board: Board) -> list[Artist]:
    return [Patch(facecolor=colour, label=f" {short(meaning)}") for meaning, colour in board.legend.items()]


def draw_lines(
    axes: Axes, board: Board, lines: Mapping[str, list[Line]], thinness: float = 1
) -> list[Artist]:
    """Gives the legend's entries. On terrain, a white edge sets the lines off."""
    width = _line_width(board) / thinness
    edge = (
        [withStroke(linewidth=1.9 * width, foreground="white", capstyle="butt")] if board.is_terrain else []
    )
    for style, each in lines.items():
        collection = LineCollection(each, colors=STYLES[style], lw=width, capstyle="round", path_effects=edge)
        collection.set_clip_on(False)  # a leap along the edge bows out over it
        axes.add_collection(collection, autolim=False)
    return [Line2D([], [], color=STYLES[style], lw=2, label=style) for style in lines]


def _line_width(board: Board) -> float:
    return float(np.clip(36 / board.area.longer_side, 2.2 if board.is_terrain else 1.3, 2.6))
