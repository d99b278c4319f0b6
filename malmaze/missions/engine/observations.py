"""The observation of a tick, as the JSON that Malmo sends.

Statistics and grids are answers from Minecraft's server, so they show the player where they were a tick ago.
The others are made by its client, and are up to date.
"""

from collections.abc import Callable
from math import atan2, degrees, dist, floor, fmod, prod, remainder

import msgspec

from ..world.area import Position
from ..world.blocks import BLOCKS
from .aim import container_in_reach
from .floats import single
from .inventory import HOTBAR_SLOTS, Inventory
from .items import Stack
from .mission import Grid
from .player import clamped_pitch
from .sight import Json, looks, nearby, ray
from .state import State

_encode = msgspec.json.Encoder().encode
_REMEMBERED_BLOCKS = 200_000  # of grids that may be asked for again


class Observations:
    def __init__(self, state: State):
        self._senses = state.mission.senses
        self._writers = [_WRITERS[kind] for kind in self._senses.kinds if kind in _WRITERS]
        self._grids: dict[tuple[Grid, Position], msgspec.Raw] = {}
        self._grids_version = -1
        sizes = (
            prod(abs(b - a) + 1 for a, b in zip(each.low, each.high, strict=True))
            for each in self._senses.grids
        )
        self._most_grids = _REMEMBERED_BLOCKS // max(sizes, default=1)
        self._slots: dict[str, tuple[list[Stack], Json]] = {}
        self._subgoal = 0
        self.report(state)

    def report(self, state: State) -> None:
        """The server learns of the player now, and its answer is the next tick's."""
        player = state.player
        self._reported = (player.reported, player.yaw, player.pitch)

    def pass_subgoals(self, state: State) -> None:
        """Called at every tick, whether or not anyone reads its observation."""
        player, subgoals = state.player, self._senses.subgoals
        while self._subgoal < len(subgoals):
            (x, _, z), tolerance, _ = subgoals[self._subgoal]
            if abs(x - player.x) + abs(z - player.z) >= tolerance:
                return
            self._subgoal += 1

    def observe(self, state: State) -> bytes | None:
        """None if there is nothing to tell."""
        seen: Json = {}
        for write in self._writers:
            write(self, state, seen)
        if state.turn_key:
            seen["turn_number"], seen["turn_key"] = state.turn_number, state.turn_key
        return _encode(seen) if seen else None

    def _stats(self, state: State, seen: Json) -> None:
        player, level = state.player, state.level
        (x, y, z), yaw, pitch = self._reported
        seen |= {
            "DistanceTravelled": player.distance_travelled,
            "TimeAlive": player.time_alive,
            "MobsKilled": 0,
            "PlayersKilled": 0,
            "DamageTaken": player.damage_taken,
            "DamageDealt": 0,
            "Life": float(player.life),
            "Score": level.experience,
            "Food": player.food,
            "XP": level.experience,
            "IsAlive": True,  # even at Life 0: the mission ends as the body vanishes
            "Air": player.air,
            "Name": state.mission.agent_name,
            "XPos": x,
            "YPos": y,
            "ZPos": z,
            "Pitch": clamped_pitch(pitch),
            "Yaw": fmod(yaw, 360),
            "WorldTime": level.day_time,
            "TotalTime": level.total_time,
        }

    def _grid(self, state: State, seen: Json) -> None:
        voxels, (x, y, z) = state.voxels, self._reported[0]
        if voxels.version != self._grids_version or len(self._grids) > self._most_grids:
            self._grids, self._grids_version = {}, voxels.version
        feet = (floor(x), floor(y), floor(z))
        for grid in self._senses.grids:
            origin = (0, 0, 0) if grid.is_absolute else feet
            names = self._grids.get((grid, origin))
            if names is None:
                names = self._grids[grid, origin] = msgspec.Raw(_encode(_names_in(state, grid, origin)))
            seen[grid.name] = names

    def _ray(self, state: State, seen: Json) -> None:
        if sighted := ray(state):
            seen["LineOfSight"] = sighted

    def _nearby_entities(self, state: State, seen: Json) -> None:
        for wanted in self._senses.ranges:
            if state.ticks % max(wanted.period, 1) == 0:
                seen[wanted.name] = nearby(state, wanted)

    def _hotbar(self, state: State, seen: Json) -> None:
        seen |= self._flat("Hotbar_", state.inventory.slots[:HOTBAR_SLOTS])

    def _inventory(self, state: State, seen: Json) -> None:
        container = container_in_reach(state)
        inventories = [state.inventory, container] if container else [state.inventory]
        if self._senses.is_inventory_flat:
            seen |= self._flat("InventorySlot_", state.inventory.slots)
            if container:
                seen |= self._flat(f"container.{container.name}Slot_", container.slots)
        else:
            seen["inventory"] = [entry for each in inventories for entry in _listed(each)]
        seen["inventoriesAvailable"] = [{"name": each.name, "size": len(each.slots)} for each in inventories]
        seen["currentItemIndex"] = state.inventory.selected

    def _flat(self, prefix: str, slots: list[Stack]) -> Json:
        if prefix not in self._slots or self._slots[prefix][0] != slots:
            entries = {
                f"{prefix}{slot}_{key}": value
                for slot, stack in enumerate(slots)
                for key, value in {"size": stack.size, **looks(stack), "item": stack.name}.items()
            }
            self._slots[prefix] = (list(slots), entries)
        return self._slots[prefix][1]

    def _recent_commands(self, state: State, seen: Json) -> None:
        if state.echoes:
            seen["CommandsSinceLastObservation"] = state.echoes

    def _chat(self, state: State, seen: Json) -> None:
        if state.chat:
            seen["Chat"] = state.chat

    def _distances(self, state: State, seen: Json) -> None:
        player = state.player
        for name, point in self._senses.markers:
            seen[f"distanceFrom{name}"] = single(dist((player.x, player.y, player.z), point))

    def _discrete_cell(self, state: State, seen: Json) -> None:
        x, _, z = _rounded(state)
        seen["cell"] = f"({x},{z})"

    def _next_subgoal(self, state: State, seen: Json) -> None:
        if self._subgoal < len(self._senses.subgoals):
            player, ((x, y, z), _, description) = state.player, self._senses.subgoals[self._subgoal]
            turn = degrees(atan2(z - player.z, x - player.x)) - 90 - player.yaw
            if abs(turn) > 180:  # a half turn keeps its sign
                turn = remainder(turn, 360) if abs(fmod(turn, 360)) != 180 else fmod(turn, 360)
            seen["yawDelta"] = turn / 180
            seen["nextSubgoal"] = {
                "XPos": float(x),
                "YPos": float(y),
                "ZPos": float(z),
                "description": description,
            }

    def _compass(self, state: State, seen: Json) -> None:
        seen["set"] = any(stack.name == "compass" for stack in state.inventory.slots)
        if seen["set"]:
            spawn, here = state.level.spawn, _rounded(state)
            seen |= {f"compass-{axis}": at for axis, at in zip("xyz", spawn, strict=True)}
            seen |= {f"relative-{axis}": a - b for axis, a, b in zip("xyz", spawn, here, strict=True)}
            offset = degrees(atan2(here[2] - spawn[2], here[0] - spawn[0])) + 180 - state.player.yaw
            offset += 360 if offset < 0 else -360 if offset > 360 else 0
            seen |= {"offset": offset, "normalized-offset": offset - 180, "distance": dist(spawn, here)}

    def _system(self, state: State, seen: Json) -> None:
        rate = 1000 / state.mission.ms_per_tick
        seen |= {f"{part}TicksPerSecond": rate for part in ("server", "client", "render")}


def _names_in(state: State, grid: Grid, origin: Position) -> list[str]:
    """x changes fastest, then z, then y."""
    (x, y, z), (x1, y1, z1), (x2, y2, z2) = origin, grid.low, grid.high
    if x1 > x2 or y1 > y2 or z1 > z2:
        return []
    numbers = state.voxels.array((x + x1, y + y1, z + z1), (x + x2, y + y2, z + z2))
    return [BLOCKS[number].name for number in numbers.transpose(1, 2, 0).ravel().tolist()]


def _listed(inventory: Inventory) -> list[Json]:
    return [
        looks(stack)
        | {"type": stack.name, "index": slot, "quantity": stack.size, "inventory": inventory.name}
        for slot, stack in enumerate(inventory.slots)
        if stack.size
    ]


def _rounded(state: State) -> Position:
    player = state.player
    return floor(player.x + 0.5), floor(player.y + 0.5), floor(player.z + 0.5)


# ObservationFromHuman and ObservationFromTurnScheduler have nothing of their own to tell here.
_WRITERS: dict[str, Callable[[Observations, State, Json], None]] = {
    "FullStats": Observations._stats,
    "Grid": Observations._grid,
    "Ray": Observations._ray,
    "NearbyEntities": Observations._nearby_entities,
    "HotBar": Observations._hotbar,
    "FullInventory": Observations._inventory,
    "RecentCommands": Observations._recent_commands,
    "Chat": Observations._chat,
    "Distance": Observations._distances,
    "DiscreteCell": Observations._discrete_cell,
    "SubgoalPositionList": Observations._next_subgoal,
    "Compass": Observations._compass,
    "System": Observations._system,
}
