"""A picture of the world from any pose."""

from collections.abc import Sequence
from functools import lru_cache
from math import cos, isfinite, pi, radians, sin, tan, tau
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ...world.voxels import Voxels
from ..player import Point
from .figures import Figure

FIELD_OF_VIEW = 70.0  # in degrees, from the top of the picture to the bottom
VIEW_DISTANCE = 96.0  # Malmo sets Minecraft to six chunks
NOON, DAY = 6000, 24000  # in ticks

_MOONLIGHT = 0.25
_HORIZON, _ZENITH = (185, 210, 250), (120, 160, 250)
_NIGHT_SKY, _DUSK = (8, 10, 24), (235, 140, 80)

_frozen: WeakKeyDictionary[Voxels, Voxels] = WeakKeyDictionary()


class Pose(NamedTuple):
    """Of the eye. A yaw of 0 looks south (to +z) and 90 west; a positive pitch looks down."""

    x: float
    y: float
    z: float
    yaw: float = 0.0
    pitch: float = 0.0


class Picture(NamedTuple):
    """Arrays with the top row first."""

    colours: NDArray[np.uint8]
    depths: NDArray[np.float32]  # in blocks along the line of sight, and infinite for the sky
    looks: NDArray[np.int32]  # an index in map_colours; -1 is the sky, -2 the first figure, and so on
    map_colours: NDArray[np.uint8]


def draw(
    voxels: Voxels,
    pose: Pose,
    width: int,
    height: int,
    time: int = NOON,
    figures: Sequence[Figure] = (),
    field_of_view: float = FIELD_OF_VIEW,
    distance: float = VIEW_DISTANCE,
) -> NDArray[np.uint8]:
    """Red, green and blue by row and column, with the top row first."""
    return render(frozen(voxels), pose, width, height, time, figures, field_of_view, distance).colours


def frozen(voxels: Voxels) -> Voxels:
    """A copy of the world as it is now. It is the same object until the world changes."""
    copy = _frozen.get(voxels)
    if copy is None or copy.version != voxels.version:
        copy = _frozen[voxels] = voxels.copy()
    return copy


def render(
    world: Voxels,
    pose: Pose,
    width: int,
    height: int,
    time: int,
    figures: Sequence[Figure],
    field_of_view: float,
    distance: float,
) -> Picture:
    """`world` comes from `frozen`."""
    from . import caster, scene  # numba takes a while to import

    if not isfinite(sum(pose)):  # the compiled loops check no index
        raise ValueError(f"cannot draw from {pose}")
    around = scene.scene_around(world, pose.x, pose.z, distance)
    x, y, z = around.origin
    eye = float(pose.x - x), float(pose.y - y), float(pose.z - z)
    axes = axes_of(pose.yaw, pose.pitch, tan(radians(field_of_view) / 2), width / height)
    daylight, horizon, zenith = _sky(time % DAY)
    size = height, width
    planes = np.empty((*size, 3), np.uint8), np.empty(size, np.float32), np.empty(size, np.int32)
    room = np.empty((caster.RAY_FIELDS, width)), np.empty((caster.NOTE_FIELDS, width), np.int64)
    caster.cast(
        *around.arrays, around.top, eye, axes, float(distance), daylight, horizon, zenith, *planes, *room
    )
    if figures:
        rows = np.array([_row_of(figure) for figure in figures])
        rows[:, :6] -= pose[:3] * 2
        caster.add_figures(rows, axes, daylight, *planes)
    return Picture(*planes, around.map_colours)


@lru_cache(1024)
def _row_of(figure: Figure) -> tuple[float, ...]:
    return (*figure.box, *figure.rgb)


def axes_of(yaw: float, pitch: float, spread: float = 1.0, aspect: float = 1.0) -> tuple[Point, Point, Point]:
    """The line of sight, and from its end at a depth of one to the right edge and to the top edge."""
    yaw, pitch = radians(yaw), radians(pitch)
    ahead = -sin(yaw) * cos(pitch), -sin(pitch), cos(yaw) * cos(pitch)
    right = -cos(yaw) * spread * aspect, 0.0, -sin(yaw) * spread * aspect
    up = -sin(yaw) * sin(pitch) * spread, cos(pitch) * spread, cos(yaw) * sin(pitch) * spread
    return ahead, right, up


@lru_cache(1)
def _sky(time: int) -> tuple[float, Point, Point]:
    """The strength of the light, and the colours of the horizon and of the zenith."""
    since_noon = (time - NOON) % DAY / DAY
    # Minecraft's sun lingers by day, so that night falls at about 13,000 and not at 12,000.
    sun_height = cos(tau * (2 * since_noon + (1 - cos(pi * since_noon)) / 2) / 3)
    day = min(max(2 * sun_height + 0.5, 0.0), 1.0)
    glow = 2 * day * (1 - day)
    horizon = _mixed(_mixed(_NIGHT_SKY, _HORIZON, day), _DUSK, glow)
    return _MOONLIGHT + (1 - _MOONLIGHT) * day, horizon, _mixed(_NIGHT_SKY, _ZENITH, day)


def _mixed(first: Point, second: Point, share: float) -> Point:
    red, green, blue = first
    return (
        red + (second[0] - red) * share,
        green + (second[1] - green) * share,
        blue + (second[2] - blue) * share,
    )
