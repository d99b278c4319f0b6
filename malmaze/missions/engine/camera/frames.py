"""The frames of Malmo's four video producers.

Each tick takes a shot, which only notes what there is to see. Nothing is drawn until its pixels are read.
"""

from collections.abc import Sequence
from itertools import product
from math import dist, floor, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...world.voxels import Voxels
from ..mission import Camera
from ..player import Player, Point
from ..ray import trace
from .figures import PLAYER, Figure
from .looks import map_colour
from .view import FIELD_OF_VIEW, VIEW_DISTANCE, Picture, Pose, axes_of, frozen, render

FIRST_PERSON, BEHIND, FACING = 0, 1, 2  # VideoProducer's viewpoints
NEAR_PLANE, FAR_PLANE = 0.05, VIEW_DISTANCE * sqrt(2)

LEAN = 0.05  # Minecraft's camera is this far in front of the eye
_BOOM, _BOOM_CLEARANCE = 4.0, 0.1  # the other viewpoints are this far off, unless a block is in the way
_FLYING_ZOOM, _SPRINTING_ZOOM, _WATER_ZOOM = 1.1, 1.15, 60 / 70
_LUMINANCE = np.array((0.2126, 0.7152, 0.0722), np.float32)


class Shot(NamedTuple):
    world: Voxels
    header: tuple[float, float, float, float, float]  # the feet's x, y and z, the yaw and the pitch
    eye: Point
    field_of_view: float
    time: int
    figures: tuple[Figure, ...]
    viewpoint: int


def take_shot(
    player: Player, voxels: Voxels, time: int, figures: Sequence[Figure] = (), viewpoint: int = FIRST_PERSON
) -> Shot:
    zoom = (_FLYING_ZOOM if player.is_flying else 1) * (_SPRINTING_ZOOM if player.is_sprinting else 1)
    header = player.x, player.y, player.z, player.yaw, player.pitch
    return Shot(frozen(voxels), header, player.eye, FIELD_OF_VIEW * zoom, time, tuple(figures), viewpoint)


def channels(camera: Camera) -> int:
    """The bytes of a pixel."""
    return {"Video": 4 if camera.want_depth else 3, "Depth": 4, "Luminance": 1, "ColourMap": 3}[camera.kind]


def pixels(camera: Camera, shot: Shot) -> NDArray[np.uint8]:
    """Bytes by row, column and channel, top row first as scripts get them. On the wire it is bottom first."""
    pose, figures, field_of_view = _pose(shot), shot.figures, shot.field_of_view
    if shot.viewpoint != FIRST_PERSON:
        figures += (Figure(PLAYER, *shot.header[:3]),)
    if shot.world[floor(pose.x), floor(pose.y), floor(pose.z)].liquid == "water":
        field_of_view *= _WATER_ZOOM
    picture = render(
        shot.world, pose, camera.width, camera.height, shot.time, figures, field_of_view, VIEW_DISTANCE
    )
    if camera.kind == "Depth":
        return np.minimum(picture.depths, FAR_PLANE).astype("<f4")[..., None].view(np.uint8)
    if camera.kind == "Luminance":
        luminance: NDArray[np.uint8] = (picture.colours @ _LUMINANCE + 0.5).astype(np.uint8)
        return luminance[..., None]
    if camera.kind == "ColourMap":
        return _colour_map(camera, picture, figures)
    if camera.want_depth:
        return np.dstack((picture.colours, _depth_bytes(picture.depths, camera.depth_scaling)))
    return picture.colours


def _pose(shot: Shot) -> Pose:
    yaw, pitch = shot.header[3:]
    if shot.viewpoint == FACING:
        yaw, pitch = yaw + 180, -pitch
    dx, dy, dz = axes_of(yaw, pitch)[0]
    ahead = LEAN if shot.viewpoint == FIRST_PERSON else -_room_for_boom(shot, (-dx, -dy, -dz))
    x, y, z = shot.eye
    return Pose(x + dx * ahead, y + dy * ahead, z + dz * ahead, yaw, pitch)


def _room_for_boom(shot: Shot, direction: Point) -> float:
    """How far the camera can back away, by a ray from each corner of a small box around the eye."""
    room = _BOOM
    for x, y, z in product(*((each - _BOOM_CLEARANCE, each + _BOOM_CLEARANCE) for each in shot.eye)):
        end = x + direction[0] * _BOOM, y + direction[1] * _BOOM, z + direction[2] * _BOOM
        if hit := trace(shot.world, (x, y, z), end):
            room = min(room, dist(hit.point, shot.eye))
    return room


def _depth_bytes(depths: NDArray[np.float32], scaling: tuple[float, float] | None) -> NDArray[np.uint8]:
    """OpenGL's depth buffer, which spends most of its range on what is near, stretched over a byte."""
    buffer = (1 - NEAR_PLANE / np.minimum(depths, FAR_PLANE)) * (FAR_PLANE / (FAR_PLANE - NEAR_PLANE))
    least, most = sorted(scaling or (buffer.min(), buffer.max()))
    scaled: NDArray[np.float32] = (buffer.clip(least, most) - least) / max(most - least, 1e-6) * 255
    return scaled.astype(np.uint8)


def _colour_map(camera: Camera, picture: Picture, figures: Sequence[Figure]) -> NDArray[np.uint8]:
    chosen = {kind: tuple(bytes.fromhex(colour)) for kind, colour in camera.mob_colours}
    # Negative looks count from the end of the palette.
    others = [chosen.get(figure.kind) or map_colour(figure.kind) for figure in reversed(figures)]
    others.append(tuple(bytes.fromhex(camera.sky_colour)))
    return np.concatenate((picture.map_colours, np.array(others, np.uint8))).take(picture.looks, axis=0)
