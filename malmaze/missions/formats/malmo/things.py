"""What a mission draws and hands out besides blocks: items, mobs, the contents of containers, and signs."""

from ... import limits
from ...engine.entities import ITEM
from ...engine.items import Stack
from ...engine.kept import entity_of
from ...engine.mission import Spawn
from ...world.area import Position
from ...world.blocks import COLOURS
from ...world.items import STACK_SIZES
from ...world.scenery import Extent, Scenery
from .markup import Node
from .maze_decorator import WaypointItem
from .observation_handlers import read_point

_SIGN_LINES = 4
_LAST_SLOT = 39


def read_entities(
    things: list[tuple[int, Node]], waypoints: list[WaypointItem], scenery: Scenery
) -> tuple[Spawn, ...]:
    """Those that no later shape deletes. Each of `things` comes with the number of boxes drawn before it."""
    drawn = [(since, _spawn(node)) for since, node in things if node.tag in ("DrawItem", "DrawEntity")]
    for _, node in things[-1:]:
        node.require_within(len(drawn), limits.DRAWN_ENTITIES, "items and mobs drawn", "draw fewer")
    for item in waypoints:
        drawn.append(
            (item.since, Spawn(ITEM, item.point, Stack.described(item.type, item.colour, item.variant)))
        )
    deleted = scenery.deletes([Extent(spawn.point, *entity_of(spawn).size, since) for since, spawn in drawn])
    return tuple(spawn for (_, spawn), is_deleted in zip(drawn, deleted, strict=True) if not is_deleted)


def read_containers(things: list[tuple[int, Node]]) -> dict[Position, tuple[Stack, ...]]:
    containers = (node for _, node in things if node.tag == "DrawContainer")
    return {_cell(node): tuple(map(_stack, node.children("Object"))) for node in containers}


def read_signs(things: list[tuple[int, Node]]) -> dict[Position, tuple[str, ...]]:
    return {
        _cell(node): tuple(node.text(f"line{number + 1}", "") for number in range(_SIGN_LINES))
        for _, node in things
        if node.tag == "DrawSign"
    }


def read_inventory(inventory: Node | None) -> dict[int, Stack] | None:
    if inventory is None:
        return None
    for each in inventory.children():
        if not 0 <= each.whole("slot") <= _LAST_SLOT:
            raise each.mistake(f"{each.tag} slot {each.whole('slot')}: use a number from 0 to {_LAST_SLOT}")
    return {each.whole("slot"): _stack(each) for each in inventory.children()}


def _spawn(node: Node) -> Spawn:
    if node.tag == "DrawItem":
        x, y, z = _cell(node)
        return Spawn(ITEM, (x + 0.5, y + 0.5, z + 0.5), _stack(node), line=node.line)
    yaw, pitch, velocity = node.number("yaw", 0), node.number("pitch", 0), read_point(node, "Vel", 0)
    return Spawn(node.text("type").strip(), read_point(node), None, yaw, pitch, velocity, node.line)


def _stack(node: Node) -> Stack:
    colour = next(iter(node.choices("colour", COLOURS, "")), None)
    variant = node.text("variant", "").strip() or None
    stack = Stack.described(node.choice("type", STACK_SIZES), colour, variant)
    return stack.resized(0 if stack.name == "air" else node.whole("quantity", 1))


def _cell(node: Node) -> Position:
    return node.whole("x"), node.whole("y"), node.whole("z")
