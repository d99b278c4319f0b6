"""What the greedy policy of a Q-table is worth, in a form that numba compiles. It must agree with `evaluate`.

This is policy evaluation, forwards in time: the probability of being in each place is carried from step to
step, and each step adds its expected reward. A policy that walks in circles would keep that going until the
cut-off, so a search of the states that it can meet first asks whether it reaches a goal at all.

A place is a cell with the agent's life and prizes. A state's `time` is 0 at the start, and then goes round
from 1 to the zombies' period. Without zombies it stays 0. Constants are passed on as `int64`, or numba would
compile the function that takes them once more.
"""

from typing import Any

import numpy as np
from numba import int64

from ..missions.model.step import ANY_STEP, WON, FlatMaze, history_number, life_and_prizes, take_step
from ..missions.model.value_iteration import NEGLIGIBLE
from .compiling import called, inlined
from .flat_maze import Layout
from .kernel_tables import Workspace
from .primitives import greedy, nth_bit


@called  # inlined, it would slow down every step of the training
def policy_reward(layout: Layout, table: Any, lane: Any, actions: int, space: Workspace) -> float:
    """The expected reward of a lane's greedy policy, or NaN if it never finishes."""
    reward = np.nan
    if layout.maze.success != WON or _can_reach_goal(layout, table, lane, actions, space):
        reward = _expected_reward(layout, table, lane, actions, space)
    return reward


@inlined
def _can_reach_goal(layout: Layout, table: Any, lane: Any, actions: int, space: Workspace) -> bool:
    """Breadth-first search, without regard to the cut-off."""
    maze = layout.maze
    for cell in range(maze.starts):
        space.seen[cell], space.queue[cell] = True, cell
    done, queued, found = 0, maze.starts, False
    while done < queued and not found:
        time, place = divmod(space.queue[done], layout.places)
        done += 1
        action = _best_action(layout, table, lane, actions, place, time)
        for mishap in range(2 if maze.mishap_chances[action] else 1):
            ending, target, _ = _outcome(maze, place, action * maze.variants + mishap, int64(ANY_STEP), time)
            state = _next_time(maze, time) * layout.places + target
            if ending == WON:
                found = True
            elif not ending and not space.seen[state]:
                space.seen[state], space.queue[queued] = True, state
                queued += 1
    for index in range(queued):
        space.seen[space.queue[index]] = False
    return found


@inlined
def _expected_reward(layout: Layout, table: Any, lane: Any, actions: int, space: Workspace) -> float:
    maze = layout.maze
    for cell in range(maze.starts):
        space.occupied[cell], space.chances[cell] = cell, 1 / maze.starts
    occupied, time, expected, has_route = maze.starts, int64(0), 0.0, False
    for step in range(maze.max_steps):
        reached = 0
        for index in range(occupied):
            place = space.occupied[index]
            action = _best_action(layout, table, lane, actions, place, time)
            risk = maze.mishap_chances[action]
            for mishap in range(2 if risk else 1):
                chance = space.chances[index] * (risk if mishap else 1 - risk)
                ending, target, reward = _outcome(maze, place, action * maze.variants + mishap, step, time)
                if ending == maze.success:
                    has_route = True
                elif not ending and chance > 0:
                    if not space.arriving[target]:
                        space.reached[reached] = target
                        reached += 1
                    space.arriving[target] += chance
                expected += chance * reward
        occupied, time = 0, _next_time(maze, time)
        for index in range(reached):
            place = space.reached[index]
            if space.arriving[place] > NEGLIGIBLE:
                space.occupied[occupied], space.chances[occupied] = place, space.arriving[place]
                occupied += 1
            space.arriving[place] = 0.0
        if not occupied:
            break
    return expected if has_route else np.nan


@inlined
def _best_action(layout: Layout, table: Any, lane: Any, actions: int, place: int, time: int) -> int:
    """The first of the best, as in `TabularLearner.best_action`."""
    row = table.row_of[lane.first_state + layout.scenes[time] * layout.places + place]
    _, ties = greedy(table.values, row, actions)
    return nth_bit(ties, 0, actions)


@inlined
def _outcome(maze: FlatMaze, place: int, move: int, step: int, time: int) -> tuple[int, int, float]:
    """The ending, the next place and the reward."""
    history, cell = divmod(place, maze.cells) if maze.has_history else (0, place)
    life, collected = life_and_prizes(maze, history)
    phase = int64(0 if time == maze.period else time)
    ending, cell, life, collected, reward = take_step(maze, cell, life, collected, move, step, phase)
    if maze.has_history:
        cell += history_number(maze, life, collected) * maze.cells
    return ending, cell, reward


@inlined
def _next_time(maze: FlatMaze, time: int) -> int:
    return time + 1 if time < maze.period else min(1, maze.period)
