"""Whether anything unknown could still beat the best known route, in a maze without chance."""

from math import inf

from ...missions.model.routes import FINISH, Link, Route, cheapest_route, weight
from .frontier import TOLERANCE
from .known_graph import KnownGraph
from .optimism import Optimism
from .patrol_model import PatrolModel


def best_known_route(
    graph: KnownGraph, patrol_model: PatrolModel, watched_only: bool = False
) -> Route | None:
    max_steps = patrol_model.until if watched_only else graph.rules.max_steps
    return _search(graph, patrol_model, graph.links, max_steps)


def best_possible_route(
    graph: KnownGraph, patrol_model: PatrolModel, optimism: Optimism, below: float
) -> Route | None:
    """The best route that could exist and cost less than `below`, as far as its first untried motion."""
    links = [known + _hopeful_link(graph, optimism, cell) for cell, known in enumerate(graph.links)]
    return _search(graph, patrol_model, links, graph.rules.max_steps, below)


def _search(
    graph: KnownGraph, patrol_model: PatrolModel, links: list[list[Link]], max_steps: int, below: float = inf
) -> Route | None:
    last_watched = patrol_model.until + 1 if patrol_model.visitors else 0
    return cheapest_route(
        links,
        max_steps,
        guarded={graph.numbers[each] for each in patrol_model.visitors if each in graph.numbers},
        catches=lambda cell, step: patrol_model.seen_to_catch(graph.positions[cell], step),
        phase=lambda step: min(step, last_watched),
        below=below,
    )


def _hopeful_link(graph: KnownGraph, optimism: Optimism, cell: int) -> list[Link]:
    hope, motion = min(
        ((optimism.probe_cost(cell, motion), motion) for motion in graph.open[cell]), default=(inf, 0)
    )
    return [(weight(-hope) + TOLERANCE / 2, FINISH, graph.action_for[motion])] if hope < inf else []
