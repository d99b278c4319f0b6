"""The cells that the agent can get to, by a breadth-first search.

The outcomes of motions are worked out a layer at a time (see neighbourhoods.py), when the search first comes
to that layer. A layer has a *slot* for each column of its patch, and the slots of all layers are numbered in
one sequence. So the search keeps all that it knows in flat arrays, and holds no Python object for each cell.
"""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import limits
from ..world.area import Position
from .actions import DIRECTIONS
from .neighbourhoods import STAY, Layer, Neighbourhoods
from .terrain import PATCH

_SLOTS = PATCH * PATCH  # of a layer
_NO_ROW = -1


class Reached(NamedTuple):
    """By cell, in the order in which they were found, and then by motion, in the order asked for."""

    cells: np.ndarray  # x, y and z of each
    outcome_numbers: np.ndarray  # indices into `Neighbourhoods.outcomes`
    next_cells: np.ndarray  # the cell itself, where the motion terminates the episode


def reach(neighbourhoods: Neighbourhoods, starts: Sequence[Position]) -> Reached:
    return _Search(neighbourhoods).run(starts)


class _Search:
    def __init__(self, neighbourhoods: Neighbourhoods):
        self._neighbourhoods, self._world = neighbourhoods, neighbourhoods.world
        self._width = len(neighbourhoods.motions)
        self._moves = np.zeros((3, 0), np.int32)  # dx, dy and dz of each outcome; 0 if it terminates
        # By layer:
        self._layer_numbers: dict[int, int] = {}
        self._corners: list[Position] = []
        self._worked_out: set[int] = set()
        # By slot:
        self._is_seen = bytearray()
        self._rows = array("i")  # its row in the next two tables
        # By row, then motion:
        self._outcome_numbers = array("i")
        self._next_slots = array("i")

    def run(self, starts: Sequence[Position]) -> Reached:
        is_seen, rows, next_slots, width = self._is_seen, self._rows, self._next_slots, self._width
        queue = array("i", self._slots_at(*np.array(starts).T).tolist())
        for slot in queue:
            is_seen[slot] = True
        for slot in queue:
            if rows[slot] == _NO_ROW:
                what, hint = "cells or more within the agent's reach", "wall it in, or give --area"
                limits.require_within(len(queue), limits.REACHED_CELLS, what, hint)
                self._work_out(slot)
                limits.require_within(self._open_ground_at(slot), limits.REACHED_CELLS, what, hint)
            first = rows[slot] * width
            for target in next_slots[first : first + width]:
                if not is_seen[target]:
                    is_seen[target] = True
                    queue.append(target)
        return self._tables_of(np.asarray(queue))

    def _tables_of(self, slots: np.ndarray) -> Reached:
        rows = np.asarray(self._rows)[slots]
        layers, columns = np.divmod(slots, _SLOTS)
        cells = np.array(self._corners, np.int32)[layers]
        cells[:, 0] += columns // PATCH
        cells[:, 2] += columns % PATCH
        cell_at = np.asarray(self._rows)  # by slot; it is large, and the rows are not needed any more
        cell_at[slots] = np.arange(len(slots))
        next_cells = cell_at[np.asarray(self._next_slots).reshape(-1, self._width)[rows]]
        return Reached(cells, np.asarray(self._outcome_numbers).reshape(-1, self._width)[rows], next_cells)

    def _slots_at(self, x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        """A layer is given its slots when a cell in it is first named."""
        arena = self._world.scenery.arena
        (patch_x, x), (patch_z, z) = np.divmod(x - arena.x1, PATCH), np.divmod(z - arena.z1, PATCH)
        patches = max(arena.width, arena.depth) // PATCH + 1  # along a side, at most
        keys = (y * patches + patch_x) * patches + patch_z
        distinct, _ = np.unique(keys, return_counts=True)  # without counts, NumPy first imports numpy.ma
        for key in distinct.tolist():
            if key not in self._layer_numbers:
                height, patch = divmod(key, patches * patches)
                self._layer_numbers[key] = len(self._corners)
                corner = self._world.area_of(divmod(patch, patches))
                self._corners.append((corner.x1, height, corner.z1))
                self._is_seen.extend(bytes(_SLOTS))
                self._rows.extend(array("i", [_NO_ROW]) * _SLOTS)
        layers = np.array([self._layer_numbers[key] for key in distinct.tolist()], np.int32)
        slots: np.ndarray = layers[np.searchsorted(distinct, keys)] * _SLOTS + x * PATCH + z
        return slots

    def _position_of(self, slot: int) -> Position:
        layer, column = divmod(slot, _SLOTS)
        x, y, z = self._corners[layer]
        return x + column // PATCH, y, z + column % PATCH

    def _work_out(self, slot: int) -> None:
        x, y, z = position = self._position_of(slot)
        if slot // _SLOTS not in self._worked_out:
            self._worked_out.add(slot // _SLOTS)
            self._add_rows(self._neighbourhoods.layer(self._world.patch_of(x, z), y))
        if self._rows[slot] == _NO_ROW:  # a start inside a block, or with no floor
            self._add_rows(Layer(np.array([position]), np.full((1, self._width), STAY, np.int32)))

    def _add_rows(self, layer: Layer) -> None:
        fresh = self._neighbourhoods.outcomes[self._moves.shape[1] :]
        moves = np.array([(0, 0, 0) if each.ending else each.position for each in fresh], np.int32)
        self._moves = np.hstack([self._moves, moves.reshape(-1, 3).T])
        cells = layer.cells.T.astype(np.int32)
        ends = cells[:, :, None] + self._moves.take(layer.outcome_numbers, axis=1)
        slots, first = self._slots_at(*cells), len(self._next_slots) // self._width
        np.asarray(self._rows)[slots] = first + np.arange(len(slots))
        self._outcome_numbers.frombytes(layer.outcome_numbers.tobytes())
        self._next_slots.frombytes(self._slots_at(*ends).tobytes())

    def _open_ground_at(self, slot: int) -> int:
        """How many columns of bare ground can be walked to from this cell, known without a search."""
        x, y, z = self._position_of(slot)
        first = self._rows[slot] * self._width
        ends = set(map(self._position_of, self._next_slots[first : first + self._width]))
        if not ends.issuperset((x + dx, y, z + dz) for dx, dz in DIRECTIONS.values()):
            return 0
        return self._world.bare_columns_around(x, z)
