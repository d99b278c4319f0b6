"""The rule of movement among whole blocks: what one Malmo command does, up to when the body is at rest.

It is a short cut for the engine, and a property test holds the two equal. It sees a column only through the
four questions of `Terrain`, so a learner can put them to columns that it remembers or supposes.
"""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, Protocol

from ..engine.handlers import Reward
from ..world.area import Place, Position
from .actions import Motion

Prize = tuple[Hashable, float]  # a reward that is paid once an episode, and what identifies it

GOAL, HAZARD, ZOMBIE, CUT_OFF = "goal", "hazard", "zombie", "cut-off"
SAFE_DROP = 3  # blocks that a body falls unharmed, counted from the top of its jump


class Outcome(NamedTuple):
    position: Position
    payoff: float = 0.0  # includes the prizes, as if none had been paid yet
    ending: str | None = None
    reason: str = ""  # the ending in the mission's own words
    prizes: tuple[Prize, ...] = ()
    by_clock: Reward | None = None  # a reward that goes on paying for as long as the agent stays
    damage: int = 0  # the most life that is lost
    killer: str | None = None  # what takes all of it at once, such as "fall"


class Terrain(Protocol):
    """One column, as it is or as a learner knows it."""

    def is_free(self, y: int) -> bool:
        """Whether a body fits with its feet at y."""

    def land(self, y: int) -> Outcome:
        """Come in from another column at y, and fall."""

    def settle(self, y: int) -> Outcome:
        """Fall from y without having left the column."""

    def bump(self, y: int) -> Outcome | None:
        """What running into the column at y sets off, if anything."""


def resolve(
    columns: Mapping[Place, Terrain],
    position: Position,
    motion: Motion,
    auto_jump: bool,
    auto_fall: bool = True,
) -> Outcome:
    """The outcome of a motion, but for the harm done by a drop of more than SAFE_DROP."""
    x, ground, z = position
    reached = here = columns[x, z]
    if not motion.reach:
        return here.settle(ground)
    ahead = columns[x + motion.dx, z + motion.dz]
    jumps = motion.rise or (auto_jump and not ahead.is_free(ground))
    y = ground + 1 if jumps and here.is_free(ground + 1) else ground
    for distance in range(1, motion.reach + 1):
        column = columns[x + distance * motion.dx, z + distance * motion.dz]
        if not column.is_free(y):
            break
        reached = column
    if reached is not here:
        return reached.land(y)
    # Minecraft tries a blocked move again from the ground, which takes a jump through a low doorway.
    if y > ground and ahead.is_free(ground):
        return ahead.land(ground)
    # A blocked move touches the obstacle before it is undone; with autoFall, after it has come down.
    settled, bumped = here.settle(y), ahead.bump(ground if auto_fall else y)
    return settled if bumped is None else _after_bump(settled, bumped)


def _after_bump(settled: Outcome, bumped: Outcome) -> Outcome:
    paid_twice = sum(amount for key, amount in settled.prizes if (key, amount) in bumped.prizes)
    if bumped.ending and settled.ending:
        return bumped._replace(position=settled.position)
    return Outcome(
        settled.position,
        settled.payoff + bumped.payoff - paid_twice,
        bumped.ending or settled.ending,
        bumped.reason or settled.reason,
        tuple(dict(settled.prizes + bumped.prizes).items()),
        None if bumped.ending else bumped.by_clock or settled.by_clock,
    )
