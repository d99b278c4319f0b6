"""Animated GIFs: the learned route, and the map being discovered."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from math import ceil

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..experiments.results import Training
from ..missions.model.actions import MOTION_BY_LETTER, MOTIONS
from ..missions.model.top_view import AGENT_COLOUR, ZOMBIE_COLOUR, TopView, place_of, rgb
from ..missions.world.area import Position
from .wording import number

_FOG, _TRAIL = "#343a40", "#2563eb"
_CAPTION_PIXELS, _MOST_FRAMES = 28, 120
# Every palette begins with these, which is also how an animation is known as malmaze's.
INKS = [(255, 255, 255), *map(rgb, (AGENT_COLOUR, ZOMBIE_COLOUR, _FOG, _TRAIL))]


class _Film:
    def __init__(self, view: TopView):
        self.area = view.area
        self.scale = int(np.clip(600 // view.area.longer_side, 1, 48))
        pixels = view.pixels(self.scale)
        # One palette for all frames spares quantising each.
        codes, indices = np.unique(pixels.astype(np.int32) @ (1 << 16, 1 << 8, 1), return_inverse=True)
        self._palette = b"".join([*map(bytes, INKS), *(code.to_bytes(3, "big") for code in codes.tolist())])
        self.ground = (indices.reshape(pixels.shape[:2]) + len(INKS)).astype(np.uint8)
        self._font = ImageFont.load_default(15)

    def fogged(self, known: np.ndarray) -> np.ndarray:
        return np.where(
            known.repeat(self.scale, 0).repeat(self.scale, 1),
            self.ground,
            np.uint8(INKS.index(rgb(_FOG))),
        )

    def frame(
        self, ground: np.ndarray, path: Sequence[Position], zombies: Sequence[Position], caption: str
    ) -> Image.Image:
        height, width = ground.shape
        image = Image.new("P", (max(width, 320), height + _CAPTION_PIXELS))
        image.paste(Image.fromarray(ground), (0, 0))
        image.putpalette(self._palette)
        draw, radius = ImageDraw.Draw(image), max(3.0, 0.33 * self.scale)
        points = [self._centre(position) for position in path]
        draw.line(points, rgb(_TRAIL), max(2, self.scale // 8))
        for x, y in map(self._centre, zombies):
            draw.rectangle((x - radius, y - radius, x + radius, y + radius), rgb(ZOMBIE_COLOUR))
        x, y = points[-1]
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), rgb(AGENT_COLOUR), (255, 255, 255))
        draw.rectangle((0, height, image.width, image.height), (255, 255, 255))
        draw.text((6, height + 5), caption, rgb(AGENT_COLOUR), self._font)
        return image

    def _centre(self, position: Position) -> tuple[float, float]:
        return (position[0] - self.area.x1 + 0.5) * self.scale, (
            position[2] - self.area.z1 + 0.5
        ) * self.scale


def route_gif(training: Training, view: TopView) -> bytes:
    film, path = _Film(view), training.path
    captions = ["start", *training.actions]
    return _gif(
        [
            film.frame(
                film.ground,
                path[: step + 1],
                training.sketch.zombies_at(step),
                f"Step {step}: {captions[step]}",
            )
            for step in [0, *_some(len(training.actions), 3 * _MOST_FRAMES)]
        ]
    )


def discovery_gif(training: Training, view: TopView) -> bytes:
    """A column comes out of the fog once the agent has landed on it, run into it or seen it."""
    return _gif(list(_discovery_frames(training, _Film(view))))


def _discovery_frames(training: Training, film: _Film) -> Iterator[Image.Image]:
    area, sight = film.area, training.settings.sight
    known, tried = np.zeros((area.depth, area.width), bool), set[tuple[Position, str, Position]]()
    shown = set(_some(training.runs, _MOST_FRAMES))
    # A few runs are shown step by step, and many one a frame.
    stride = (
        ceil(training.steps / _MOST_FRAMES) if training.runs < _MOST_FRAMES / 3 else training.sketch.max_steps
    )

    def reveal(x: int, z: int, reach: int) -> None:
        x, z = x - area.x1, z - area.z1
        known[max(z - reach, 0) : max(z + reach + 1, 0), max(x - reach, 0) : max(x + reach + 1, 0)] = True

    reveal(*place_of(training.history[0].start), sight)
    for count, run in enumerate(training.history, 1):
        path = training.path_of(count)
        for first in range(0, len(run.moves), stride):
            last = min(first + stride, len(run.moves))
            news = (
                set(zip(path[first:last], run.moves[first:last], path[first + 1 : last + 1], strict=True))
                - tried
            )
            tried |= news
            for start, letter, end in news:
                motion = MOTIONS[MOTION_BY_LETTER[letter]]
                reveal(*place_of(end), sight)
                if abs(end[0] - start[0]) + abs(end[2] - start[2]) < motion.reach:
                    reveal(end[0] + motion.dx, end[2] + motion.dz, 0)
            if count in shown:
                outcome = f": {run.ending}, reward {number(run.reward)}" * (last == len(run.moves))
                zombies = training.sketch.zombies_at(last)
                yield film.frame(film.fogged(known), path[: last + 1], zombies, f"Run {count:,}{outcome}")


def _some(count: int, most: int) -> list[int]:
    return sorted(set(np.linspace(1, count, min(count, most)).round().astype(int).tolist()))


def _gif(frames: list[Image.Image]) -> bytes:
    durations = [int(np.clip(12_000 / len(frames), 60, 400))] * (len(frames) - 1) + [2_000]
    frames[0].save(
        stream := BytesIO(),
        "GIF",
        save_all=True,
        append_images=frames[1:],
        duration=durations,
        loop=0,
        optimize=False,
    )
    return stream.getvalue()
