"""Many environments stepped in one compiled loop, by the same `take_step` as the simulator and the sweeps.

The place of one environment is called a lane. In one call, each lane either begins an episode or takes its
action. A generated maze has no transition table: the one entry that a step reads is filled in just before it.
"""

from contextlib import suppress
from functools import cache
from inspect import getmembers, isfunction
from typing import Any, NamedTuple

import numpy as np
from numba import config, njit, uint32, uint64
from numba.extending import register_jitable

from ..agent.code_cache import checksum_of_sources, compiling_alone
from ..agent.compiling import OPTIONS, inline_all, inlined
from ..missions.errors import MalmazeError
from ..missions.formats.generation import challenge, landscape, plot, tile_moves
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

# numba optimises a function's code again within each of its callers. It compiles much sooner if those
# that only pass work on are pasted into their callers as Python.
_pasted = njit(inline="always")
_with_lists = register_jitable(error_model="numpy", _nrt=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)

inline_all(rng, step, plot, tile_moves, landscape)
for _, _function in getmembers(challenge, isfunction):
    if _function.__module__ == challenge.__name__:
        _with_lists(_function)
make_maze = _pasted(challenge.make_maze)


class Results(NamedTuple):
    """By lane."""

    rewards: np.ndarray
    endings: np.ndarray
    positions: np.ndarray


class FixedMaze(NamedTuple):
    maze: FlatMaze
    played_as: np.ndarray  # by action
    landings: np.ndarray  # by cell and move, also where the move ends the episode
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


@inlined
def _begin(lane: Any, cell: int) -> None:
    lane.cell, lane.steps, lane.phase, lane.life, lane.collected = cell, 0, 0, FULL_LIFE, 0


@inlined
def _move_for(maze: FlatMaze, lane: Any, action: int) -> int:
    """Chance decides which of the action's variants comes out."""
    move = action * maze.variants
    if maze.variants > 1 and maze.mishap_chances[action] > 0:
        lane.rng = next_random(lane.rng)
        move += uniform(lane.rng) < maze.mishap_chances[action]
    return move


@inlined
def _take(maze: FlatMaze, lane: Any, cell: int, move: int, period: int) -> tuple[int, float]:
    ending, _, lane.life, lane.collected, reward = take_step(
        maze, uint32(cell), lane.life, lane.collected, uint32(move), lane.steps, uint32(lane.phase)
    )
    lane.steps, lane.phase = lane.steps + 1, lane.phase + 1 if lane.phase + 1 < period else 0
    return ending, reward


@_pasted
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


@_pasted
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


@_pasted
def _step_generated(world: GeneratedMazes, lane: Any, action: int) -> tuple[int, float]:
    maze, moves = world.maze, world.moves
    move = _move_for(maze, lane, action)
    turn = world.turns[uint64(lane.heading), uint64(move)]
    shape, ahead, lane.heading = turn[0], turn[1], turn[2]
    outcome = uint64(outcome_of(moves, world.plot.grid, lane.cell, shape, ahead))
    ending, payoff = moves.endings[outcome], moves.payoffs[outcome]
    if ending == WON and world.pays_by_route:  # this takes a search, which most episodes never need
        payoff = challenge.goal_reward(world.plot, lane.origin, lane.start)
    lane.cell, lane.height = lane.cell + moves.distances[outcome] * ahead, moves.heights[outcome]
    maze.targets[move] = -ending if ending else lane.cell
    maze.rewards[move] = payoff - maze.costs[move]
    ending, reward = _take(maze, lane, 0, move, maze.period)
    return ending, reward


@_pasted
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


@inlined
def _are_valid(actions: np.ndarray, count: int) -> bool:
    are_valid = True
    for action in actions:
        are_valid &= 0 <= action < count
    return are_valid


def play(world: FixedMaze | GeneratedMazes, *arguments: Any) -> bool:
    """Tell whether the actions were in range, and otherwise do nothing. With no actions, lanes wait."""
    if config.DISABLE_JIT:  # in Python, NumPy's small integers would overflow
        raise MalmazeError("this environment has to be compiled; unset NUMBA_DISABLE_JIT")
    kernel = _kernel_for(isinstance(world, GeneratedMazes))
    if kernel.overloads:
        return kernel(world, *arguments)  # type: ignore[no-any-return]
    njit(lambda: None)()  # numba sets itself up at its first call, which no other process should wait for
    # numba takes no lock, and two processes that save different loops at once can mix up its index.
    with compiling_alone("environments"):
        return kernel(world, *arguments)  # type: ignore[no-any-return]


@cache
def _kernel_for(is_generated: bool) -> Any:
    # numba keys its cache on this file and on the closure, and would miss a change to what it calls.
    edition = checksum_of_sources()

    def play_all(world: Any, lanes: Any, restarts: Any, actions: Any, out: Results, views: Any) -> bool:
        assert edition >= 0
        if not _are_valid(actions, len(world.played_as)):
            return False
        if is_generated:
            _play_generated(world, lanes, restarts, actions, out, views)
        else:
            _play_fixed(world, lanes, restarts, actions, out)
        return True

    with suppress(RuntimeError):  # no folder can be written, as in a read-only container
        return njit(nogil=True, cache=True, **OPTIONS)(play_all)
    return njit(nogil=True, **OPTIONS)(play_all)
