"""The rule of movement. The simulator, the solver, the explorer and the stand-in all call it."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, Protocol

from ..world.area import Place, Position
from .actions import Motion

Prize = tuple[Hashable, float]  # a reward that is paid once a run, and what identifies it

GOAL, HAZARD, ZOMBIE, CUT_OFF = "goal", "hazard", "zombie", "cut-off"


class Outcome(NamedTuple):
    position: Position
    payoff: float = 0.0  # includes the prizes, as if none had been paid yet
    ending: str | None = None
    reason: str = ""  # the ending in the mission's own words
    prizes: tuple[Prize, ...] = ()
    unsupported: tuple[Position, int | None, str] | None = None  # where, on which line, and what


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


def resolve(columns: Mapping[Place, Terrain], position: Position, motion: Motion, auto_jump: bool) -> Outcome:
    x, y, z = position
    _, _, _, _, dx, dz, rise, reach = motion
    reached = here = columns[x, z]
    if not reach:
        return here.settle(y)
    ahead = columns[x + dx, z + dz]
    if (rise or (auto_jump and not ahead.is_free(y))) and here.is_free(y + 1):
        y += 1
    for distance in range(1, reach + 1):
        column = columns[x + distance * dx, z + distance * dz]
        if not column.is_free(y):
            break
        reached = column
    if reached is not here:
        return reached.land(y)
    # In Malmo a blocked move touches the obstacle before it is undone.
    settled, bumped = here.settle(y), ahead.bump(y)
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
        bumped.unsupported or settled.unsupported,
    )


def claim(outcome: Outcome, paid: frozenset[Hashable]) -> tuple[float, frozenset[Hashable]]:
    """The payoff less the prizes that this run has had, and all that it has had afterwards."""
    repeated = sum(amount for key, amount in outcome.prizes if key in paid)
    fresh = [key for key, _ in outcome.prizes if key not in paid]
    return outcome.payoff - repeated, paid.union(fresh) if fresh else paid
