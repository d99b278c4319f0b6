"""What pays and what ends an episode, in the terms of Malmo's mission handlers."""

import math
import re
from typing import NamedTuple

from ..world.area import Position
from ..world.blocks import Block
from .items import Stack

DIED = "MALMO_AGENT_DIED"
ONCE_ONLY, ONCE_PER_BLOCK, CONSTANT = "onceOnly", "oncePerBlock", "constant"
ONCE_PER_TIME_SPAN = "oncePerTimeSpan"
EACH_LANDING = "eachLanding"  # a trap, which Malmo cannot express
COLLECTING, DISCARDING, POSSESSING = "CollectingItem", "DiscardingItem", "PossessingItem"
PER_TICK, PER_TICK_ACCUMULATED, MISSION_END = "PER_TICK", "PER_TICK_ACCUMULATED", "MISSION_END"


class BlockMatch(NamedTuple):
    names: tuple[str, ...]
    colours: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()

    def covers(self, block: Block, lenient: bool = False) -> bool:
        """Malmo's quit handler is lenient: it ignores a colour or variant that the block cannot have."""
        wishes = ((self.colours, block.actual_colour), (self.variants, block.actual_variant))
        return any(block.answers_to(name) for name in self.names) and all(
            not wanted or actual in wanted or (lenient and actual is None) for wanted, actual in wishes
        )

    def __str__(self) -> str:
        return " or ".join(self.names)


class Marker(NamedTuple):
    x: float
    y: float
    z: float
    tolerance: float

    def covers(self, position: Position) -> bool:
        x, y, z = position
        return self.is_reached(x + 0.5, y, z + 0.5)

    def is_reached(self, x: float, y: float, z: float) -> bool:
        """Malmo compares in single precision, hence the allowance."""
        return math.hypot(x - self.x, y - self.y, z - self.z) <= self.tolerance + 1e-7

    def __str__(self) -> str:
        return f"the position ({self.x:g}, {self.y:g}, {self.z:g})"


class ItemMatch(NamedTuple):
    names: tuple[str, ...]
    colours: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()
    amount: int = 1  # how many must be possessed

    def covers(self, stack: Stack) -> bool:
        return (
            stack.name in self.names
            and (not self.colours or stack.colour in self.colours)
            and (not self.variants or stack.variant in self.variants)
        )


class Reward(NamedTuple):
    trigger: BlockMatch | Marker
    amount: float
    behaviour: str
    line: int | None = None
    number: int = 0  # tells equal entries apart, since each pays for itself
    dimension: int = 0
    cooldown_ms: float = 1000  # of oncePerTimeSpan, by the wall clock


class Quit(NamedTuple):
    trigger: BlockMatch | Marker
    description: str
    is_goal: bool = False
    line: int | None = None
    handler: str = ""  # each handler gives one description, that of its first entry to be met


class ItemReward(NamedTuple):
    occasion: str  # COLLECTING, DISCARDING or POSSESSING
    trigger: ItemMatch
    amount: float
    dimension: int = 0
    is_sparse: bool = True  # possessing pays once for the whole amount, or else for each item of it
    line: int | None = None


class ItemQuit(NamedTuple):
    occasion: str  # COLLECTING or POSSESSING
    trigger: ItemMatch
    description: str
    line: int | None = None


class CommandReward(NamedTuple):
    amount: float
    dimension: int = 0
    chat: re.Pattern[str] | None = None  # with one, only chat that matches it pays


class ClockReward(NamedTuple):
    initial: float
    delta: float
    density: str  # PER_TICK, PER_TICK_ACCUMULATED or MISSION_END
    dimension: int = 0


class Quota(NamedTuple):
    commands: int
    description: str
    verbs: tuple[str, ...] | None  # None: all of them
    line: int | None = None


class TimeLimit(NamedTuple):
    ms: float  # of game time
    description: str


class Handlers(NamedTuple):
    rewards: tuple[Reward, ...]
    quits: tuple[Quit, ...]
    end_rewards: tuple[tuple[str, float], ...] = ()  # by description
    auto_fall: bool = True
    auto_jump: bool = False
    end_dimension: int | None = None  # None without a RewardForMissionEnd
    item_rewards: tuple[ItemReward, ...] = ()
    command_rewards: tuple[CommandReward, ...] = ()
    clock_reward: ClockReward | None = None
    item_quits: tuple[ItemQuit, ...] = ()
    quotas: tuple[Quota, ...] = ()
    agent_time_limit: TimeLimit | None = None
    server_time_limit: TimeLimit | None = None
    quit_description: str = ""  # of the quit command
    quit_order: tuple[str, ...] = ()  # the agent's quit handlers, as Malmo asks them

    def end_reward(self, reason: str) -> float:
        fired = [code for code in reason.lower().split(";") if code]
        return sum(amount * fired.count(description.lower()) for description, amount in self.end_rewards)

    def rewards_for(self, block: Block) -> tuple[Reward, ...]:
        return tuple(
            reward
            for reward in self.rewards
            if isinstance(reward.trigger, BlockMatch) and reward.trigger.covers(block)
        )

    def quit_for(self, block: Block) -> Quit | None:
        for rule in self.quits:
            if isinstance(rule.trigger, BlockMatch) and rule.trigger.covers(block, lenient=True):
                return rule
        return None
