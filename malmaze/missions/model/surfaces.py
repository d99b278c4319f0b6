"""Whether a maze is a height map: one floor and one effect in each column, and open sky above it."""

import numpy as np

from ..world.area import Area, Position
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
    columns, outcomes = _Columns(table), table.distinct_outcomes
    dx, dy, dz = np.array([each.position for each in outcomes], np.int32).T
    steps, effect_of = columns.step(dx, dz), np.array(effect_numbers, np.int32)
    # Both tables count from 1, so that 0 is a column of which nothing is known.
    floors, landings = columns.zeros(), columns.zeros()
    if not _fill_in(floors, columns.of_cells, columns.heights):
        return False
    for motion in table.motions:
        leaving = np.flatnonzero(steps[table.outcome_numbers[:, motion]])
        numbers = table.outcome_numbers[leaving, motion]
        ends = columns.of_cells[leaving] + steps[numbers]
        if not _fill_in(landings, ends, effect_of[numbers] + 1):
            return False
        if not _fill_in(floors, ends, columns.heights[leaving] + dy[numbers]):
            return False
    return _is_open_above(table, columns, floors)


class _Columns:
    """Numbers the columns that a motion can meet. An array of them takes memory only where it is set."""

    def __init__(self, table: Transitions):
        reach = max(MOTIONS[motion].reach for motion in table.motions)
        self._area = table.world.scenery.arena.grown(reach)
        x, y, z = table.cells.T
        self.of_cells = self.step(x - self._area.x1, z - self._area.z1)
        deepest_drop = min(each.position[1] for each in table.distinct_outcomes)
        self.heights = y - (y.min() + min(deepest_drop, 0)) + 1  # by cell; no move ends below 1

    def step(self, dx: np.ndarray, dz: np.ndarray) -> np.ndarray:
        """What a move adds to a column's number."""
        steps: np.ndarray = dx * self._area.depth + dz
        return steps

    def zeros(self) -> np.ndarray:
        return np.zeros(self._area.width * self._area.depth, np.int32)


def _fill_in(by_column: np.ndarray, columns: np.ndarray, values: np.ndarray) -> bool:
    """Set the values, and tell whether they agree with each other and with those that were set before."""
    before = by_column[columns]
    by_column[columns] = values
    return bool(((before == 0) | (before == values)).all() and (by_column[columns] == values).all())


def _is_open_above(table: Transitions, columns: _Columns, floors: np.ndarray) -> bool:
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
    tries = list(zip(columns.step(dx, dz), dy, _are_free(table.world, table.cells, offsets).T, strict=True))
    highest_blocked = columns.zeros()
    for step, rise, is_free in tries:
        np.maximum.at(highest_blocked, columns.of_cells[~is_free] + step, columns.heights[~is_free] + rise)
    for step, rise, is_free in tries:
        tried = columns.of_cells + step
        # Where no move ends, any floor will do that is above all the places where the body does not fit.
        floor = np.where(floors[tried], floors[tried], highest_blocked[tried] + 1)
        if (is_free != (columns.heights + rise >= floor)).any():
            return False
    return True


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
        _, depth, height = fits.shape
        strides = np.array([depth * height, 1, height])  # of x, y and z, in the flattened array
        is_free[group] = fits.take(((cells[group] - low) @ strides)[:, None] + offsets @ strides)
    return is_free
