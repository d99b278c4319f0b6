"""The frames of a record, as bitmaps or as a film."""

import io
import shutil
import subprocess
import tarfile
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .constants import FrameType
from .notes import note
from .world_state import TimestampedVideoFrame

_DARKEST_DEPTH = 200  # blocks, in a film of depth frames


class Film(NamedTuple):
    frames_per_second: int
    bit_rate: int


@cache
def has_encoder() -> bool:
    if not shutil.which("ffmpeg"):
        note("records will have no MP4, since ffmpeg is not installed")
        return False
    return True


def _image(frame: TimestampedVideoFrame) -> NDArray[Any]:
    kind = np.float32 if frame.frametype == FrameType.DEPTH_MAP else np.uint8
    return np.frombuffer(frame.pixels, kind).reshape(frame.height, frame.width, -1)


class BitmapWriter:
    def __init__(self, path: Path):
        self._archive = tarfile.open(path, "w:gz", compresslevel=1)  # noqa: SIM115
        self._count = 0

    def write(self, frame: TimestampedVideoFrame) -> str:
        name, image = f"frame_{self._count:06}", _image(frame)
        self._count += 1
        size = f"{frame.width} {frame.height}\n255\n".encode()
        if frame.frametype == FrameType.DEPTH_MAP:
            np.save(stream := io.BytesIO(), image[..., 0])
            self._add(f"{name}.npy", stream.getvalue())
            return name
        if frame.channels != 3:  # luminance, or the depth beside the colours
            self._add(f"{name}.pgm", b"P5\n" + size + image[..., -1].tobytes())
        if frame.channels >= 3:
            self._add(f"{name}.ppm", b"P6\n" + size + image[..., :3].tobytes())
        return name

    def close(self) -> None:
        self._archive.close()

    def _add(self, name: str, content: bytes) -> None:
        entry = tarfile.TarInfo(name)
        entry.size = len(content)
        self._archive.addfile(entry, io.BytesIO(content))


class FilmWriter:
    """Frames are repeated or left out so that the film runs at the pace of the mission's clock."""

    def __init__(self, path: Path, film: Film, first: TimestampedVideoFrame):
        self._film, self._began, self._count = film, first.timestamp, 0
        source = (
            f"-f rawvideo -pix_fmt rgb24 -s {first.width}x{first.height} -r {film.frames_per_second} -i -"
        )
        options = f"-loglevel error {source} -b:v {film.bit_rate} -pix_fmt yuv420p"
        self._encoder = subprocess.Popen(["ffmpeg", *options.split(), path], stdin=subprocess.PIPE)

    def write(self, frame: TimestampedVideoFrame) -> str | None:
        due = 1 + int((frame.timestamp - self._began).total_seconds() * self._film.frames_per_second)
        if due <= self._count:
            return None
        image = _image(frame)[..., :3]
        if frame.frametype == FrameType.DEPTH_MAP:
            image = 255 * np.clip(1 - image / _DARKEST_DEPTH, 0, 1)
        colours = np.broadcast_to(image, (frame.height, frame.width, 3)).astype(np.uint8).tobytes()
        assert self._encoder.stdin
        self._encoder.stdin.write(colours * (due - self._count))
        self._count = due
        return f"frame_{due:06}"

    def close(self) -> None:
        self._encoder.communicate()
