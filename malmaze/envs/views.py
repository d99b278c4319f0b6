"""How a maze is shown: as an observation, and for `render`."""

from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box

from ..experiments.arguments import whole_number
from ..missions import limits
from ..missions.engine.camera.figures import Figure
from ..missions.engine.camera.view import Pose, draw
from ..missions.engine.player import EYE_HEIGHT
from ..missions.errors import MalmazeError
from ..missions.model.actions import CLOCKWISE
from ..missions.model.maze import Maze
from ..missions.model.played import resting_height
from ..missions.model.rules import Observation
from ..missions.model.top_view import AGENT_COLOUR, ZOMBIE_COLOUR, TopView, actor_marks, rgb
from ..missions.world.area import Position
from .base import check_choice
from .grid_view import GridView, grid_space
from .states import States

STATE, GRID, PIXELS = "state", "grid", "pixels"
RENDER_MODES = ["ansi", "rgb_array"]
RENDER_FPS = 5
_SIGHT, _FRAME_SIDE = 3, 64  # by default
_PITCH = 45  # degrees down, as in an exported mission
_CACHED_BYTES = 64_000_000
_MAP_PIXELS, _TILE_PIXELS = 512, (2, 32)  # what `render` aims at for a side, and a tile's fewest and most
_ACTOR_MARGIN = 0.2  # of a tile, which shows around the agent or a zombie


class Look(NamedTuple):
    """What is observed."""

    kind: str
    sight: int
    width: int
    height: int

    def space(self) -> Box:
        if self.kind == GRID:
            return grid_space(self.sight)
        return Box(0, 255, (self.height, self.width, 3), np.uint8)


def look_from(observation: str, sight: int | None, width: int | None, height: int | None) -> Look:
    return looks_from([observation], sight, width, height)[observation]


def looks_from(kinds: list[str], sight: int | None, width: int | None, height: int | None) -> dict[str, Look]:
    for kind in kinds or [""]:
        check_choice("observation", kind, (STATE, GRID, PIXELS))
    for name, value, kind in (("sight", sight, GRID), ("width", width, PIXELS), ("height", height, PIXELS)):
        if value is not None and kind not in kinds:
            raise MalmazeError(f"{name} bears only on observation={kind!r}; give that too, or leave it out")
        low, high = (0, limits.SIGHT) if kind == GRID else (1, limits.FRAME_SIDE)
        limits.require_between(name, whole_number(name, value), low, high)
    sizes = int(_SIGHT if sight is None else sight), int(width or _FRAME_SIDE), int(height or _FRAME_SIDE)
    return {kind: Look(kind, *sizes) for kind in kinds}


class PixelView:
    def __init__(self, maze: Maze, width: int, height: int):
        self._maze, self._width, self._height = maze, width, height

    def draw(self, position: Position, heading: str | None, phase: int, collected: int = 0) -> np.ndarray:
        (x, y, z), maze = position, self._maze
        feet = resting_height(maze.world.voxels, position) or y  # a slab is lower than its cell's top
        yaw = 90 * CLOCKWISE.index(heading or maze.heading)
        pose = Pose(x + 0.5, feet + EYE_HEIGHT, z + 0.5, yaw, _PITCH)
        zombies = [Figure("Zombie", at[0] + 0.5, at[1], at[2] + 0.5) for at in maze.patrols.at(phase)]
        return draw(maze.world.voxels, pose, self._width, self._height, figures=zombies)


def view_of(maze: Maze, look: Look) -> GridView | PixelView:
    return GridView(maze, look.sight) if look.kind == GRID else PixelView(maze, look.width, look.height)


def draw_observation(view: GridView | PixelView, seen: Observation) -> np.ndarray:
    return view.draw(seen.position, seen.heading, seen.step, seen.collected)


class Observations(dict[tuple[int, int, int], np.ndarray]):
    """By cell, phase and prizes collected. Each is drawn when it is first asked for, and must be copied."""

    def __init__(self, states: States, look: Look):
        super().__init__()
        self._states, self.view = states, view_of(states.maze, look)

    def __missing__(self, key: tuple[int, int, int]) -> np.ndarray:
        cell, phase, collected = key
        seen = self.view.draw(self._states.positions[cell], self._states.headings[cell], phase, collected)
        if len(self) * seen.nbytes > _CACHED_BYTES:
            self.clear()
        self[key] = seen
        return seen


def render_map(view: TopView, mode: str | None, position: Position, zombies: tuple[Position, ...]) -> Any:
    marks, area = actor_marks(position, zombies), view.area
    if mode == "ansi":
        return view.text(marks) + "\n"
    scale = int(np.clip(_MAP_PIXELS // area.longer_side, *_TILE_PIXELS))
    image, inset = view.pixels(scale), int(scale * _ACTOR_MARGIN)
    for (x, z), mark in marks.items():
        if area.holds(x, z):
            left, top = (x - area.x1) * scale, (z - area.z1) * scale
            colour = rgb(ZOMBIE_COLOUR if mark == "Z" else AGENT_COLOUR)
            image[top + inset : top + scale - inset, left + inset : left + scale - inset] = colour
    return image
