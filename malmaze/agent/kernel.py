"""The tabular learners as a numba loop over flat tables. It plays exactly the runs that `play_runs` would.

Each step of a training waits for the one before it. So several seeds are trained side by side, a step each in
turn, and the processor overlaps them. The place of one seed is called a lane.
"""

from inspect import getmodule, isfunction
from typing import Any

from numba import int64, uint32, uint64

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
from . import compiled_primitives, update_rules  # noqa: F401 - the first gives numba the primitives
from .compiled_evaluation import policy_reward
from .compiling import inlined
from .flat_maze import Layout
from .kernel_tables import Log, QTables
from .q_learning import Rule
from .update_rules import TERMINAL, UNDECIDED, epsilon_greedy, next_epsilon, threshold_for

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
    inlined(_function)  # type: ignore[type-var]


@inlined
def _index(number: int) -> int:
    """The same number, for which the compiler drops the check for a negative index."""
    return int64(uint32(number))  # type: ignore[no-any-return]


@inlined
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


@inlined
def _begin_seed(table: QTables, lane: Any, trial: int, seed: int, epsilon: float) -> None:
    for row in range(lane.first_row + 1, lane.last_row + 1):
        table.row_of[table.states[row]] = 0
    lane.trial, lane.run, lane.runs_done, lane.last_row, lane.epsilon = trial, 0, 0, lane.first_row, epsilon
    lane.listed = 0
    lane.world_rng, lane.rng = seeded(seed, WORLD), seeded(seed, LEARNER)


@inlined
def _begin_run(layout: Layout, table: QTables, log: Log, lane: Any, width: int) -> None:
    lane.cell, lane.step, lane.phase, lane.total = 0, 0, 0, 0.0
    lane.life, lane.collected, lane.next_action = FULL_LIFE, 0, UNDECIDED
    if layout.maze.starts > 1:
        lane.world_rng = next_random(lane.world_rng)
        lane.cell = int(uniform(lane.world_rng) * layout.maze.starts)
    log.starts[uint64(lane.trial), uint64(lane.run)] = lane.cell
    lane.row, lane.threshold = _row_for(table, lane, lane.cell, width), threshold_for(lane.epsilon)


@inlined
def _arrive(
    layout: Layout, table: QTables, lane: Any, cell: int, life: int, collected: int, width: int
) -> int:
    """Move a lane on to its next state, and give that state's row."""
    maze = layout.maze
    state = lane.cell = cell
    if maze.has_history:
        lane.life, lane.collected = life, collected
        state += history_number(maze, life, collected) * maze.cells
    if maze.period:
        state += layout.scenes[uint64(lane.phase + 1)] * layout.places
        lane.phase = 0 if lane.phase + 1 == maze.period else lane.phase + 1
    lane.row = row = _row_for(table, lane, state, width)
    return row


def kernel_for(
    unpack: Any,
    rule: Rule,
    actions: int,
    variants: int,
    has_zombies: bool,
    has_history: bool,
    keeps_moves: bool,
) -> Any:
    """The loop for one shape of work. Constants let the compiler drop the rules that are not in play."""
    update, width, chooses_ahead = rule.update, actions * (rule.estimates + rule.notes), rule.chooses_ahead

    def train(words: Any) -> None:
        """Fill the log as far as its room for moves allows. Unless fresh, the lanes go on learning."""
        layout, rates, table, log, space, first_seed, fresh = unpack(words)
        maze = layout.maze
        # From these the compiler learns which parts of `take_step` it can drop.
        assert maze.moves == actions * variants
        assert (maze.period != 0) == has_zombies
        assert maze.has_history == has_history
        lanes, (seeds, runs) = table.lanes, log.rewards.shape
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
            row, step = _index(lane.row), lane.step + 1
            if chooses_ahead and lane.next_action != UNDECIDED:
                action = _index(lane.next_action)
            else:
                action = _index(epsilon_greedy(table.values, lane, actions, row))
            move = variants * action
            if variants > 1:
                chance, rng = maze.mishap_chances[action], next_random(lane.world_rng)
                move += uniform(rng) < chance
                lane.world_rng = rng if chance > 0 else lane.world_rng
            if keeps_moves:
                log.moves[written], written = move, written + 1
            ending, cell, life, collected, reward = take_step(
                maze, _index(lane.cell), lane.life, lane.collected, move, step - 1, _index(lane.phase)
            )
            lane.total += reward
            if not ending:  # most steps, so they have a way of their own without further tests
                following = _arrive(layout, table, lane, cell, life, collected, width)
                update(table, lane, rates, actions, row, action, reward, following)
                lane.step = step
                continue
            following = TERMINAL
            if ending == TIMED_OUT:
                following = _arrive(layout, table, lane, cell, life, collected, width)
            update(table, lane, rates, actions, row, action, reward, following)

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

    return train
