"""q and sarsa as a numba loop over a maze's tables. It plays exactly the runs that `play_runs` would."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import njit, uint64
from numba.extending import intrinsic, overload, register_jitable

from ..missions.dice import LEARNER, WORLD, roll, scramble, seeded, uniform
from ..missions.movement import ZOMBIE
from .tables import ENDINGS, Tables
from .update_rules import choose, count_bits, greedy, next_epsilon, updated

_CAUGHT = ENDINGS.index(ZOMBIE)

for _function in (roll, scramble, seeded, uniform, choose, greedy, next_epsilon, updated):
    register_jitable(forceinline=True, error_model="numpy", _nrt=False)(_function)


@intrinsic
def _popcount(_: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


overload(count_bits)(lambda bits: lambda bits: _popcount(bits))


class Learning(NamedTuple):
    epsilon: float
    alpha: float
    gamma: float
    epsilon_decay: float
    decay_after: int


class Table(NamedTuple):
    """A Q-table whose rows are handed out as states are met. Row 0 stands for a state not yet met."""

    row_of: np.ndarray  # by scene * cells + cell
    states: np.ndarray  # by row
    values: np.ndarray  # by row * actions + action
    best: np.ndarray  # by row
    ties: np.ndarray  # by row
    counters: np.ndarray  # rows in use, runs done, the world's dice, the learner's dice
    epsilon: np.ndarray


class Log(NamedTuple):
    """By seed, then run."""

    rewards: np.ndarray
    endings: np.ndarray
    steps: np.ndarray
    starts: np.ndarray
    moves: np.ndarray  # action * 2 + mishap, end to end; empty if they are not wanted


@cache
def kernel_for(actions: int, on_policy: bool, is_plain: bool) -> Any:
    """The loop for one shape of work. Constants let the compiler unroll rows and drop unused rules.

    A plain maze has no zombies and no chance.
    """

    @njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
    def train(maze: Tables, learning: Learning, table: Table, log: Log, first_seed: int, fresh: bool) -> int:
        """Fill the log and return its number of runs, which is fewer if its room for moves runs out."""
        row_of, values, best, ties = table.row_of, table.values, table.best, table.ties
        first_best, first_ties = greedy(maze.first_values, 0, actions)
        seeds, runs = log.rewards.shape
        rows, runs_done, world_dice, dice = table.counters
        epsilon, written, run = table.epsilon[0], 0, 0
        for trial in range(seeds):
            if fresh:
                for row in range(1, rows + 1):
                    row_of[table.states[row]] = 0
                rows, runs_done, epsilon = 0, 0, learning.epsilon
                world_dice, dice = seeded(first_seed + trial, WORLD), seeded(first_seed + trial, LEARNER)
            run = 0
            while run < runs and not 0 < len(log.moves) < written + maze.max_steps:
                cell = 0
                if maze.starts > 1:
                    world_dice = roll(world_dice)
                    cell = int(uniform(world_dice) * maze.starts)
                log.starts[trial, run] = cell
                state, step, phase, total, reward, ending = cell, 0, 0, 0.0, 0.0, 0
                row, action = 0, 0
                # Each turn arrives in a state, learns from the step that led there, and takes the next.
                while True:
                    future, next_row, next_action = 0.0, 0, 0
                    if not ending:
                        next_row = row_of[uint64(state)]
                        if not next_row:
                            rows += 1
                            next_row = row_of[uint64(state)] = rows
                            table.states[rows], best[rows], ties[rows] = state, first_best, first_ties
                            for each in range(actions):
                                values[uint64(rows * actions + each)] = maze.first_values[each]
                        future = best[uint64(next_row)]
                        if on_policy:
                            dice = roll(dice)
                            next_action = choose(ties[uint64(next_row)], actions, epsilon, uniform(dice))
                            future = values[uint64(next_row * actions + next_action)]
                    if step:
                        slot = uint64(row * actions + action)
                        values[slot] = updated(values[slot], reward, future, learning.alpha, learning.gamma)
                        best[uint64(row)], ties[uint64(row)] = greedy(values, row * actions, actions)
                    if ending or step == maze.max_steps:
                        break
                    if not on_policy:
                        dice = roll(dice)
                        next_action = choose(ties[uint64(next_row)], actions, epsilon, uniform(dice))
                    row, action, mishap = next_row, next_action, 0
                    if not is_plain and maze.mishap_chances[uint64(action)] > 0:
                        world_dice = roll(world_dice)
                        mishap = uniform(world_dice) < maze.mishap_chances[uint64(action)]
                    if len(log.moves):
                        log.moves[written] = action * 2 + mishap
                        written += 1
                    entry = uint64((cell * actions + action) * 2 + mishap)
                    state = cell = maze.targets[entry]
                    reward = maze.rewards[entry]
                    if cell < 0:
                        ending = -cell
                    elif not is_plain and maze.period:
                        if maze.deadly[uint64(maze.guard_rows[uint64(cell)] + phase)]:
                            ending, reward = _CAUGHT, reward + maze.zombie_reward
                        state += maze.scenes[uint64(phase + 1)] * maze.cells
                        phase = 0 if phase + 1 == maze.period else phase + 1
                    step += 1
                    if step == maze.max_steps and not ending:
                        reward += maze.cut_off_reward
                    total += reward
                log.rewards[trial, run], log.endings[trial, run], log.steps[trial, run] = total, ending, step
                run, runs_done = run + 1, runs_done + 1
                epsilon = next_epsilon(epsilon, runs_done, learning.epsilon_decay, learning.decay_after)
        counters = table.counters
        counters[0], counters[1], counters[2], counters[3] = rows, runs_done, world_dice, dice
        table.epsilon[0] = epsilon
        return run

    return train
