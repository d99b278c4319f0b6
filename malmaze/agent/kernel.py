"""The tabular learners as a numba loop over flat tables. It plays exactly the episodes of `play_runs`.

Each step of a training waits for the one before it, which leaves most of a processor idle. So several seeds
are trained side by side, and the place of one seed is called a lane. In each round every lane first chooses
its action, and then every lane acts and learns. Neighbouring pieces of work are then short and independent,
and the processor overlaps them. A lane that has finished its seed takes the next.
"""

from collections.abc import Callable
from typing import Any

from numba import int64, uint32, uint64

from ..missions.model import rng, step
from ..missions.model.rng import LEARNER, WORLD, next_random, seeded, uniform
from ..missions.model.rules import FULL_LIFE
from ..missions.model.step import TIMED_OUT, history_number, take_step
from . import compiled_primitives, update_rules  # noqa: F401 - the first gives numba the primitives
from .compiled_evaluation import policy_reward
from .compiling import inline_all, inlined
from .flat_maze import Layout
from .kernel_tables import Log, QTables, Shape
from .q_learning import Rule
from .update_rules import TERMINAL, epsilon_greedy, next_epsilon, threshold_for

inline_all(rng, step, update_rules)


def kernel_for(rule: Rule, shape: Shape, unpack: Any) -> Callable[[Any], bool]:
    """The loop for one rule and one shape of work. `unpack` makes its arguments of machine words."""
    actions, variants, has_zombies, has_history, keeps_moves = shape
    update, width, chooses_ahead = rule.update, actions * (rule.estimates + rule.notes), rule.chooses_ahead

    def train(words: Any) -> bool:
        """Fill the log as far as its room for moves allows. Unless fresh, the lanes go on learning."""
        layout, rates, table, log, space, first_seed, fresh = unpack(words)
        maze, lanes, (seeds, episodes) = layout.maze, table.lanes, log.rewards.shape
        # Neither happens. From these tests the compiler learns which parts of `take_step` it can drop.
        if maze.moves != actions * variants or (maze.period != 0) != has_zombies:
            return False
        if maze.has_history != has_history:
            return False
        busy = next_trial = len(lanes)
        for trial in range(busy):
            if fresh:
                _begin_seed(table, lanes[trial], trial, first_seed + trial, rates.epsilon)
            lanes[trial].episode = 0
            _begin_episode(layout, table, log, lanes[trial], width, keeps_moves)
            if chooses_ahead:
                _choose(table, lanes[trial], actions)
        moves_kept = 0
        while busy:
            if not chooses_ahead:
                for index in range(busy):
                    _choose(table, lanes[uint64(index)], actions)

            for index in range(busy - 1, -1, -1):  # backwards, so that the last lane can fill a gap
                lane = lanes[uint64(index)]
                row, action, steps = int64(lane.row), int64(lane.next_action), int64(lane.step)
                move = variants * action
                if variants > 1:
                    chance, world_rng = maze.mishap_chances[action], next_random(lane.world_rng)
                    move += uniform(world_rng) < chance
                    lane.world_rng = world_rng if chance > 0 else lane.world_rng
                if keeps_moves:
                    log.moves[moves_kept] = move
                    moves_kept += 1
                ending, cell, life, collected, reward = take_step(
                    maze, int64(lane.cell), lane.life, lane.collected, move, steps, int64(lane.phase)
                )
                lane.total += reward
                if not ending:  # most steps, so they have a way of their own without further tests
                    following = _arrive(layout, table, lane, cell, life, collected, width)
                    update(table, lane, rates, actions, row, action, reward, following)
                    lane.step = steps + 1
                    continue
                following = TERMINAL
                if ending == TIMED_OUT:
                    following = _arrive(layout, table, lane, cell, life, collected, width)
                update(table, lane, rates, actions, row, action, reward, following)

                where = lane.trial, lane.episode
                log.rewards[where], log.endings[where], log.steps[where] = lane.total, ending, steps + 1
                lane.episode += 1
                lane.episodes_done += 1
                lane.epsilon = next_epsilon(lane.epsilon, int64(lane.episodes_done), rates)
                if lane.episode == episodes or (keeps_moves and moves_kept + maze.max_steps > len(log.moves)):
                    if not keeps_moves:
                        log.policy_rewards[lane.trial] = policy_reward(layout, table, lane, actions, space)
                    if next_trial == seeds:
                        busy -= 1
                        lanes[index] = lanes[busy]
                        continue
                    _begin_seed(table, lane, next_trial, first_seed + next_trial, rates.epsilon)
                    next_trial += 1
                _begin_episode(layout, table, log, lane, width, keeps_moves)
                if chooses_ahead:
                    _choose(table, lane, actions)
        return True

    return train


@inlined
def _begin_seed(table: QTables, lane: Any, trial: int, seed: int, epsilon: float) -> None:
    for row in range(lane.first_row + 1, lane.last_row + 1):
        table.row_of[table.states[row]] = 0
    lane.trial, lane.episode, lane.episodes_done = trial, 0, 0
    lane.last_row, lane.listed, lane.epsilon = lane.first_row, 0, epsilon
    lane.world_rng, lane.rng = seeded(seed, int64(WORLD)), seeded(seed, int64(LEARNER))


@inlined
def _begin_episode(
    layout: Layout, table: QTables, log: Log, lane: Any, width: int, keeps_moves: bool
) -> None:
    lane.cell, lane.step, lane.phase, lane.total = 0, 0, 0, 0.0
    lane.life, lane.collected = FULL_LIFE, 0
    if layout.maze.starts > 1:
        lane.world_rng = next_random(lane.world_rng)
        lane.cell = int(uniform(lane.world_rng) * layout.maze.starts)
    if keeps_moves:
        log.starts[lane.episode] = lane.cell
    lane.row = _row_for(table, lane, int64(lane.cell), width)
    lane.threshold = threshold_for(lane.epsilon)


@inlined
def _choose(table: QTables, lane: Any, actions: int) -> None:
    lane.next_action = epsilon_greedy(table.values, lane, actions, int64(lane.row))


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
        state += layout.scenes[lane.phase + 1] * layout.places
        lane.phase = 0 if lane.phase + 1 == maze.period else lane.phase + 1
    lane.row = row = _row_for(table, lane, state, width)
    return row


@inlined
def _row_for(table: QTables, lane: Any, state: int, width: int) -> int:
    """Where a state's values begin. A state that is met for the first time gets a copy of row 0."""
    place = uint64(state + lane.first_state)
    row = table.row_of[place]
    if not row:
        lane.last_row += 1
        row = table.row_of[place] = uint32(lane.last_row * width)
        table.states[lane.last_row] = place
        for column in range(width):
            table.values[row + column] = table.values[column]
    return int64(row)  # type: ignore[no-any-return]
