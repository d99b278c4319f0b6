"""One column, taken as whole blocks: where a body fits, how far it falls, and what it touches on the way."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..engine.handlers import Handlers, Quit, Reward
from ..world.area import Place
from ..world.blocks import BLOCKS
from ..world.voxels import Numbers
from .movement import Outcome
from .touches import Effect, Touches


class Stack(NamedTuple):
    """The blocks of a column. Equal columns share one."""

    bottom: int  # the height of the first block
    numbers: Numbers
    solid: int  # bit n is set where the nth block is solid
    effects: Mapping[int, Effect]  # by height, for the few blocks that do anything when touched
    deadly: frozenset[int] = frozenset()  # the heights of lava, where it kills


class Column:
    __slots__ = ("_handlers", "_markers", "_outcomes", "_stack", "place")

    def __init__(self, place: Place, stack: Stack, handlers: Handlers, markers: Iterable[Reward | Quit]):
        self.place = place
        self._stack = stack
        self._handlers = handlers
        self._markers = tuple(markers)
        self._outcomes: dict[tuple[int, bool], Outcome] = {}

    def block(self, y: int) -> str:
        """The name of the block at height y."""
        index, numbers = y - self._stack.bottom, self._stack.numbers
        return BLOCKS[numbers.item(index)].name if 0 <= index < len(numbers) else "air"

    def is_free(self, y: int) -> bool:
        return not (self._stack.solid >> max(y - self._stack.bottom, 0)) & 0b11

    def land(self, y: int) -> Outcome:
        return self._outcomes.get((y, True)) or self._fall(y, arrived=True)

    def settle(self, y: int) -> Outcome:
        return self._outcomes.get((y, False)) or self._fall(y, arrived=False)

    def bump(self, y: int) -> Outcome | None:
        if not self._stack.effects:
            return None
        touches = Touches(self._handlers)
        self._touch_blocks(touches, y)
        outcome = touches.outcome((self.place[0], y, self.place[1]), arrived=False)
        return outcome if outcome.ending or outcome.prizes or outcome.by_clock else None

    def holds_goal(self) -> bool:
        rules = (*(effect.quit for effect in self._stack.effects.values()), *self._markers)
        return any(isinstance(rule, Quit) and rule.is_goal for rule in rules)

    def floor_under(self, y: int) -> int:
        """The height at which a body that falls from y comes to rest; the world's bottom over the void."""
        bottom = self._stack.bottom
        return bottom + (self._stack.solid & ((1 << max(y - bottom, 0)) - 1)).bit_length()

    def _fall(self, start: int, arrived: bool) -> Outcome:
        (x, z), stack, floor = self.place, self._stack, self.floor_under(start)
        if floor > stack.bottom and not (stack.effects or stack.deadly or self._markers):
            outcome = Outcome((x, floor, z))
        else:
            touches = Touches(self._handlers)
            # With autoFall the drop takes no tick, so nothing is touched on the way down.
            for y in [floor] if self._handlers.auto_fall else range(max(start, floor), floor - 1, -1):
                self._touch_blocks(touches, y)
                touches.add_markers(self._markers, x + 0.5, y, z + 0.5)
                if touches.quits or y in stack.deadly:
                    break
            dies = not touches.quits and (y == stack.bottom or y in stack.deadly)
            outcome = touches.outcome((x, y, z), arrived, dies)
        self._outcomes[start, arrived] = outcome
        return outcome

    def _touch_blocks(self, touches: Touches, y: int) -> None:
        for level in (y - 1, y, y + 1):  # under the feet, at the feet and at the head
            if effect := self._stack.effects.get(level):
                touches.add_block((self.place[0], level, self.place[1]), effect)
