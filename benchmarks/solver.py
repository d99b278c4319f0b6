"""The exact solver's time on open fields with prizes, and on slopes where falls add up."""

import random
from time import process_time

import numpy as np
from tables import header, row

from malmaze.missions.model.actions import DEFAULT_COSTS, MOTIONS, action_names, build_actions
from malmaze.missions.model.decision_process import Model
from malmaze.missions.model.patrols import Patrols
from malmaze.missions.model.route_planner import plan_route
from malmaze.missions.model.rules import Rules

WALKS = build_actions(action_names(["walk"]), DEFAULT_COSTS, 0.0, 0.0)


def field(side, amounts=(), max_steps=10_000, reach=0, falls=0.0, goals=1):
    """From corner to corner. A prize is had from `reach` cells away, and a share of the moves hurts."""
    rng = random.Random(0)
    xs, zs = np.divmod(np.arange(side * side), side)
    targets = np.array(
        [(xs + way.dx).clip(0, side - 1) * side + (zs + way.dz).clip(0, side - 1) for way in MOTIONS]
    )
    prizes = {}
    for prize, cell in enumerate(rng.sample(range(1, side * side - 1), len(amounts))):
        is_near = np.maximum(abs(xs - xs[cell]), abs(zs - zs[cell])) <= reach
        for motion, origin in np.argwhere(is_near[targets]).tolist():
            prizes.setdefault((motion, origin), []).append(prize)
    wins = (targets == side * side - 1) & bool(goals)
    damage = (np.random.default_rng(0).random(targets.shape) < falls).astype(np.int8) if falls else None
    rules = Rules(WALKS, max_steps, goals, 100, (), (), 0, 0, False, True, False, prizes=tuple(amounts))
    return Model(rules, (), Patrols(), np.where(wins, -1, targets), 100.0 * wins, wins, damage, prizes)


if __name__ == "__main__":
    cases = {
        "1000 × 1000": lambda: field(1000),
        "256 × 256, one move in five hurts": lambda: field(256, falls=0.2),
        "16 prizes": lambda: field(40, [50] * 16),
        "16 prizes, too few steps for all": lambda: field(40, range(20, 52, 2), max_steps=100),
        "16 items, picked up from next door": lambda: field(40, [50] * 16, reach=1),
        "16 items and a clock": lambda: field(40, [50] * 16, max_steps=100, reach=1, goals=0),
        "8 prizes and 8 wide penalties": lambda: field(12, [50] * 8 + [-3] * 8, reach=1),
        "16 wide penalties": lambda: field(12, [-3] * 16, reach=1),
        "200 prizes": lambda: field(60, [10] * 200),
    }
    header("Field", "Seconds", "Exact", "Steps")
    for name, make in cases.items():
        model, start = make(), process_time()
        route, is_exact, _ = plan_route(model)
        row(name, f"{process_time() - start:.1f}", "yes" if is_exact else "no", str(len(route.legs)))
