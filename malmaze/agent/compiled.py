"""Running the compiled loop: over many seeds for a sweep, or over one seed for a long training."""

from collections.abc import Iterator

import numpy as np

from ..missions.model.actions import MOTIONS
from ..missions.model.exact_solver import tidy
from ..missions.model.maze import Maze
from ..missions.model.rules import HEADINGS, situation_number
from ..missions.model.step import ENDINGS, life_and_prizes
from .compiled_evaluation import new_workspace
from .flat_maze import Layout, lay_out
from .kernel import LANE, Learning, Log, QTables, kernel_for
from .loop import Run
from .q_learning import QLearner, State, state_number
from .settings import Settings

_BATCH_RUNS, _BATCH_MOVES = 10_000, 4_000_000
_LANES, _LANE_VALUES = 8, 30_000_000
_CACHED_VALUES = 20_000  # more lanes of larger tables than this crowd one another out of the cache


def train_seeds(layout: Layout, settings: Settings, seeds: range) -> Log:
    assert settings.runs
    log = _new_log(len(seeds), settings.runs, moves=0)
    _run(layout, settings, _new_table(layout, settings, len(seeds)), log, seeds.start, fresh=True)
    return log


def play_compiled(maze: Maze, learner: QLearner, settings: Settings) -> Iterator[Run]:
    """Play all of a training's runs, and leave the learner with the Q-table that it would have had."""
    assert settings.runs
    layout, positions = lay_out(maze), maze.transitions.positions
    table, done = _new_table(layout, settings, 1), 0
    chosen = "".join(action.letter * layout.maze.variants for action in maze.actions)
    made = "".join(MOTIONS[variant.motion].letter for variant in maze.rules.variants)
    while done < settings.runs:
        log = _new_log(1, min(_BATCH_RUNS, settings.runs - done), _BATCH_MOVES + maze.max_steps)
        _run(layout, settings, table, log, settings.seed, fresh=not done)
        played = int(table.lanes["run"][0])
        done += played
        rewards, endings, steps, starts = (column[0, :played].tolist() for column in log[:4])
        codes, first = log.moves[: sum(steps)].tobytes().decode("ascii"), 0
        actions, moves = codes.translate(chosen), codes.translate(made)
        for reward, ending, length, start in zip(rewards, endings, steps, starts, strict=True):
            span = slice(first, first := first + length)
            yield Run(tidy(reward), str(ENDINGS[ending]), positions[start], actions[span], moves[span])
    rows = table.lanes["last_row"][0] + 1
    values = table.values.reshape(-1, len(maze.actions))[1:rows].tolist()
    for state, row in zip(table.states[1:rows].tolist(), values, strict=True):
        learner.q_table[_learner_state(maze, layout, state)] = row


def _learner_state(maze: Maze, layout: Layout, state: int) -> State:
    scene, place = divmod(state, layout.places)
    history, cell = divmod(place, layout.maze.cells)
    headings = maze.transitions.headings
    heading = HEADINGS.index(headings[cell] if headings else None)
    situation = situation_number(heading, *life_and_prizes(layout.maze, history))
    return maze.transitions.positions[cell], state_number(maze.rules, scene, situation)


def _run(layout: Layout, settings: Settings, table: QTables, log: Log, first_seed: int, fresh: bool) -> None:
    rates = map(float, (settings.epsilon, settings.alpha, settings.gamma, settings.epsilon_decay))
    learning = Learning._make((*rates, settings.decay_after))
    maze = layout.maze
    rules = maze.variants, maze.period > 0, maze.has_history
    train = kernel_for(len(layout.first_values), settings.agent == "sarsa", *rules, len(log.moves) > 0)
    train(layout, learning, table, log, new_workspace(layout.places, maze.period), first_seed, fresh)


def _new_table(layout: Layout, settings: Settings, seeds: int) -> QTables:
    assert settings.runs
    states, actions = layout.places * (int(layout.scenes.max()) + 1), len(layout.first_values)
    rows = min(states, settings.runs * (layout.maze.max_steps + 1))
    size = rows * actions + states
    count = max(1, min(seeds, _LANES if size < _CACHED_VALUES else 3, _LANE_VALUES // size))
    lanes = np.zeros(count, LANE)
    lanes["first_state"] = states * np.arange(count)
    lanes["first_row"] = lanes["last_row"] = rows * np.arange(count)
    room = np.empty((count * rows + 1) * actions + 8)
    values = room[-room.ctypes.data % 64 // 8 :][: len(room) - 8]  # so that eight values share a cache line
    return QTables(lanes, np.zeros(count * states, np.int32), np.empty(count * rows + 1, np.int32), values)


def _new_log(seeds: int, runs: int, moves: int) -> Log:
    shape = (seeds, runs)
    endings, steps, starts = np.empty(shape, np.int8), np.empty(shape, np.int32), np.empty(shape, np.int32)
    return Log(np.empty(shape), endings, steps, starts, np.empty(moves, np.uint8), np.empty(seeds))
