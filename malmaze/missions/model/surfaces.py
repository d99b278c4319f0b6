"""Whether a maze is a height map: one floor and one effect in each column, and open sky above it."""

import numpy as np

from ..world.area import Area
from ..world.voxels import where
from .actions import MOTIONS
from .terrain import PATCH, World
from .transitions import Transitions


def has_one_surface(table: Transitions) -> bool:
    """Whether one height and one effect for each column explain every move that can be made."""
    if not table.whole_blocks or any(each.damage for each in table.distinct_outcomes):
        return False
    effects: dict[tuple[float, str | None], int] = {(0.0, None): 0}
    effect_numbers = []
    for outcome in table.distinct_outcomes:
        prizes = 0 if outcome.ending else sum(amount for _, amount in outcome.prizes)
        effect_numbers.append(effects.setdefault((outcome.payoff - prizes, outcome.ending), len(effects)))
        if outcome.position[::2] == (0, 0) and effect_numbers[-1]:
            return False
    arena = table.world.scenery.arena.grown(max(MOTIONS[motion].reach for motion in table.motions))

    def column_of(cells: np.ndarray) -> np.ndarray:
        columns: np.ndarray = (cells[:, 0].astype(np.int64) - arena.x1) * arena.depth + cells[:, 2] - arena.z1
        return columns

    columns, heights, landings = [], [], []
    for motion in table.motions:
        ends = table.ends_of(motion)
        has_left = column_of(ends) != column_of(table.cells)
        columns.append(column_of(ends)[has_left])
        heights.append(ends[has_left, 1])
        landings.append(np.array(effect_numbers)[table.outcome_numbers[has_left, motion]])
    if not _is_one_each(np.concatenate(columns), np.concatenate(landings)):
        return False
    landed, floors = (
        np.concatenate([*columns, column_of(table.cells)]),
        np.concatenate([*heights, table.cells[:, 1]]),
    )
    if not _is_one_each(landed, floors):
        return False

    # Wherever a body is tried, it must fit just if it is at or above the column's floor.
    offsets = {
        (motion.dx * distance, rise, motion.dz * distance)
        for motion in (MOTIONS[index] for index in table.motions)
        for rise in (0, motion.rise, table.world.handlers.auto_jump)
        for distance in range(motion.reach + 1)
    }
    tried = np.concatenate([table.cells + np.array(offset, np.int32) for offset in offsets])
    is_free = _are_free(table.world, tried)
    known, numbers = np.unique(np.concatenate([landed, column_of(tried)]), return_inverse=True)
    of_tried = numbers[len(landed) :]
    floor = np.full(len(known), np.inf)
    np.minimum.at(floor, of_tried[is_free], tried[is_free, 1].astype(float))
    floor[numbers[: len(landed)]] = floors
    return bool((is_free == (tried[:, 1] >= floor[of_tried])).all())


def _is_one_each(keys: np.ndarray, values: np.ndarray) -> bool:
    _, first, alike = np.unique(keys, return_index=True, return_inverse=True)
    return bool((values == values[first][alike]).all())


def _are_free(world: World, cells: np.ndarray) -> np.ndarray:
    """Whether a body fits with its feet in each cell."""
    patches = cells[:, ::2] // PATCH
    order = np.lexsort((patches[:, 0], patches[:, 1]))
    is_free = np.empty(len(cells), bool)
    for group in np.split(order, np.flatnonzero(np.diff(patches[order], axis=0).any(axis=1)) + 1):
        low = cells[group].min(axis=0)
        (x1, y1, z1), (x2, y2, z2) = low.tolist(), cells[group].max(axis=0).tolist()
        is_solid = where(world.array(Area(x1, z1, x2, z2), y1, y2 + 1), lambda block: block.is_solid)
        xs, ys, zs = (cells[group] - low).T
        is_free[group] = ~is_solid[xs, zs, ys] & ~is_solid[xs, zs, ys + 1]
    return is_free
