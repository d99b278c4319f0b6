"""The policy with the best expected reward, by backward induction over the steps of an episode.

The exact solver applies it to the true maze, and the explorer to what it has learned. It knows only
cells and steps, so a model with life or prizes goes through `states.unfold` first.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .. import limits
from .decision_process import Model
from .step import GOES_ON, WON, close_step
from .transitions import ENDED

NEGLIGIBLE = 1e-13  # a probability
_HURRY = 1e-9  # charged for every step, so that free waiting never ties with going on
# Where giving up pays best, the goal is given ever larger bonuses until the policy tries for it.
_FIRST_BONUS, _BONUS_GROWTH, _LAST_BONUS = 100.0, 4, 1e12
_ROUNDING = 1e-14  # the share of a value that a step's sums may get wrong


class Policy(NamedTuple):
    values: np.ndarray  # by cell, with all steps left
    goal_bonus: float  # how far the goal reward was raised so that giving up does not pay
    layers: list[np.ndarray]  # each cell's action, by steps left; earlier steps repeat the last `period`
    period: int
    max_steps: int

    @property
    def value(self) -> float:
        return float(self.values[0])

    def layer(self, step: int) -> np.ndarray:
        left = self.max_steps - 1 - step
        beyond = left - len(self.layers)
        return self.layers[left if beyond < 0 else beyond % self.period - self.period]

    def action(self, cell: int, step: int) -> int:
        return int(self.layer(step)[cell])


def best_policy(model: Model) -> Policy:
    """The best policy that tries for a goal, whatever the goal pays."""
    policy = induce(model, 0.0)
    bonus = max(_FIRST_BONUS, abs(policy.value))
    could_win = model.rules.ends_by_clock or model.wins.any()
    while could_win and bonus < _LAST_BONUS and not can_win(model, policy):
        policy = induce(model, bonus)
        bonus *= _BONUS_GROWTH
    return policy


def enough_bonus(model: Model, policy: Policy) -> float:
    """How far the goal reward must rise for a policy that was made with a bonus to beat giving up."""
    wins = sum(_chances_of_success(model, policy))
    return policy.goal_bonus - (policy.value - induce(model, 0.0).value) / max(wins, NEGLIGIBLE)


def motions_made(model: Model, policy: Policy) -> Iterator[tuple[int, int, int, float]]:
    """Each step, cell and motion that following the policy leads to, with its probability."""
    chances = {0: 1.0}
    for step in range(policy.max_steps):
        following: dict[int, float] = defaultdict(float)
        for cell, chance in chances.items():
            for variant in model.rules.actions[policy.action(cell, step)].variants:
                yield step, cell, variant.motion, chance * variant.chance
                target = int(model.targets[variant.motion, cell])
                if _survives(model, target, step):
                    following[target] += chance * variant.chance
        chances = {cell: chance for cell, chance in following.items() if chance > NEGLIGIBLE}
        if not chances:
            return


def can_win(model: Model, policy: Policy) -> bool:
    return any(_chances_of_success(model, policy))


def _chances_of_success(model: Model, policy: Policy) -> Iterator[float]:
    last_step = policy.max_steps - 1 if model.rules.ends_by_clock else None
    for step, cell, motion, chance in motions_made(model, policy):
        outlasts = step == last_step and _survives(model, model.targets[motion, cell], step)
        if outlasts or model.wins[motion, cell]:
            yield chance


def _survives(model: Model, target: int, step: int) -> bool:
    patrols = model.patrols
    return target != ENDED and not (patrols.laps and patrols.catches(model.positions[target], step))


def induce(model: Model, goal_bonus: float, final_values: np.ndarray | None = None) -> Policy:
    """The best policy if a goal pays this much more. `final_values` stand in for the cut-off's reward."""
    layers: list[np.ndarray] = []
    for _, worth in backward_steps(model, goal_bonus, final_values):
        layers.append(worth.argmax(axis=0).astype(np.int8))
        planned = len(layers) * model.cells
        limits.require_within(planned, limits.PLANNED_STATES, "cells times steps to plan", "lower max_steps")
    return Policy(worth.max(axis=0), goal_bonus, layers, model.patrols.period, model.rules.max_steps)


def backward_steps(
    model: Model, goal_bonus: float, final_values: np.ndarray | None = None, policy: Policy | None = None
) -> Iterator[tuple[int, np.ndarray]]:
    """Each step, from the last one back, with its action values by action, then cell.

    They are the values of going on by `policy`, or else in the best way. Once they repeat with the zombies'
    period, the steps stop: every earlier step has the values of the last one given in its phase.
    """
    rules, period, cells = model.rules, model.patrols.period, np.arange(model.cells)
    chances = np.zeros((len(rules.actions), len(model.targets)))
    costs = np.full((len(rules.actions), 1), _HURRY)
    for row, action in enumerate(rules.actions):
        for variant in action.variants:
            chances[row, variant.motion] = variant.chance
            costs[row] += variant.chance * variant.cost
    rewards = chances @ (model.payoffs + goal_bonus * model.wins) - costs
    motions = np.flatnonzero(chances.any(axis=0)) if rules.has_chance else chances.argmax(axis=1)
    chances, targets = chances[:, motions], model.targets[motions]
    guarded, lengths, phases = np.array(model.guards(), dtype=np.int64).reshape(-1, 3).T
    # A cell with no way to any ending loses more with every step left, so it never settles.
    can_end = _can_end(targets, guarded) | rules.ends_by_clock

    # `values` is what arriving in each cell is worth, and ENDED indexes its last entry.
    values = np.zeros(len(cells) + 1)
    if final_values is None:
        outlasting_bonus = goal_bonus if rules.ends_by_clock else 0.0
        _, values[:-1] = close_step(rules, GOES_ON, outlasting_bonus, is_caught=False, is_last=True)
    else:
        values[:-1] = final_values
    a_period_later = values.copy()
    fewest_steps = len(policy.layers) if policy else period
    settled = False
    for step in range(rules.max_steps - 1, -1, -1):
        is_last = step + 1 == rules.max_steps and final_values is None
        _, values[ENDED] = close_step(rules, WON, 0.0, is_caught=False, is_last=is_last)
        _, if_caught = close_step(rules, GOES_ON, 0.0, is_caught=True, is_last=is_last)
        values[guarded[step % lengths == phases]] = if_caught
        worth = chances @ values.take(targets) if rules.has_chance else values.take(targets)
        worth += rewards
        yield step, worth
        values[:-1] = worth[policy.layer(step), cells] if policy else worth.max(axis=0)
        if step % period == 0:
            if settled:
                return
            change = np.abs(values - a_period_later)[:-1][can_end].max(initial=0)
            is_steady = change < 2 * _HURRY * period + _ROUNDING * goal_bonus
            settled = is_steady and rules.max_steps - step > fewest_steps
            a_period_later = values.copy()


def _can_end(targets: np.ndarray, guarded: np.ndarray) -> np.ndarray:
    able = np.zeros(targets.shape[1] + 1, dtype=bool)
    able[ENDED] = able[guarded] = True
    while (more := able[targets].any(axis=0) & ~able[:-1]).any():
        able[:-1] |= more
    return able[:-1]
