"""A sweep's results over its settings."""

from collections.abc import Iterator
from itertools import product
from math import ceil
from textwrap import fill

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from .figures import new_figure, short
from .ranking import Row, Sweep
from .wording import RATES, setting_words

_MOST_PANELS, _MOST_LABELS = 24, 12


def heat_maps(sweep: Sweep) -> Iterator[tuple[str, Figure]]:
    """The two rates with the most values make the axes, with a panel for each agent and third rate."""
    rows = [row for row in sweep.results if row.epsilon is not None]
    values = {rate: sorted({getattr(row, rate) for row in rows}) for rate in RATES}
    across, down, third = sorted(RATES, key=lambda rate: -len(values[rate]))
    if len(values[across]) < 2:
        return
    has_sights = len({row.sight for row in rows}) > 1

    def learner(row: Row) -> str:
        sight = [f"sight {row.sight}"] if has_sights else []
        return ", ".join([short(row.agent), *sight, *map(short, setting_words(row.settings))])

    best_first = list(dict.fromkeys((learner(row), getattr(row, third)) for row in rows))
    panels = sorted(best_first[:_MOST_PANELS])
    measures = [
        ("runs_to_optimum", f"Median runs to the {sweep.target} (grey: never)", "viridis_r"),
        ("mean_reward", "Mean reward over all runs and seeds", "viridis"),
    ]
    if sweep.is_graded and sweep.has_lucky_runs:
        measures.append(("final_reward", "Median final reward (grey: no route)", "viridis"))
    for measure, title, colours in measures:
        found = {
            (learner(row), *(getattr(row, rate) for rate in (third, down, across))): getattr(row, measure)
            for row in rows
        }
        grids = np.array(
            [[[found[(*panel, y, x)] for x in values[across]] for y in values[down]] for panel in panels],
            dtype=float,
        )
        known = grids[np.isfinite(grids)]
        scale = Normalize(*((known.min(), known.max()) if known.size else (0, 1)))
        palette = colormaps[colours].with_extremes(bad="#dee2e6")
        columns = 2 if len(panels) == 4 else min(len(panels), 3)
        figure = new_figure(max(6, 3.4 * columns + 1), 2.9 * ceil(len(panels) / columns) + 0.5)
        for index, ((agent, rate), grid) in enumerate(zip(panels, grids, strict=True)):
            axes = figure.add_subplot(ceil(len(panels) / columns), columns, index + 1)
            image = axes.imshow(grid, cmap=palette, norm=scale, aspect="auto", origin="lower")
            axes.set(title=fill(f"{agent}, {third} {rate:g}", 34), xlabel=across, ylabel=down)
            for axis, ticks in ((axes.xaxis, values[across]), (axes.yaxis, values[down])):
                stride = ceil(len(ticks) / 7)
                axis.set_ticks(range(0, len(ticks), stride), [f"{tick:.3g}" for tick in ticks[::stride]])
            for y, x in product(*map(range, grid.shape)) if max(grid.shape) <= _MOST_LABELS else ():
                if np.isfinite(value := grid[y, x]):
                    ink = "white" if sum(palette(scale(value))[:2]) < 0.9 else "black"
                    axes.text(
                        x, y, f"{value:.0f}", ha="center", va="center", color=ink, fontsize=8, in_layout=False
                    )
        figure.colorbar(image, ax=figure.axes, shrink=0.8)
        figure.suptitle(f"{short(sweep.sketch.name)}: {title}")
        yield measure, figure
