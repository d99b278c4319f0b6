"""What malmaze knows of a live mission beforehand, and how a move is asked for and reported."""

from math import floor, isclose
from typing import NamedTuple, Protocol

import msgspec

from ...minecraft.messages import Tick, reasons_in
from ...missions.engine.discrete_move import facing
from ...missions.engine.handlers import DIED, Handlers
from ...missions.engine.player import Point
from ...missions.model.actions import CLOCKWISE, Motion
from ...missions.model.commands import is_centred
from ...missions.model.movement import GOAL, HAZARD
from ...missions.model.rules import Observation, Rules
from ...missions.world.area import Position

_JUST_BELOW = 1e-3  # a body on a block can be reported as a hair inside it


class Report(NamedTuple):
    """What the game did. Malmo never shows the last tick, so an ending has the place seen before it."""

    point: Point
    yaw: float
    position: Position
    heading: str
    can_move: bool  # it rests in the middle of its cell
    paid: float = 0.0
    damage: float = 0.0
    reasons: frozenset[str] | None = None  # None while the mission goes on
    is_instant: bool = False  # at rest as soon as the command was echoed
    ticks: int = 0  # since the mission began
    surroundings: Tick | None = None  # the latest observation with a grid
    lacks_zombies: bool = False

    @staticmethod
    def at(point: Point, yaw: float) -> Report:
        return Report(point, yaw, cell_of(point), CLOCKWISE[facing(yaw)], is_centred(point[0], point[2]))

    @property
    def has_ended(self) -> bool:
        return self.reasons is not None


class Expected(NamedTuple):
    """The game is given time to come to this. What is None may be anything."""

    position: Position
    heading: str | None = None
    payoffs: tuple[float, ...] | None = None  # any one of them
    reasons: frozenset[str] | None = None  # None if the mission should go on

    def is_place_of(self, report: Report) -> bool:
        if self.reasons is not None or report.has_ended:
            return self.reasons == report.reasons
        return report.can_move and report.position == self.position and self.heading in (None, report.heading)

    def is_met_by(self, report: Report) -> bool:
        is_paid = self.payoffs is None or any(is_same_reward(each, report.paid) for each in self.payoffs)
        return is_paid and self.is_place_of(report)


class Move(NamedTuple):
    motion: Motion | None  # None if there is nothing to send: a wait, or a step over the area's edge
    collected: int = 0  # the prizes that the episode has had, on which the result may depend
    landing: Point | None = None  # of a leap, for which Malmo has no command
    expected: Expected | None = None
    zombies: tuple[Position, ...] = ()  # afterwards
    is_last: bool = False  # the episode ends with it, whatever the game does
    is_decided: bool = False  # the rules end the episode in a way that the game knows nothing of


class Opening(NamedTuple):
    """How to begin a mission."""

    xml: bytes
    agent_name: str
    start: Expected | None = None
    column: tuple[int, int] | None = None  # of the start, if its height is not known
    moved_to: Point | None = None  # at once, where a decorator overrides the mission's Placement
    zombies: tuple[Position, ...] = ()
    is_trial: bool = False  # only to find the ground under the start
    lift: int = 0  # what the game's heights are above the maze's
    has_heartbeat: bool = False
    lingering_ticks: int = 0  # for what Minecraft's server does a little later, such as picking an item up
    clock: frozenset[str] | None = None  # the reasons of an ending by the mission's time limit


class Difference(msgspec.Struct, frozen=True, tag="difference"):
    """Between the game and the rules."""

    run: int
    text: str


class Sighting(msgspec.Struct, frozen=True, tag="sighting"):
    """The columns that were first seen from a position: x, z, the lowest y, and runs of equal blocks."""

    run: int
    position: Position
    height: float  # of the feet
    columns: list[tuple[int, int, int, list[tuple[str, int]]]]


class Start(msgspec.Struct, frozen=True, tag="start"):
    run: int
    point: Point
    heading: str


Finding = Difference | Sighting | Start


class Course(Protocol):
    rules: Rules
    findings: list[Finding]  # what a step log cannot hold; a resumed training puts the saved ones here

    def opening(self) -> Opening: ...

    def begin(self, run: int, report: Report) -> Observation: ...

    def plan(self, before: Observation, action: int, is_mishap: bool) -> Move: ...

    def must_look_from(self, position: Position) -> bool: ...

    def judge(self, before: Observation, move: Move, report: Report) -> tuple[Observation, float]:
        """The observation and the reward for the move that was last planned."""

    def recall(self, before: Observation | None, after: Observation, paid: float) -> Observation:
        """Take in a step of a saved episode, and add the zombies and the view to its observation."""


def cell_of(point: Point) -> Position:
    x, y, z = point
    return floor(x), floor(y + _JUST_BELOW), floor(z)


def is_same_reward(one: float, other: float) -> bool:
    """Malmo adds in single precision."""
    return isclose(one, other, rel_tol=1e-5, abs_tol=1e-4)


def ending_of(report: Report, handlers: Handlers) -> str:
    """A goal is what the mission calls one, what pays, or any unknown ending if it calls none one."""
    reasons = report.reasons or frozenset()
    verdicts = {rule.is_goal for rule in handlers.quits if reasons & reasons_in(rule.description)}
    if DIED in reasons:
        return HAZARD
    if verdicts == {True} or report.paid > 0:
        return GOAL
    return HAZARD if verdicts or any(rule.is_goal for rule in handlers.quits) else GOAL
