"""What one action touches on its way, and the outcome that the mission's handlers make of it."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ..engine.handlers import (
    CONSTANT,
    DIED,
    EACH_LANDING,
    ONCE_ONLY,
    ONCE_PER_BLOCK,
    Handlers,
    Marker,
    Quit,
    Reward,
)
from ..world.area import Position
from ..world.blocks import Block
from .movement import GOAL, HAZARD, Outcome


class Effect(NamedTuple):
    """What touching a block sets off."""

    rewards: tuple[Reward, ...]
    quit: Quit | None


class Effects(dict[Block, Effect | None]):
    def __init__(self, handlers: Handlers):
        super().__init__()
        self.handlers = handlers

    def __missing__(self, block: Block) -> Effect | None:
        rewards, quit_rule = self.handlers.rewards_for(block), self.handlers.quit_for(block)
        effect = self[block] = Effect(rewards, quit_rule) if rewards or quit_rule else None
        return effect


class BlockPrize(NamedTuple):
    """Identifies a reward that each block pays once. One that is paid once in all is its own key."""

    reward: Reward
    cell: Position


class Touches:
    def __init__(self, handlers: Handlers):
        self.handlers = handlers
        self.quits: dict[str, Quit] = {}  # the first that each handler finds
        self._prizes: dict[Hashable, float] = {}
        self._landings: dict[Reward, None] = {}
        self._by_clock: list[Reward] = []

    def add_block(self, cell: Position, effect: Effect) -> None:
        for reward in effect.rewards:
            self._add_reward(reward, BlockPrize(reward, cell))
        if effect.quit:
            self.quits.setdefault(effect.quit.handler, effect.quit)

    def add_markers(
        self, rules: Sequence[Reward | Quit], x: float, y: float, z: float
    ) -> list[Reward | Quit]:
        """Gives the rules that could still add something, later in the same action."""
        left: list[Reward | Quit] = []
        for rule in rules:
            if not (isinstance(rule.trigger, Marker) and rule.trigger.is_reached(x, y, z)):
                left.append(rule)
            elif isinstance(rule, Quit):
                self.quits.setdefault(rule.handler, rule)
            else:
                self._add_reward(rule, rule)
                if rule.behaviour == CONSTANT:
                    left.append(rule)
        return left

    def outcome(self, position: Position, arrived: bool, dies: bool = False) -> Outcome:
        """`arrived` tells that the body came from another column."""
        order = self.handlers.quit_order or self.quits
        quits = [self.quits[handler] for handler in order if handler in self.quits]
        reason = ";".join(rule.description for rule in quits if rule.description)
        ending = None
        if quits:
            ending = GOAL if all(rule.is_goal for rule in quits) else HAZARD
        if dies and ending != HAZARD:  # also on a goal, where Malmo would count the mission as done
            ending, reason = HAZARD, DIED
        rewards = [*self._by_clock, *(self._landings if arrived else ())]
        payoff = self.handlers.end_reward(reason) + sum(each.amount for each in rewards)
        return Outcome(
            position,
            payoff + sum(self._prizes.values()),
            ending,
            reason,
            tuple(self._prizes.items()),
            by_clock=self._by_clock[0] if self._by_clock and not ending else None,
        )

    def _add_reward(self, reward: Reward, key_by_block: Hashable) -> None:
        if reward.behaviour == EACH_LANDING:
            self._landings[reward] = None
        elif reward.behaviour == ONCE_ONLY:
            self._prizes[reward] = reward.amount
        elif reward.behaviour == ONCE_PER_BLOCK:
            self._prizes[key_by_block] = reward.amount
        elif reward.behaviour == CONSTANT or reward not in self._by_clock:
            self._by_clock.append(reward)


def shifted(outcome: Outcome, dx: int, dy: int, dz: int) -> Outcome:
    """The same outcome among the same blocks somewhere else."""
    x, y, z = outcome.position
    position = (x + dx, y + dy, z + dz)
    if not outcome.prizes:
        return Outcome(position, *outcome[1:])
    prizes = list(outcome.prizes)
    for index, (key, amount) in enumerate(prizes):
        if isinstance(key, BlockPrize):
            x, y, z = key.cell
            prizes[index] = BlockPrize(key.reward, (x + dx, y + dy, z + dz)), amount
    return outcome._replace(position=position, prizes=tuple(prizes))
