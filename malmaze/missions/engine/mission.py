"""A mission as plain data: all that the engine needs to play it."""

from collections.abc import Mapping
from typing import NamedTuple

from ..world.area import Position
from ..world.scenery import Scenery
from .handlers import Handlers, Quota, TimeLimit
from .items import Stack
from .player import Point

TICK_MS = 50  # of game time, however fast the game is run


class CommandHandler(NamedTuple):
    tag: str
    listed: frozenset[str] = frozenset()
    is_allow_list: bool = False
    takes_turns: bool = False  # inside TurnBasedCommands

    def allows(self, verb: str) -> bool:
        """Malmo lowers the verb and not the list, so a listed `setYaw` matches nothing."""
        return (verb.lower() in self.listed) == self.is_allow_list


class Grid(NamedTuple):
    name: str
    low: Position
    high: Position
    is_absolute: bool = False


class Range(NamedTuple):
    name: str
    reach: Point
    period: int = 1  # in ticks


class Subgoal(NamedTuple):
    point: Point
    tolerance: float
    description: str = ""


class Senses(NamedTuple):
    """The observation handlers."""

    kinds: tuple[str, ...] = ()  # as listed, without "ObservationFrom"
    grids: tuple[Grid, ...] = ()
    ranges: tuple[Range, ...] = ()
    markers: tuple[tuple[str, Point], ...] = ()
    subgoals: tuple[Subgoal, ...] = ()
    is_inventory_flat: bool = True
    includes_nbt: bool = False


class Camera(NamedTuple):
    kind: str  # Video, Depth, Luminance or ColourMap
    width: int
    height: int
    want_depth: bool = False
    viewpoint: int = 0
    depth_scaling: tuple[float, float] | None = None  # None: each frame is scaled to its own range
    sky_colour: str = "fbceb1"
    mob_colours: tuple[tuple[str, str], ...] = ()


class Spawn(NamedTuple):
    """An item or a mob that a mission draws."""

    kind: str  # a mob's type, or "Item"
    point: Point
    stack: Stack | None = None
    yaw: float = 0.0
    pitch: float = 0.0
    velocity: Point = (0.0, 0.0, 0.0)
    line: int | None = None


class Mission(NamedTuple):
    file: str
    summary: str
    scenery: Scenery
    world_spawn: Position  # where a player without a Placement appears, and a compass points
    force_reset: bool
    entities: tuple[Spawn, ...]
    containers: Mapping[Position, tuple[Stack, ...]]
    signs: Mapping[Position, tuple[str, ...]]
    spawning_mobs: tuple[str, ...]  # the types that may spawn by themselves
    start_time: int | None
    time_passes: bool | None  # None leaves it as the last mission had it
    ms_per_tick: int  # by the wall clock
    agent_name: str
    mode: str
    start: Point | None  # None leaves the agent where it is, or at the world's spawn point
    yaw: float
    pitch: float
    inventory: Mapping[int, Stack] | None  # by slot; None leaves it as it is
    ender_chest: Mapping[int, Stack] | None
    commands: tuple[CommandHandler, ...]  # as listed
    turn_speed: float  # degrees a second
    handlers: Handlers
    senses: Senses
    cameras: tuple[Camera, ...]
    lines: Mapping[str, int]  # of the handlers and the placement, by tag
    notes: tuple[str, ...]
    is_random: bool  # another seed would give another mission

    def allows(self, handler: str, verb: str) -> bool:
        return any(each.tag == handler and each.allows(verb) for each in self.commands)

    @property
    def command_reward(self) -> float:
        return sum(each.amount for each in self.handlers.command_rewards if each.chat is None)

    @property
    def time_limit(self) -> TimeLimit | None:
        limits = (self.handlers.agent_time_limit, self.handlers.server_time_limit)
        return min(filter(None, limits), default=None)

    @property
    def quotas(self) -> tuple[Quota, ...]:
        return self.handlers.quotas
