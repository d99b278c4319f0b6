"""From the values that a user lists to a plan, which is refused if it is too large."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import ceil, prod

import numpy as np

from ...agent.flat_maze import is_compiled
from ...agent.own_settings import Offer, require_known
from ...agent.settings import Settings, SweepPlan, Value, default_runs
from ...missions import limits
from ...missions.errors import MalmazeError
from ...missions.model.exact_solver import solve_exactly
from ...missions.model.maze import Maze

_CURVE_SEEDS, _CURVE_RUNS = 1_000, 1_000
# A part is up to about a second's work, so that little is lost to a kill and the workers are evenly loaded.
_COMPILED_RUNS_A_PART, _COMPILED_SEEDS_A_PART = 300_000, 2_000
_STEPPED_RUNS_A_PART, _STEPPED_SEEDS_A_PART = 2_000, 12
_PLANNING_STEPS_A_STEP = 10  # that `dyna-q` may take before its parts are made smaller
_MOST_STEPPED_PARTS = 1_000  # of a setting, or about so


def plan_sweep(
    maze: Maze,
    offers: Mapping[str, Offer],
    given: Mapping[str, Sequence[Value]],
    rates: Mapping[str, Sequence[float | None]],
    sights: Sequence[int],
    seeds: int,
    **fixed: int | None,
) -> SweepPlan:
    limits.require_between("seeds", seeds, 1, limits.SEEDS)
    if not all([offers, sights, *rates.values(), *given.values()]):
        raise MalmazeError("a list of agents or values is empty; give at least one of each")
    require_known(given, offers)
    settings: dict[Settings, None] = {}
    for agent, offer in offers.items():
        # A learner gets rows only for the settings that it has.
        its_rates = rates if offer.has_rates else {}
        its_own = {name: values for name, values in given.items() if offer.has(name)}
        count = len(sights) * prod(map(len, (*its_rates.values(), *its_own.values())))
        limits.require_within(len(settings) + count, limits.SETTINGS, "settings", "list fewer values")
        for sight, chosen, own in product(sights, _combinations(its_rates), _combinations(its_own)):
            settings[offer.settings(maze, agent, own, sight=sight, **chosen, **fixed)] = None
    longest = max(each.runs or default_runs(maze) for each in settings)
    plan = SweepPlan(
        settings=list(settings),
        seeds=seeds,
        part_sizes=[_part_size(maze, each, seeds) for each in settings],
        curve_seeds=min(seeds, _CURVE_SEEDS),
        curve_runs=_sample(longest),
        optimum=solve_exactly(maze).optimum,
    )
    hint = "use fewer settings, seeds or runs"
    limits.require_within(len(settings) * seeds, limits.TRAININGS, "trainings", hint)
    points = len(settings) * plan.curve_seeds * len(plan.curve_runs)
    limits.require_within(points, limits.CURVE_POINTS, "points on the reward curves", hint)
    limits.require_within(
        sum(ceil(seeds / size) for size in plan.part_sizes), limits.SWEEP_PARTS, "parts", hint
    )
    return plan


def _combinations[T](lists: Mapping[str, Sequence[T]]) -> list[dict[str, T]]:
    return [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]


def _part_size(maze: Maze, settings: Settings, seeds: int) -> int:
    runs = settings.runs or default_runs(maze)
    if is_compiled(maze, settings):
        planning_steps = int(dict(settings.extra).get("planning_steps") or 0)
        work = runs * max(1, planning_steps // _PLANNING_STEPS_A_STEP)
        return max(1, min(_COMPILED_RUNS_A_PART // work, _COMPILED_SEEDS_A_PART))
    return max(1, min(_STEPPED_RUNS_A_PART // runs, _STEPPED_SEEDS_A_PART), seeds // _MOST_STEPPED_PARTS)


def _sample(runs: int) -> list[int]:
    """Every episode of a short training. Of a long one, every early one and ever fewer late ones."""
    dense = min(runs, _CURVE_RUNS if runs <= _CURVE_RUNS else _CURVE_RUNS // 2)
    return sorted(
        {*range(1, dense + 1), *np.geomspace(dense, runs, _CURVE_RUNS // 2).round().astype(int).tolist()}
    )
