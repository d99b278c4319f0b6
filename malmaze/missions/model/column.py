"""One column of blocks: where a body fits, how far it falls, and what it touches on the way."""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from ..engine.handlers import DIED, EACH_LANDING, ONCE_ONLY, ONCE_PER_BLOCK, Handlers, Marker, Quit, Reward
from ..world.area import Place, Position
from ..world.blocks import Block
from .movement import GOAL, HAZARD, Outcome

_VOID = Quit(Marker(0, 0, 0, 0), DIED)


class Effect(NamedTuple):
    rewards: tuple[Reward, ...]
    quit: Quit | None
    unsupported: str | None


class Stack(NamedTuple):
    """The blocks of a column from y = 0 up. Equal columns share one."""

    blocks: tuple[Block, ...]
    solid: int  # bit y is set where the block is solid
    effects: Mapping[int, Effect]  # by height, for the few blocks that do anything when touched


def effect_of(block: Block, handlers: Handlers) -> Effect | None:
    rewards, quit_rule = handlers.rewards_for(block), handlers.quit_for(block)
    unsupported = None if quit_rule or block.shape in ("cube", "open") else block.name
    return Effect(rewards, quit_rule, unsupported) if rewards or quit_rule or unsupported else None


class Column:
    __slots__ = ("_handlers", "_markers", "_outcomes", "_solid", "_stack", "place")

    def __init__(self, place: Place, stack: Stack, handlers: Handlers, markers: Iterable[Reward | Quit]):
        self.place = place
        self._stack = stack
        self._solid = stack.solid
        self._handlers = handlers
        self._markers = tuple(markers)
        self._outcomes: dict[tuple[int, bool], Outcome] = {}

    @property
    def blocks(self) -> tuple[Block, ...]:
        return self._stack.blocks

    def block(self, y: int) -> str:
        """The name of the block at height y."""
        return self._stack.blocks[y].name if 0 <= y < len(self._stack.blocks) else "air"

    def is_free(self, y: int) -> bool:
        return not (self._solid >> y) & 3

    def land(self, y: int) -> Outcome:
        return self._outcomes.get((y, True)) or self._fall(y, arrived=True)

    def settle(self, y: int) -> Outcome:
        return self._outcomes.get((y, False)) or self._fall(y, arrived=False)

    def bump(self, y: int) -> Outcome | None:
        if not self._stack.effects:
            return None
        outcome = self._touch([y], arrived=False, markers=())
        return outcome if outcome.ending or outcome.prizes or outcome.unsupported else None

    def touch(self, y: int) -> Outcome:
        """What a body sets off with its feet at y, whether or not it rests there."""
        return self._touch([y], arrived=True, markers=self._markers, falling=True)

    def holds_goal(self) -> bool:
        rules = (*(effect.quit for effect in self._stack.effects.values()), *self._markers)
        return any(isinstance(rule, Quit) and rule.is_goal for rule in rules)

    def floor_under(self, y: int) -> int:
        """The height at which a body that falls from y comes to rest; 0 over the void."""
        return (self._solid & ((1 << y) - 1)).bit_length()

    def _fall(self, y: int, arrived: bool) -> Outcome:
        floor = self.floor_under(y)
        if floor and not (self._stack.effects or self._markers):
            outcome = Outcome((self.place[0], floor, self.place[1]))
        else:
            # With autoFall the drop takes no tick, so nothing is touched on the way down.
            heights = [floor] if self._handlers.auto_fall else range(y, floor - 1, -1)
            outcome = self._touch(heights, arrived, self._markers, falling=True)
        self._outcomes[y, arrived] = outcome
        return outcome

    def _touch(
        self, heights: Iterable[int], arrived: bool, markers: Iterable[Reward | Quit], falling: bool = False
    ) -> Outcome:
        x, z = self.place
        touched: dict[tuple[Reward, int | None], None] = {}
        unsupported = None
        for y in heights:
            quits: dict[type, Quit] = {}  # the first by block, and the first by marker
            for level in (y - 1, y, y + 1):
                if effect := self._stack.effects.get(level):
                    touched.update({(reward, level): None for reward in effect.rewards})
                    if effect.quit:
                        quits.setdefault(Effect, effect.quit)
                    if effect.unsupported and not unsupported:
                        unsupported = ((x, level, z), None, effect.unsupported)
            for rule in markers:
                if isinstance(rule.trigger, Marker) and rule.trigger.covers((x, y, z)):
                    if isinstance(rule, Quit):
                        quits.setdefault(Marker, rule)
                    else:
                        touched[rule, None] = None
            if falling and y == 0 and not quits:
                quits[Effect] = _VOID
            if quits:
                break
        outcome = self._pay((x, y, z), touched, list(quits.values()), arrived)
        return outcome._replace(unsupported=unsupported) if unsupported else outcome

    def _pay(
        self,
        position: Position,
        touched: Iterable[tuple[Reward, int | None]],
        quits: list[Quit],
        arrived: bool,
    ) -> Outcome:
        reason = ";".join(rule.description for rule in quits if rule.description)
        payoff = self._handlers.end_reward(reason)
        prizes: dict[Hashable, float] = {}
        unsupported = None
        for reward, level in touched:
            if reward.behaviour == EACH_LANDING:
                payoff += reward.amount * arrived
            elif reward.behaviour == ONCE_ONLY:
                prizes[reward] = reward.amount
            elif reward.behaviour == ONCE_PER_BLOCK:
                prizes[reward, self.place, level] = reward.amount
            else:
                payoff += reward.amount
                if not quits:
                    what = (
                        f"the reward for {reward.trigger}, which is paid by the clock ({reward.behaviour}),"
                    )
                    unsupported = (position, reward.line, what)
        ending = None if not quits else GOAL if all(rule.is_goal for rule in quits) else HAZARD
        return Outcome(
            position, payoff + sum(prizes.values()), ending, reason, tuple(prizes.items()), unsupported
        )
