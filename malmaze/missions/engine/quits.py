"""Malmo's quit handlers at work: whether a mission is over, and the description that it ends with."""

from collections import Counter
from collections.abc import Iterable

from ..world.area import Position
from ..world.blocks import Block
from .handlers import POSSESSING, BlockMatch, Handlers, ItemQuit, Marker, Quit, TimeLimit
from .items import Stack
from .mission import TICK_MS
from .player import Player

TOUCHING = "AgentQuitFromTouchingBlockType"
REACHING = "AgentQuitFromReachingPosition"
QUOTA = "AgentQuitFromReachingCommandQuota"
TIME_UP = "AgentQuitFromTimeUp"
QUIT_COMMAND = "MissionQuitCommands"

Touched = Iterable[tuple[Position, Block]]


def is_up(limit: TimeLimit, ticks: int) -> bool:
    """The clock starts at the first tick."""
    return (ticks - 1) * TICK_MS >= limit.ms


class Quits:
    def __init__(self, handlers: Handlers):
        self._handlers = handlers
        self.watches_blocks = any(isinstance(each.trigger, BlockMatch) for each in handlers.quits)
        self._markers = [each for each in handlers.quits if isinstance(each.trigger, Marker)]
        self._by_block: dict[Block, Quit | None] = {}
        self._fired: dict[str, str] = {}  # the description of each handler that has made up its mind
        self._said: list[str] = []
        self._commands = [0] * len(handlers.quotas)
        self._possessed: Counter[ItemQuit] = Counter()

    def on_partial_move(self, touched: Touched) -> None:
        """A blocked discrete move is undone, but what it touched is remembered."""
        if TOUCHING not in self._fired and (rule := self._touching(touched)):
            self._fired[TOUCHING] = rule.description

    def on_command(self, verb: str) -> None:
        if verb == "quit":
            self._fired[QUIT_COMMAND] = self._handlers.quit_description
        for number, quota in enumerate(self._handlers.quotas):
            if quota.verbs is None or verb in quota.verbs:
                self._commands[number] += 1
                if self._commands[number] == quota.commands:
                    self._fired[QUOTA] = quota.description
                    return

    def on_items(self, stack: Stack, change: int) -> None:
        for rule in self._handlers.item_quits:
            if rule.trigger.covers(stack):
                self._possessed[rule] += change
                is_enough = rule.occasion != POSSESSING or self._possessed[rule] >= rule.trigger.amount
                if change > 0 and is_enough:
                    self._fired[f"AgentQuitFrom{rule.occasion}"] = rule.description

    def check(self, player: Player, touched: Touched, ticks: int) -> str | None:
        """The description of the ending, if any of the agent's handlers wants to quit now."""
        wanting = dict(self._fired)
        if touching := self._touching(touched):
            wanting.setdefault(TOUCHING, touching.description)
        for rule in self._markers:
            assert isinstance(rule.trigger, Marker)
            if rule.trigger.is_reached(player.x, player.y, player.z):
                wanting.setdefault(rule.handler, rule.description)
        if (limit := self._handlers.agent_time_limit) and is_up(limit, ticks):
            wanting[TIME_UP] = limit.description
        if not wanting:
            return None
        order = self._handlers.quit_order
        if len(order) < 2:
            return next(iter(wanting.values()))
        # Malmo's group of handlers never forgets a description, so one that is asked twice says it twice.
        self._said += [wanting[handler] for handler in order if wanting.get(handler)]
        return ";".join(self._said)

    def _touching(self, touched: Touched) -> Quit | None:
        for _, block in touched:
            if block not in self._by_block:
                self._by_block[block] = self._handlers.quit_for(block)
            if rule := self._by_block[block]:
                return rule
        return None
