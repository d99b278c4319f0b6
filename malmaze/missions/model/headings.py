"""The transition table of an agent that faces some way, and moves and turns relative to that."""

from collections.abc import Sequence

import numpy as np

from .actions import DIRECTIONS, facing, table_width
from .movement import Outcome
from .transitions import ENDED, Transitions

_WAYS = tuple(DIRECTIONS)


def compass_motions(motions: Sequence[int]) -> list[int]:
    return sorted({facing(motion, way)[0] for motion in motions for way in _WAYS})


class HeadedTransitions(Transitions):
    """A cell is a cell of the compass table together with a heading."""

    def __init__(self, compass: Transitions, starts: int, heading: str, motions: Sequence[int]):
        self.world, self.motions, self.at_start = compass.world, motions, compass.at_start
        self.compass, self.whole_blocks = compass, compass.whole_blocks
        ways = len(_WAYS)
        turned = [[facing(motion, way) for motion in motions] for way in _WAYS]
        made = np.array([[motion for motion, _ in row] for row in turned])  # by heading and motion
        after = np.array([[_WAYS.index(way or "") for _, way in row] for row in turned])
        # A state is numbered cell * ways + heading, until it is known which of them are reached.
        cells_after = compass.next_cells[:, made]
        targets = np.where(cells_after == ENDED, ENDED, cells_after * ways + after).reshape(-1, len(motions))
        reached = [cell * ways + _WAYS.index(heading) for cell in range(starts)]
        seen = {ENDED, *reached}
        for state in reached:
            for target in targets[state].tolist():
                if target not in seen:
                    seen.add(target)
                    reached.append(target)

        cells, headings = np.divmod(reached, ways)
        self.cells, self.headings = compass.cells[cells], [_WAYS[each] for each in headings.tolist()]
        numbers = np.full(len(targets) + 1, ENDED, np.int32)  # the last is for ENDED itself
        numbers[reached] = np.arange(len(reached))
        self.next_cells = np.repeat(numbers[reached][:, None], table_width(motions), axis=1)
        self.next_cells[:, motions] = numbers[targets[reached]]
        found = compass.outcome_numbers[cells[:, None], made[headings]]
        met, renumbered = np.unique(found, return_inverse=True)
        self.outcome_numbers = np.full_like(self.next_cells, -1)
        self.outcome_numbers[:, motions] = renumbered.reshape(found.shape)
        self.distinct_outcomes = [compass.distinct_outcomes[number] for number in met.tolist()]
        self._outcomes = [*self.distinct_outcomes, Outcome((0, 0, 0))]
