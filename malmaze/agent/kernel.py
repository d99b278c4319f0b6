"""The tabular learners as a numba loop over flat tables. It plays exactly the runs that `play_runs` would.

Each step of a training waits for the one before it. So several seeds are trained side by side, a step each in
turn, and the processor overlaps them. The place of one seed is called a lane.
"""

from contextlib import suppress
from functools import cache
from inspect import getfile, getmodule, isfunction
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numba import int64, njit, uint32, uint64
from numba.extending import register_jitable

from ..missions.model.rng import LEARNER, WORLD, next_random, random_word, scramble, seeded, uniform
from ..missions.model.rules import FULL_LIFE
from ..missions.model.step import (
    TIMED_OUT,
    close_step,
    has_enough_items,
    history_number,
    life_and_prizes,
    take_step,
)
from ..missions.model.value_iteration import NEGLIGIBLE
from . import compiled_primitives, update_rules
from .compiled_evaluation import Workspace, policy_reward
from .flat_maze import Layout
from .primitives import greedy
from .q_learning import Rule
from .update_rules import TERMINAL, UNDECIDED, Rates, epsilon_greedy, next_epsilon, threshold_for

_inlined = register_jitable(forceinline=True, error_model="numpy", _nrt=False)
for _function in (
    random_word,
    next_random,
    scramble,
    seeded,
    uniform,
    *(each for each in vars(update_rules).values() if isfunction(each) and getmodule(each) is update_rules),
    take_step,
    close_step,
    has_enough_items,
    history_number,
    life_and_prizes,
):
    _inlined(_function)

_SMALL_NUMBERS = ("trial", "run", "runs_done", "life", "step", "phase", "next_action", "listed")
_NUMBERS = ("cell", "collected", "row", "rng", "world_rng", "threshold")
_TABLE_PLACES = ("first_state", "first_row", "last_row", "first_slot")
LANE = np.dtype(  # 128 bytes: two cache lines, and a power of two to index by
    [(name, np.int32) for name in _SMALL_NUMBERS]
    + [(name, np.int64) for name in _NUMBERS + _TABLE_PLACES]
    + [("total", float), ("epsilon", float)]
)


class QTables(NamedTuple):
    """The Q-tables of all lanes. Rows are handed out as states are met, and row 0 has the initial values."""

    lanes: np.ndarray
    row_of: np.ndarray  # where a row begins in `values`, by the lane's first state + a state of the Layout
    states: np.ndarray  # by row
    values: np.ndarray  # the rows, end to end
    slots: np.ndarray  # the rule's list, from the lane's first slot on


class Log(NamedTuple):
    """By seed, then run."""

    rewards: np.ndarray
    endings: np.ndarray
    steps: np.ndarray
    starts: np.ndarray
    moves: np.ndarray  # of a single lane: the moves of the FlatMaze, end to end
    policy_rewards: np.ndarray  # by seed, unless moves are kept; NaN without a route


@_inlined
def _index(number: int) -> int:
    """The same number, for which the compiler drops the check for a negative index."""
    return int64(uint32(number))  # type: ignore[no-any-return]


@_inlined
def _row_for(table: QTables, lane: Any, state: int, width: int) -> int:
    state += lane.first_state
    row: int = table.row_of[uint64(state)]
    if not row:
        lane.last_row += 1
        row = table.row_of[uint64(state)] = lane.last_row * width
        table.states[uint64(lane.last_row)] = state
        for column in range(width):
            table.values[uint64(row + column)] = table.values[column]
    return _index(row)


@_inlined
def _begin_seed(table: QTables, lane: Any, trial: int, seed: int, epsilon: float) -> None:
    for row in range(lane.first_row + 1, lane.last_row + 1):
        table.row_of[table.states[row]] = 0
    lane.trial, lane.run, lane.runs_done, lane.last_row, lane.epsilon = trial, 0, 0, lane.first_row, epsilon
    lane.listed = 0
    lane.world_rng, lane.rng = seeded(seed, WORLD), seeded(seed, LEARNER)


@_inlined
def _begin_run(layout: Layout, table: QTables, log: Log, lane: Any, width: int) -> None:
    lane.cell, lane.step, lane.phase, lane.total = 0, 0, 0, 0.0
    lane.life, lane.collected, lane.next_action = FULL_LIFE, 0, UNDECIDED
    if layout.maze.starts > 1:
        lane.world_rng = next_random(lane.world_rng)
        lane.cell = int(uniform(lane.world_rng) * layout.maze.starts)
    log.starts[uint64(lane.trial), uint64(lane.run)] = lane.cell
    lane.row, lane.threshold = _row_for(table, lane, lane.cell, width), threshold_for(lane.epsilon)


@cache
def kernel_for(
    rule: Rule, actions: int, variants: int, has_zombies: bool, has_history: bool, keeps_moves: bool
) -> Any:
    """The loop for one shape of work. Constants let the compiler drop the rules that are not in play."""
    # numba keys its cache on this file and on the closure, and would miss a change to what is inlined.
    inlined = (next_random, update_rules, greedy, compiled_primitives, Layout, take_step, policy_reward)
    sources = [Path(getfile(each)).read_bytes() for each in inlined]
    edition = crc32(b"".join(sources) + repr((NEGLIGIBLE, FULL_LIFE)).encode())
    update, width = rule.update, actions * (rule.estimates + rule.notes)

    @njit(nogil=True, error_model="numpy", _nrt=False)
    def train(
        layout: Layout,
        rates: Rates,
        table: QTables,
        log: Log,
        space: Workspace,
        first_seed: int,
        fresh: bool,
    ) -> None:
        """Fill the log as far as its room for moves allows. Unless fresh, the lanes go on learning."""
        maze = layout.maze
        assert edition >= 0
        # From these the compiler learns which parts of `take_step` it can drop.
        assert maze.moves == actions * variants
        assert (maze.period != 0) == has_zombies
        assert maze.has_history == has_history
        values, lanes, (seeds, runs) = table.values, table.lanes, log.rewards.shape
        busy = next_trial = len(lanes)
        for trial in range(busy):
            if fresh:
                _begin_seed(table, lanes[trial], trial, first_seed + trial, rates.epsilon)
            lanes[trial].run = 0
            _begin_run(layout, table, log, lanes[trial], width)
        index = written = 0
        while True:
            if not index:
                index = busy
            index -= 1
            lane = lanes[uint64(index)]
            row, action, step = _index(lane.row), lane.next_action, lane.step + 1
            if action == UNDECIDED:
                action = epsilon_greedy(values, lane, actions, row)
            action = _index(action)
            move = variants * action
            if variants > 1:
                chance, rng = maze.mishap_chances[uint64(action)], next_random(lane.world_rng)
                move += uniform(rng) < chance
                lane.world_rng = rng if chance > 0 else lane.world_rng
            if keeps_moves:
                log.moves[written], written = move, written + 1
            # An index without a sign saves a check for a negative one.
            ending, cell, life, collected, reward = take_step(
                maze, uint32(lane.cell), lane.life, lane.collected, uint32(move), step - 1, uint32(lane.phase)
            )
            following = TERMINAL
            if not ending or ending == TIMED_OUT:
                state = lane.cell = cell
                if has_history:
                    lane.life, lane.collected = life, collected
                    state += history_number(maze, life, collected) * maze.cells
                if has_zombies:
                    state += layout.scenes[uint64(lane.phase + 1)] * layout.places
                    lane.phase = 0 if lane.phase + 1 == maze.period else lane.phase + 1
                lane.row = following = _row_for(table, lane, state, width)
            update(table, lane, rates, actions, row, action, reward, following)
            lane.step, lane.total = step, lane.total + reward
            if not ending:
                continue

            where = uint64(lane.trial), uint64(lane.run)
            log.rewards[where], log.endings[where], log.steps[where] = lane.total, ending, step
            lane.run, lane.runs_done = lane.run + 1, lane.runs_done + 1
            lane.epsilon = next_epsilon(lane.epsilon, lane.runs_done, rates)
            if lane.run == runs or (keeps_moves and written + maze.max_steps > len(log.moves)):
                if not keeps_moves:
                    log.policy_rewards[lane.trial] = policy_reward(layout, table, lane, actions, space)
                if next_trial == seeds:
                    busy -= 1
                    if not busy:
                        return
                    lanes[index] = lanes[busy]
                    continue
                _begin_seed(table, lane, next_trial, first_seed + next_trial, rates.epsilon)
                next_trial += 1
            _begin_run(layout, table, log, lane, width)

    with suppress(RuntimeError):  # no folder can be written, as in a read-only container
        train.enable_caching()
    return train
