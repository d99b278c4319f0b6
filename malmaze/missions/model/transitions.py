"""The transition table: every motion from every cell that the agent can get to."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ..world.area import Place, Position
from .actions import MOTION_BY_LETTER, MOTIONS
from .movement import GOAL, HAZARD, Outcome, resolve
from .terrain import World

ENDED = -1


class Transitions:
    """Cells are numbered from the starts on. Rows are indexed by motion, like MOTIONS."""

    headings: Sequence[str] | None = None  # by cell, where the actions turn the agent

    def __init__(self, world: World, starts: Sequence[Position], motions: Sequence[int]):
        self.world, self.motions = world, motions
        self.positions = list(starts)
        self.numbers = {position: number for number, position in enumerate(starts)}
        self.outcomes: list[list[Outcome]] = []
        self.targets: list[list[int]] = []
        for cell, position in enumerate(self.positions):
            outcomes, targets = [Outcome(position)] * len(MOTIONS), [cell] * len(MOTIONS)
            for motion in motions:
                outcome = outcomes[motion] = resolve(
                    world, position, MOTIONS[motion], world.handlers.auto_jump, world.handlers.auto_fall
                )
                if outcome.ending:
                    targets[motion] = ENDED
                    continue
                target = targets[motion] = self.numbers.setdefault(outcome.position, len(self.positions))
                if target == len(self.positions):
                    self.positions.append(outcome.position)
            self.outcomes.append(outcomes)
            self.targets.append(targets)
        self.whole_blocks = True
        self.cells = np.array(self.positions, np.int32)
        self.next_cells = np.array(self.targets, np.int32)

    def outcome(self, cell: int, motion: int) -> Outcome:
        return self.outcomes[cell][motion]

    @cached_property
    def outcome_numbers(self) -> np.ndarray:
        numbers = {id(each): number for number, each in enumerate(self.distinct_outcomes)}
        return np.array([[numbers.get(id(each), 0) for each in row] for row in self.outcomes], np.int32)

    @cached_property
    def payoffs(self) -> np.ndarray:
        return np.array([[each.payoff for each in row] for row in self.outcomes], float)

    @cached_property
    def damages(self) -> np.ndarray:
        return np.array([[each.damage for each in row] for row in self.outcomes], np.int8)

    @cached_property
    def wins(self) -> np.ndarray:
        return np.array([[each.ending == GOAL for each in row] for row in self.outcomes])

    @cached_property
    def losses(self) -> np.ndarray:
        return np.array([[each.ending == HAZARD for each in row] for row in self.outcomes])

    def __iter__(self) -> Iterator[tuple[Position, int, Outcome]]:
        for position, outcomes in zip(self.positions, self.outcomes, strict=True):
            for motion in self.motions:
                yield position, motion, outcomes[motion]

    def trace(self, start: Position, moves: str) -> list[Position]:
        """Where a run's moves lead, from its start on."""
        cell, path = self.numbers[start], [start]
        for letter in moves:
            motion = MOTION_BY_LETTER[letter]
            path.append(self.outcomes[cell][motion].position)
            cell = self.targets[cell][motion]
        return path

    @cached_property
    def distinct_outcomes(self) -> list[Outcome]:
        return list(
            {id(row[motion]): row[motion] for row in self.outcomes for motion in self.motions}.values()
        )

    def has_one_surface(self) -> bool:
        """Whether one height and one effect for each column explain every move that can be made."""
        surfaces: dict[Place, tuple[int, float, str | None]] = {}
        for (x, _, z), _, outcome in self:
            to_x, to_y, to_z = outcome.position
            payoff = outcome.payoff - (0 if outcome.ending else sum(amount for _, amount in outcome.prizes))
            effect = (to_y, payoff, outcome.ending)
            if (to_x, to_z) == (x, z):
                if payoff or outcome.ending:
                    return False
            elif surfaces.setdefault((to_x, to_z), effect) != effect:
                return False
        start_x, start_y, start_z = self.positions[0]
        if surfaces.setdefault((start_x, start_z), (start_y, 0, None))[0] != start_y:
            return False
        return all(
            self._is_open_above_floor(place, ys, surfaces) for place, ys in self._heights_tried().items()
        )

    def _heights_tried(self) -> dict[Place, set[int]]:
        offsets = {
            (motion.dx * distance, rise, motion.dz * distance)
            for motion in (MOTIONS[index] for index in self.motions)
            for rise in {motion.rise, motion.rise | self.world.handlers.auto_jump}
            for distance in range(motion.reach + 1)
        }
        tried: dict[Place, set[int]] = {}
        for x, y, z in self.positions:
            for dx, dy, dz in offsets:
                tried.setdefault((x + dx, z + dz), set()).add(y + dy)
        return tried

    def _is_open_above_floor(
        self, place: Place, heights: set[int], surfaces: dict[Place, tuple[int, float, str | None]]
    ) -> bool:
        free = {y for y in heights if self.world[place].is_free(y)}
        floor = surfaces[place][0] if place in surfaces else min(free, default=max(heights) + 1)
        return free == {y for y in heights if y >= floor}
