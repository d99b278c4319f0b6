"""Stopping the game when the player meets something that the engine does not simulate.

A refusal comes as late as is honest: a portal that is never entered, or a pig that nobody looks at, has no
bearing on the result. The model asks the same questions about the cells of its best route.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from math import dist

from ..errors import located
from ..world.area import Position
from ..world.blocks import Block
from ..world.scenery import Box, Scenery
from ..world.voxels import Voxels
from .entities import Entity
from .inventory import OFF_HAND
from .liquids import SIDES
from .mission import Spawn
from .mobs import LURES, MOB_TYPES, WITHOUT_AI
from .player import MORTAL_MODES, SPECTATOR, Point
from .state import State
from .surroundings import boxes_in, neighbours, shifted
from .unsupported import not_simulated

_TOUCHING_REACH = 4  # blocks from the feet's cell, within which a boat or an arrow could be met
_HUNTING_REACH = 35  # a zombie's, which sees furthest of the common monsters
_LURING_REACH = 10
_WORKING_REACH = 16  # within which a player sets a spawner going, or meets what a machine does
_BUMPING_REACH = 2  # a mob that is seen from no further is only in the way, wherever it may have come from
_MOB_JUMP = 1.25  # blocks
# In Minecraft a mob sets off every 360 ticks on average, and a monster takes a while to spawn and to arrive.
# So for this long, a world in which neither happens is one that Minecraft could have given too.
_UNDISTURBED_TICKS = 1200
_LOOK_INTERVAL = 20  # ticks between looks for what comes with time
_DAY_TICKS, _NIGHT = 24_000, range(13_000, 23_000)

_PORTALS = ("portal", "end_portal", "end_gateway")
_POWER = {"redstone_block", "redstone_torch"}
_CONDUCTORS = {"redstone_wire", "powered_repeater", "unpowered_repeater"}
# Wire goes up and down steps, and a repeater or a torch acts through a block: so power goes two cells.
_JUMPS = [step for step in product(range(-2, 3), repeat=3) if sum(map(abs, step)) <= 2]
_MACHINES = {"tnt", "piston", "sticky_piston", "dispenser", "dropper", "iron_door", "command_block"}
_WIRED = (  # words in the names of the blocks that a pressure plate can power
    *("redstone_wire", "redstone_torch", "redstone_lamp", "repeater", "comparator", "piston", "door", "gate"),
    *("tnt", "dispenser", "dropper", "command"),
)


class Lookout:
    def __init__(self, state: State) -> None:
        self._seen: tuple[Position, int, int] | None = None
        mission = state.mission
        self._machines = list(machines_at_work(mission.scenery, state.voxels, bool(mission.spawning_mobs)))
        if leaves := _doomed_leaves(mission.scenery):
            note = "in Minecraft, leaves with no log near them soon decay; here they stay."
            state.note(located(mission.file, leaves.line, note))
        is_night = mission.start_time is not None and mission.start_time % _DAY_TICKS in _NIGHT
        self._spawns_monsters = is_night and any(MOB_TYPES[mob].is_hostile for mob in mission.spawning_mobs)

    def tick(self, state: State) -> None:
        player = state.player
        seen = (player.cell, state.entities.version, state.voxels.version)
        is_time = state.ticks % _LOOK_INTERVAL == 0
        if (seen == self._seen and not is_time) or player.mode == SPECTATOR:
            return
        self._seen = seen
        if what := unsimulated_block(state.voxels, player.cell):
            raise state.lacks(what)
        x, y, z = player.cell
        for block in (state.voxels[x, y, z], state.voxels[x, y - 1, z]):
            if not block.is_known:
                raise state.lacks(f"the block {block.name} at {[x, y, z]}")
        for box in self._machines:
            if what := machine_near(state.voxels, box, player.cell):
                raise not_simulated(what, state.mission.file, box.line)
        for entity in state.entities:
            if _would_move(entity):
                _check_mob(state, entity)
            elif not (entity.mob or entity.stack or entity.block) and (
                what := thing_near(entity.kind, (entity.x, entity.y, entity.z), player.cell)
            ):
                raise not_simulated(what, state.mission.file, entity.line)
        if self._spawns_monsters and state.ticks >= _UNDISTURBED_TICKS and _fears_monsters(state):
            raise state.lacks("the spawning of monsters by night (AllowSpawning)", "AllowSpawning")


def check_sighting(state: State, entity: Entity) -> None:
    """An observation is about to tell where this is, and in Minecraft a mob would not have stayed there."""
    if not _would_move(entity):
        return
    has_stood_long = min(state.ticks, state.level.total_time - entity.born) >= _UNDISTURBED_TICKS
    if has_stood_long and _distance(state, entity) > _BUMPING_REACH and not _is_penned(state.voxels, entity):
        what = f"the wandering of the {entity.kind}, which the agent observes,"
        raise not_simulated(what, state.mission.file, entity.line)


def may_act(block: Block) -> bool:
    """Whether `unsimulated_block` can have anything to say of it."""
    return block.kind in _PORTALS or block.kind.endswith("pressure_plate")


def unsimulated_block(voxels: Voxels, feet: Position) -> str | None:
    """What a player with their feet in this cell sets off, if the engine lacks it."""
    x, y, z = feet
    block = voxels[feet]
    if block.kind in _PORTALS:
        return f"the {block.name} at {list(feet)}, which leads elsewhere,"
    if block.kind.endswith("pressure_plate"):
        around = (*neighbours(feet), *neighbours((x, y - 1, z)))  # it powers the block under it too
        if any(word in voxels[cell].kind for cell in around for word in _WIRED):
            return f"redstone, which the {block.name} at {list(feet)} sets off,"
    return None


def machines_at_work(scenery: Scenery, voxels: Voxels, allows_spawning: bool) -> Iterator[Box]:
    """What the mission draws that works by itself in Minecraft: spawners, and machines that have power."""
    known: dict[Position, bool] = {}
    has_power = any(box.block.kind in _POWER for box in scenery.boxes)
    for box in scenery.boxes:
        if box.block.kind == "mob_spawner" and allows_spawning:
            yield box
        elif has_power and box.block.kind in _MACHINES:
            cells = ((x, y, z) for x, z in box.area.places() for y in range(box.y1, box.y2 + 1))
            if any(_is_live(voxels, near, known) for cell in cells for near in neighbours(cell)):
                yield box


def _is_live(voxels: Voxels, cell: Position, known: dict[Position, bool]) -> bool:
    """Whether it is a source of power, or wire that may lead to one. `known` has the wire seen so far."""
    if voxels[cell].kind not in _CONDUCTORS:
        return voxels[cell].kind in _POWER
    if cell not in known:
        wire, is_live = [cell], False
        known[cell] = False
        for x, y, z in wire:
            is_live |= any(voxels[near].kind in _POWER for near in neighbours((x, y, z)))
            for near in ((x + dx, y + dy, z + dz) for dx, dy, dz in _JUMPS):
                is_live |= voxels[near].kind == "redstone_torch"
                if voxels[near].kind in _CONDUCTORS and near not in known:
                    known[near] = False
                    wire.append(near)
        known.update(dict.fromkeys(wire, is_live))
    return known[cell]


def machine_near(voxels: Voxels, box: Box, feet: Position) -> str | None:
    (x, y, z), (x1, z1, x2, z2) = feet, box.area
    nearest = (min(max(x, x1), x2), min(max(y, box.y1), box.y2), min(max(z, z1), z2))
    if dist(feet, nearest) > _WORKING_REACH or voxels[nearest] is not box.block:
        return None
    if box.block.kind == "mob_spawner":
        return "a mob_spawner at work, near the agent,"
    return f"the {box.block.name} with redstone, near the agent,"


def things_among(spawns: Iterable[Spawn]) -> tuple[Spawn, ...]:
    """Boats, minecarts, arrows and the like: what can affect a route, and is neither an item nor a mob."""
    others = (spawn for spawn in spawns if not (spawn.stack or spawn.kind in MOB_TYPES))
    return tuple(spawn for spawn in others if spawn.kind != "XPOrb")


def thing_near(kind: str, point: Point, feet: Position) -> str | None:
    is_near = all(abs(one - other) < _TOUCHING_REACH for one, other in zip(point, feet, strict=True))
    return f"the {kind[:40]} next to the agent" if is_near else None


def _doomed_leaves(scenery: Scenery) -> Box | None:
    if scenery.ground or any(box.block.kind.startswith("log") for box in scenery.boxes):
        return None
    return next((box for box in scenery.boxes if box.block.kind.startswith("leaves")), None)


def _check_mob(state: State, entity: Entity) -> None:
    assert entity.mob
    state.note(f"The {entity.kind} would wander in Minecraft; here it stands still.")
    distance, inventory = _distance(state, entity), state.inventory
    if entity.mob.is_hostile and distance < _HUNTING_REACH and state.player.mode in MORTAL_MODES:
        raise not_simulated(f"the {entity.kind}, which hunts the agent,", state.mission.file, entity.line)
    for held in (inventory.held, inventory.slots[OFF_HAND]):
        is_lured = held.name in LURES.get(entity.kind, ()) and distance < _LURING_REACH
        if is_lured and not _is_penned(state.voxels, entity):
            what = f"the {entity.kind}, which follows an agent that holds {held.name},"
            raise not_simulated(what, state.mission.file, entity.line)


def _would_move(entity: Entity) -> bool:
    return bool(entity.mob) and entity.has_ai and entity.kind not in WITHOUT_AI


def _fears_monsters(state: State) -> bool:
    level = state.level
    is_night = level.day_time % _DAY_TICKS in _NIGHT
    may_spawn = is_night and level.rules["doMobSpawning"] and not level.is_peaceful
    return may_spawn and state.player.mode in MORTAL_MODES


def _is_penned(voxels: Voxels, mob: Entity) -> bool:
    """Whether even a jump takes it to none of the four neighbouring columns."""
    return all(boxes_in(voxels, shifted(mob.box, dx, dy, dz)) for dx, dz in SIDES for dy in (0, _MOB_JUMP))


def _distance(state: State, entity: Entity) -> float:
    player = state.player
    return dist((entity.x, entity.y, entity.z), (player.x, player.y, player.z))
