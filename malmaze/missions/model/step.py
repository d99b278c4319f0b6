"""One step of an episode: move, lose life, collect, meet the zombies, be truncated. The order is only here.

`take_step` is a plain function of numbers and flat tables. The simulator and the solvers call it, and numba
inlines the same source into the compiled loop, so it must keep to what numba can compile without allocating.
"""

from array import array
from collections import defaultdict
from itertools import chain
from typing import Any, NamedTuple, cast

import numpy as np

from .decision_process import Model
from .movement import CUT_OFF, GOAL, HAZARD, ZOMBIE
from .narrowing import narrowed
from .rules import FULL_LIFE, Rules
from .transitions import ENDED

ENDINGS = (None, GOAL, HAZARD, ZOMBIE, CUT_OFF)
GOES_ON, WON, LOST, CAUGHT, TIMED_OUT = range(len(ENDINGS))
ANY_STEP = -1  # a step that is never the last
_LONGEST_LIST = 20_000  # a list is quicker to read than an array, but slower to make and larger

Table = Any  # a NumPy array, or what `for_python` makes of one


class FlatMaze(NamedTuple):
    """A move is `action * variants + mishap`, and an entry is `cell * moves + move`."""

    targets: Table  # by entry: a cell, or minus an ending
    rewards: Table  # by entry: the payoff less the cost, without prizes
    costs: Table  # by move
    mishap_chances: Table  # by action
    cells: int
    starts: int
    moves: int
    variants: int  # 2 under chance, else 1
    has_history: bool  # without it, the tables of damage and prizes are empty
    lives: int  # how many values life can take
    damage: Table  # by entry
    death_reward: float
    first_prize: Table  # by entry: where its prizes begin in `prize_lists`
    prize_lists: Table
    prize_amounts: Table  # by prize
    prize_items: Table  # by prize
    items_needed: int
    items_reward: float
    period: int  # of the zombies; 0 without any
    guard_rows: Table  # by cell: where its phases begin in `deadly`
    deadly: Table
    zombie_reward: float
    max_steps: int
    cut_off_reward: float
    cut_off_by_quota: bool
    success: int  # the ending to aim for


def take_step(
    maze: FlatMaze, cell: int, life: int, collected: int, move: int, step: int, phase: int
) -> tuple[int, int, int, int, float]:
    """The ending, cell, life and prizes after a move, and its reward.

    `step` steps have been taken before, and `phase` is that number modulo the zombies' period. The cell is
    negative if the move itself ends the episode.
    """
    entry = cell * maze.moves + move
    cell, reward = maze.targets[entry], maze.rewards[entry]
    is_last = step + 1 == maze.max_steps
    if cell >= 0 and not (is_last or maze.has_history or (maze.period and maze.guard_rows[cell])):
        return GOES_ON, cell, life, collected, reward  # as most steps do
    ending = GOES_ON if cell >= 0 else -cell
    if maze.has_history:
        life = max(life - maze.damage[entry], 0)
        if not life and ending != LOST:
            if ending == WON:  # a goal pays nothing to the dead
                reward = -maze.costs[move]
            ending, reward = LOST, reward + maze.death_reward
        before = collected
        for index in range(maze.first_prize[entry], maze.first_prize[entry + 1]):
            prize = maze.prize_lists[index]
            if not collected >> prize & 1:
                collected, reward = collected | 1 << prize, reward + maze.prize_amounts[prize]
        if collected != before and not ending and has_enough_items(maze, collected):
            ending, reward = WON, reward + maze.items_reward
    if maze.period and not ending and maze.deadly[maze.guard_rows[cell] + phase]:
        ending, reward = close_step(maze, ending, reward, True, is_last)
    elif is_last:
        ending, reward = close_step(maze, ending, reward, False, is_last)
    return ending, cell, life, collected, reward


def close_step(
    rules: FlatMaze | Rules, ending: int, reward: float, is_caught: bool, is_last: bool
) -> tuple[int, float]:
    """What the zombies and then the cut-off make of a move's ending and reward."""
    if is_caught:
        ending, reward = CAUGHT, reward + rules.zombie_reward
    if is_last and (not ending or rules.cut_off_by_quota):
        ending, reward = ending or TIMED_OUT, reward + rules.cut_off_reward
    return ending, reward


def has_enough_items(maze: FlatMaze, collected: int) -> bool:
    items = 0
    for prize in range(len(maze.prize_items)):
        items += maze.prize_items[prize] * (collected >> prize & 1)
    return 0 < maze.items_needed <= items


def history_number(maze: FlatMaze, life: int, collected: int) -> int:
    """Life and prizes as one number without gaps, for indexing tables. It is 0 at the start."""
    return collected * maze.lives + (FULL_LIFE - life) % maze.lives


def life_and_prizes(maze: FlatMaze, history: int) -> tuple[int, int]:
    return FULL_LIFE - history % maze.lives, history // maze.lives


def count_histories(maze: FlatMaze) -> int:
    return maze.lives << len(maze.prize_amounts)


def flatten(model: Model, starts: int = 1) -> FlatMaze:
    rules = model.rules
    variants = rules.variants
    motions = [variant.motion for variant in variants]
    costs = np.array([variant.cost for variant in variants], float)
    targets = model.targets.T.take(motions, axis=1).astype(np.int32, copy=False)
    targets[targets == ENDED] = -LOST
    targets[model.wins.T.take(motions, axis=1)] = -WON
    damage = np.zeros(targets.size if model.has_history else 0, np.int8)
    if model.damage is not None:
        damage[:] = model.damage.T.take(motions, axis=1).ravel()
    rewards = model.payoffs.T.take(motions, axis=1).astype(float, copy=False)
    rewards -= costs
    first_prize, prize_lists = _prize_tables(model, motions)
    period = min(model.patrols.period, rules.max_steps) if model.patrols.laps else 0
    guard_rows, deadly = _zombie_tables(model, period)
    return FlatMaze(
        targets=targets.ravel(),
        rewards=rewards.ravel(),
        costs=costs,
        mishap_chances=np.array([sum(v.chance for v in each.variants[1:]) for each in rules.actions], float),
        cells=model.cells,
        starts=starts,
        moves=len(variants),
        variants=len(variants) // len(rules.actions),
        has_history=model.has_history,
        lives=1 if model.damage is None else FULL_LIFE + 1,
        damage=damage,
        death_reward=float(rules.death_reward),
        first_prize=first_prize,
        prize_lists=prize_lists,
        prize_amounts=np.array(rules.prizes, float),
        prize_items=np.array(rules.prize_items, np.int64),
        items_needed=rules.items_needed,
        items_reward=float(rules.items_reward),
        period=period,
        guard_rows=guard_rows,
        deadly=deadly,
        zombie_reward=float(rules.zombie_reward),
        max_steps=rules.max_steps,
        cut_off_reward=float(rules.cut_off_reward),
        cut_off_by_quota=rules.cut_off_by_quota,
        success=ENDINGS.index(rules.success),
    )


class _PythonMaze:
    __slots__ = FlatMaze._fields


def for_python(maze: FlatMaze, copy: bool = True) -> FlatMaze:
    """The same fields in the form that Python reads fastest, giving its own numbers, which never overflow.

    Without `copy`, large tables share the maze's memory. They are then a little slower, and do not pickle.
    """
    fields = _PythonMaze()
    for name, value in maze._asdict().items():
        if isinstance(value, np.ndarray) and len(value) < _LONGEST_LIST:
            value = value.tolist()
        elif isinstance(value, np.ndarray):
            value = _as_array(narrowed(value)) if copy else value.data
        setattr(fields, name, value)
    return cast(FlatMaze, fields)


def _as_array(table: np.ndarray) -> Table:
    copy = array(table.dtype.char)
    copy.frombytes(table.data.cast("B"))
    return copy


def _prize_tables(model: Model, motions: list[int]) -> tuple[np.ndarray, np.ndarray]:
    moves_of = defaultdict(list)
    for move, motion in enumerate(motions):
        moves_of[motion].append(move)
    by_entry = {
        cell * len(motions) + move: prizes
        for (motion, cell), prizes in model.prizes.items()
        for move in moves_of[motion]
    }
    entries = sorted(by_entry)
    prize_lists = np.fromiter(chain.from_iterable(sorted(by_entry[entry]) for entry in entries), np.int64)
    first_prize = np.zeros(model.cells * len(motions) + 1 if model.has_history else 0, np.int32)
    if entries:  # else the table stays unwritten, and takes no memory
        first_prize[1:][entries] = [len(by_entry[entry]) for entry in entries]
        first_prize.cumsum(out=first_prize)
    return first_prize, prize_lists


def _zombie_tables(model: Model, period: int) -> tuple[np.ndarray, np.ndarray]:
    guards = model.guards()
    guarded = list(dict.fromkeys(cell for cell, _, _ in guards))
    rows = np.zeros(model.cells if period else 0, np.uint32)
    rows[guarded] = np.arange(1, len(guarded) + 1)  # the first row is for unguarded cells
    deadly = np.zeros((len(guarded) + 1, period), np.uint8)
    for cell, length, step in guards:
        deadly[rows[cell], step::length] = True
    return rows * np.uint32(period), deadly.ravel()
