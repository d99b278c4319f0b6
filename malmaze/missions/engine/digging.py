"""Breaking blocks: how long it takes, and what they drop."""

from math import inf
from typing import NamedTuple

from ..world.area import Position
from ..world.blocks import AIR, Block
from .aim import target
from .entities import Entity
from .floats import single
from .items import EMPTY, Stack
from .liquids import is_under_water
from .player import CREATIVE, SURVIVAL
from .state import State


class _Material(NamedTuple):
    tier: int
    speed: float
    uses: int


_MATERIALS = {
    "wooden": _Material(1, 2, 59),
    "stone": _Material(2, 4, 131),
    "iron": _Material(3, 6, 250),
    "diamond": _Material(4, 8, 1561),
    "golden": _Material(1, 12, 32),
}
_TOOLS = {
    f"{name}_{tool}": (tool, material)
    for name, material in _MATERIALS.items()
    for tool in ("pickaxe", "axe", "shovel", "sword")
}
_BLADE_SPEED, _SHEARS_SPEEDS = 15.0, {"web": 15.0, "leaves": 15.0, "leaves2": 15.0, "wool": 5.0}
_SLASH_SPEED, _SOFT = 1.5, ("leaves", "leaves2", "vine", "cocoa", "pumpkin", "lit_pumpkin", "melon_block")
_TICKS_WITH_TOOL, _TICKS_WITHOUT = 30, 100  # for each unit of hardness, by whether the block will drop
_HINDRANCE = 5  # under water, and again in mid-air
_PAUSE = 5  # ticks after a block breaks
_SAPLING_CHANCE, _APPLE_CHANCE = 1 / 20, 1 / 200
_LUCKY_DROPS = {"gravel": ("flint", 1 / 10), "tallgrass": ("wheat_seeds", 1 / 8)}  # in place of the usual


def dig(state: State, is_click: bool) -> None:
    """One tick with the attack button down. `is_click` tells that it has just been pressed."""
    keys, player, hit = state.keys, state.player, target(state)
    if isinstance(hit, Entity) and is_click:
        raise state.lacks(f"combat (an attack on the {hit.kind})", "ContinuousMovementCommands")
    if hit is None or isinstance(hit, Entity) or player.mode not in (SURVIVAL, CREATIVE):
        keys.digging = None
        return
    if keys.dig_delay and not is_click:
        keys.dig_delay -= 1
        return
    if player.mode == CREATIVE:
        if not state.inventory.held.name.endswith("_sword"):
            clear(state, hit.cell)
        keys.dig_delay = _PAUSE
        return
    share = _share_per_tick(state, hit.block)
    if hit.cell != keys.digging:
        keys.digging, keys.dug = hit.cell, 0.0
        if share < 1 and not is_click:  # a tick goes into turning to the new block
            return
    keys.dug = single(keys.dug + share)
    if keys.dug >= 1:
        keys.digging, keys.dig_delay = None, _PAUSE if share < 1 else 0
        if _harvests(state.inventory.held, hit.block):
            spill_drops(state, hit.cell, hit.block)
        clear(state, hit.cell)
        _wear(state, hit.block)


def drops_of(state: State, block: Block) -> list[Stack]:
    """One item to a stack, as Minecraft lists them."""
    drop, chance = block.drops, state.rng.random
    if block.kind.startswith("leaves"):
        tree = Block("sapling", variant=block.actual_variant)
        has_sapling = chance() < (
            _SAPLING_CHANCE / 2 if block.actual_variant == "jungle" else _SAPLING_CHANCE
        )
        has_apple = block.actual_variant in ("oak", "dark_oak") and chance() < _APPLE_CHANCE
        drops = [Stack("sapling", 1, tree.item_damage)] if has_sapling else []
        return [*drops, Stack("apple")] if has_apple else drops
    if block.kind in _LUCKY_DROPS and chance() < _LUCKY_DROPS[block.kind][1]:
        return [Stack(_LUCKY_DROPS[block.kind][0])]
    if drop is None:
        return []
    return [Stack(drop.item, 1, drop.damage)] * state.rng.randint(drop.least, drop.most)


def spill_drops(state: State, cell: Position, block: Block) -> None:
    if state.level.rules["doTileDrops"]:
        for stack in drops_of(state, block):
            state.spill(stack, cell)


def clear(state: State, cell: Position) -> None:
    """Take a block away, with what is in it and its other half."""
    (x, y, z), block = cell, state.voxels[cell]
    if container := state.level.containers.get(cell):
        for stack in container.slots:
            if stack.size:
                state.spill(stack, cell)
    state.set_block(cell, AIR)
    other = (x, y + {"lower": 1, "upper": -1}.get(block.properties.get("half", ""), 0), z)
    if other != cell and state.voxels[other].kind == block.kind:
        spill_drops(state, other, state.voxels[other])
        state.set_block(other, AIR)


def _harvests(held: Stack, block: Block) -> bool:
    tool, material = _TOOLS.get(held.name, (None, None))
    if (held.name, block.kind) == ("shears", "web"):
        return True
    return not block.tier or (material is not None and tool == block.tool and material.tier >= block.tier)


def _share_per_tick(state: State, block: Block) -> float:
    held, speed = state.inventory.held, 1.0
    tool, material = _TOOLS.get(held.name, (None, None))
    if material and tool == block.tool:
        speed = _BLADE_SPEED if tool == "sword" else material.speed
    elif tool == "sword" and block.kind in _SOFT:
        speed = _SLASH_SPEED
    elif held.name == "shears":
        speed = _SHEARS_SPEEDS.get(block.kind, 1.0)
    if is_under_water(state.player, state.voxels):
        speed /= _HINDRANCE
    if not state.player.on_ground:
        speed /= _HINDRANCE
    ticks = _TICKS_WITH_TOOL if _harvests(held, block) else _TICKS_WITHOUT
    return single(single(speed / single(block.hardness)) / ticks) if block.hardness else inf


def _wear(state: State, block: Block) -> None:
    inventory, held = state.inventory, state.inventory.held
    if held.name in _TOOLS and block.hardness:
        tool, material = _TOOLS[held.name]
        worn = held._replace(damage=held.damage + (2 if tool == "sword" else 1))
        inventory.slots[inventory.selected] = worn if worn.damage <= material.uses else EMPTY
