"""Figures of the maze from above, and the route on it."""

from collections.abc import Mapping

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from ..missions.model.actions import DIRECTIONS
from ..missions.model.top_view import AGENT_COLOUR, ZOMBIE_COLOUR, place_of
from .board import Board
from .exhibit import Exhibit
from .figures import short
from .map_layout import MapLayout
from .pixel_images import show_pixels
from .replays import lines_of
from .strokes import STYLES, Line
from .wording import number

_POINTERS = dict(zip(DIRECTIONS, "<>^v", strict=True))


def route_figure(exhibit: Exhibit) -> Figure:
    board, sketch, result = exhibit.board.within(exhibit.focus), exhibit.sketch, exhibit.result
    lines = lines_of(exhibit.route, exhibit.is_detailed)
    facing = [f"starts facing {sketch.heading}"] if sketch.start and sketch.heading else []
    layout = MapLayout(board.area, legend=[*map(short, board.legend), *lines, *facing])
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
            "label": facing[0],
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
    pixels = np.asarray(board.picture(scale, painted).convert("RGBA"))
    show_pixels(axes, pixels, (x1 - 0.5, x2 + 0.5, z2 + 0.5, z1 - 0.5))
    axes.set(xlabel="x (east)", ylabel="z (south)")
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
