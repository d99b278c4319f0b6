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

_FOG_COLOUR = "#343a40"
_PIXELS, _LARGEST_CELL, _NARROWEST = 600, 48, 360
_CAPTION_PIXELS, _FONT_PIXELS = 28, 15
_MOST_ROUTE_FRAMES, _MOST_DISCOVERY_FRAMES = 360, 120
_FEW_EPISODES = 40  # fewer are shown step by step, and more one a frame
_FILM_MS, _SHORTEST_FRAME_MS, _LONGEST_FRAME_MS, _LAST_FRAME_MS = 12_000, 60, 400, 2_000
# Every palette begins with these, which is also how an animation is known as malmaze's.
INKS = [(255, 255, 255), *map(rgb, (AGENT_COLOUR, ZOMBIE_COLOUR, _FOG_COLOUR, STYLES["jump"]))]
_WHITE, _AGENT, _ZOMBIE, _FOG = range(4)  # their places in the palette


class _Film:
    """Makes frames from the ground and a trail over it. One palette for all spares quantising each."""

    def __init__(self, board: Board, is_detailed: bool):
        self._board, self._is_detailed = board, is_detailed
        self._scale = min(board.scale_for(_PIXELS), _LARGEST_CELL)
        self._inks = list(dict.fromkeys([*INKS, *map(rgb, STYLES.values())]))
        ground = board.picture(self._scale).quantize(256 - len(self._inks))
        self._palette = b"".join(map(bytes, self._inks)) + bytes(ground.getpalette() or ())
        self._ground = np.asarray(ground) + np.uint8(len(self._inks))
        self._trail = Image.new("L", ground.size, _WHITE)  # no line is white, so white means no trail
        self._font = ImageFont.load_default(_FONT_PIXELS)

    def clear_trail(self) -> None:
        self._trail = Image.new("L", self._trail.size, _WHITE)

    def extend_trail(self, replay: Replay) -> None:
        draw, width = ImageDraw.Draw(self._trail), max(2, self._scale // 12)
        for style, lines in lines_of(replay, self._is_detailed).items():
            ink = self._inks.index(rgb(STYLES[style]))
            for line in lines:
                draw.line([self._board.centre(point, self._scale) for point in line], ink, width)

    def frame(self, now: Moment, step: int, caption: str, is_known: np.ndarray | None = None) -> Image.Image:
        """The columns that are not known lie in fog."""
        pixels, trail = self._ground.copy(), np.asarray(self._trail)
        if is_known is not None:
            pixels[(~is_known).repeat(self._scale, 1).repeat(self._scale, 0)] = _FOG
        np.copyto(pixels, trail, where=trail != _WHITE)
        depth, width = pixels.shape
        image = Image.new("P", (max(width, _NARROWEST), depth + _CAPTION_PIXELS), _WHITE)
        image.paste(Image.fromarray(pixels), (0, 0))
        image.putpalette(self._palette)
        draw = ImageDraw.Draw(image)
        self._draw_actors(draw, now, step)
        draw.rectangle((0, depth, image.width, image.height), _WHITE)
        draw.text((6, depth + 5), caption, _AGENT, self._font)
        return image

    def _draw_actors(self, draw: ImageDraw.ImageDraw, now: Moment, step: int) -> None:
        radius = max(3.0, 0.3 * self._scale)
        for zombie in self._board.sketch.zombies_at(step):
            x, y = self._board.centre(place_of(zombie), self._scale)
            draw.rectangle((x - radius, y - radius, x + radius, y + radius), _ZOMBIE)
        x, y = self._board.centre(place_of(now.position), self._scale)
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), _AGENT, _WHITE)
        if now.heading:
            dx, dz = DIRECTIONS[now.heading]
            draw.line((x, y, x + dx * radius, y + dz * radius), _WHITE, max(1, self._scale // 12))


def route_gif(exhibit: Exhibit) -> bytes:
    film, route = _Film(exhibit.board.within(exhibit.focus), exhibit.is_detailed), exhibit.route
    frames, drawn = [], 0
    for step in [0, *_evenly_spaced(len(route) - 1, _MOST_ROUTE_FRAMES)]:
        film.extend_trail(route[drawn : step + 1])
        now, drawn = route[step], step
        caption = f"Step {step:,}: {now.action or 'start'}"
        if prizes := len(exhibit.sketch.prizes):
            caption += f", {now.collected.bit_count()} of {prizes} prizes"
        frames.append(film.frame(now, step, caption))
    return _gif(frames)


def discovery_gif(exhibit: TrainingExhibit) -> bytes:
    """A column comes out of the fog once the agent has landed on it, run into it or seen it."""
    return _gif(_discovery_frames(exhibit))


def _discovery_frames(exhibit: TrainingExhibit) -> Iterator[Image.Image]:
    training, news = exhibit.training, deque(exhibit.news)
    board = exhibit.board.showing({place_of(each.effect.state.position) for each in news})
    film, area, sight = _Film(board, exhibit.is_detailed), board.area, training.settings.sight
    is_known = np.zeros((area.depth, area.width), bool)
    is_short = training.runs < _FEW_EPISODES
    stride = ceil(training.steps / _MOST_DISCOVERY_FRAMES) if is_short else training.sketch.max_steps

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
            was_stopped = abs(end.x - cause.state.x) + abs(end.z - cause.state.z) < motion.reach
            if was_stopped:
                reveal(end.x + motion.dx, end.z + motion.dz, 0)

    for count in _evenly_spaced(training.runs, _MOST_DISCOVERY_FRAMES):
        run, replay, drawn = training.history[count - 1], replay_of_run(training, count), 0
        film.clear_trail()
        for step in [*range(stride, len(run.moves), stride), len(run.moves)]:
            reveal_up_to(count, step)
            film.extend_trail(replay[drawn : step + 1])
            drawn = step
            outcome = f": {run.ending}, reward {number(run.reward)}" if step == len(run.moves) else ""
            yield film.frame(replay[step], step, f"Run {count:,}{outcome}", is_known)


def _evenly_spaced(count: int, most: int) -> list[int]:
    """Some of the numbers from 1 to `count`, with the first and the last."""
    return sorted(set(np.linspace(1, count, min(count, most)).round().astype(int).tolist()))


def _gif(images: Iterable[Image.Image]) -> bytes:
    first, *rest = frames = list(images)
    duration = int(np.clip(_FILM_MS / len(frames), _SHORTEST_FRAME_MS, _LONGEST_FRAME_MS))
    stream, durations = BytesIO(), [duration] * len(rest) + [_LAST_FRAME_MS]
    first.save(stream, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    return stream.getvalue()
