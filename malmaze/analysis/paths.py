"""The paths of a script's missions, seen from above. The world that they led through is not known."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..experiments.logs import Log
from ..missions.model.top_view import AGENT_COLOUR
from .figures import new_figure, short
from .wording import number

_MOST_PATHS = 500


def paths_figure(log: Log) -> Figure:
    walked = [index for index, path in enumerate(log.paths) if path]
    shown = walked[:: 1 + len(walked) // _MOST_PATHS]
    figure = new_figure(7, 6)
    axes = figure.add_subplot()
    lines = LineCollection(
        [np.array(log.paths[index])[:, ::2] for index in shown],
        array=np.add(shown, 1),
        norm=Normalize(1, len(log.paths)),
        alpha=0.6,
    )
    axes.add_collection(lines)
    # The best mission stands out: of equals the latest.
    best = max(walked, key=lambda index: (log.rewards[index] if log.rewards else 0, index))
    xs, _, zs = np.array(log.paths[best]).T
    reward = f", reward {number(log.rewards[best])}" if log.rewards else ""
    axes.plot(xs, zs, color=AGENT_COLOUR, label=f"mission {best + 1:,}{reward}")
    axes.plot(xs[0], zs[0], "o", color=AGENT_COLOUR, mfc="white", label="start")
    axes.plot(xs[-1], zs[-1], "s", color=AGENT_COLOUR, label="end")
    some = f" of {len(shown):,} missions among {len(log.paths):,}" if len(shown) < len(log.paths) else ""
    axes.set(title=f"{short(log.name)}: paths{some}", xlabel="x (east)", ylabel="z (south)")
    axes.set_aspect("equal", adjustable="datalim")
    axes.invert_yaxis()
    if len(log.paths) > 1:
        figure.colorbar(lines, label="Mission", shrink=0.7, ticks=MaxNLocator(integer=True))
    figure.legend(loc="outside lower center", ncols=3)
    return figure
