"""The observations that a mission asks for."""

from collections import deque
from itertools import product
from math import dist, floor
from typing import Any

from ...missions import limits
from ...missions.formats.malmo.markup import Node
from .game import Game

_LAG_TICKS = 2  # statistics and grids are cached replies from Minecraft's server
_TRACKED_BLOCKS = 80  # Minecraft tells its client of no mob further away
_CONSTANT_STATS = {"Life": 20.0, "Food": 20, "Air": 300, "XP": 0, "Score": 0, "IsAlive": True}
_ZERO_STATS = dict.fromkeys(("MobsKilled", "PlayersKilled", "DamageTaken", "DamageDealt"), 0)


class Observations:
    def __init__(self, game: Game):
        self._game, agent = game, game.mission.agent
        self._name = node.text() if (node := agent.child("Name")) else ""
        self._wanted = {
            each.tag.removeprefix("ObservationFrom") for each in agent.children("AgentHandlers/*")
        }
        self._grids = [_read_grid(each) for each in agent.children("AgentHandlers/ObservationFromGrid/Grid")]
        self._ranges = {
            each.text("name"): [each.number(f"{axis}range") for axis in "xyz"]
            for each in agent.children("AgentHandlers/ObservationFromNearbyEntities/Range")
        }
        self._markers = {
            f"distanceFrom{each.text('name').strip()}": [each.number(axis) for axis in "xyz"]
            for each in agent.children("AgentHandlers/ObservationFromDistance/Marker")
        }
        self._on_their_way: deque[dict[str, Any]] = deque([{}] * _LAG_TICKS)

    def observe(self) -> dict[str, Any]:
        game, body = self._game, self._game.body
        here = (body.x, float(body.y), body.z)
        self._on_their_way.append(self._from_the_server(here))
        seen = {
            **self._on_their_way.popleft(),
            **{name: dist(here, at) for name, at in self._markers.items()},
        }
        if game.echoes and "RecentCommands" in self._wanted:
            seen["CommandsSinceLastObservation"] = game.echoes
        game.echoes = []
        if "DiscreteCell" in self._wanted:
            seen["cell"] = f"({floor(body.x + 0.5)},{floor(body.z + 0.5)})"
        entities = {0: ("", self._name, here), **game.mobs}
        for name, reach in self._ranges.items():
            seen[name] = [
                {"name": called, "id": str(key), "x": at[0], "y": at[1], "z": at[2], "life": 20.0}
                | {"yaw": 0.0 if key else body.yaw, "pitch": 0.0 if key else body.pitch}
                | {"motionX": 0.0, "motionY": 0.0, "motionZ": 0.0}
                for key, (_, called, at) in entities.items()
                if all(
                    abs(a - b) < min(most, _TRACKED_BLOCKS)
                    for a, b, most in zip(at, here, reach, strict=True)
                )
            ]
        return seen

    def _from_the_server(self, here: tuple[float, float, float]) -> dict[str, Any]:
        game, body, reply = self._game, self._game.body, dict[str, Any]()
        if "FullStats" in self._wanted:
            reply = dict(
                zip(("XPos", "YPos", "ZPos", "Yaw", "Pitch"), (*here, body.yaw, body.pitch), strict=True)
            )
            reply |= (
                dict.fromkeys(("WorldTime", "TotalTime", "TimeAlive"), game.ticks)
                | _CONSTANT_STATS
                | _ZERO_STATS
            )
            reply |= {"Name": self._name, "DistanceTravelled": round(100 * body.travelled)}
        for name, is_absolute, (xs, ys, zs) in self._grids:
            x, y, z = (0, 0, 0) if is_absolute else map(floor, here)
            reply[name] = [game.world[x + dx, z + dz].block(y + dy) for dy, dz, dx in product(ys, zs, xs)]
        return reply


def _read_grid(grid: Node) -> tuple[str, bool, list[range]]:
    spans = [
        range(int(grid.needs("min").number(axis)), int(grid.needs("max").number(axis)) + 1) for axis in "xyz"
    ]
    grid.require_within(
        len(spans[0]) * len(spans[1]) * len(spans[2]), limits.GRID_BLOCKS, "blocks", "observe fewer"
    )
    return grid.text("name"), grid.flag("absoluteCoords"), spans
