"""The outcomes of all motions from many cells at once, by working out each distinct neighbourhood only once.

A motion can meet only the columns on its line, and of each only a *view*: the blocks from above a jumping
head down to the first whole block under the feet. Blocks that act alike, such as stone and dirt, are one
*kind*. Cells whose views along a line are the same have the same outcome, shifted. So a million cells of a
level, or of natural terrain, come down to some thousands of outcomes. Where the views hold whole blocks only,
the rule of movement gives the outcome; all else is played by the engine.

Cells are taken a *layer* at a time: all the places to rest at one height in one patch of the arena.
"""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..engine.handlers import DIED
from ..engine.liquids import current
from ..world.area import Area, Place, Position
from ..world.blocks import Block
from ..world.voxels import Numbers, by_block, where
from .actions import DIRECTIONS, MOTIONS, Motion
from .climbing import gives_hold
from .movement import SAFE_DROP, Outcome, resolve
from .played import ledge_height, play_motion, resting_height
from .terrain import World
from .touches import shifted

STAY = 0  # the number of the outcome that does nothing
_ABOVE = 3  # cells above the feet cell that a head can reach, jumping from a slab
_USUAL_DEPTHS = (8, 24)  # in which the floors of a layer are looked for first


class Kind(NamedTuple):
    shape: str  # as of a Block
    block: Block | None = None  # unless it is a cube or open, and sets nothing off
    context: Hashable = None  # what its neighbours do to it: its joined shape, or the current


class View(NamedTuple):
    is_simple: bool  # the rule for whole blocks is exact in it
    can_rest: bool  # at the layer's height


class Layer(NamedTuple):
    cells: np.ndarray  # x, y and z of each
    outcome_numbers: np.ndarray  # by cell, and by motion in the order asked for


class Neighbourhoods:
    def __init__(self, world: World, motions: Sequence[int]):
        self.world, self.motions = world, motions
        self.outcomes = [Outcome((0, 0, 0))]  # each as if from the cell (0, 0, 0)
        self.follows_rule = [True]  # by outcome: whether the rule for whole blocks gives it too
        self._reach = max((MOTIONS[motion].reach for motion in motions), default=0)
        self._kinds = [Kind("hidden")]  # 0 stands for what lies under the floor
        self._kind_numbers: dict[Kind, int] = {}
        self._views: list[View] = []
        self._view_numbers: dict[Hashable, int] = {}
        self._outcome_numbers: dict[tuple[int, ...], int] = {}  # by motion, and the views on its line
        self._marked = {world.patch_of(*place) for place in world.markers}

    def layer(self, patch: Place, y: int) -> Layer:
        margin = self._reach + 1  # one more, for the neighbours of the last column on a line
        area = self.world.area_of(patch).grown(margin)
        under, feet, head = self.world.array(area, y - 1, y + 1).transpose(2, 0, 1)
        may_rest = where(under, _has_boxes) | where(feet, _has_boxes)
        may_rest &= ~where(feet, _is_cube) & ~where(head, _is_cube)
        may_rest &= ~where(under, self._is_hazard) | where(feet, _has_boxes)  # such as the bed of a lake
        xs, zs = np.nonzero(may_rest[margin:-margin, margin:-margin])
        xs, zs = xs + margin, zs + margin
        in_reach = np.zeros_like(may_rest)
        for dx, dz in DIRECTIONS.values():
            for distance in range(self._reach + 1):
                in_reach[xs + distance * dx, zs + distance * dz] = True
        views = np.zeros(in_reach.shape, np.int64)
        views[in_reach] = self._views_in(area, y, in_reach, patch)

        # Numbered afresh within the layer, the views on a line fit in one integer.
        present, local = np.unique(views, return_inverse=True)
        local = local.reshape(views.shape)
        can_rest = np.array([self._views[view].can_rest for view in views[xs, zs].tolist()], bool)
        xs, zs = xs[can_rest], zs[can_rest]
        cells = np.column_stack([xs + area.x1, np.full(len(xs), y), zs + area.z1])
        numbers = np.empty((len(cells), len(self.motions)), np.int32)
        for index, motion in enumerate(self.motions):
            dx, dz, steps = MOTIONS[motion].dx, MOTIONS[motion].dz, np.arange(MOTIONS[motion].reach + 1)
            lines = xs[:, None] + steps * dx, zs[:, None] + steps * dz
            _, examples, alike = np.unique(
                local[lines] @ len(present) ** steps, return_index=True, return_inverse=True
            )
            found = [
                self._outcome_number(motion, line, cell)
                for line, cell in zip(views[lines][examples].tolist(), cells[examples].tolist(), strict=True)
            ]
            numbers[:, index] = np.array(found, np.int32)[alike]
            if MOTIONS[motion].climbs:
                has_hold = where(feet[xs, zs], gives_hold) | where(head[xs, zs], gives_hold)
                for row in np.flatnonzero(has_hold).tolist():
                    x, _, z = cells[row].tolist()
                    if ledge_height(self.world.voxels_around(x, z), (x, y, z), MOTIONS[motion]):
                        numbers[row, index] = self._climb_number((x, y, z), MOTIONS[motion])
        return Layer(cells, numbers)

    def _is_hazard(self, floor: Block) -> bool:
        """Whether it is a whole block on which a run is lost."""
        effect = self.world.effects[floor] if _is_cube(floor) else None
        return bool(effect and effect.quit and not effect.quit.is_goal)

    def _views_in(self, area: Area, y: int, wanted: np.ndarray, patch: Place) -> list[int]:
        """The number of the view from height y of each wanted column."""
        void = min(self.world.voxels.heights.start, y) - 1
        for bottom in (*(max(y - depth, void) for depth in _USUAL_DEPTHS), void):
            numbers = self.world.array(area, bottom, y + _ABOVE)[:, :, ::-1]  # from the top down
            is_floor = where(numbers[wanted][:, _ABOVE + 1 :], _is_cube)
            if is_floor.any(axis=1).all():
                break
        is_hidden = np.zeros((len(is_floor), numbers.shape[2]), bool)
        is_hidden[:, _ABOVE + 2 :] = np.logical_or.accumulate(is_floor, axis=1)[:, :-1]
        places = np.argwhere(wanted) + np.array([area.x1, area.z1])
        kinds = by_block(numbers[wanted], self._kind_of, np.uint16)
        kinds[is_hidden] = 0
        for column, depth in np.argwhere(_depends_on_neighbours(numbers, wanted) & ~is_hidden).tolist():
            x, z = places[column].tolist()
            kinds[column, depth] = self._kind_at((x, y + _ABOVE - depth, z))

        # As a string of bytes a view loses its trailing zeros, so the depth that was read does not show.
        keys: list[Hashable] = kinds.view(f"S{kinds.shape[1] * kinds.itemsize}").ravel().tolist()
        marked = set()
        if not self._marked.isdisjoint(Area(*patch, *patch).grown(1).places()):
            for column, (x, z) in enumerate(places.tolist()):
                if (x, z) in self.world.markers:  # a marker makes a column like no other
                    keys[column] = (x, y, z)
                    marked.add(column)
        for key, column in dict(zip(keys, range(len(keys)), strict=True)).items():
            if key not in self._view_numbers:
                self._view_numbers[key] = len(self._views)
                x, z = places[column].tolist()
                self._views.append(self._view(kinds[column], (x, y, z), column in marked))
        return list(map(self._view_numbers.__getitem__, keys))

    def _kind_of(self, block: Block, context: Hashable = None) -> int:
        is_plain = block.shape in ("cube", "open") and not (block.joins or self.world.effects[block])
        kind = (
            Kind(block.shape) if is_plain and block.kind != "hay_block" else Kind(block.shape, block, context)
        )
        if kind not in self._kind_numbers:
            self._kind_numbers[kind] = len(self._kinds)
            self._kinds.append(kind)
        return self._kind_numbers[kind]

    def _kind_at(self, cell: Position) -> int:
        voxels = self.world.voxels
        block = voxels[cell]
        return self._kind_of(block, voxels.collision_boxes(*cell) if block.joins else current(voxels, [cell]))

    def _view(self, numbers: np.ndarray, cell: Position, is_marked: bool) -> View:
        kinds = [self._kinds[number] for number in numbers.tolist() if number]
        blocks = [kind.block for kind in kinds if kind.block]
        # Without autoFall, what a body touches depends on where each tick finds it.
        is_timed = not self.world.handlers.auto_fall and (is_marked or bool(blocks))
        hangs = any(above.shape == "fluid" and below.shape == "open" for above, below in pairwise(kinds))
        if all(map(self._is_whole, blocks)) and not hangs:
            head, feet, under = (kind.shape == "cube" for kind in kinds[_ABOVE - 1 : _ABOVE + 2])
            return View(not is_timed, can_rest=under and not feet and not head)
        return View(False, can_rest=resting_height(self.world.voxels, cell) is not None)

    def _is_whole(self, block: Block) -> bool:
        """A fluid is as good as open if the run ends on touching it, unless it harms a body that wins."""
        if block.shape != "fluid":
            return block.shape != "partial" and not block.joins
        effect = self.world.effects[block]
        return bool(effect and effect.quit and not (effect.quit.is_goal and self.world.can_hurt))

    def _outcome_number(self, motion: int, line: list[int], cell: list[int]) -> int:
        key = (motion, *line)
        if key not in self._outcome_numbers:
            x, y, z = cell
            is_simple = all(self._views[view].is_simple for view in line)
            as_in_view = MOTIONS[motion]._replace(climbs=False)  # a climb with no ledge is a jump
            outcome, follows_rule = self._work_out((x, y, z), as_in_view, is_simple)
            self._outcome_numbers[key] = len(self.outcomes)
            self.outcomes.append(shifted(outcome, -x, -y, -z))
            self.follows_rule.append(follows_rule)
        return self._outcome_numbers[key]

    def _climb_number(self, cell: Position, motion: Motion) -> int:
        """A climb goes beyond the view, so each is played by itself."""
        x, y, z = cell
        self.outcomes.append(shifted(play_motion(self.world, cell, motion), -x, -y, -z))
        self.follows_rule.append(False)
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


def _is_cube(block: Block) -> bool:
    return block.shape == "cube" and not block.joins


def _has_boxes(block: Block) -> bool:
    return bool(block.boxes or block.joins)


def _depends_on_neighbours(numbers: Numbers, wanted: np.ndarray) -> np.ndarray:
    """In the wanted columns, the blocks that join their neighbours, and the water that may flow."""
    own = numbers[wanted]
    is_water = where(own, lambda block: block.liquid == "water")
    may_flow = np.zeros_like(is_water)
    if is_water.any():
        xs, zs = np.nonzero(wanted)
        for dx, dz in DIRECTIONS.values():
            beside = numbers[xs + dx, zs + dz]
            may_flow |= (beside != own) & ~where(beside, _is_cube)
        may_flow |= where(own, lambda block: block.meta > 0)
    depends: np.ndarray = where(own, lambda block: bool(block.joins)) | (is_water & may_flow)
    return depends
