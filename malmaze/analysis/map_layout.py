"""Where the parts of a map's figure go: its panels, their colour bar and the legend.

A map has a fixed shape and labels of known size, so its figure is laid out by arithmetic. matplotlib's
automatic layout would take as long again as drawing it. All lengths are in inches.
"""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure

from ..missions.world.area import Area
from .figures import DPI, new_figure

USUAL_CELL, NUMBERED_CELL = 0.3, 0.72  # the side of a cell, if the map is neither tiny nor large
_SHORTEST_MAP, _LONGEST_MAP, _LONGEST_PANEL = 5, 10, 7  # of its longer side
_NARROWEST_FIGURE = 6.5  # room for the title and the legend
_TITLE, _X_LABELS, _Y_LABEL, _DIGIT, _GAP = 0.35, 0.55, 0.4, 0.09, 0.15
_BAR, _BAR_LABELS, _SHORTEST_BAR = 0.2, 1.05, 1.5
_MOST_LEGEND_COLUMNS, _FOOTER_ROW, _SWATCH, _LETTER = 4, 0.2, 0.55, 0.07


class MapLayout:
    """A figure with `panels` maps, and room for a legend of these labels, a colour bar and a title."""

    def __init__(
        self,
        area: Area,
        panels: int = 1,
        cell: float = USUAL_CELL,
        legend: Sequence[str] = (),
        has_bar: bool = False,
        has_title: bool = False,
    ):
        longest = _LONGEST_MAP if panels == 1 or cell > USUAL_CELL else _LONGEST_PANEL
        side = np.clip(area.longer_side * cell, _SHORTEST_MAP, longest)
        self.scale = max(1, round(side * DPI / area.longer_side))  # whole pixels a cell keep the grid even
        width, depth = area.width * self.scale / DPI, area.depth * self.scale / DPI

        columns = _columns(area, panels)
        rows = ceil(panels / columns)
        y_labels = _Y_LABEL + _DIGIT * max(len(str(area.z1)), len(str(area.z2)))
        across, down = y_labels + width + _GAP, _TITLE + depth + _X_LABELS  # one panel with its labels
        bar = _BAR + _BAR_LABELS if has_bar else 0
        header = _TITLE if has_title else 0
        whole_width = max(columns * across + bar, _NARROWEST_FIGURE)
        entry = _SWATCH + _LETTER * max(map(len, legend), default=0)
        self._legend_columns = int(np.clip(whole_width // entry, 1, _MOST_LEGEND_COLUMNS))
        footer = _GAP + _FOOTER_ROW * ceil(len(legend) / self._legend_columns)
        body = max(rows * down, _SHORTEST_BAR + _TITLE if has_bar else 0)
        size = whole_width, header + body + footer
        self.figure: Figure = new_figure(*size, layout="none")

        left, top = (size[0] - columns * across - bar) / 2, footer + body
        self.panels: list[Axes] = []
        for index in range(panels):
            row, column = divmod(index, columns)
            x, y = left + column * across + y_labels, top - row * down - _TITLE - depth
            self.panels.append(self._add_axes(x, y, width, depth))
        height = max(0.7 * (body - _TITLE - _X_LABELS), _SHORTEST_BAR)
        self._bar_box = left + columns * across, footer + (body - height) / 2, _BAR, height

    def add_title(self, title: str) -> None:
        """Over all the panels and their own titles."""
        self.figure.suptitle(title, y=1 - _GAP / self.figure.get_figheight())

    def add_bar(self, colours: ScalarMappable, label: str) -> None:
        self.figure.colorbar(colours, cax=self._add_axes(*self._bar_box), label=label)

    def add_legend(self, handles: Sequence[Artist]) -> None:
        self.figure.legend(handles=handles, loc="lower center", ncols=self._legend_columns, columnspacing=1.2)

    def _add_axes(self, x: float, y: float, width: float, height: float) -> Axes:
        across, up = self.figure.get_size_inches()
        x, y = round(x * DPI) / DPI, round(y * DPI) / DPI  # on whole pixels, so that the map is not blurred
        return self.figure.add_axes((x / across, y / up, width / across, height / up))


def _columns(area: Area, panels: int) -> int:
    if area.width > 2 * area.depth:  # wide maps are stacked
        return 1
    return 3 if panels > 4 else min(panels, 2)
