"""What a Q-table holds, on the map: its greedy policy, the states' values, and each action's."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from math import ceil, isfinite, isnan
from statistics import mode
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from ..experiments.discovery import situation_parts
from ..experiments.results import Training, mean_by_place
from ..missions.model.actions import DIRECTIONS, MOTION_BY_NAME, MOTIONS
from ..missions.model.top_view import place_of
from ..missions.world.area import Place
from .board import Board
from .exhibit import TrainingExhibit
from .figures import short
from .map_layout import NUMBERED_CELL, USUAL_CELL, MapLayout
from .maps import draw_lines, legend_of, show_board
from .numerals import draw_numerals
from .strokes import STYLES, Line, Stroke, arrow_for

# The largest maps with room for four numbers a cell, for one, and for an arrow in every cell.
_FOUR_NUMBERS_SIDE, _ONE_NUMBER_SIDE, _ARROWS_SIDE = 14, 24, 60
PALETTE = colormaps["viridis"]
_SQUARE_FROM = 12  # pixels a cell, from which on there is room for the ground to show around each value
_MIDDLE, _REACH = 0.13, 0.44  # in cells from the centre: where a side's value begins and ends
_WALL_SHADE = 0.25
_SIDES_FROM = 3  # pixels a cell, from which on each side has a pixel of its own
_SIDE_NUMBER = 0.29  # in cells from the centre
_LIGHT_FROM = 0.55  # on the palette, from where on black numbers are easier to read than white


class Choice(NamedTuple):
    value: float
    action: str
    heading: str | None


def heading_in(training: Training, scene: int) -> str | None:
    return situation_parts(scene // (training.sketch.max_steps + 1))[0] if training.sketch.heading else None


def greedy_choices(training: Training) -> dict[Place, list[Choice]]:
    """The best action in each of a column's states. A goal's own values are never used."""
    names, goals = (
        training.sketch.action_names,
        set(training.sketch.goals if training.sketch.random_start else ()),
    )
    choices: dict[Place, list[Choice]] = defaultdict(list)
    for (position, scene), row in training.q_table.items():
        best = max((value for value in row if not isnan(value)), default=None)
        if best is not None and place_of(position) not in goals:
            choices[place_of(position)].append(
                Choice(best, names[row.index(best)], heading_in(training, scene))
            )
    return choices


def state_values(exhibit: TrainingExhibit) -> dict[Place, float]:
    choices = greedy_choices(exhibit.training)
    return {place: sum(each.value for each in row) / len(row) for place, row in choices.items()}


def policy_figure(exhibit: TrainingExhibit) -> Figure:
    board, choices = exhibit.board, greedy_choices(exhibit.training)
    spacing = ceil(board.area.longer_side / _ARROWS_SIDE)
    lines: dict[str, list[Line]] = defaultdict(list)
    # One cell in each square gets an arrow. Every second cell would not do, since those may all be walls.
    shown = {(x // spacing, z // spacing): (x, z) for x, z in sorted(choices)}
    for x, z in shown.values():
        arrow = _arrow(choices[x, z])
        lines[arrow.style] += [
            tuple((x + spacing * dx, z + spacing * dz) for dx, dz in line) for line in arrow.lines
        ]
    layout = MapLayout(board.area, legend=[*map(short, board.legend), *lines])
    (axes,) = layout.panels
    show_board(axes, board, layout.scale)
    in_order = {style: lines[style] for style in STYLES if style in lines}
    arrows = draw_lines(axes, board, in_order, thinness=2 if board.is_terrain else 1.2)
    title = f"{short(exhibit.sketch.name)}: greedy policy"
    if any(len(row) > 1 for row in choices.values()):
        title += ", in most of each cell's states"
    axes.set_title(title + (f" (one cell in each {spacing} × {spacing})" if spacing > 1 else ""))
    layout.add_legend(legend_of(board) + arrows)
    return layout.figure


def _arrow(choices: list[Choice]) -> Stroke:
    """What is done in most of a cell's states. A turn only gets the agent ready for that."""
    arrows = [arrow_for(choice.action, choice.heading) for choice in choices]
    return mode([arrow for arrow in arrows if arrow.style != "turn"] or arrows)


def value_figure(exhibit: TrainingExhibit) -> Figure:
    board, values = exhibit.board, state_values(exhibit)
    notes = (
        ["Walls are dark; a value in a dark frame is that of the wall's top."] if board.walls.any() else []
    )
    layout = MapLayout(board.area, legend=notes, has_bar=True)
    (axes,), norm = layout.panels, norm_of(list(values.values()))
    show_board(axes, board, layout.scale, value_pixels(board, values, layout.scale))
    if (side := board.area.longer_side) <= _ONE_NUMBER_SIDE:
        _label(axes, board, values, norm, (0, 0), size=min(11, 130 / side))
    layout.add_bar(ScalarMappable(norm, PALETTE), "Value of the best action")
    axes.set_title(f"{short(exhibit.sketch.name)}: state values{_averaged(exhibit.training)}")
    for note in notes:
        layout.figure.supxlabel(note, size=9)
    return layout.figure


def q_figure(exhibit: TrainingExhibit) -> Figure:
    """A panel for each kind of action. An action with a direction is drawn along that side of its cell."""
    training, board = exhibit.training, exhibit.board
    table, kinds = mean_by_place(training.q_table), defaultdict[str, list[int]](list)
    motions = [MOTIONS[MOTION_BY_NAME[name]] for name in exhibit.sketch.action_names]
    for index, motion in enumerate(motions):
        kinds[motion.kind if motion.direction in DIRECTIONS else motion.name].append(index)
    is_numbered = board.area.longer_side <= _FOUR_NUMBERS_SIDE
    cell = NUMBERED_CELL if is_numbered else USUAL_CELL
    layout = MapLayout(board.area, len(kinds), cell, has_bar=True, has_title=True)
    norm = norm_of([value for row in table.values() for value in row])
    scale = max(layout.scale, _SIDES_FROM)
    for axes, (kind, actions) in zip(layout.panels, kinds.items(), strict=True):
        image = _backdrop(board, scale)
        for action in actions:
            dx, dz = motions[action].dx, motions[action].dz
            values = {place: row[action] for place, row in table.items()}
            _paint(image, board, values, norm, _part_of_cell(scale, dx, dz))
            if is_numbered:
                _label(axes, board, values, norm, (_SIDE_NUMBER * dx, _SIDE_NUMBER * dz), size=7)
        show_board(axes, board, scale, image)
        axes.set_title(kind)
    layout.add_bar(ScalarMappable(norm, PALETTE), "Q-value")
    layout.add_title(f"{short(training.level)}: Q-table of {short(training.agent)}{_averaged(training)}")
    return layout.figure


def value_pixels(board: Board, values: Mapping[Place, float], scale: int) -> np.ndarray:
    _paint(
        image := _backdrop(board, scale),
        board,
        values,
        norm_of(list(values.values())),
        _part_of_cell(scale, 0, 0),
    )
    return image


def _backdrop(board: Board, scale: int) -> np.ndarray:
    """Walls are dark, so that they show even where the agent has walked on top of them."""
    ground = np.where(board.walls[..., None], board.ground * _WALL_SHADE, board.ground).astype(np.uint8)
    return replace(board, ground=ground).pixels(scale)


def norm_of(values: list[float]) -> Normalize:
    known = [value for value in values if np.isfinite(value)] or [0.0]
    low = float(np.quantile(known, 0.01, method="lower"))  # a few dead ends would take up the whole scale
    return Normalize(low, max(known) if max(known) > low else low + 1)


def _part_of_cell(scale: int, dx: int, dz: int) -> np.ndarray:
    """The pixels along one side, or without a direction all. A triangle would read as an arrow, backwards."""
    east, south = np.meshgrid(*[(np.arange(scale) + 0.5) / scale - 0.5] * 2)
    inside: np.ndarray = np.maximum(abs(east), abs(south)) < (_REACH if scale >= _SQUARE_FROM else 1)
    if dx or dz:
        along, across = dx * east + dz * south, abs(dz * east + dx * south)
        inside &= (along > _MIDDLE) & (along >= across)
    return inside


def _averaged(training: Training) -> str:
    has_several = len({place_of(position) for position, _ in training.q_table}) < len(training.q_table)
    return ", averaged over each cell's states" if has_several else ""


def _paint(
    image: np.ndarray, board: Board, values: Mapping[Place, float], norm: Normalize, inside: np.ndarray
) -> None:
    area, scale = board.area, len(inside)
    grid = np.full((area.depth, area.width), np.nan)
    for (x, z), value in values.items():
        if area.holds(x, z):
            grid[z - area.z1, x - area.x1] = value
    if scale < _SQUARE_FROM:
        grid[board.walls] = np.nan
    colours = PALETTE(norm(np.nan_to_num(grid)), bytes=True)[..., :3]
    cells = image.reshape(area.depth, scale, area.width, scale, 3)
    (zs, xs), (rows, columns) = np.argwhere(np.isfinite(grid)).T[:, :, None], np.nonzero(inside)
    cells[zs, rows, xs, columns] = colours[zs, xs]


def _label(
    axes: Axes,
    board: Board,
    values: Mapping[Place, float],
    norm: Normalize,
    offset: tuple[float, float],
    size: float,
) -> None:
    shown = {place: value for place, value in values.items() if board.area.holds(*place) and isfinite(value)}
    span = max(abs(norm.vmin or 0), abs(norm.vmax or 0))
    draw_numerals(
        axes,
        [_rounded(value, span) for value in shown.values()],
        [(x + offset[0], z + offset[1]) for x, z in shown],
        ["white" if share < _LIGHT_FROM else "black" for share in np.asarray(norm(list(shown.values())))],
        size,
    )


def _rounded(value: float, span: float) -> str:
    """Short enough for a cell, with more decimals where all the values are small."""
    digits = 1 if span >= 10 else 2
    if abs(value) >= 10 or value == round(value):
        digits = 0
    return f"{round(value, digits) + 0.0:.{digits}f}"  # adding zero turns -0 into 0
