"""Many environments stepped in one compiled loop, by the same `take_step` as the simulator and the sweeps.

The place of one environment is called a lane. In one call, each lane either begins a run or takes its action.
A generated maze has no transition table: the one entry that a step reads is filled in just before it.
"""

from contextlib import suppress
from functools import cache
from inspect import getfile, getmembers, isfunction
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numba import njit, uint32, uint64
from numba.extending import register_jitable

from ..missions.formats.generation import challenge, landscape, plot, tile_moves
from ..missions.formats.generation.challenge import goal_reward, make_maze
from ..missions.formats.generation.plot import Plot, origin_of
from ..missions.formats.generation.tile_moves import TileMoves, outcome_of
from ..missions.model import rng, step
from ..missions.model.rng import WORLD, next_random, random_word, seeded, uniform
from ..missions.model.rules import FULL_LIFE
from ..missions.model.step import GOES_ON, WON, FlatMaze, take_step
from ..missions.model.tiles import FLOOR_Y

ANY_MAZE = -1
_FIELDS = ("cell", "steps", "phase", "life", "collected", "rng", "heading", "height")
_MAZE_FIELDS = ("origin", "start", "maze", "next_maze", "maze_rng", "chance_seed")
LANE = np.dtype([(name, np.int64) for name in _FIELDS + _MAZE_FIELDS], align=True)

_inlined = register_jitable(forceinline=True, error_model="numpy", _nrt=False)
_allocating = register_jitable(error_model="numpy", _nrt=True)  # counting references takes time
_COMPILED_MODULES = (rng, step, plot, tile_moves, landscape, challenge)
for _module in _COMPILED_MODULES:
    for _, _function in getmembers(_module, isfunction):  # numba compiles only those that are called
        if _function.__module__ == _module.__name__:
            _searches = _module is challenge and _function is not make_maze
            (_allocating if _searches else _inlined)(_function)


class Results(NamedTuple):
    """By lane."""

    rewards: np.ndarray
    endings: np.ndarray
    positions: np.ndarray


class FixedMaze(NamedTuple):
    maze: FlatMaze
    played_as: np.ndarray  # by action
    landings: np.ndarray  # by cell and move, also where the move ends the run
    positions: np.ndarray  # by cell
    period: int


class GeneratedMazes(NamedTuple):
    maze: FlatMaze  # with the entries of one cell
    played_as: np.ndarray
    plot: Plot
    moves: TileMoves
    turns: np.ndarray  # by heading and move: its shape, what a tile ahead adds, and the heading afterwards
    first_heading: int
    pays_by_route: bool  # else the goal's reward has been given
    # The numbers of the mazes are those listed or, if there are none, a range.
    listed: np.ndarray
    first: int
    spacing: int
    maze_count: int
    offsets: np.ndarray  # by heading: the cells in view
    tile_words: np.ndarray  # by height above the floor and tile
    zombie_words: np.ndarray  # like `maze.deadly`


@_inlined
def _begin(lane: Any, cell: int) -> None:
    lane.cell, lane.steps, lane.phase, lane.life, lane.collected = cell, 0, 0, FULL_LIFE, 0


@_inlined
def _move_for(maze: FlatMaze, lane: Any, action: int) -> int:
    """Chance decides which of the action's variants comes out."""
    move = action * maze.variants
    if maze.variants > 1 and maze.mishap_chances[action] > 0:
        lane.rng = next_random(lane.rng)
        move += uniform(lane.rng) < maze.mishap_chances[action]
    return move


@_inlined
def _take(maze: FlatMaze, lane: Any, cell: int, move: int, period: int) -> tuple[int, float]:
    ending, _, lane.life, lane.collected, reward = take_step(
        maze, uint32(cell), lane.life, lane.collected, uint32(move), lane.steps, uint32(lane.phase)
    )
    lane.steps, lane.phase = lane.steps + 1, lane.phase + 1 if lane.phase + 1 < period else 0
    return ending, reward


@_inlined
def _play_fixed(
    world: FixedMaze,
    lanes: np.ndarray,
    restarts: np.ndarray,
    actions: np.ndarray,
    out: Results,
) -> None:
    maze = world.maze
    for index in range(len(lanes)):
        lane, ending, reward = lanes[index], GOES_ON, 0.0
        if restarts[index]:
            _begin(lane, 0)
            if maze.starts > 1:
                lane.rng = next_random(lane.rng)
                lane.cell = int(uniform(lane.rng) * maze.starts)
        elif len(actions):
            move = _move_for(maze, lane, world.played_as[actions[index]])
            ending, reward = _take(maze, lane, lane.cell, move, world.period)
            lane.cell = world.landings[lane.cell, move]
        out.endings[index], out.rewards[index] = ending, reward
        for axis in range(3):
            out.positions[index, axis] = world.positions[lane.cell, axis]


@_inlined
def _begin_generated(world: GeneratedMazes, lane: Any) -> None:
    first = next_random(lane.maze_rng)
    second = next_random(first)
    lane.maze_rng = next_random(second)
    lane.chance_seed = random_word(lane.maze_rng)
    lane.rng = seeded(lane.chance_seed, WORLD)
    pick = (random_word(first) << 30 ^ random_word(second)) % world.maze_count
    lane.maze = world.listed[pick] if len(world.listed) else world.first + pick * world.spacing
    if lane.next_maze != ANY_MAZE:
        lane.maze, lane.next_maze = lane.next_maze, ANY_MAZE
    lane.start = make_maze(world.plot, lane.origin, lane.maze)
    lane.heading, lane.height = world.first_heading, FLOOR_Y + 1
    _begin(lane, lane.start)


@_inlined
def _step_generated(world: GeneratedMazes, lane: Any, action: int) -> tuple[int, float]:
    maze, moves = world.maze, world.moves
    move = _move_for(maze, lane, action)
    turn = world.turns[uint64(lane.heading), uint64(move)]
    shape, ahead, lane.heading = turn[0], turn[1], turn[2]
    outcome = uint64(outcome_of(moves, world.plot.grid, lane.cell, shape, ahead))
    ending, payoff = moves.endings[outcome], moves.payoffs[outcome]
    if ending == WON and world.pays_by_route:  # this takes a search, which most runs never need
        payoff = goal_reward(world.plot, lane.origin, lane.start)
    lane.cell, lane.height = lane.cell + moves.distances[outcome] * ahead, moves.heights[outcome]
    maze.targets[move] = -ending if ending else lane.cell
    maze.rewards[move] = payoff - maze.costs[move]
    ending, reward = _take(maze, lane, 0, move, maze.period)
    return ending, reward


@_inlined
def _play_generated(
    world: GeneratedMazes,
    lanes: np.ndarray,
    restarts: np.ndarray,
    actions: np.ndarray,
    out: Results,
    views: np.ndarray,
) -> None:
    grid, stride = world.plot.grid, world.plot.stride
    for index in range(len(lanes)):
        lane, ending, reward = lanes[index], GOES_ON, 0.0
        if restarts[index]:
            lane.origin = origin_of(world.plot, index)
            _begin_generated(world, lane)
        elif len(actions):
            ending, reward = _step_generated(world, lane, world.played_as[uint64(actions[index])])
        out.endings[index], out.rewards[index] = ending, reward
        cell, margin = lane.cell, (stride - world.plot.size) // 2
        z, x = divmod(uint32(cell - index * stride * stride), uint32(stride))
        position = out.positions[index]
        position[0], position[1], position[2] = x - margin, lane.height, z - margin
        view, offsets, words = (
            views[index],
            world.offsets[lane.heading],
            world.tile_words[lane.height - FLOOR_Y],
        )
        for place in range(len(view)):
            view[place] = words[grid[uint64(cell + offsets[place])]]
        if world.maze.period:
            for place in range(len(view)):
                view[place] |= world.zombie_words[
                    world.maze.guard_rows[uint64(cell + offsets[place])] + lane.phase
                ]


@_inlined
def _are_valid(actions: np.ndarray, count: int) -> bool:
    are_valid = True
    for action in actions:
        are_valid &= 0 <= action < count
    return are_valid


@cache
def kernel_for(is_generated: bool) -> Any:
    """It tells whether the actions were in range, and otherwise does nothing. With no actions, lanes wait."""
    # numba keys its cache on this file and on the closure, and would miss a change to what it calls.
    sources = b"".join(Path(getfile(module)).read_bytes() for module in _COMPILED_MODULES)
    edition = crc32(sources + challenge.DEADLY.tobytes() + repr((FULL_LIFE, FLOOR_Y)).encode())

    def play(world: Any, lanes: Any, restarts: Any, actions: Any, out: Results, views: Any) -> bool:
        assert edition >= 0
        if not _are_valid(actions, len(world.played_as)):
            return False
        if is_generated:
            _play_generated(world, lanes, restarts, actions, out, views)
        else:
            _play_fixed(world, lanes, restarts, actions, out)
        return True

    kernel = njit(nogil=True, error_model="numpy", _nrt=False)(play)
    with suppress(RuntimeError):  # no folder can be written, as in a read-only container
        kernel.enable_caching()
    return kernel
