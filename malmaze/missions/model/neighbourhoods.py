"""The outcomes of all motions from many cells at once, by working out each distinct neighbourhood only once.

A motion can meet only the columns on its line, and of each only a view (see views.py). Cells whose views
along a line are the same have the same outcome, shifted. If the views are symmetric, so has the same motion
in another direction, turned. So a million cells of a level, or of natural terrain, come down to some
thousands of outcomes. Where the views hold whole blocks only, the rule of movement gives the outcome; all
else is played by the engine.

Cells are taken a *layer* at a time: all the places to rest at one height in one patch of the arena.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..engine.handlers import DIED
from ..world.area import Place, Position
from ..world.blocks import Block
from .actions import DIRECTIONS, MOTIONS, Motion
from .block_facts import BlockFact
from .climbing import gives_hold
from .movement import SAFE_DROP, Outcome, resolve
from .narrowing import narrowed
from .played import ledge_height, play_motion
from .terrain import World
from .touches import BlockPrize, shifted
from .views import Views, is_cube

STAY = 0  # the number of the outcome that does nothing

_has_boxes = BlockFact(lambda block: bool(block.boxes or block.joins))
_gives_hold = BlockFact(gives_hold)


class Layer(NamedTuple):
    cells: np.ndarray  # x, y and z of each
    outcome_numbers: np.ndarray  # by cell, and by motion in the order asked for


class Neighbourhoods:
    def __init__(self, world: World, motions: Sequence[int]):
        self.world, self.motions = world, motions
        self.outcomes = [Outcome((0, 0, 0))]  # each as if from the cell (0, 0, 0)
        self.follows_rule = [True]  # by outcome: whether the rule for whole blocks gives it too
        self._reach = max((MOTIONS[motion].reach for motion in motions), default=0)
        self._views, self._are_hazards = Views(world), BlockFact(self._is_hazard)
        self._outcome_numbers: dict[tuple[int, ...], int] = {}  # by motion, and the views on its line
        self._in_any_direction: dict[tuple[int, ...], int] = {}  # by rise, and the views on its line
        # A walk and a jump in one direction have the same line. These are their indices in `motions`.
        self._by_line: dict[tuple[int, int, int], list[int]] = defaultdict(list)
        for index, motion in enumerate(MOTIONS[number] for number in motions):
            self._by_line[motion.dx, motion.dz, motion.reach].append(index)

    def layer(self, patch: Place, y: int) -> Layer:
        margin = self._reach + 1  # one more, for the neighbours of the last column on a line
        area = self.world.area_of(patch).grown(margin)
        under, feet, head = self.world.array(self.world.area_of(patch), y - 1, y + 1).transpose(2, 0, 1)
        has_floor = _has_boxes(under) & ~self._are_hazards(under)  # such as the bed of a lake
        xs, zs = np.nonzero((has_floor | _has_boxes(feet)) & ~is_cube(feet) & ~is_cube(head))
        has_hold = _gives_hold(feet[xs, zs]) | _gives_hold(head[xs, zs])
        xs, zs = xs + margin, zs + margin
        in_reach = np.zeros((area.width, area.depth), bool)
        for dx, dz in DIRECTIONS.values():
            for distance in range(self._reach + 1):
                in_reach[xs + distance * dx, zs + distance * dz] = True

        # Numbered afresh within the layer, the views on a line fit in one integer.
        views = np.zeros(in_reach.shape, np.int64)
        found = np.array(self._views.numbers_in(area, y, in_reach, patch), int)
        present, views[in_reach] = np.unique(found, return_inverse=True)
        can_rest = np.array([self._views[view].can_rest for view in present.tolist()], bool)[views[xs, zs]]
        xs, zs = xs[can_rest], zs[can_rest]
        cells = np.column_stack([xs + area.x1, np.full(len(xs), y), zs + area.z1])
        numbers = np.empty((len(cells), len(self.motions)), np.int32)
        for (dx, dz, reach), indices in self._by_line.items():
            steps = np.arange(reach + 1)
            lines = views[xs[:, None] + steps * dx, zs[:, None] + steps * dz]
            keys = narrowed(lines @ len(present) ** steps)  # small integers are the quickest to sort
            _, examples, alike = np.unique(keys, return_index=True, return_inverse=True)
            distinct = list(zip(present[lines[examples]].tolist(), cells[examples].tolist(), strict=True))
            for index in indices:
                each = [self._outcome_number(self.motions[index], line, cell) for line, cell in distinct]
                numbers[:, index] = np.array(each, np.int32)[alike]
        for row in np.flatnonzero(has_hold[can_rest]).tolist():
            self._add_climbs(cells[row].tolist(), numbers[row])
        return Layer(cells, numbers)

    def _is_hazard(self, floor: Block) -> bool:
        """Whether it is a whole block on which an episode is lost."""
        effect = self.world.effects[floor] if floor.shape == "cube" and not floor.joins else None
        return bool(effect and effect.quit and not effect.quit.is_goal)

    def _outcome_number(self, motion: int, line: list[int], cell: list[int]) -> int:
        key = (motion, *line)
        if key not in self._outcome_numbers:
            self._outcome_numbers[key] = self._new_outcome(MOTIONS[motion], line, cell)
        return self._outcome_numbers[key]

    def _new_outcome(self, motion: Motion, line: list[int], cell: list[int]) -> int:
        key = (motion.rise, *line)
        if key in self._in_any_direction:
            number = self._in_any_direction[key]
            return self._add(_turned(self.outcomes[number], motion), self.follows_rule[number])
        (x, y, z), views = cell, [self._views[view] for view in line]
        as_in_view = motion._replace(climbs=False)  # a climb with no ledge is a jump
        outcome, follows_rule = self._work_out((x, y, z), as_in_view, all(view.is_simple for view in views))
        number = self._add(shifted(outcome, -x, -y, -z), follows_rule)
        # Of two columns that are touched at once, Malmo looks at the western or northern one first.
        is_symmetric = (
            all(view.is_symmetric for view in views) and sum(view.has_effects for view in views) < 2
        )
        if is_symmetric and not any(isinstance(prize, BlockPrize) for prize, _ in outcome.prizes):
            self._in_any_direction[key] = number
        return number

    def _add_climbs(self, cell: list[int], numbers: np.ndarray) -> None:
        """A climb goes beyond the view, so each is played by itself."""
        x, y, z = cell
        for index, motion in enumerate(MOTIONS[number] for number in self.motions):
            if motion.climbs and ledge_height(self.world.voxels_around(x, z), (x, y, z), motion):
                outcome = play_motion(self.world, (x, y, z), motion)
                numbers[index] = self._add(shifted(outcome, -x, -y, -z), follows_rule=False)

    def _add(self, outcome: Outcome, follows_rule: bool) -> int:
        self.outcomes.append(outcome)
        self.follows_rule.append(follows_rule)
        return len(self.outcomes) - 1

    def _work_out(self, cell: Position, motion: Motion, is_simple: bool) -> tuple[Outcome, bool]:
        """The outcome, and whether the rule for whole blocks gives it too, but for a deep fall's harm."""
        world, handlers = self.world, self.world.handlers
        by_rule = resolve(world, cell, motion, handlers.auto_jump, handlers.auto_fall)
        drop = cell[1] + motion.rise - by_rule.position[1]
        is_deep = world.can_hurt and drop > SAFE_DROP
        if is_simple and not is_deep:
            return by_rule, True
        played = play_motion(world, cell, motion)
        if (
            played.ending
            and played.position[::2] == by_rule.position[::2]
            and played.ending == by_rule.ending
        ):
            played = played._replace(position=by_rule.position)  # how deep it sank is never observed
        if is_deep and played.reason == DIED:
            return played, True
        is_harm_known = is_deep or bool(played.ending) or not played.damage
        is_same = played[:4] == by_rule[:4] and dict(played.prizes) == dict(by_rule.prizes)
        return played, is_same and is_harm_known


def _turned(outcome: Outcome, motion: Motion) -> Outcome:
    """The outcome that goes as far, in this motion's direction."""
    dx, dy, dz = outcome.position
    distance = abs(dx) + abs(dz)
    return outcome._replace(position=(distance * motion.dx, dy, distance * motion.dz))
