"""The transition table: every motion from every cell that the agent can get to."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np

from .. import limits
from ..engine.handlers import Reward
from ..world.area import Place, Position
from .actions import MOTION_BY_LETTER, table_width
from .movement import GOAL, HAZARD, Outcome
from .neighbourhoods import STAY, Layer, Neighbourhoods
from .terrain import World
from .touches import BlockPrize, shifted

ENDED = -1


class Transitions:
    """Cells are numbered breadth first from the starts. The arrays are by cell and by motion, like MOTIONS,
    up to the last motion that is allowed.

    `distinct_outcomes` has each kind of outcome once, with the move that it makes in place of a position.
    A motion that is not allowed stays where it is, and pays nothing.
    """

    headings: Sequence[str] | None = None  # by cell, where the actions turn the agent

    def __init__(self, world: World, starts: Sequence[Position], motions: Sequence[int], at_start: Outcome):
        self.world, self.motions, self.at_start = world, motions, at_start
        self.compass = self  # the table of the same maze without headings
        search = _Search(world, motions)
        codes = np.array(search.reach(starts))
        self.cells = search.decode(codes).astype(np.int32)  # x, y and z of each

        # A layer also has cells that are never reached, and only they may have some of the outcomes.
        found = search.outcome_numbers(codes)
        is_met = np.bincount(found.ravel(), minlength=len(search.neighbourhoods.outcomes)) > 0
        met = np.flatnonzero(is_met).tolist()
        self.distinct_outcomes = [search.neighbourhoods.outcomes[number] for number in met]
        self.whole_blocks = all(search.neighbourhoods.follows_rule[number] for number in met)
        width = table_width(motions)
        self.outcome_numbers = np.full((len(codes), width), -1, np.int32)  # -1 where not allowed
        self.outcome_numbers[:, motions] = (np.cumsum(is_met, dtype=np.int32) - 1)[found]
        self._place_prizes()
        self._charge_first_fall()
        self._outcomes = [*self.distinct_outcomes, Outcome((0, 0, 0))]

        self.next_cells = np.repeat(np.arange(len(codes), dtype=np.int32)[:, None], width, axis=1)
        order = np.argsort(codes)
        in_order = codes[order]
        ends = np.array([bool(each.ending) for each in search.neighbourhoods.outcomes])
        for index, motion in enumerate(motions):
            numbers = found[order, index]
            targets = order[np.searchsorted(in_order, in_order + search.steps[numbers])]
            self.next_cells[order, motion] = np.where(ends[numbers], ENDED, targets)

    def _place_prizes(self) -> None:
        """Outcomes that are alike but pay for different blocks become different outcomes.

        A reward that is only ever paid with an ending needs none of this, since no run can have had it.
        """

        def by_block(outcome: Outcome) -> set[Reward]:
            return {key.reward for key, _ in outcome.prizes if isinstance(key, BlockPrize)}

        alike = self.distinct_outcomes
        on_the_way = set().union(*(by_block(each) for each in (self.at_start, *alike) if not each.ending))
        if not on_the_way:
            return
        is_split = np.array([*(not on_the_way.isdisjoint(by_block(each)) for each in alike), False])
        entries = np.argwhere(is_split[self.outcome_numbers]).tolist()
        numbers: dict[Outcome, int] = {}
        renumbered = [
            -1 if is_split[number] else numbers.setdefault(each, len(numbers))
            for number, each in enumerate(alike)
        ]
        old, self.outcome_numbers = (
            self.outcome_numbers,
            np.array([*renumbered, -1], np.int32)[self.outcome_numbers],
        )
        for cell, motion in entries:
            outcome = alike[old.item(cell, motion)]
            placed = outcome._replace(prizes=shifted(outcome, *self.position(cell)).prizes)
            self.outcome_numbers[cell, motion] = numbers.setdefault(placed, len(numbers))
        self.distinct_outcomes = list(numbers)

    def _charge_first_fall(self) -> None:
        """A run begins with full life, so what the fall to the start costs is charged for leaving it.

        That is too much for a run that comes back there, and never too little.
        """
        outcomes = self.distinct_outcomes
        if not (self.at_start.damage and any(each.damage for each in outcomes)):
            return
        self.whole_blocks = False
        for motion in self.motions:
            outcome = outcomes[self.outcome_numbers.item(0, motion)]
            if outcome.ending != HAZARD and (outcome.position != (0, 0, 0) or outcome.damage):
                self.outcome_numbers[0, motion] = len(outcomes)
                outcomes.append(outcome._replace(damage=outcome.damage + self.at_start.damage))

    def position(self, cell: int) -> Position:
        x, y, z = self.cells[cell].tolist()
        return x, y, z

    def outcome(self, cell: int, motion: int) -> Outcome:
        (dx, dy, dz), *rest = self._outcomes[self.outcome_numbers.item(cell, motion)]
        x, y, z = self.position(cell)
        return Outcome._make(((x + dx, y + dy, z + dz), *rest))

    def __iter__(self) -> Iterator[tuple[Position, int, Outcome]]:
        for cell, position in enumerate(self.positions):
            for motion in self.motions:
                yield position, motion, self.outcome(cell, motion)

    @cached_property
    def positions(self) -> list[Position]:
        return list(zip(*self.cells.T.tolist(), strict=True))

    @cached_property
    def numbers(self) -> dict[Position, int]:
        """The first cell at each position."""
        return dict(zip(reversed(self.positions), reversed(range(len(self.cells))), strict=True))

    @cached_property
    def payoffs(self) -> np.ndarray:
        return self.new_payoffs()

    def new_payoffs(self) -> np.ndarray:
        """A table that is not kept, for those who need it only once. It is the largest."""
        return self._spread([each.payoff for each in self._outcomes], float)

    @cached_property
    def damages(self) -> np.ndarray:
        return self._spread([each.damage for each in self._outcomes], np.int8)

    @cached_property
    def wins(self) -> np.ndarray:
        return self._spread([each.ending == GOAL for each in self._outcomes], bool)

    @cached_property
    def losses(self) -> np.ndarray:
        return self._spread([each.ending == HAZARD for each in self._outcomes], bool)

    def _spread(self, by_outcome: Sequence[float], dtype: type) -> np.ndarray:
        spread: np.ndarray = np.array(by_outcome, dtype)[self.outcome_numbers]
        return spread

    def ends_of(self, motion: int) -> np.ndarray:
        """The x, y and z at which a motion from each cell ends."""
        moves = np.array([each.position for each in self._outcomes], np.int32)
        ends: np.ndarray = self.cells + moves[self.outcome_numbers[:, motion]]
        return ends

    def trace(self, start: Position, moves: str) -> list[Position]:
        """Where a run's moves lead, from its start on."""
        cell = 0 if start == self.position(0) else self.numbers[start]
        path = [start]
        for letter in moves:
            motion = MOTION_BY_LETTER[letter]
            path.append(self.outcome(cell, motion).position)
            cell = self.next_cells.item(cell, motion)
        return path


class _Search:
    """A breadth-first search, which asks for a layer when it first comes to it.

    A cell goes by one integer, its code, so that a move is an addition.
    """

    def __init__(self, world: World, motions: Sequence[int]):
        self.world, self.neighbourhoods = world, Neighbourhoods(world, motions)
        arena = world.scenery.arena
        self._corner = np.array([arena.x1, 0, arena.z1])
        self._strides = np.array([arena.depth, arena.width * arena.depth, 1])
        self.steps = np.zeros(0, np.int64)  # by outcome: what it adds to a code; 0 where it ends the run
        self._layers: list[Layer] = []
        self._asked: set[tuple[Place, int]] = set()
        self._exits: dict[int, tuple[int, ...]] = {}  # of the cells in those layers still to be visited
        self._distinct_steps = cache(_distinct_steps)

    def encode(self, cells: np.ndarray) -> np.ndarray:
        codes: np.ndarray = (cells - self._corner) @ self._strides
        return codes

    def decode(self, codes: np.ndarray) -> np.ndarray:
        ys, rest = np.divmod(codes, self._strides[1])
        xs, zs = np.divmod(rest, self._strides[0])
        cells: np.ndarray = np.column_stack([xs, ys, zs]) + self._corner
        return cells

    def reach(self, starts: Sequence[Position]) -> list[int]:
        queue: list[int] = self.encode(np.array(starts)).tolist()
        seen, exits = set(queue), self._exits
        for code in queue:
            if code not in exits:
                what, hint = "cells or more within the agent's reach", "wall it in, or give --area"
                limits.require_within(len(queue), limits.REACHED_CELLS, what, hint)
                self._add_layer(code)
                limits.require_within(self._open_ground_at(code), limits.REACHED_CELLS, what, hint)
            for step in exits.pop(code):
                if (target := code + step) not in seen:
                    seen.add(target)
                    queue.append(target)
        return queue

    def _open_ground_at(self, code: int) -> int:
        """How many columns of bare ground can be walked to from this cell, known without a search."""
        east, _, south = self._strides.tolist()
        if not {east, -east, south, -south}.issubset(self._exits[code]):
            return 0
        x, _, z = self.decode(np.array([code]))[0].tolist()
        return self.world.bare_columns_around(x, z)

    def outcome_numbers(self, codes: np.ndarray) -> np.ndarray:
        known = np.concatenate([self.encode(layer.cells) for layer in self._layers])
        numbers = np.concatenate([layer.outcome_numbers for layer in self._layers])
        order = np.argsort(known)
        found: np.ndarray = numbers[order[np.searchsorted(known[order], codes)]]
        return found

    def _add_layer(self, code: int) -> None:
        cells = self.decode(np.array([code]))
        x, y, z = cells[0].tolist()
        patch = self.world.patch_of(x, z)
        if (patch, y) not in self._asked:
            self._asked.add((patch, y))
            self._layers.append(layer := self.neighbourhoods.layer(patch, y))
            fresh = self.neighbourhoods.outcomes[len(self.steps) :]
            moves = np.array([(0, 0, 0) if each.ending else each.position for each in fresh], np.int64)
            self.steps = np.concatenate([self.steps, moves.reshape(-1, 3) @ self._strides])
            steps = self.steps[layer.outcome_numbers]
            rows = steps.view(f"V{steps.shape[1] * steps.itemsize}").ravel().tolist()
            exits = map(self._distinct_steps, rows)
            self._exits.update(zip(self.encode(layer.cells).tolist(), exits, strict=True))
        if code not in self._exits:  # a start inside a block, or with no floor
            stays = np.full((1, len(self.neighbourhoods.motions)), STAY, np.int32)
            self._layers.append(Layer(cells, stays))
            self._exits[code] = ()


def _distinct_steps(row: bytes) -> tuple[int, ...]:
    """Those of a cell's steps that lead somewhere else. Many cells have the same ones, and share them."""
    return tuple(dict.fromkeys(filter(None, memoryview(row).cast("q"))))
