"""What the player is looking at, of blocks and entities."""

from math import dist

from .entities import Entity
from .inventory import Inventory
from .player import CREATIVE
from .ray import Hit, enter_box, line_of_sight, look_vector, reach
from .state import State

_MOB_REACH, _CREATIVE_MOB_REACH = 3.0, 6.0  # blocks
LARGEST_MOB = 4  # blocks from its feet to the furthest corner that is looked for


def entity_reach(state: State) -> float:
    return _CREATIVE_MOB_REACH if state.player.mode == CREATIVE else _MOB_REACH


def entity_in_sight(state: State, depth: float, mobs_only: bool = False) -> tuple[Entity, float] | None:
    """The nearest one within that depth, and its distance."""
    if not state.entities:
        return None
    player, eye = state.player, state.player.eye
    x, y, z = (
        start + way * depth for start, way in zip(eye, look_vector(player.yaw, player.pitch), strict=True)
    )
    met = [
        (entity, dist(eye, entry[0]))
        for entity in state.entities.within(player.cell, depth + LARGEST_MOB)
        if (entity.mob or not mobs_only) and (entry := enter_box(entity.box, eye, (x, y, z)))
    ]
    return min(met, key=lambda each: each[1], default=None)


def target(state: State) -> Hit | Entity | None:
    """What a click would meet: a block or a mob within reach."""
    hit = line_of_sight(state.player, state.voxels, reach(state.player))
    if met := entity_in_sight(state, hit.distance if hit else reach(state.player), mobs_only=True):
        return met[0] if met[1] <= entity_reach(state) else None
    return hit


def target_block(state: State) -> Hit | None:
    return hit if isinstance(hit := target(state), Hit) else None


def container_in_reach(state: State) -> Inventory | None:
    hit = target_block(state)
    return state.level.container_at(hit.cell) if hit else None
