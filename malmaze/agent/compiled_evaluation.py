"""What the greedy policy of a Q-table is worth, in a form that numba compiles. It must agree with `evaluate`.

This is policy evaluation, forwards in time: the probability of being in each cell is carried from step to
step, and each step adds its expected reward. A policy that walks in circles would keep that going until the
cut-off, so a search of the states that it can meet first asks whether it reaches a goal at all.

A state's `time` is 0 at the start, and then goes round from 1 to the zombies' period. Without zombies it
stays 0.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from ..missions.model.movement import GOAL, ZOMBIE
from ..missions.model.value_iteration import NEGLIGIBLE
from .flat_maze import ENDINGS, FlatMaze
from .primitives import greedy, nth_bit

_WON, _CAUGHT = -ENDINGS.index(GOAL), -ENDINGS.index(ZOMBIE)
_inlined = register_jitable(forceinline=True, error_model="numpy", _nrt=False)


class Workspace(NamedTuple):
    """The compiled loop cannot allocate. `seen` and `arriving` are all zero between two policies."""

    seen: np.ndarray  # by time * cells + cell
    queue: np.ndarray  # the states that have been seen
    occupied: np.ndarray  # the cells in which a run can be before this step
    chances: np.ndarray  # of each of those
    reached: np.ndarray  # the cells in which it can be after this step
    arriving: np.ndarray  # by cell: the chance of that


def new_workspace(cells: int, period: int) -> Workspace:
    states = cells * (period + 1)
    return Workspace(
        seen=np.zeros(states, bool),
        queue=np.empty(states, np.int64),
        occupied=np.empty(cells, np.int64),
        chances=np.empty(cells),
        reached=np.empty(cells, np.int64),
        arriving=np.zeros(cells),
    )


@register_jitable(error_model="numpy", _nrt=False)  # inlined, it would slow down every step of the training
def policy_reward(maze: FlatMaze, table: Any, lane: Any, actions: int, space: Workspace) -> float:
    """The expected reward of a lane's greedy policy, or NaN if it reaches no goal."""
    reward = np.nan
    if _can_reach_goal(maze, table, lane, actions, space):
        reward = _expected_reward(maze, table, lane, actions, space)
    return reward


@_inlined
def _can_reach_goal(maze: FlatMaze, table: Any, lane: Any, actions: int, space: Workspace) -> bool:
    """Breadth-first search, without regard to the cut-off."""
    for cell in range(maze.starts):
        space.seen[cell], space.queue[cell] = True, cell
    done, queued, found = 0, maze.starts, False
    while done < queued and not found:
        time, cell = divmod(space.queue[done], maze.cells)
        done += 1
        action = _best_action(maze, table, lane, actions, cell, time)
        for mishap in range(2 if maze.mishap_chances[action] else 1):
            target, _ = _outcome(maze, actions, cell, time, action, mishap)
            state = _next_time(maze, time) * maze.cells + target
            if target == _WON:
                found = True
            elif target >= 0 and not space.seen[state]:
                space.seen[state], space.queue[queued] = True, state
                queued += 1
    for index in range(queued):
        space.seen[space.queue[index]] = False
    return found


@_inlined
def _expected_reward(maze: FlatMaze, table: Any, lane: Any, actions: int, space: Workspace) -> float:
    for cell in range(maze.starts):
        space.occupied[cell], space.chances[cell] = cell, 1 / maze.starts
    occupied, time, expected, has_route = maze.starts, 0, 0.0, False
    for step in range(1, maze.max_steps + 1):
        reached = 0
        for index in range(occupied):
            cell = space.occupied[index]
            action = _best_action(maze, table, lane, actions, cell, time)
            risk = maze.mishap_chances[action]
            for mishap in range(2 if risk else 1):
                chance = space.chances[index] * (risk if mishap else 1 - risk)
                target, reward = _outcome(maze, actions, cell, time, action, mishap)
                if target == _WON:
                    has_route = True
                elif target >= 0 and step == maze.max_steps:
                    reward += maze.cut_off_reward
                elif target >= 0 and chance > 0:
                    if not space.arriving[target]:
                        space.reached[reached] = target
                        reached += 1
                    space.arriving[target] += chance
                expected += chance * reward
        occupied, time = 0, _next_time(maze, time)
        for index in range(reached):
            cell = space.reached[index]
            if space.arriving[cell] > NEGLIGIBLE:
                space.occupied[occupied], space.chances[occupied] = cell, space.arriving[cell]
                occupied += 1
            space.arriving[cell] = 0.0
        if not occupied:
            break
    return expected if has_route else np.nan


@_inlined
def _best_action(maze: FlatMaze, table: Any, lane: Any, actions: int, cell: int, time: int) -> int:
    """The first of the best, as in `QLearner.best_action`."""
    row = table.row_of[lane.first_state + maze.scenes[time] * maze.cells + cell]
    _, ties = greedy(table.values, row * actions, actions) if row else greedy(maze.first_values, 0, actions)
    return nth_bit(ties, 0)


@_inlined
def _outcome(
    maze: FlatMaze, actions: int, cell: int, time: int, action: int, mishap: int
) -> tuple[int, float]:
    """A cell, or an ending as in `FlatMaze.targets`, and the reward."""
    entry = (cell * actions + action) * 2 + mishap
    target, reward = maze.targets[entry], maze.rewards[entry]
    phase = 0 if time == maze.period else time
    if maze.period and target >= 0 and maze.deadly[maze.guard_rows[target] + phase]:
        return _CAUGHT, reward + maze.zombie_reward
    return target, reward


@_inlined
def _next_time(maze: FlatMaze, time: int) -> int:
    return time + 1 if time < maze.period else min(1, maze.period)
