"""What Minecraft keeps from one mission to the next.

Malmo builds a new world only when a mission asks for another one, forces a reset, or renames its agent.
Otherwise the blocks, items and mobs stay, and so do the player's place, inventory and statistics.
"""

from dataclasses import dataclass, field
from random import Random

from ..world.area import Position
from ..world.scenery import Extent
from ..world.voxels import Voxels
from .entities import Entities, Entity
from .fire import Fires
from .inventory import CHEST_SLOTS, Inventory
from .mission import Mission, Spawn
from .mobs import MOB_TYPES
from .player import Player

_RULES = {
    "doDaylightCycle": True,
    "doFireTick": True,
    "doMobSpawning": True,
    "doTileDrops": True,
    "keepInventory": False,
    "naturalRegeneration": True,
}


@dataclass
class Level:
    """One world, in Minecraft's word for it."""

    identity: tuple[object, ...]
    voxels: Voxels
    spawn: Position
    player: Player | None = None
    entities: Entities = field(default_factory=Entities)
    inventory: Inventory = field(default_factory=Inventory)
    ender_chest: Inventory = field(default_factory=lambda: Inventory("enderchest", CHEST_SLOTS))
    containers: dict[Position, Inventory] = field(default_factory=dict)
    signs: dict[Position, tuple[str, ...]] = field(default_factory=dict)
    fires: Fires = field(default_factory=Fires)
    rules: dict[str, bool] = field(default_factory=_RULES.copy)
    unsettled: set[Position] = field(default_factory=set)  # blocks that wait for their turn to fall or flow
    is_loose: bool = False  # whether it may have such blocks at all
    experience: int = 0
    is_peaceful: bool = False
    day_time: int = 0
    total_time: int = 0

    def container_at(self, cell: Position) -> Inventory | None:
        kind = self.voxels[cell].kind
        empty = Inventory.of_block(kind)
        if empty is None:
            return None
        return self.ender_chest if kind == "ender_chest" else self.containers.setdefault(cell, empty)


class Kept:
    """One for each Minecraft client."""

    def __init__(self) -> None:
        self._level: Level | None = None

    def prepare(self, mission: Mission, rng: Random) -> Level:
        """The world as this mission begins in it, with all drawn and the player placed."""
        level, identity = self._level, (mission.scenery.generator, mission.agent_name)
        if level is None or level.identity != identity or mission.force_reset:
            voxels = mission.scenery._replace(boxes=()).voxels()
            level = self._level = Level(identity, voxels, mission.world_spawn)
        _draw(level, mission, rng)
        _place_player(level, mission)
        if mission.start_time is not None:
            level.day_time = mission.start_time
        if mission.time_passes is not None:
            level.rules["doDaylightCycle"] = mission.time_passes
        return level


def _draw(level: Level, mission: Mission, rng: Random) -> None:
    mission.scenery.draw(level.voxels)
    old = list(level.entities)
    extents = [Extent((each.x, each.y, each.z), *each.size, since=0) for each in old]
    for entity, is_deleted in zip(old, mission.scenery.deletes(extents), strict=True):
        if is_deleted:
            level.entities.remove(entity)
        else:
            level.entities.wake(entity)
    for spawn in mission.entities:
        level.entities.add(entity_of(spawn), level.total_time, rng)
    for cell in [cell for cell in level.containers if level.container_at(cell) is None]:
        del level.containers[cell]
    for cell, stacks in mission.containers.items():
        if container := level.container_at(cell):
            container.stock(dict(enumerate(stacks)))
    level.signs.update(mission.signs)


def entity_of(spawn: Spawn) -> Entity:
    mob = MOB_TYPES.get(spawn.kind)
    return Entity(
        spawn.kind,
        *spawn.point,
        velocity=spawn.velocity,
        yaw=spawn.yaw,
        pitch=spawn.pitch,
        stack=spawn.stack,
        mob=mob,
        has_ai=bool(mob),
        line=spawn.line,
    )


def _place_player(level: Level, mission: Mission) -> None:
    """Each mission restores life and food, and puts out fire."""
    last = level.player
    if mission.start is not None:
        player = Player(*mission.start, mission.yaw, mission.pitch, mission.mode)
    elif last and last.is_alive:
        player = Player(last.x, last.y, last.z, last.yaw, last.pitch, mission.mode)
    else:
        x, y, z = level.spawn
        while y < level.voxels.heights[-1] and any(level.voxels[x, y + up, z].boxes for up in (0, 1)):
            y += 1
        player = Player(x + 0.5, y, z + 0.5, mode=mission.mode)
    if last:
        player.distance_travelled, player.damage_taken = last.distance_travelled, last.damage_taken
        player.time_alive = last.time_alive
        player.starves_to = last.starves_to
        if last.is_alive:
            player.effects, player.absorption = last.effects, last.absorption
    level.player, player.inventory = player, level.inventory
    if mission.inventory is not None:
        level.inventory.stock(mission.inventory)
    if mission.ender_chest is not None:
        level.ender_chest.stock(mission.ender_chest)
