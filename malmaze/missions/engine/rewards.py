"""Malmo's reward handlers at work: what a mission has paid, and what it owes at this tick."""

from collections import Counter
from collections.abc import Iterable

from ..world.area import Position
from ..world.blocks import Block
from .handlers import (
    COLLECTING,
    CONSTANT,
    DISCARDING,
    MISSION_END,
    ONCE_ONLY,
    ONCE_PER_TIME_SPAN,
    PER_TICK,
    POSSESSING,
    Handlers,
    ItemReward,
    Marker,
    Reward,
)
from .items import Stack
from .player import Player

ByDimension = dict[int, float]


class Rewards:
    def __init__(self, handlers: Handlers):
        self._handlers = handlers
        self._owed: ByDimension = {}
        self._markers = [each for each in handlers.rewards if isinstance(each.trigger, Marker)]
        self.watches_blocks = len(self._markers) < len(handlers.rewards)
        self._by_block: dict[Block, tuple[Reward, ...]] = {}
        self._paid_cells: set[tuple[int, Position]] = set()
        self._last_paid_ms: dict[int, float] = {}
        self._possessed: Counter[ItemReward] = Counter()
        self._most_possessed: Counter[ItemReward] = Counter()
        self._clock_total = handlers.clock_reward.initial if handlers.clock_reward else 0.0

    def on_touch(self, touched: Iterable[tuple[Position, Block]], wall_ms: float) -> None:
        for cell, block in touched:
            if block not in self._by_block:
                self._by_block[block] = self._handlers.rewards_for(block)
            for reward in self._by_block[block]:
                if self._is_due(reward, cell, wall_ms):
                    self._paid_cells.add((reward.number, cell))
                    self._last_paid_ms[reward.number] = wall_ms
                    self._owe(reward.dimension, reward.amount)

    def on_command(self, verb: str, argument: str) -> None:
        for reward in self._handlers.command_rewards:
            if reward.chat is None or (verb == "chat" and reward.chat.fullmatch(argument)):
                self._owe(reward.dimension, reward.amount)

    def on_items(self, stack: Stack, change: int) -> None:
        """Items were gained or given up. For one placed block, Malmo pays as if its whole stack had gone."""
        occasion = COLLECTING if change > 0 else DISCARDING
        for reward in self._handlers.item_rewards:
            if not reward.trigger.covers(stack):
                continue
            if reward.occasion == occasion:
                self._owe(reward.dimension, reward.amount * stack.size)
            elif reward.occasion == POSSESSING:
                self._possess(reward, change)

    def collect(self, player: Player, reason: str | None = None) -> ByDimension:
        """This tick's reward: empty if no handler gave one. With an ending's `reason`, the final one."""
        for reward in tuple(self._markers):
            assert isinstance(reward.trigger, Marker)
            if reward.trigger.is_reached(player.x, player.y, player.z):
                self._owe(reward.dimension, reward.amount)
                if reward.behaviour == ONCE_ONLY:
                    self._markers.remove(reward)
        if clock := self._handlers.clock_reward:
            self._clock_total = clock.delta if clock.density == PER_TICK else self._clock_total + clock.delta
            if clock.density != MISSION_END or reason is not None:
                self._owe(clock.dimension, self._clock_total)
        if reason is not None and self._handlers.end_dimension is not None:
            self._owe(self._handlers.end_dimension, self._handlers.end_reward(reason))
        owed, self._owed = self._owed, {}
        return owed

    def _owe(self, dimension: int, amount: float) -> None:
        self._owed[dimension] = self._owed.get(dimension, 0.0) + amount

    def _is_due(self, reward: Reward, cell: Position, wall_ms: float) -> bool:
        if reward.behaviour == CONSTANT or reward.number not in self._last_paid_ms:
            return True
        if reward.behaviour == ONCE_PER_TIME_SPAN:
            return wall_ms - self._last_paid_ms[reward.number] > reward.cooldown_ms
        return reward.behaviour != ONCE_ONLY and (reward.number, cell) not in self._paid_cells

    def _possess(self, reward: ItemReward, change: int) -> None:
        """Malmo counts only what was gained in this mission, not what the agent began with."""
        before, wanted = self._possessed[reward], reward.trigger.amount
        now = self._possessed[reward] = before + change
        if reward.is_sparse:
            times = int(before < wanted <= now)
        else:
            times = min(now, wanted) - self._most_possessed[reward]
        self._most_possessed[reward] = max(self._most_possessed[reward], now)
        if times > 0:
            self._owe(reward.dimension, reward.amount * times)
