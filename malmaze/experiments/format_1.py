"""Reading folders of format 1, which kept neither a sketch of the maze nor where each step led.

Both are worked out from the level's copy, and the folder is left as it is. The episodes were played under
that release's rule of movement, which stands here as it was then, faults included. Do not correct it.
"""

import re
from collections.abc import Callable
from functools import cached_property

from ..agent.loop import Run
from ..missions.errors import MalmazeError
from ..missions.model.maze import Maze
from ..missions.world.area import Position
from .step_log import Effect, State

# Every other block was a whole cube: fences, slabs and doors too.
_PASSABLE_NAMES = """air sapling flowing_water water flowing_lava lava golden_rail detector_rail web tallgrass
deadbush yellow_flower red_flower brown_mushroom red_mushroom torch fire redstone_wire wheat standing_sign
rail wall_sign lever stone_pressure_plate wooden_pressure_plate unlit_redstone_torch redstone_torch
stone_button reeds portal pumpkin_stem melon_stem vine nether_wart end_portal tripwire_hook tripwire carrots
potatoes wooden_button light_weighted_pressure_plate heavy_weighted_pressure_plate activator_rail double_plant
standing_banner wall_banner beetroots end_gateway structure_void"""
_PASSABLE = frozenset(_PASSABLE_NAMES.split())
_OVERLOOKED = re.compile(
    r"ModSettings|ServerInitialConditions|Inventory|EnderBoxInventory|ObservationFrom\w+|\w+Producer"
    r"|(?!DiscreteMovement)\w+Commands|DrawEntity|DrawItem"
)
_WAYS = ((-1, 0), (1, 0), (0, -1), (0, 1))
_MOVES = {  # dx, dz, whether it jumps, and how many columns it reaches
    letter: (dx, dz, jumps, reach)
    for letters, jumps, reach in (("wens", False, 1), ("WENS", True, 1), ("abcd", True, 2), ("ABCD", True, 3))
    for letter, (dx, dz) in zip(letters, _WAYS, strict=True)
} | {".": (0, 0, False, 0)}


def read_level(source: bytes, level_copy: str, parse: Callable[[bytes], Maze]) -> Maze:
    """A mission that is refused today is read without what that release overlooked."""
    try:
        return parse(source)
    except MalmazeError:
        if not level_copy.endswith(".xml"):
            raise
    from lxml import etree

    from ..missions.formats.malmo.markup import parse_xml
    from ..missions.formats.malmo.spelling import without_misspellings

    root = parse_xml(without_misspellings(source, level_copy), level_copy).element
    for parent in list(root.iter("{*}*")):
        for child in list(parent.iterchildren("{*}*")):
            if _OVERLOOKED.fullmatch(etree.QName(child).localname):
                parent.remove(child)
    for placement in root.iter("{*}Placement"):
        etree.strip_attributes(placement, "yaw", "pitch")
    return parse(etree.tostring(root))


class Tracer:
    """Stands in for the step log."""

    def __init__(self, maze: Maze):
        self._maze = maze
        self._known: dict[tuple[Position, str, bool], Effect] = {}

    def steps(self, number: int, run: Run) -> list[Effect]:
        position, effects = run.start, []
        for step, letter in enumerate(run.moves, 1):
            key = position, letter, step == len(run.moves)
            if key not in self._known:
                self._known[key] = Effect(State(*self._move(*key)), None)
            effects.append(self._known[key])
            position = effects[-1].state.position
        return effects

    @cached_property
    def _auto_jump(self) -> bool:
        return self._maze.rules.auto_jump

    def _move(self, position: Position, letter: str, is_last: bool) -> Position:
        (x, y, z), (dx, dz, jumps, reach) = position, _MOVES[letter]
        is_blocked = not self._is_free(x + dx, y, z + dz)
        if (jumps or (self._auto_jump and is_blocked)) and self._is_free(x, y + 1, z):
            y += 1
        for _ in range(reach):
            if not self._is_free(x + dx, y, z + dz):
                break
            x, z = x + dx, z + dz
        floor = next((height for height in range(y, 0, -1) if self._is_solid(x, height - 1, z)), 0)
        if is_last and (x, z) != position[::2]:
            # Touching lava or a goal could end the episode on the way down.
            landing = self._maze.world[x, z].land(y)
            if landing.ending and floor <= landing.position[1] <= y:
                return x, landing.position[1], z
        return x, floor, z

    def _is_free(self, x: int, y: int, z: int) -> bool:
        return not (self._is_solid(x, y, z) or self._is_solid(x, y + 1, z))

    def _is_solid(self, x: int, y: int, z: int) -> bool:
        return self._maze.world[x, z].block(y) not in _PASSABLE
