"""Running the compiled loop: over many seeds for a sweep, or over one seed for a long training."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ..missions.model.actions import MOTIONS
from ..missions.model.exact_solver import tidy
from ..missions.model.maze import Maze
from ..missions.model.rules import HEADINGS, situation_number
from ..missions.model.step import ENDINGS, life_and_prizes
from . import machine_code
from .flat_maze import Layout, lay_out
from .kernel_tables import LANE, Log, QTables, new_workspace
from .learners import find_learner
from .loop import Run
from .own_settings import build
from .q_learning import State, TabularLearner, state_number
from .settings import Settings

_BATCH_RUNS, _BATCH_MOVES = 10_000, 4_000_000
_LANES, _LANE_VALUES = 8, 30_000_000
_CACHED_VALUES = 20_000  # more lanes of larger tables than this crowd one another out of the cache
_HERE = Path(__file__).parent
_SOURCES = (  # of all that the loop inlines
    *(
        _HERE / f"{name}.py"
        for name in ("kernel", "kernel_tables", "update_rules", "flat_maze", "primitives")
    ),
    *(_HERE / f"{name}.py" for name in ("compiled_primitives", "compiled_evaluation", "compiling")),
    *(_HERE.parent / f"missions/model/{name}.py" for name in ("rng", "rules", "step", "value_iteration")),
)


def train_seeds(maze: Maze, layout: Layout, settings: Settings, seeds: range) -> Log:
    assert settings.runs
    learner, runs = tabular_learner(maze, settings), settings.runs
    log = _new_log(len(seeds), runs, moves=0)
    _run(layout, learner, _new_table(layout, learner, runs, len(seeds)), log, seeds.start, fresh=True)
    return log


def grade_along(maze: Maze, settings: Settings, after_runs: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Train one seed. Gives each run's reward, and the greedy policy's after each of these runs, or NaN."""
    layout, learner = lay_out(maze), tabular_learner(maze, settings)
    table, logs = _new_table(layout, learner, after_runs[-1], 1), []
    for done, stop in pairwise([0, *after_runs]):
        logs.append(_new_log(1, stop - done, moves=0))
        _run(layout, learner, table, logs[-1], settings.seed, fresh=not done)
    return np.concatenate([log.rewards[0] for log in logs]), np.array([log.policy_rewards[0] for log in logs])


def tabular_learner(maze: Maze, settings: Settings) -> TabularLearner:
    learner = build(find_learner(settings.agent), maze.rules, settings)
    assert isinstance(learner, TabularLearner)
    return learner


def play_compiled(maze: Maze, learner: TabularLearner, settings: Settings) -> Iterator[Run]:
    """Play all of a training's runs, and leave the learner with the Q-table that it would have had."""
    assert settings.runs
    layout, positions = lay_out(maze), maze.transitions.positions
    table, done = _new_table(layout, learner, settings.runs, 1), 0
    chosen = "".join(action.letter * layout.maze.variants for action in maze.actions)
    made = "".join(MOTIONS[variant.motion].letter for variant in maze.rules.variants)
    while done < settings.runs:
        log = _new_log(1, min(_BATCH_RUNS, settings.runs - done), _BATCH_MOVES + maze.max_steps)
        _run(layout, learner, table, log, settings.seed, fresh=not done)
        played = int(table.lanes["run"][0])
        done += played
        rewards, endings, steps, starts = (column[0, :played].tolist() for column in log[:4])
        codes, first = log.moves[: sum(steps)].tobytes().decode("ascii"), 0
        actions, moves = codes.translate(chosen), codes.translate(made)
        for reward, ending, length, start in zip(rewards, endings, steps, starts, strict=True):
            span = slice(first, first := first + length)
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
    maze = layout.maze
    shape = maze.moves // maze.variants, maze.variants, maze.period > 0, maze.has_history, len(log.moves) > 0

    def make_loop(unpack: Any) -> Any:
        from .kernel import kernel_for

        return kernel_for(unpack, learner.rule, *shape)

    name = f"{learner.rule.update.__name__} {learner.rule[1:]} {shape}"
    space = new_workspace(layout.places, maze.period)
    machine_code.run(name, _SOURCES, make_loop, layout, learner.rates, table, log, space, first_seed, fresh)


def _new_table(layout: Layout, learner: TabularLearner, runs: int, seeds: int) -> QTables:
    maze, width = layout.maze, len(learner.first_row)
    states = layout.places * (int(layout.scenes.max()) + 1)
    rows = min(states, runs * (maze.max_steps + 1))
    slots = rows * maze.moves // maze.variants if learner.rule.keeps_list else 0
    size = rows * width + states
    count = max(1, min(seeds, _LANES if size < _CACHED_VALUES else 3, _LANE_VALUES // size))
    lanes = np.zeros(count, LANE)
    lanes["first_state"] = states * np.arange(count)
    lanes["first_row"] = lanes["last_row"] = rows * np.arange(count)
    lanes["first_slot"] = slots * np.arange(count)
    room = np.empty((count * rows + 1) * width + 8)
    values = room[-room.ctypes.data % 64 // 8 :][: len(room) - 8]  # so that eight values share a cache line
    values[:width] = learner.first_row
    return QTables(
        lanes,
        row_of=np.zeros(count * states, np.uint32),
        states=np.empty(count * rows + 1, np.int32),
        values=values,
        slots=np.empty(count * slots, np.uint32),
    )


def _new_log(seeds: int, runs: int, moves: int) -> Log:
    shape = (seeds, runs)
    endings, steps, starts = np.empty(shape, np.int8), np.empty(shape, np.int32), np.empty(shape, np.int32)
    return Log(np.empty(shape), endings, steps, starts, np.empty(moves, np.uint8), np.empty(seeds))
