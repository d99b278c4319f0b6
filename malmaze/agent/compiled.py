"""Running the compiled loop: over many seeds for a sweep, or over one seed for a long training."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np

from ..missions.model.actions import MOTIONS
from ..missions.model.exact_solver import tidy
from ..missions.model.maze import Maze
from ..missions.model.rules import HEADINGS, situation_number
from ..missions.model.step import ENDINGS, life_and_prizes
from . import machine_code
from .flat_maze import Layout, lay_out
from .kernel_tables import LANE, Log, QTables, Shape, new_log, new_workspace
from .learners import find_learner
from .loop import Run
from .own_settings import build
from .q_learning import State, TabularLearner, state_number
from .settings import Settings

_EPISODES_A_CALL, _MOVES_A_CALL = 10_000, 4_000_000  # of a long training, between which Python shows progress
_FEWEST_LANES, _MOST_LANES = 6, 32
_CACHED_VALUES = 700_000  # lanes with more than this between them crowd each other out of the cache
_MOST_VALUES = 30_000_000  # in all lanes together, unless one alone needs more
_VALUE_BYTES, _CACHE_LINE_BYTES = 8, 64


def train_seeds(maze: Maze, layout: Layout, settings: Settings, seeds: range) -> Log:
    assert settings.runs
    learner, runs = tabular_learner(maze, settings), settings.runs
    log = new_log(len(seeds), runs)
    _run(layout, learner, _new_table(layout, learner, runs, len(seeds)), log, seeds.start, fresh=True)
    return log


def grade_along(maze: Maze, settings: Settings, after_runs: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Train one seed. Gives each episode's reward, and the greedy policy's after each of these, or NaN."""
    layout, learner = lay_out(maze), tabular_learner(maze, settings)
    table, logs = _new_table(layout, learner, after_runs[-1], 1), []
    for done, stop in pairwise([0, *after_runs]):
        logs.append(new_log(1, stop - done))
        _run(layout, learner, table, logs[-1], settings.seed, fresh=not done)
    return np.concatenate([log.rewards[0] for log in logs]), np.array([log.policy_rewards[0] for log in logs])


def tabular_learner(maze: Maze, settings: Settings) -> TabularLearner:
    learner = build(find_learner(settings.agent), maze.rules, settings)
    assert isinstance(learner, TabularLearner)
    return learner


def play_compiled(maze: Maze, learner: TabularLearner, settings: Settings) -> Iterator[Run]:
    """Play all of a training's episodes, and leave the learner with the Q-table that it would have had."""
    assert settings.runs
    layout, positions = lay_out(maze), maze.transitions.positions
    table, done = _new_table(layout, learner, settings.runs, 1), 0
    # By move: the letter of the action that was chosen, and that of the motion that chance made of it.
    chosen = "".join(action.letter * layout.maze.variants for action in maze.actions)
    made = "".join(MOTIONS[variant.motion].letter for variant in maze.rules.variants)
    while done < settings.runs:
        log = new_log(1, min(_EPISODES_A_CALL, settings.runs - done), _MOVES_A_CALL + maze.max_steps)
        _run(layout, learner, table, log, settings.seed, fresh=not done)
        played = int(table.lanes["episode"][0])
        done += played
        columns = log.rewards[0], log.endings[0], log.steps[0], log.starts
        rewards, endings, steps, starts = (column[:played].tolist() for column in columns)
        codes, first = log.moves[: sum(steps)].tobytes().decode("ascii"), 0
        actions, moves = codes.translate(chosen), codes.translate(made)
        for reward, ending, length, start in zip(rewards, endings, steps, starts, strict=True):
            span = slice(first, first + length)
            first += length
            yield Run(tidy(reward), str(ENDINGS[ending]), positions[start], actions[span], moves[span])
    rows = table.lanes["last_row"][0] + 1
    values = table.values.reshape(-1, len(learner.first_row))[1:rows, : len(maze.actions)].tolist()
    for state, row in zip(table.states[1:rows].tolist(), values, strict=True):
        learner.set_values(_learner_state(maze, layout, state), row)


def _learner_state(maze: Maze, layout: Layout, state: int) -> State:
    scene, place = divmod(state, layout.places)
    history, cell = divmod(place, layout.maze.cells)
    headings = maze.transitions.headings
    heading = HEADINGS.index(headings[cell] if headings else None)
    situation = situation_number(heading, *life_and_prizes(layout.maze, history))
    return maze.transitions.positions[cell], state_number(maze.rules, scene, situation)


def _run(
    layout: Layout, learner: TabularLearner, table: QTables, log: Log, first_seed: int, fresh: bool
) -> None:
    maze, rule = layout.maze, learner.rule
    shape = Shape(
        actions=maze.moves // maze.variants,
        variants=maze.variants,
        has_zombies=maze.period > 0,
        has_history=maze.has_history,
        keeps_moves=len(log.moves) > 0,
    )

    def make_loop(unpack: Any) -> Any:
        from .kernel import kernel_for

        return kernel_for(rule, shape, unpack)

    name = f"{rule.update.__name__} {rule[1:]} {shape}"
    space = new_workspace(layout.places, maze.period)
    machine_code.run(name, make_loop, layout, learner.rates, table, log, space, first_seed, fresh)


def _new_table(layout: Layout, learner: TabularLearner, episodes: int, seeds: int) -> QTables:
    maze, width = layout.maze, len(learner.first_row)
    states = layout.places * (int(layout.scenes.max()) + 1)
    rows = min(states, episodes * (maze.max_steps + 1))
    slots = rows * maze.moves // maze.variants if learner.rule.keeps_list else 0
    count = _count_lanes(seeds, rows * width + states)
    lanes = np.zeros(count, LANE)
    lanes["first_state"] = states * np.arange(count)
    lanes["first_row"] = lanes["last_row"] = rows * np.arange(count)
    lanes["first_slot"] = slots * np.arange(count)
    values = _aligned_values((count * rows + 1) * width)
    values[:width] = learner.first_row
    return QTables(
        lanes,
        row_of=np.zeros(count * states, np.uint32),
        states=np.empty(count * rows + 1, np.uint32),
        values=values,
        slots=np.empty(count * slots, np.uint32),
    )


def _count_lanes(seeds: int, values_each: int) -> int:
    fastest = min(max(_CACHED_VALUES // values_each, _FEWEST_LANES), _MOST_LANES)
    most = max(1, min(fastest, _MOST_VALUES // values_each))
    seeds_each = ceil(seeds / most)
    return ceil(seeds / seeds_each)  # evenly loaded, so that no lane is left to go on alone


def _aligned_values(count: int) -> np.ndarray:
    """An array that begins with a cache line, so that a row lies in as few lines as can be."""
    room = np.empty(count + _CACHE_LINE_BYTES // _VALUE_BYTES)
    skipped = -room.ctypes.data % _CACHE_LINE_BYTES // _VALUE_BYTES
    return room[skipped : skipped + count]
