"""Whether anything unknown could still beat the best known route, in a maze without chance."""

from math import inf

from ...missions.model.routes import FINISH, Link, Route, cheapest_route, weight
from .frontier import TOLERANCE
from .known_graph import Chart
from .optimism import Optimism
from .patrol_model import Watch


def best_known_route(chart: Chart, watch: Watch, watched_only: bool = False) -> Route | None:
    max_steps = watch.until if watched_only else chart.rules.max_steps
    return _search(chart, watch, chart.links, max_steps)


def best_possible_route(chart: Chart, watch: Watch, optimism: Optimism, below: float) -> Route | None:
    """The best route that could exist and cost less than `below`, as far as its first untried motion."""
    links = [known + _hopeful_link(chart, optimism, cell) for cell, known in enumerate(chart.links)]
    return _search(chart, watch, links, chart.rules.max_steps, below)


def _search(
    chart: Chart, watch: Watch, links: list[list[Link]], max_steps: int, below: float = inf
) -> Route | None:
    last_watched = watch.until + 1 if watch.visitors else 0
    return cheapest_route(
        links,
        max_steps,
        guarded={chart.numbers[each] for each in watch.visitors if each in chart.numbers},
        catches=lambda cell, step: watch.seen_to_catch(chart.positions[cell], step),
        phase=lambda step: min(step, last_watched),
        below=below,
    )


def _hopeful_link(chart: Chart, optimism: Optimism, cell: int) -> list[Link]:
    hope, motion = min(
        ((optimism.probe_cost(cell, motion), motion) for motion in chart.open[cell]), default=(inf, 0)
    )
    return [(weight(-hope) + TOLERANCE / 2, FINISH, chart.action_for[motion])] if hope < inf else []
