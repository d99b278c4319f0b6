"""What a motion can meet of a column, from one height: its *view*.

A view has the blocks from above a jumping head down to the first whole block under the feet. Blocks that act
alike, such as stone and dirt, are one *kind*. Views of the same kinds get the same number, wherever they are.
"""

from collections.abc import Hashable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..engine.liquids import current
from ..world.area import Area, Place, Position
from ..world.blocks import Block
from ..world.shapes import Shape
from ..world.voxels import Numbers
from .actions import DIRECTIONS
from .block_facts import BlockFact
from .played import STUCK, resting_height, stand
from .terrain import World

_ABOVE = 3  # cells above the feet cell that a head can reach, jumping from a slab
_USUAL_DEPTHS = (8, 24)  # in which the floors of a layer are looked for first
_HIDDEN = 0  # the kind of whatever lies under the floor

is_cube = BlockFact(lambda block: block.shape == "cube" and not block.joins)
_joins = BlockFact(lambda block: bool(block.joins))
_is_water = BlockFact(lambda block: block.liquid == "water")
_is_thinned = BlockFact(lambda block: block.meta > 0)  # of water: it is no source


class Kind(NamedTuple):
    shape: str  # as of a Block
    block: Block | None = None  # unless it is a cube or open, and sets nothing off
    joined: Shape = ()  # the shape that its neighbours give it
    current: tuple[float, float, float] = (0.0, 0.0, 0.0)

    @property
    def flows_sideways(self) -> bool:
        return self.current[::2] != (0.0, 0.0)

    @property
    def is_symmetric(self) -> bool:
        """Whether it is the same from all four sides."""
        if self.block is None:
            return True
        is_centred = all(x1 == z1 == 1 - x2 == 1 - z2 for x1, _, z1, x2, _, z2 in self.block.boxes)
        return is_centred and not (self.block.joins or self.flows_sideways)


class View(NamedTuple):
    is_simple: bool  # the rule for whole blocks is exact in it
    can_rest: bool  # at the height from which it is seen
    is_symmetric: bool
    has_effects: bool  # some block of it sets off a handler


class Views(list[View]):
    """Those that have been met, by number."""

    def __init__(self, world: World):
        super().__init__()
        self._world = world
        self._numbers: dict[Hashable, int] = {}
        self._kinds = [Kind("hidden")]
        self._kind_numbers: dict[Kind, int] = {}
        self._kinds_of = BlockFact(lambda block: self._number_of(self._kind_of(block)), np.uint16)
        self._marked_patches = {world.patch_of(*place) for place in world.markers}

    def numbers_in(self, area: Area, y: int, wanted: np.ndarray, patch: Place) -> list[int]:
        """The number of the view from height y of each wanted column. The area is the patch and a margin."""
        world, (xs, zs) = self._world, np.nonzero(wanted)
        void = min(world.voxels.heights.start, y) - 1
        for bottom in (*(max(y - depth, void) for depth in _USUAL_DEPTHS), void):
            numbers = world.array(area, bottom, y + _ABOVE)[:, :, ::-1]  # from the top down
            columns = numbers[xs, zs]
            is_floor = is_cube(columns[:, _ABOVE + 1 :])
            if is_floor.any(axis=1).all():
                break
        is_hidden = np.zeros(columns.shape, bool)
        is_hidden[:, _ABOVE + 2 :] = np.logical_or.accumulate(is_floor, axis=1)[:, :-1]
        places = np.column_stack([xs + area.x1, zs + area.z1])
        kinds = self._kinds_of(columns)
        kinds[is_hidden] = _HIDDEN
        depends = _joins(columns) | _may_flow(numbers, xs, zs, _is_water(columns) & ~is_hidden)
        for column, depth in np.argwhere(depends & ~is_hidden).tolist():
            x, z = places[column].tolist()
            kinds[column, depth] = self._number_of(self._kind_at((x, y + _ABOVE - depth, z)))

        # As a string of bytes a view loses its trailing zeros, so the depth that was read does not show.
        keys: list[Hashable] = kinds.view(f"S{kinds.shape[1] * kinds.itemsize}").ravel().tolist()
        marked = set()
        if not self._marked_patches.isdisjoint(Area(*patch, *patch).grown(1).places()):
            for column, (x, z) in enumerate(places.tolist()):
                if (x, z) in world.markers:  # a marker makes a column like no other
                    keys[column] = (x, y, z)
                    marked.add(column)
        for key, column in dict(zip(keys, range(len(keys)), strict=True)).items():
            if key not in self._numbers:
                self._numbers[key] = len(self)
                x, z = places[column].tolist()
                self.append(self._view(kinds[column], (x, y, z), column in marked))
        return list(map(self._numbers.__getitem__, keys))

    def _kind_of(self, block: Block) -> Kind:
        is_plain = block.shape in ("cube", "open") and not (block.joins or self._world.effects[block])
        return Kind(block.shape, None if is_plain and block.kind != "hay_block" else block)

    def _kind_at(self, cell: Position) -> Kind:
        """That of a block whose neighbours matter."""
        voxels = self._world.voxels
        block = voxels[cell]
        if block.joins:
            return Kind(block.shape, block, joined=voxels.collision_boxes(*cell))
        return Kind(block.shape, block, current=current(voxels, [cell]))

    def _number_of(self, kind: Kind) -> int:
        if kind not in self._kind_numbers:
            self._kind_numbers[kind] = len(self._kinds)
            self._kinds.append(kind)
        return self._kind_numbers[kind]

    def _view(self, numbers: np.ndarray, cell: Position, is_marked: bool) -> View:
        world = self._world
        kinds = [self._kinds[number] for number in numbers.tolist() if number != _HIDDEN]
        blocks = [kind.block for kind in kinds if kind.block]
        hangs = any(above.shape == "fluid" and below.shape == "open" for above, below in pairwise(kinds))
        if all(map(self._is_whole, blocks)) and not hangs:
            # Without autoFall, what a body touches depends on where each tick finds it.
            is_simple = world.handlers.auto_fall or not (is_marked or blocks)
            head, feet, under = (kind.shape == "cube" for kind in kinds[_ABOVE - 1 : _ABOVE + 2])
            can_rest = under and not feet and not head
        else:
            is_simple, can_rest = False, resting_height(world.voxels, cell) is not None
            if can_rest and any(kind.flows_sideways for kind in kinds):
                can_rest = stand(world, cell).reason != STUCK  # else the current carries the body off
        is_symmetric = not is_marked and all(kind.is_symmetric for kind in kinds)
        return View(is_simple, can_rest, is_symmetric, any(world.effects[block] for block in blocks))

    def _is_whole(self, block: Block) -> bool:
        """A fluid is as good as open if the episode terminates on touching it, unless it harms a winner."""
        if block.shape != "fluid":
            return block.shape != "partial" and not block.joins
        effect = self._world.effects[block]
        return bool(effect and effect.quit and not (effect.quit.is_goal and self._world.can_hurt))


def _may_flow(numbers: Numbers, xs: np.ndarray, zs: np.ndarray, is_water: np.ndarray) -> np.ndarray:
    """In these columns, the water that is not a source between walls and other sources."""
    may_flow = np.zeros_like(is_water)
    columns, depths = np.nonzero(is_water)
    if len(columns):
        xs, zs = xs[columns], zs[columns]
        dx, dz = np.array(list(DIRECTIONS.values())).T[:, :, None]
        own, beside = numbers[xs, zs, depths], numbers[xs + dx, zs + dz, depths]
        may_flow[columns, depths] = _is_thinned(own) | ((beside != own) & ~is_cube(beside)).any(axis=0)
    return may_flow
