"""What happens between the player and the things around: items are picked up, and mobs push."""

from math import cos, sin, sqrt, tau

from ..world.area import Position
from ..world.shapes import Bounds
from .entities import ITEM_LIFETIME, Entity
from .items import EMPTY
from .player import SPECTATOR, Player
from .state import State
from .surroundings import overlapping, shrunk

_NEAR = 4  # blocks from the feet's cell, within which anything could be touched
_PICKUP_SIDEWAYS, _PICKUP_UPWARDS = 1.0, 0.5
_MERGING_REACH = 0.5
_AGEING_INTERVAL = 20  # ticks between looks for items that have lain too long
_PUSH, _LEAST_APART = 0.05, 0.01  # of two bodies in just the same place, neither pushes
_SCATTER_SPEED, _SCATTER_LIFT = 0.5, 0.2  # blocks a tick


class Encounters:
    def __init__(self) -> None:
        self._seen: tuple[Position, int] | None = None
        self._near: list[Entity] = []
        self.is_waiting = False  # for an item within reach that cannot be picked up yet

    def tick(self, state: State) -> None:
        player, now = state.player, state.level.total_time
        if state.ticks % _AGEING_INTERVAL == 1:
            for item in [each for each in state.entities if each.stack and now - each.born >= ITEM_LIFETIME]:
                state.entities.remove(item)
        seen = (player.cell, state.entities.version)
        if seen != self._seen:
            self._seen = seen
            self._near = state.entities.within(seen[0], _NEAR)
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
    if not (item.stack and item.stack.room):
        return
    reach = shrunk(item.box, -_MERGING_REACH, 0)
    for other in state.entities.within(item.cell, 2):
        if other is item or not (other.stack and other.stack.is_like(item.stack)):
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
    for slot, stack in enumerate(state.inventory.slots):
        if stack.size:
            speed, angle = state.rng.uniform(0, _SCATTER_SPEED), state.rng.uniform(0, tau)
            state.throw(stack, (-sin(angle) * speed, _SCATTER_LIFT, cos(angle) * speed))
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
    if apart >= _LEAST_APART:
        strength = _PUSH / max(sqrt(apart), apart)
        player.vx, player.vz = player.vx + dx * strength, player.vz + dz * strength
        player.is_resting = False
