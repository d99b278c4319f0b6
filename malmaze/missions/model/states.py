"""Life and prizes folded into the cells, for methods that know only cells, such as value iteration."""

from typing import NamedTuple

import numpy as np

from .. import limits
from .decision_process import Model
from .patrols import Patrols
from .rules import FULL_LIFE
from .step import ANY_STEP, WON, flatten, for_python, take_step
from .transitions import ENDED


class State(NamedTuple):
    cell: int
    life: int
    collected: int


START = State(0, FULL_LIFE, 0)


def unfold(model: Model) -> tuple[Model, list[State]]:
    """A model without history whose cells are the states that an episode can reach, and those states."""
    maze = for_python(flatten(model._replace(patrols=Patrols())))
    move_for = {variant.motion: move for move, variant in enumerate(model.rules.variants)}
    states, numbers = [START], {START: 0}
    targets, payoffs, wins = [], [], []
    for cell, life, collected in states:
        hint = "under chance, each life and each set of prizes counts as a state of its own"
        limits.require_within(len(states), limits.UNFOLDED_STATES, "states to plan for", hint)
        for move in move_for.values():
            ending, *after, reward = take_step(maze, cell, life, collected, move, ANY_STEP, 0)
            target = ENDED
            if not ending:
                target = numbers.setdefault(state := State._make(after), len(states))
                if target == len(states):
                    states.append(state)
            targets.append(target)
            payoffs.append(reward + maze.costs[move])
            wins.append(ending == WON)

    def by_motion(values: list[int] | list[float] | list[bool], unused: float) -> np.ndarray:
        table = np.full((len(model.targets), len(states)), unused)
        table[list(move_for)] = np.reshape(values, (len(states), -1)).T
        return table

    positions = [model.positions[state.cell] for state in states] if model.positions else ()
    tables = by_motion(targets, ENDED), by_motion(payoffs, 0.0), by_motion(wins, False)
    return Model(model.rules, positions, model.patrols, *tables), states
