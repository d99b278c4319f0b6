"""The stand-in's world. Like Minecraft's, it keeps the blocks and mobs of earlier missions."""

from math import floor

from ...missions import limits
from ...missions.formats.malmo.old_mission import Mission
from ...missions.model.terrain import World
from ...missions.world.area import Area
from ...missions.world.scenery import Box
from .game import Mobs


class WorldCache:
    def __init__(self) -> None:
        self.mobs: Mobs = {}
        self._boxes: dict[Box, None] = {}
        self._identity: tuple[str, str] | None = None
        self._arena: Area | None = None
        self._last: tuple[Mission, World] | None = None

    def build(self, mission: Mission) -> World:
        scenery, name = mission.scenery, mission.agent.child("Name")
        identity = (scenery.generator, name.text() if name else "")
        arena = scenery.arena.joined(self._arena or scenery.arena)
        is_reset = mission.root.needs("ServerSection/ServerHandlers/FlatWorldGenerator").flag("forceReset")
        is_too_large = (
            arena.width * arena.depth > 2 * limits.ARENA_COLUMNS or len(self._boxes) > limits.DRAWN_SHAPES
        )
        if identity != self._identity or is_reset or is_too_large:
            self.mobs, self._boxes, self._last, arena = {}, {}, None, scenery.arena
        self._identity, self._arena = identity, arena
        for key, (_, _, (x, y, z)) in list(self.mobs.items()):  # drawing removes the mobs in its way
            if scenery.line_of((floor(x), floor(y), floor(z))) is not None:
                del self.mobs[key]
        if self._last is None or self._last[0] is not mission:
            for box in (each._replace(line=None) for each in scenery.boxes):
                self._boxes.pop(box, None)  # a box drawn again covers its old self
                self._boxes[box] = None
            world = World(
                scenery._replace(boxes=tuple(self._boxes), arena=arena), mission.handlers, walled=False
            )
            self._last = (mission, world)
        return self._last[1]
