"""What happens between the player and the things around: items are picked up, and mobs push.

This is also where the engine stops when the player meets something that it does not simulate.
"""

from collections.abc import Iterator
from itertools import product
from math import cos, dist, sin, sqrt, tau

from ..world.area import Position
from ..world.scenery import Box
from ..world.shapes import Bounds
from .entities import ITEM_LIFETIME, Entity
from .items import EMPTY
from .player import MORTAL_MODES, SPECTATOR, Player
from .state import State
from .surroundings import neighbours, overlapping, shrunk
from .unsupported import not_simulated

_NEAR = 4  # blocks from the feet's cell, within which anything could be touched
_PICKUP_SIDEWAYS, _PICKUP_UPWARDS = 1.0, 0.5
_MERGING_REACH = 0.5
_SIGHT_OF_MOBS = 35  # blocks; a zombie's, which sees furthest of the common ones
_AGEING_INTERVAL = 20  # ticks between looks for items that have lain too long
_WORKING_REACH = 16  # blocks, within which a player sets a spawner going, or meets what a machine does
_PUSH = 0.05
_LONG_DELAY = 40  # ticks until what the player let fall can be picked up again
_POWER = {"redstone_block", "redstone_torch"}
_FEEDS = _POWER | {"redstone_wire", "powered_repeater", "unpowered_repeater"}
_MACHINES = {"tnt", "piston", "sticky_piston", "dispenser", "dropper", "iron_door", "command_block"}
_PORTALS = ("portal", "end_portal", "end_gateway")
_WIRED = (
    "redstone",
    "repeater",
    "comparator",
    "piston",
    "door",
    "gate",
    "tnt",
    "dispenser",
    "dropper",
    "command",
)


class Encounters:
    def __init__(self, state: State) -> None:
        self._seen: tuple[Position, int, int] | None = None
        self._near: list[Entity] = []
        self._works = list(_at_work(state))
        self.is_waiting = False  # for an item within reach that cannot be picked up yet

    def tick(self, state: State) -> None:
        player, now = state.player, state.level.total_time
        if state.ticks % _AGEING_INTERVAL == 1:
            for item in [each for each in state.entities if each.stack and now - each.born >= ITEM_LIFETIME]:
                state.entities.remove(item)
        seen = (player.cell, state.entities.version, state.voxels.version)
        if seen != self._seen:
            self._seen = seen
            self._near = state.entities.within(seen[0], _NEAR)
            if player.mode != SPECTATOR:
                _check_block(state, seen[0])
                _check_mobs(state)
                _check_works(state, self._works)
                _check_others(state, self._near)
        self.is_waiting = False
        if self._near and player.is_alive and player.mode != SPECTATOR:
            reach = pickup_reach(player)
            for entity in self._near:
                if entity.stack and overlapping([entity.box], reach):
                    if now >= entity.collectable_from:
                        _pick_up(state, entity)
                    else:
                        self.is_waiting = True
                elif entity.mob and overlapping([entity.box], player.box):
                    _push(state, entity)


def pickup_reach(player: Player) -> Bounds:
    return shrunk(player.box, -_PICKUP_SIDEWAYS, -_PICKUP_UPWARDS)


def merge(state: State, item: Entity) -> None:
    """An item that has come to rest joins a like one beside it, if both fit in one stack."""
    reach = shrunk(item.box, -_MERGING_REACH, 0)
    for other in state.entities.within(item.cell, 2):
        if other is item or not (item.stack and other.stack and other.stack.is_like(item.stack)):
            continue
        if item.stack.size <= other.stack.room and overlapping([other.box], reach):
            other.stack = other.stack.resized(other.stack.size + item.stack.size)
            state.entities.remove(item)
            return


def drop_everything(state: State) -> None:
    """A player who dies scatters their inventory, and loses their effects and experience."""
    state.player.effects.clear()
    if state.level.rules["keepInventory"]:
        return
    state.level.experience = 0
    x, y, z = state.player.eye
    for slot, stack in enumerate(state.inventory.slots):
        if stack.size:
            speed, angle = state.rng.uniform(0, 0.5), state.rng.uniform(0, tau)
            state.drop(stack, (x, y - 0.3, z), (-sin(angle) * speed, 0.2, cos(angle) * speed), _LONG_DELAY)
            state.inventory.slots[slot] = EMPTY


def _pick_up(state: State, item: Entity) -> None:
    """Malmo counts the item before Minecraft tries to fit it in, so a full inventory is paid every tick."""
    assert item.stack
    state.count_items(item.stack, item.stack.size)
    item.stack = state.inventory.add(item.stack)
    if not item.stack.size:
        state.entities.remove(item)


def _push(state: State, mob: Entity) -> None:
    player = state.player
    dx, dz = player.x - mob.x, player.z - mob.z
    apart = max(abs(dx), abs(dz))
    if apart >= 0.01:
        strength = _PUSH / max(sqrt(apart), apart)
        player.vx, player.vz = player.vx + dx * strength, player.vz + dz * strength
        player.is_resting = False


def _check_block(state: State, cell: Position) -> None:
    x, y, z = cell
    block = state.voxels[cell]
    if block.kind in _PORTALS:
        raise state.lacks(f"the {block.name} at {list(cell)}, which leads elsewhere,")
    if block.kind.endswith("pressure_plate"):
        around = (
            state.voxels[x + dx, y + dy, z + dz]
            for dx, dy, dz in product((-1, 0, 1), (-2, -1, 0, 1), (-1, 0, 1))
        )
        if any(word in each.kind for each in around for word in _WIRED):
            raise state.lacks(f"redstone, which the {block.name} at {list(cell)} sets off,")
    for each in (block, state.voxels[x, y - 1, z]):
        if not each.is_known:
            raise state.lacks(f"the block {each.name} at {list(cell)}")


def _check_mobs(state: State) -> None:
    for entity in state.entities:
        if not (entity.mob and entity.has_ai):
            continue
        state.note(f"The {entity.kind} would wander in Minecraft; here it stands still.")
        player = state.player
        is_near = (entity.x - player.x) ** 2 + (entity.y - player.y) ** 2 + (
            entity.z - player.z
        ) ** 2 < _SIGHT_OF_MOBS**2
        if entity.mob.is_hostile and is_near and player.mode in MORTAL_MODES:
            raise not_simulated(f"the {entity.kind}, which hunts the agent,", state.mission.file, entity.line)


def _at_work(state: State) -> Iterator[Box]:
    """What the mission draws that works by itself in Minecraft: spawners, and machines that have power."""
    boxes = state.mission.scenery.boxes
    has_power = any(box.block.kind in _POWER for box in boxes)
    for box in boxes:
        (x1, z1, x2, z2), y1, y2, block, _ = box
        if block.kind == "mob_spawner" and state.mission.allows_spawning:
            yield box
        elif has_power and block.kind in _MACHINES:
            cells = product(range(x1, x2 + 1), range(y1, y2 + 1), range(z1, z2 + 1))
            if any(state.voxels[near].kind in _FEEDS for cell in cells for near in neighbours(cell)):
                yield box


def _check_works(state: State, works: list[Box]) -> None:
    x, y, z = here = state.player.cell
    for (x1, z1, x2, z2), y1, y2, block, line in works:
        nearest = (min(max(x, x1), x2), min(max(y, y1), y2), min(max(z, z1), z2))
        if dist(here, nearest) <= _WORKING_REACH and state.voxels[nearest] is block:
            what = (
                "a mob_spawner at work" if block.kind == "mob_spawner" else f"the {block.name} with redstone"
            )
            raise not_simulated(f"{what}, near the agent,", state.mission.file, line)


def _check_others(state: State, near: list[Entity]) -> None:
    """Boats, minecarts, arrows and the like."""
    for entity in near:
        if not (entity.mob or entity.stack or entity.block):
            raise not_simulated(f"the {entity.kind[:40]} next to the agent", state.mission.file, entity.line)
