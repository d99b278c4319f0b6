"""Whether a maze is a height map: one floor and one effect in each column, and open sky above it."""

import numpy as np

from ..world.area import Area, Position
from ..world.voxels import where
from .actions import MOTIONS
from .terrain import PATCH, World
from .transitions import Transitions

_NO_FLOOR = 2**31 - 1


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
    columns = _Columns(table)
    landed, heights, landings = [], [], []
    for motion in table.motions:
        ends = table.ends_of(motion)
        end_columns = columns.of(ends)
        has_left = end_columns != columns.of_cells
        landed.append(end_columns[has_left])
        heights.append(ends[has_left, 1])
        landings.append(np.array(effect_numbers, np.int32)[table.outcome_numbers[has_left, motion]])
    if not columns.have_one_each(np.concatenate(landed), np.concatenate(landings)):
        return False
    floored, floors = (
        np.concatenate([*landed, columns.of_cells]),
        np.concatenate([*heights, table.cells[:, 1]]),
    )
    return columns.have_one_each(floored, floors) and _is_open_above(table, columns, floored, floors)


class _Columns:
    """Numbers the columns that a motion can meet. An array of them takes memory only where it is set."""

    def __init__(self, table: Transitions):
        reach = max(MOTIONS[motion].reach for motion in table.motions)
        self.area = table.world.scenery.arena.grown(reach)
        self.of_cells = self.of(table.cells)

    def of(self, cells: np.ndarray) -> np.ndarray:
        numbers: np.ndarray = (cells[:, 0] - self.area.x1) * self.area.depth + (cells[:, 2] - self.area.z1)
        return numbers

    def blank(self) -> np.ndarray:
        return np.empty(self.area.width * self.area.depth, np.int32)

    def have_one_each(self, columns: np.ndarray, values: np.ndarray) -> bool:
        by_column = self.blank()
        by_column[columns] = values
        return bool((by_column[columns] == values).all())


def _is_open_above(table: Transitions, columns: _Columns, floored: np.ndarray, floors: np.ndarray) -> bool:
    """Wherever a body is tried, it must fit just if it is at or above the column's floor."""
    offsets = sorted(
        {
            (motion.dx * distance, rise, motion.dz * distance)
            for motion in (MOTIONS[index] for index in table.motions)
            for rise in (0, motion.rise, int(table.world.handlers.auto_jump))
            for distance in range(motion.reach + 1)
        }
    )
    dx, dy, dz = np.array(offsets, np.int32).T
    tried = columns.of_cells[:, None] + (dx * columns.area.depth + dz)
    heights = table.cells[:, 1, None] + dy
    is_free = _are_free(table.world, table.cells, offsets)
    floor = columns.blank()
    floor[tried] = _NO_FLOOR
    np.minimum.at(floor, tried[is_free], heights[is_free])
    floor[floored] = floors
    return bool((is_free == (heights >= floor[tried])).all())


def _are_free(world: World, cells: np.ndarray, offsets: list[Position]) -> np.ndarray:
    """Whether a body fits with its feet at each offset from each cell."""
    patches = cells[:, ::2] // PATCH
    order = np.lexsort((patches[:, 0], patches[:, 1]))
    is_free = np.empty((len(cells), len(offsets)), bool)
    for group in np.split(order, np.flatnonzero(np.diff(patches[order], axis=0).any(axis=1)) + 1):
        low = cells[group].min(axis=0) + np.min(offsets, axis=0)
        high = cells[group].max(axis=0) + np.max(offsets, axis=0)
        (x1, y1, z1), (x2, y2, z2) = low.tolist(), high.tolist()
        is_solid = where(world.array(Area(x1, z1, x2, z2), y1, y2 + 1), lambda block: block.is_solid)
        fits = ~is_solid[:, :, :-1] & ~is_solid[:, :, 1:]
        xs, ys, zs = ((cells[group] - low)[:, None] + offsets).transpose(2, 0, 1)
        is_free[group] = fits[xs, zs, ys]
    return is_free
