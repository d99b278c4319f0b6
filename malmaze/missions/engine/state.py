"""A mission in play: everything that commands change and observations read."""

from collections.abc import Callable
from random import Random

from .. import limits
from ..world.area import Position
from ..world.blocks import Block
from . import physics
from .entities import ITEM, Entity, new_id
from .handlers import Handlers
from .items import Stack
from .kept import Kept
from .mission import Mission
from .player import Point
from .quits import Quits
from .rewards import Rewards
from .unsupported import NotSimulated, not_simulated

PICKUP_DELAY, _THROWN_DELAY = 10, 40  # ticks until an item can be picked up
_HAND_BELOW_EYES = 0.3
_SPILL_SPEED, _SPILL_LIFT = 0.1, 0.2  # blocks a tick
_MOST_NOTES = 100  # a script can make up new mistakes for ever


class Keys:
    """What continuous commands hold down, besides the player's own controls."""

    def __init__(self) -> None:
        self.turn = self.pitch = 0.0  # as shares of the turn speed
        self.held: set[str] = set()  # attack and use
        self.pressed: set[str] = set()  # since the last tick, even if released again
        self.digging: Position | None = None
        self.dug = 0.0  # the share of that block
        self.meal: str | None = None  # what is being eaten
        self.meal_ticks = self.dig_delay = self.use_delay = 0  # ticks left


class State:
    def __init__(self, mission: Mission, kept: Kept, seed: int):
        self.mission, self.rng = mission, Random(seed)
        self.handlers: Handlers = mission.handlers
        self.level = level = kept.prepare(mission, self.rng)
        assert level.player
        self.player, self.player_id = level.player, new_id(Random(mission.agent_name))
        self.voxels, self.entities, self.inventory = level.voxels, level.entities, level.inventory
        self.rewards, self.quits, self.keys = Rewards(self.handlers), Quits(self.handlers), Keys()
        self.ticks = 0
        self.notes: list[str] = []
        self.echoes: list[str] = []  # the commands handled since the last observation
        self.chat: list[str] = []  # and what was said
        self.turn_key: str | None = None  # of TurnBasedCommands, while it is the agent's turn
        self.turn_number = 0
        self.server_work: list[Callable[[], None]] = []  # Minecraft's server does it before the next tick
        self.changed_cells: list[Position] = []  # whose neighbours have yet to hear of it

    @property
    def wall_ms(self) -> float:
        return self.ticks * self.mission.ms_per_tick

    def note(self, text: str) -> None:
        if len(self.notes) < _MOST_NOTES and text not in self.notes:
            self.notes.append(text)

    def lacks(self, what: str, handler: str = "") -> NotSimulated:
        return not_simulated(what, self.mission.file, self.mission.lines.get(handler))

    def touched(self) -> list[tuple[Position, Block]]:
        voxels = self.voxels
        return [(cell, voxels[cell]) for cell in physics.touched_cells(self.player)]

    def teleport(self, x: float, y: float, z: float, keeps_speed_along: str = "") -> None:
        """Minecraft stops the player along each axis for which it is given an absolute coordinate."""
        player = self.player
        player.place(x, y, z)
        speeds = {"x": player.vx, "y": player.vy, "z": player.vz}
        player.vx, player.vy, player.vz = (
            speed if axis in keeps_speed_along else 0.0 for axis, speed in speeds.items()
        )

    def set_block(self, cell: Position, block: Block) -> None:
        if cell[1] in self.voxels.heights:
            if self.voxels[cell].kind != block.kind:
                self.level.containers.pop(cell, None)
                self.level.signs.pop(cell, None)
            self.voxels[cell] = block
            self.changed_cells.append(cell)
            self.entities.wake_around(cell)

    def spawn(self, entity: Entity) -> None:
        if len(self.entities) >= limits.ENTITIES:
            raise self.lacks(f"a world with over {limits.ENTITIES:,} items and mobs")
        self.entities.add(entity, self.level.total_time, self.rng)

    def drop(self, stack: Stack, point: Point, velocity: Point, delay: int = PICKUP_DELAY) -> None:
        self.spawn(
            Entity(ITEM, *point, velocity, stack=stack, collectable_from=self.level.total_time + delay)
        )

    def throw(self, stack: Stack, velocity: Point) -> None:
        """Drop items from the player's hand."""
        x, y, z = self.player.eye
        self.drop(stack, (x, y - _HAND_BELOW_EYES, z), velocity, _THROWN_DELAY)

    def spill(self, stack: Stack, cell: Position) -> None:
        """Drop items as a broken block does: somewhere inside it, with a small hop."""
        x, y, z = (each + self.rng.uniform(0.25, 0.75) for each in cell)
        vx, vz = (self.rng.uniform(-_SPILL_SPEED, _SPILL_SPEED) for _ in range(2))
        self.drop(stack, (x, y, z), (vx, _SPILL_LIFT, vz))

    def count_items(self, stack: Stack, change: int) -> None:
        """Tell the handlers that the player has gained or lost items."""
        if change:
            self.rewards.on_items(stack, change)
            self.quits.on_items(stack, change)
