"""The block that a line of sight meets.

The ray visits the cells that it crosses in order (Amanatides and Woo, 1987), and stops at the first whose
outline it enters. As in Minecraft, it passes through liquids and fire, and stops at flowers and torches.
"""

from collections.abc import Iterator
from math import dist, floor, inf, pi
from typing import NamedTuple

from ..world.area import Position
from ..world.blocks import AIR, Block
from ..world.shapes import Bounds
from ..world.voxels import Voxels
from .floats import radians, sine_and_cosine, single
from .player import CREATIVE, Player, Point
from .surroundings import shifted

Face = tuple[int, int, int]  # the direction in which it looks
_FACES = (((-1, 0, 0), (1, 0, 0)), ((0, -1, 0), (0, 1, 0)), ((0, 0, -1), (0, 0, 1)))
_REACH, _CREATIVE_REACH = 4.5, 5.0  # blocks


class Hit(NamedTuple):
    cell: Position
    face: Face
    point: Point
    block: Block
    distance: float


def reach(player: Player) -> float:
    return _CREATIVE_REACH if player.mode == CREATIVE else _REACH


def look_vector(yaw: float, pitch: float) -> Point:
    yaw_sine, yaw_cosine = sine_and_cosine(single(radians(-yaw) - single(pi)))
    pitch_sine, pitch_cosine = sine_and_cosine(radians(-pitch))
    return single(yaw_sine * -pitch_cosine), pitch_sine, single(yaw_cosine * -pitch_cosine)


def line_of_sight(player: Player, voxels: Voxels, distance: float) -> Hit | None:
    x, y, z = player.eye
    dx, dy, dz = look_vector(player.yaw, player.pitch)
    return trace(voxels, (x, y, z), (x + dx * distance, y + dy * distance, z + dz * distance))


def trace(voxels: Voxels, start: Point, end: Point) -> Hit | None:
    for cell in _cells_crossed(start, end):
        block = voxels[cell]
        if block is AIR:
            continue
        entries = [enter_box(shifted(box, *cell), start, end) for box in voxels.outline_boxes(*cell)]
        hits = [Hit(cell, face, point, block, dist(start, point)) for point, face in filter(None, entries)]
        if hits:
            return min(hits, key=lambda hit: hit.distance)
    return None


def enter_box(box: Bounds, start: Point, end: Point) -> tuple[Point, Face] | None:
    """Where a line first crosses the surface of a box, from outside or within, and through which face."""
    entry, leaving = (-inf, _FACES[0][0]), (inf, _FACES[0][0])  # a share of the line's length, and a face
    for axis, faces in enumerate(_FACES):
        span, low, high = end[axis] - start[axis], box[axis] - start[axis], box[axis + 3] - start[axis]
        if span:
            near, far = sorted(zip((low / span, high / span), faces, strict=True))
            entry, leaving = max(entry, near), min(leaving, far)
        elif not low <= 0 <= high:
            return None
    share, face = entry if entry[0] >= 0 else leaving
    if entry[0] > leaving[0] or not 0 <= share <= 1:
        return None
    x, y, z = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return (x, y, z), face


def _cells_crossed(start: Point, end: Point) -> Iterator[Position]:
    cell = [floor(each) for each in start]
    spans = [b - a for a, b in zip(start, end, strict=True)]
    # The share of the line's length at which it next crosses a cell's border, along each axis.
    borders = [
        (c + (span > 0) - a) / span if span else inf for c, a, span in zip(cell, start, spans, strict=True)
    ]
    while True:
        yield cell[0], cell[1], cell[2]
        nearest = min(borders)
        if nearest > 1:
            return
        axis = borders.index(nearest)
        cell[axis] += 1 if spans[axis] > 0 else -1
        borders[axis] += 1 / abs(spans[axis])
