"""The transition table: every motion from every cell that the agent can get to."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ..engine.handlers import Reward
from ..world.area import Position
from .actions import MOTION_BY_LETTER, table_width
from .movement import GOAL, HAZARD, Outcome
from .narrowing import narrowed
from .neighbourhoods import Neighbourhoods
from .reachable import reach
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
        neighbourhoods = Neighbourhoods(world, motions)
        self.cells, found, next_cells = reach(neighbourhoods, starts)  # `cells` has x, y and z of each
        world.forget_columns()
        width = table_width(motions)
        next_cells[np.array([bool(each.ending) for each in neighbourhoods.outcomes])[found]] = ENDED
        self.next_cells = np.repeat(np.arange(len(self.cells), dtype=np.int32)[:, None], width, axis=1)
        self.next_cells[:, motions] = next_cells

        # A layer also has cells that are never reached, and only they may have some of the outcomes.
        is_met = np.zeros(len(neighbourhoods.outcomes), bool)
        is_met[found] = True
        met = np.flatnonzero(is_met).tolist()
        self.distinct_outcomes = [neighbourhoods.outcomes[number] for number in met]
        self.whole_blocks = all(neighbourhoods.follows_rule[number] for number in met)
        self.outcome_numbers = np.full((len(self.cells), width), -1, np.int32)  # -1 where not allowed
        self.outcome_numbers[:, motions] = (np.cumsum(is_met, dtype=np.int32) - 1)[found]
        self._place_prizes()
        self._charge_first_fall()
        self.outcome_numbers = narrowed(self.outcome_numbers)
        self._outcomes = [*self.distinct_outcomes, Outcome((0, 0, 0))]

    def _place_prizes(self) -> None:
        """Outcomes that are alike but pay for different blocks become different outcomes.

        A reward that is only ever paid with an ending needs none of this, since no episode can have had it.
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
        """An episode begins with full life, so what the fall to the start costs is charged for leaving it.

        That is too much for an episode that comes back there, and never too little.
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
        return Outcome(
            self.end_of(cell, motion), *self._outcomes[self.outcome_numbers.item(cell, motion)][1:]
        )

    def end_of(self, cell: int, motion: int) -> Position:
        dx, dy, dz = self._outcomes[self.outcome_numbers.item(cell, motion)].position
        x, y, z = self.position(cell)
        return x + dx, y + dy, z + dz

    def __iter__(self) -> Iterator[tuple[Position, int, Outcome]]:
        for cell, position in enumerate(self.positions):
            for motion in self.motions:
                yield position, motion, self.outcome(cell, motion)

    @cached_property
    def positions(self) -> list[Position]:
        # All the cells with one coordinate share one Python number for it, which halves the memory.
        axes = [
            np.arange(axis.min(), axis.max() + 1).astype(object)[axis - axis.min()] for axis in self.cells.T
        ]
        return list(zip(*axes, strict=True))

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
        """Where an episode's moves lead, from its start on."""
        cell = 0 if start == self.position(0) else self.numbers[start]
        path = [start]
        for letter in moves:
            motion = MOTION_BY_LETTER[letter]
            path.append(self.end_of(cell, motion))
            cell = self.next_cells.item(cell, motion)
        return path
