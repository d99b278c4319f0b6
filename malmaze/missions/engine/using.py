"""The use button: opening doors, and placing blocks."""

import re

from ..world.area import Position
from ..world.blocks import Block
from . import eating
from .aim import LARGEST_MOB, target
from .entities import Entity
from .player import CREATIVE, SPECTATOR, SURVIVAL
from .ray import Hit
from .state import State
from .surroundings import overlapping, shifted

USE_INTERVAL = 4  # ticks, while the button is held
_HANDLER = "ContinuousMovementCommands"
_COMPASS = ("south", "west", "north", "east")  # by yaw
_FACE_NAMES = {
    (0, 0, 1): "south",
    (-1, 0, 0): "west",
    (0, 0, -1): "north",
    (1, 0, 0): "east",
    (0, 1, 0): "up",
}
_OPENS = re.compile(r"(?!iron).*(door|fence_gate)")
_WORKS = re.compile(
    r"lever|.*_button|bed|cake|.*chest|.*furnace|crafting_table|enchanting_table|anvil|beacon|brewing_stand"
    r"|dispenser|dropper|hopper|.*shulker_box|.*repeater|.*comparator|dragon_egg"
)
_DOES_SOMETHING = re.compile(
    r".*(bucket|_hoe|potion|boat|minecart|_door|seeds|helmet|chestplate|leggings|boots)|bow|snowball|egg|bed|sign"
    r"|ender_pearl|ender_eye|flint_and_steel|fire_charge|fishing_rod|spawn_egg|redstone|reeds|cake"
    r"|chorus_fruit|repeater|comparator|string|skull|banner|cauldron|flower_pot|brewing_stand|armor_stand|shield"
    r"|nether_wart|dye|lead|painting|item_frame|map|end_crystal|fireworks|.*_bottle|elytra|record_.*|waterlily"
)
_WORKS_ON = {"farmland": re.compile(r"carrot|potato"), "grass": re.compile(r".*_shovel")}  # planting, a path


def use(state: State) -> None:
    player, held, hit = state.player, state.inventory.held, target(state)
    if player.mode == SPECTATOR:
        return
    if isinstance(hit, Entity):
        raise state.lacks(f"using the {hit.kind}", _HANDLER)
    if hit and not (player.controls.crouch and held.size):
        if _OPENS.fullmatch(hit.block.kind):
            _swing(state, hit)
            return
        if _WORKS.fullmatch(hit.block.kind):
            raise state.lacks(f"using the {hit.block.name} at {list(hit.cell)}", _HANDLER)
    if _DOES_SOMETHING.fullmatch(held.name):
        raise state.lacks(f"using {held.name}", _HANDLER)
    if hit and hit.block.kind in _WORKS_ON and _WORKS_ON[hit.block.kind].fullmatch(held.name):
        raise state.lacks(f"using {held.name} on {hit.block.name}", _HANDLER)
    eating.begin(state)
    if hit and held.size and (block := held.block) and player.mode in (SURVIVAL, CREATIVE):
        cell = hit.cell if hit.block.is_replaceable else beside(hit)
        block = _turned(block, hit, heading(player.yaw))
        if state.voxels[cell].is_replaceable and has_room(state, block, cell):
            place(state, cell, block, state.inventory.selected)


def beside(hit: Hit) -> Position:
    (x, y, z), (dx, dy, dz) = hit.cell, hit.face
    return x + dx, y + dy, z + dz


def heading(yaw: float) -> int:
    return int((yaw + 45) // 90) % 4


def has_room(state: State, block: Block, cell: Position, minds_player: bool = True) -> bool:
    bodies = [each.box for each in state.entities.within(cell, LARGEST_MOB) if each.mob]
    if minds_player:
        bodies.append(state.player.box)
    return not any(overlapping(bodies, shifted(box, *cell)) for box in block.boxes)


def place(state: State, cell: Position, block: Block, slot: int) -> None:
    """Set a block, and take it from that slot of the inventory."""
    if cell[1] not in state.voxels.heights or state.voxels[cell] is block:
        return
    state.set_block(cell, block)
    state.count_items(state.inventory.slots[slot], -1)
    if state.player.mode != CREATIVE:
        state.inventory.take(slot)


def _swing(state: State, hit: Hit) -> None:
    """Open or close a door, trapdoor or gate. A door's lower half holds its state."""
    x, y, z = hit.cell
    cell = (x, y - 1, z) if hit.block.properties.get("half") == "upper" else hit.cell
    block = state.voxels[cell]
    if block.kind == hit.block.kind and "open" in block.properties:
        state.set_block(cell, block.having(open="false" if block.properties["open"] == "true" else "true"))


def _turned(block: Block, hit: Hit, heading: int) -> Block:
    """The state that a block takes from where the player stands and clicks."""
    properties, side = block.properties, _FACE_NAMES.get(hit.face, "down")
    changes = {}
    if properties.get("half") in ("bottom", "top"):
        is_high = side == "down" or (side != "up" and hit.point[1] % 1 > 0.5)
        changes["half"] = "top" if is_high else "bottom"
    if "axis" in properties:
        changes["axis"] = "x" if hit.face[0] else "y" if hit.face[1] else "z"
    if block.kind.endswith(("_stairs", "fence_gate")):
        changes["facing"] = _COMPASS[heading]
    elif block.kind.endswith("torch") or (block.kind.endswith(("ladder", "trapdoor")) and side in _COMPASS):
        changes["facing"] = side
    elif "facing" in properties:
        changes["facing"] = _COMPASS[heading - 2]
    return block.having(**changes)
