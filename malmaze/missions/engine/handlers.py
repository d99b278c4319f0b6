"""What pays and what ends a run, in the terms of Malmo's mission handlers."""

import math
from typing import NamedTuple

from ..world.area import Position
from ..world.blocks import BLOCK_TYPES, Block

DIED = "MALMO_AGENT_DIED"
ONCE_ONLY, ONCE_PER_BLOCK, CONSTANT = "onceOnly", "oncePerBlock", "constant"
EACH_LANDING = "eachLanding"  # a trap, which Malmo cannot express


class BlockMatch(NamedTuple):
    names: tuple[str, ...]
    colours: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()

    def covers(self, block: Block, lenient: bool = False) -> bool:
        """Malmo's quit handler is lenient: it ignores a colour or variant that the block cannot have."""
        family = BLOCK_TYPES[block.name].matched_as
        wishes = ((self.colours, block.actual_colour), (self.variants, block.actual_variant))
        return any(BLOCK_TYPES[name].matched_as == family for name in self.names) and all(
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
        return math.dist((x + 0.5, y, z + 0.5), self[:3]) <= self.tolerance + 1e-7

    def __str__(self) -> str:
        return f"the position ({self.x:g}, {self.y:g}, {self.z:g})"


class Reward(NamedTuple):
    trigger: BlockMatch | Marker
    amount: float
    behaviour: str
    line: int | None = None
    number: int = 0  # tells equal entries apart, since each pays for itself


class Quit(NamedTuple):
    trigger: BlockMatch | Marker
    description: str
    is_goal: bool = False
    line: int | None = None


class Handlers(NamedTuple):
    rewards: tuple[Reward, ...]
    quits: tuple[Quit, ...]
    end_rewards: tuple[tuple[str, float], ...] = ()  # by description
    auto_fall: bool = True
    auto_jump: bool = False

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
