"""What the agent sees along its route."""

from io import BytesIO
from math import atan2, ceil, degrees

import numpy as np
from PIL import Image

from ..missions.engine.camera import figures, view
from ..missions.model.actions import DIRECTIONS
from ..missions.model.top_view import place_of
from .exhibit import Exhibit
from .replays import Replay

FRAME_SIZE = 320, 180
_MOST_FRAMES, _JPEG_QUALITY = 150, 70
_DISTANCE = 48  # blocks; what is farther would be a few pixels, and slow to draw
_EYE, _GAZE = 1.62, 28.0  # above the feet, and degrees below the horizon, to show the next blocks


def first_person_frames(exhibit: Exhibit) -> dict[int, bytes]:
    """JPEG pictures by step. Of a long route, evenly spaced steps have one."""
    if not (exhibit.maze and exhibit.route):
        return {}
    route, frames = exhibit.route, {}
    yaws = _yaws(route)
    for step in sorted({*range(0, len(route), ceil(len(route) / _MOST_FRAMES)), len(route) - 1}):
        x, y, z = route[step].position
        pose = view.Pose(x + 0.5, y + _EYE, z + 0.5, yaws[step], _GAZE)
        zombies = [
            figures.Figure("Zombie", x + 0.5, y, z + 0.5) for x, y, z in exhibit.sketch.zombies_at(step)
        ]
        pixels = view.draw(exhibit.maze.true_voxels, pose, *FRAME_SIZE, figures=zombies, distance=_DISTANCE)
        Image.fromarray(pixels).save(stream := BytesIO(), "JPEG", quality=_JPEG_QUALITY)
        frames[step] = stream.getvalue()
    return frames


def _yaws(route: Replay) -> list[float]:
    """An agent without a heading looks where it goes next, and at the end back the way that it came."""
    ways = np.diff([place_of(moment.position) for moment in route], axis=0).tolist()
    way, yaws = next((way for way in reversed(ways) if any(way)), (0, 1)), []
    for moment, onwards in zip(route[::-1], [(-way[0], -way[1]), *ways[::-1]], strict=True):
        way = onwards if any(onwards) else way
        dx, dz = DIRECTIONS[moment.heading] if moment.heading else way
        yaws.append(degrees(atan2(-dx, dz)))
    return yaws[::-1]
