"""The observations of things around the player: ObservationFromRay and ObservationFromNearbyEntities."""

import json
from typing import Any

from ..world.blocks import COLOURS, Block
from .aim import entity_in_sight, entity_reach
from .entities import Entity
from .items import VARIANTS, Stack
from .lookout import check_sighting
from .mission import Range
from .ray import line_of_sight, reach
from .state import State

Json = dict[str, Any]
_DEPTH = 50  # blocks
_TRACKED = 80  # blocks; Minecraft tells its client of no entity further away
_SNOWY = ("grass", "dirt", "mycelium")


def ray(state: State) -> Json | None:
    hit = line_of_sight(state.player, state.voxels, _DEPTH)
    if met := entity_in_sight(state, hit.distance if hit else _DEPTH):
        entity, distance = met
        check_sighting(state, entity)
        seen: Json = {"x": entity.x, "y": entity.y, "z": entity.z, "yaw": entity.yaw, "pitch": entity.pitch}
        if entity.stack:
            seen |= looks(entity.stack) | {"stackSize": entity.stack.size}
        seen |= {"type": entity.name, "hitType": "item" if entity.stack else "entity"}
        return seen | {"inRange": distance <= entity_reach(state), "distance": distance}
    if hit is None:
        return None
    x, y, z = hit.point
    seen = {"hitType": "block", "x": x, "y": y, "z": z, "type": hit.block.name} | _block_state(hit.block)
    if state.mission.senses.includes_nbt and (lines := state.level.signs.get(hit.cell)):
        texts = {
            f"Text{number}": json.dumps({"text": line}, separators=(",", ":"))
            for number, line in enumerate(lines, 1)
        }
        seen["NBTTagCompound"] = dict(zip("xyz", hit.cell, strict=True)) | texts
    return seen | {"inRange": hit.distance <= reach(state.player), "distance": hit.distance}


def nearby(state: State, wanted: Range) -> list[Json]:
    """The agent is one of them."""
    player = state.player
    x, y, z = (min(each, _TRACKED) for each in wanted.reach)
    if min(x, y, z) <= 0:
        return []
    agent = {"yaw": player.yaw, "x": player.x, "y": player.y, "z": player.z, "pitch": player.pitch}
    motion = {"motionX": player.vx, "motionY": player.vy, "motionZ": player.vz}
    seen = [{**agent, "id": state.player_id, **motion, "life": player.life, "name": state.mission.agent_name}]
    for each in state.entities:
        if abs(each.x - player.x) < x and abs(each.z - player.z) < z and abs(each.y - player.y) < y:
            if each.mob:
                check_sighting(state, each)
            seen.append(_entity(each))
    return seen


def looks(stack: Stack, variant_key: str = "variant") -> Json:
    return {key: value for key, value in (("colour", stack.colour), (variant_key, stack.variant)) if value}


def _entity(entity: Entity) -> Json:
    seen: Json = {"yaw": entity.yaw, "x": entity.x, "y": entity.y, "z": entity.z, "pitch": entity.pitch}
    seen["id"] = entity.id
    seen["motionX"], seen["motionY"], seen["motionZ"] = entity.velocity
    if entity.stack:
        seen |= looks(entity.stack, "variation")
        seen["quantity"] = entity.stack.size
    elif entity.mob:
        seen["life"] = entity.mob.life
    seen["name"] = entity.name
    return seen


def _block_state(block: Block) -> Json:
    """Malmo calls a property a colour or a variant by its value. It never recognises a facing."""
    seen: Json = {}
    properties = dict(block.properties)
    if block.kind in _SNOWY:
        properties["snowy"] = "false"
    elif block.kind.endswith("fence_gate"):
        properties["in_wall"] = "false"
    for name, value in sorted(properties.items()):
        if name == "color" and value.upper() in COLOURS:
            seen["colour"] = value.upper()
        elif value in VARIANTS and "variant" not in seen:
            seen["variant"] = value
        elif value in ("true", "false"):
            seen[f"prop_{name}"] = value == "true"
        else:
            seen[f"prop_{name}"] = int(value) if value.isdecimal() else value
    return seen
