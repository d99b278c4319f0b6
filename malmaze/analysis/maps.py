"""Pictures of the maze from above: the route, the Q-table and the state values."""

from math import ceil, isnan

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ..experiments.results import Training, mean_by_place
from ..missions.model.actions import DIRECTIONS
from ..missions.model.tiles import GOAL_TILE, START
from ..missions.model.top_view import AGENT_COLOUR, ZOMBIE_COLOUR, TopView, place_of
from ..missions.world.area import Place
from .figures import new_figure, short
from .wording import number

_MOTION_COLOURS = {"walk": AGENT_COLOUR, "jump": "#2563eb", "leap": "#9c36b5"}
_LABELLED_SIDE, _NUMBERED_SIDE = (
    40,
    14,
)  # the largest maps with room for tile letters, and for four numbers a cell
_PALETTE = colormaps["viridis"]


def route_figure(training: Training, view: TopView) -> Figure:
    figure, (axes,) = _map_figure(view, panels=1)
    _show(axes, view, view.pixels(_scale(view)), letters=True)
    side = view.area.longer_side
    width = float(np.clip(40 / side, 1.2, 2.6))
    meanings = {meaning: tile for tile, meaning in reversed(view.meanings.items())}
    handles: list[Patch | Line2D] = [
        Patch(facecolor=view.colours[tile], label=name) for name, tile in reversed(meanings.items())
    ]
    if laps := training.sketch.patrols:
        axes.add_collection(
            LineCollection(
                [list(map(place_of, lap)) for lap in laps], colors=ZOMBIE_COLOUR, lw=3 * width, alpha=0.45
            )
        )
        xs, zs = zip(*(place_of(lap[0]) for lap in laps), strict=True)
        axes.scatter(xs, zs, (3.5 * width) ** 2, ZOMBIE_COLOUR, marker="s")
        handles.append(Line2D([], [], color=ZOMBIE_COLOUR, marker="s", label="zombie and patrol"))
    steps = list(zip(training.actions, training.path, training.path[1:], strict=False))
    for kind, colour in _MOTION_COLOURS.items():
        if arcs := [
            _arc(place_of(a), place_of(b), kind) for name, a, b in steps if _drawn_as(name) == kind and a != b
        ]:
            axes.add_collection(LineCollection(arcs, colors=colour, lw=width, capstyle="round", zorder=3))
            handles.append(Line2D([], [], color=colour, lw=2, label=kind))
            if side <= _LABELLED_SIDE:
                _arrowheads(
                    axes,
                    np.array([arc[5] for arc in arcs]),
                    np.array([arc[-1] - arc[0] for arc in arcs]),
                    colour,
                    side,
                )
    if pauses := [place_of(a) for _, a, b in steps if a == b]:
        handles += axes.plot(
            *zip(*pauses, strict=True),
            "o",
            mfc="white",
            mec=AGENT_COLOUR,
            ms=3 * width,
            label="wait",
            zorder=4,
        )
    ways = [
        (x, z, *DIRECTIONS.get(name.partition("-")[2], (0, 0)))
        for z, row in enumerate(training.policy or ())
        for x, name in enumerate(row)
        if name
    ]
    if ways:
        axes.quiver(
            *np.array(ways).T, angles="xy", scale_units="xy", scale=1.8, pivot="middle", color=AGENT_COLOUR
        )
    found = "no route yet" if training.reward is None else f"route, reward {number(training.reward)}"
    axes.set_title(f"{short(training.level)}: {'greedy policy' if ways else found}")
    figure.legend(handles=handles, loc="outside lower center", ncols=5, columnspacing=1.2)
    return figure


def q_figure(training: Training, view: TopView) -> Figure:
    table, names = mean_by_place(training.q_table), training.sketch.action_names
    kinds = list(training.sketch.costs)
    is_numbered = view.area.longer_side <= _NUMBERED_SIDE
    figure, panels = _map_figure(view, len(kinds), inches_a_cell=0.72 if is_numbered else 0.3)
    scale, pixels = _norm([value for row in table.values() for value in row]), _scale(view, 4)
    offsets = (np.arange(pixels) + 0.5) / pixels - 0.5
    east, south = np.meshgrid(offsets, offsets)
    for axes, kind in zip(panels, kinds, strict=True):
        image = _backdrop(view, pixels)
        for index in (index for index, name in enumerate(names) if name.partition("-")[0] == kind):
            dx, dz = DIRECTIONS.get(names[index].partition("-")[2], (0, 0))
            # A thin seam is left between the triangles where there is room for one.
            inside = dx * east + dz * south >= abs(dz * east) + abs(dx * south) + (
                0.02 if pixels > 20 and dx + dz else 0
            )
            inside &= np.maximum(abs(east), abs(south)) < (0.48 if pixels > 20 else 1)
            values = {place: row[index] for place, row in table.items()}
            _paint(image, view, values, scale, inside)
            if is_numbered:
                _label(axes, view, values, scale, (0.29 * dx, 0.31 * dz), 7)
        _show(axes, view, image, letters=False)
        axes.set_title(kind)
    figure.colorbar(ScalarMappable(scale, _PALETTE), ax=panels, shrink=0.7, label="Q-value")
    figure.suptitle(f"{short(training.level)}: Q-table of {short(training.agent)}{_averaged(training)}")
    return figure


def value_figure(training: Training, view: TopView) -> Figure:
    best = {
        state: [max(known)]
        for state, row in training.q_table.items()
        if (known := [v for v in row if not isnan(v)])
    }
    values = {place: row[0] for place, row in mean_by_place(best).items()}
    figure, (axes,) = _map_figure(view, panels=1)
    scale, pixels = _norm(list(values.values())), _scale(view)
    _paint(image := _backdrop(view, pixels), view, values, scale, np.ones((pixels, pixels), bool))
    _show(axes, view, image, letters=False)
    if (side := view.area.longer_side) <= 24:
        _label(axes, view, values, scale, (0, 0), min(11, 130 / side))
    figure.colorbar(ScalarMappable(scale, _PALETTE), ax=axes, shrink=0.7, label="Value of the best action")
    axes.set_title(f"{short(training.level)}: state values{_averaged(training)}")
    return figure


def _averaged(training: Training) -> str:
    has_several = len({place_of(position) for position, _ in training.q_table}) < len(training.q_table)
    return ", averaged over each cell's states" * has_several


def _map_figure(view: TopView, panels: int, inches_a_cell: float = 0.3) -> tuple[Figure, list[Axes]]:
    side, columns = view.area.longer_side, min(panels, 3 if panels > 4 else 2)
    unit, rows = (
        np.clip(side * inches_a_cell, 5, 10 if panels == 1 or inches_a_cell > 0.5 else 7) / side,
        ceil(panels / columns),
    )
    if view.area.width > 2 * view.area.depth:
        columns, rows = 1, panels
    figure = new_figure(
        max(6.5, columns * (view.area.width * unit + 0.5) + 1), rows * (view.area.depth * unit + 0.7) + 0.8
    )
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(panels)]


def _scale(view: TopView, least: int = 2) -> int:
    return int(np.clip(1200 // view.area.longer_side, least, 96))


def _backdrop(view: TopView, pixels: int) -> np.ndarray:
    """The maze, pale enough to stay behind the values."""
    return np.asarray(255 - (255 - view.pixels(pixels)) // 2)


def _norm(values: list[float]) -> Normalize:
    known = [value for value in values if np.isfinite(value)] or [0.0]
    low = float(np.quantile(known, 0.01, method="lower"))  # a few dead ends would take up the whole scale
    return Normalize(low, max(known) if max(known) > low else low + 1)


def _paint(
    image: np.ndarray, view: TopView, values: dict[Place, float], scale: Normalize, inside: np.ndarray
) -> None:
    area, pixels = view.area, len(inside)
    grid = np.full((area.depth, area.width), np.nan)
    for (x, z), value in values.items():
        if area.holds(x, z):
            grid[z - area.z1, x - area.x1] = value
    colours = _PALETTE(scale(np.nan_to_num(grid)), bytes=True)[:, None, :, None, :3]
    where = np.isfinite(grid)[:, None, :, None, None] & inside[None, :, None, :, None]
    np.copyto(image.reshape(area.depth, pixels, area.width, pixels, 3), colours, where=where)


def _label(
    axes: Axes,
    view: TopView,
    values: dict[Place, float],
    scale: Normalize,
    offset: tuple[float, float],
    size: float,
) -> None:
    span = max(abs(scale.vmin or 0), abs(scale.vmax or 0))
    for (x, z), value in values.items():
        if view.area.holds(x, z) and np.isfinite(value):
            digits = 0 if abs(value) >= 10 or value == round(value) else 1 if span >= 10 else 2
            ink = "white" if scale(value) < 0.55 else "black"
            axes.text(
                x + offset[0],
                z + offset[1],
                f"{round(value, digits) + 0.0:.{digits}f}",
                ha="center",
                va="center",
                color=ink,
                size=size,
                in_layout=False,
            )


def _show(axes: Axes, view: TopView, image: np.ndarray, letters: bool) -> None:
    x1, z1, x2, z2 = view.area
    axes.imshow(image, extent=(x1 - 0.5, x2 + 0.5, z2 + 0.5, z1 - 0.5))
    axes.set(xlabel="x (east)", ylabel="z (south)")
    axes.autoscale(False)
    axes.spines[:].set_visible(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    side = view.area.longer_side
    tiles = [(x, z, tile) for z, row in enumerate(view.rows, z1) for x, tile in enumerate(row, x1)]
    ends = [each for each in tiles if each[2] == GOAL_TILE or (each[2] == START and letters)][:50]
    hills = [each for each in tiles if each[2].isdigit()] if letters and side <= _LABELLED_SIDE else []
    for x, z, tile in ends:
        disc = {
            "boxstyle": "circle,pad=0.2",
            "facecolor": view.colours[tile],
            "edgecolor": "white" if side > 20 else "none",
        }
        axes.text(
            x,
            z,
            tile,
            ha="center",
            va="center",
            color="white",
            weight="bold",
            size=9 if side > 12 else 13,
            bbox=disc,
            zorder=5,
            in_layout=False,
        )
    for x, z, tile in hills:
        axes.text(
            x - 0.4,
            z - 0.4,
            tile,
            ha="left",
            va="top",
            color=AGENT_COLOUR if tile < "5" else "white",
            size=min(9, 170 / side),
            in_layout=False,
        )


def _arc(start: Place, end: Place, kind: str) -> np.ndarray:
    """A straight line for a walk, and a bow for what leaves the ground."""
    along, span = np.linspace(0, 1, 9)[:, None], np.subtract(end, start)
    bow = 0 if kind == "walk" else 0.75 * along * (1 - along) * (span[::-1] * (1, -1))
    return np.asarray(start + along * span + bow)


def _arrowheads(axes: Axes, points: np.ndarray, spans: np.ndarray, colour: str, side: int) -> None:
    for way, marker in zip(DIRECTIONS.values(), "<>^v", strict=True):
        xs, zs = points[(np.sign(spans) == way).all(axis=1)].T
        axes.scatter(xs, zs, min(60, 700 / side), colour, marker=marker, lw=0, zorder=3)


def _drawn_as(action: str) -> str:
    return next((kind for kind in _MOTION_COLOURS if action.startswith(kind)), "walk")
