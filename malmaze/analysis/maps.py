"""Figures of the maze from above, and the route on it."""

from collections.abc import Mapping
from math import ceil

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
from .figures import new_figure, short
from .replays import lines_of
from .strokes import STYLES, Line
from .wording import number

MAP_PIXELS = 1200
_POINTERS = dict(zip(DIRECTIONS, "<>^v", strict=True))


def route_figure(exhibit: Exhibit) -> Figure:
    board, sketch, result = exhibit.board, exhibit.sketch, exhibit.result
    figure, (axes,) = map_figure(board)
    show_board(axes, board)
    handles = legend_of(board) + draw_lines(axes, board, lines_of(exhibit.route, exhibit.is_detailed))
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
    figure.legend(handles=handles, loc="outside lower center", ncols=4, columnspacing=1.2)
    return figure


def map_figure(board: Board, panels: int = 1, inches_a_cell: float = 0.3) -> tuple[Figure, list[Axes]]:
    area, widest = board.area, 10 if panels == 1 or inches_a_cell > 0.5 else 7
    unit = np.clip(area.longer_side * inches_a_cell, 5, widest) / area.longer_side
    columns = 1 if area.width > 2 * area.depth else min(panels, 3 if panels > 4 else 2)
    rows = ceil(panels / columns)
    figure = new_figure(
        max(6.5, columns * (area.width * unit + 0.5) + 1), rows * (area.depth * unit + 0.7) + 1.3
    )
    figure.set_layout_engine("compressed")  # keeps titles in sight around axes of a fixed shape
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(panels)]


def show_board(axes: Axes, board: Board, painted: np.ndarray | None = None) -> None:
    scale = board.scale_for(MAP_PIXELS) if painted is None else len(painted) // board.area.depth
    x1, z1, x2, z2 = board.area
    axes.imshow(board.picture(scale, painted), extent=(x1 - 0.5, x2 + 0.5, z2 + 0.5, z1 - 0.5))
    axes.set(xlabel="x (east)", ylabel="z (south)")
    axes.autoscale(False)
    axes.spines[:].set_visible(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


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
        axes.add_collection(collection, autolim=False)
    return [Line2D([], [], color=STYLES[style], lw=2, label=style) for style in lines]


def _line_width(board: Board) -> float:
    return float(np.clip(36 / board.area.longer_side, 2.2 if board.is_terrain else 1.3, 2.6))
