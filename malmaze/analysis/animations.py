"""Animated GIFs: the learned route, and the map being discovered."""

from collections import deque
from collections.abc import Iterable, Iterator
from io import BytesIO
from math import ceil

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..experiments.discovery import situation_parts
from ..missions.model.actions import DIRECTIONS, MOTION_BY_LETTER, MOTIONS, facing
from ..missions.model.top_view import AGENT_COLOUR, ZOMBIE_COLOUR, place_of, rgb
from .board import Board
from .exhibit import Exhibit, TrainingExhibit
from .replays import Moment, Replay, lines_of, replay_of_run
from .strokes import STYLES
from .wording import number

_FOG = "#343a40"
_PIXELS, _CAPTION_PIXELS, _NARROWEST = 600, 28, 360
_MOST_FRAMES = 120
# Every palette begins with these, which is also how an animation is known as malmaze's.
INKS = [(255, 255, 255), *map(rgb, (AGENT_COLOUR, ZOMBIE_COLOUR, _FOG, STYLES["jump"]))]


class _Film:
    """One palette for all frames spares quantising each."""

    def __init__(self, board: Board, is_detailed: bool):
        self.board, self.scale, self._is_detailed = board, min(board.scale_for(_PIXELS), 48), is_detailed
        inks = list(dict.fromkeys([*INKS, *map(rgb, STYLES.values())]))
        ground = board.picture(self.scale).quantize(256 - len(inks))
        self._palette = b"".join(map(bytes, inks)) + bytes(ground.getpalette() or ())
        self._ground = np.asarray(ground) + np.uint8(len(inks))
        self._font = ImageFont.load_default(15)

    def ground(self, is_known: np.ndarray | None = None) -> Image.Image:
        indices = self._ground
        if is_known is not None:
            is_clear = is_known.repeat(self.scale, 0).repeat(self.scale, 1)
            indices = np.where(is_clear, indices, np.uint8(INKS.index(rgb(_FOG))))
        image = Image.new("P", (max(indices.shape[1], _NARROWEST), len(indices) + _CAPTION_PIXELS))
        image.paste(Image.fromarray(indices), (0, 0))
        image.putpalette(self._palette)
        return image

    def add_trail(self, image: Image.Image, replay: Replay) -> None:
        draw = ImageDraw.Draw(image)
        for style, lines in lines_of(replay, self._is_detailed).items():
            for line in lines:
                points = [self.board.centre(point, self.scale) for point in line]
                draw.line(points, rgb(STYLES[style]), max(2, self.scale // 12))

    def frame(self, trail: Image.Image, now: Moment, step: int, caption: str) -> Image.Image:
        image, radius = trail.copy(), max(3.0, 0.3 * self.scale)
        draw = ImageDraw.Draw(image)
        for zombie in self.board.sketch.zombies_at(step):
            x, y = self.board.centre(place_of(zombie), self.scale)
            draw.rectangle((x - radius, y - radius, x + radius, y + radius), rgb(ZOMBIE_COLOUR))
        x, y = self.board.centre(place_of(now.position), self.scale)
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), rgb(AGENT_COLOUR), INKS[0])
        if now.heading:
            dx, dz = DIRECTIONS[now.heading]
            draw.line((x, y, x + dx * radius, y + dz * radius), INKS[0], max(1, self.scale // 12))
        top = image.height - _CAPTION_PIXELS
        draw.rectangle((0, top, image.width, image.height), INKS[0])
        draw.text((6, top + 5), caption, rgb(AGENT_COLOUR), self._font)
        return image


def route_gif(exhibit: Exhibit) -> bytes:
    film, route = _Film(exhibit.board, exhibit.is_detailed), exhibit.route
    trail, frames, drawn = film.ground(), [], 0
    for step in [0, *_some(len(route) - 1, 3 * _MOST_FRAMES)]:
        film.add_trail(trail, route[drawn : step + 1])
        now, drawn = route[step], step
        caption = f"Step {step:,}: {now.action or 'start'}"
        if prizes := len(exhibit.sketch.prizes):
            caption += f", {now.collected.bit_count()} of {prizes} prizes"
        frames.append(film.frame(trail, now, step, caption))
    return _gif(frames)


def discovery_gif(exhibit: TrainingExhibit) -> bytes:
    """A column comes out of the fog once the agent has landed on it, run into it or seen it."""
    return _gif(_discovery_frames(exhibit))


def _discovery_frames(exhibit: TrainingExhibit) -> Iterator[Image.Image]:
    training, news = exhibit.training, deque(exhibit.news)
    board = exhibit.board.showing({place_of(each.effect.state.position) for each in news})
    film, area, sight = _Film(board, exhibit.is_detailed), board.area, training.settings.sight
    is_known = np.zeros((area.depth, area.width), bool)
    # A few runs are shown step by step, and many one a frame.
    is_short = training.runs < _MOST_FRAMES / 3
    stride = ceil(training.steps / _MOST_FRAMES) if is_short else training.sketch.max_steps

    def reveal(x: int, z: int, reach: int) -> None:
        x, z = x - area.x1, z - area.z1
        is_known[max(z - reach, 0) : max(z + reach + 1, 0), max(x - reach, 0) : max(x + reach + 1, 0)] = True

    def reveal_up_to(run: int, step: int) -> None:
        while news and news[0][:2] <= (run, step):
            _, _, cause, (end, _) = news.popleft()
            heading = situation_parts(cause.state.situation)[0] or board.sketch.heading
            motion = MOTIONS[facing(MOTION_BY_LETTER[cause.move], heading)[0]]
            reveal(cause.state.x, cause.state.z, sight)
            reveal(end.x, end.z, sight)
            if abs(end.x - cause.state.x) + abs(end.z - cause.state.z) < motion.reach:
                reveal(end.x + motion.dx, end.z + motion.dz, 0)

    for count in _some(training.runs, _MOST_FRAMES):
        run, replay = training.history[count - 1], replay_of_run(training, count)
        for step in [*range(stride, len(run.moves), stride), len(run.moves)]:
            reveal_up_to(count, step)
            film.add_trail(trail := film.ground(is_known), replay[: step + 1])
            outcome = f": {run.ending}, reward {number(run.reward)}" if step == len(run.moves) else ""
            yield film.frame(trail, replay[step], step, f"Run {count:,}{outcome}")


def _some(count: int, most: int) -> list[int]:
    return sorted(set(np.linspace(1, count, min(count, most)).round().astype(int).tolist()))


def _gif(images: Iterable[Image.Image]) -> bytes:
    first, *rest = frames = list(images)
    durations = [int(np.clip(12_000 / len(frames), 60, 400))] * len(rest) + [2_000]
    first.save(
        stream := BytesIO(),
        "GIF",
        save_all=True,
        append_images=rest,
        duration=durations,
        loop=0,
        optimize=False,
    )
    return stream.getvalue()
