"""Records of missions, in Malmo's layout: a .tgz of one folder with a file for each stream."""

import os
import tarfile
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO
from uuid import uuid4

from .constants import FrameType
from .frame_writers import BitmapWriter, Film, FilmWriter, has_encoder
from .world_state import TimestampedString, TimestampedVideoFrame

_TIME = "%Y%m%dT%H%M%S.%f"
_FRAME_LISTS = ("frame_info", "depth_frame_info", "luminance_frame_info", "colour_map_info")
_FILMS = ("video", "depth_video", "luminance_video", "colourmap_video")
_BITMAP_FOLDERS = ("video_frames", "depth_frames", "luminance_frames", "colour_map_frames")


class MissionRecordSpec:
    def __init__(self, destination: str | None = None):
        self._destination: Path | None = None
        self._streams: set[str] = set()
        self._frames: dict[FrameType, Film | None] = {}  # None stands for bitmaps
        if destination is not None:
            self.setDestination(destination)

    def setDestination(self, destination: str) -> None:
        path = Path(destination).absolute()
        try:
            path.open("ab").close()  # an earlier record stays until there is a new one
        except OSError as error:
            raise RuntimeError(f"cannot write the record {path} ({error.strerror})") from None
        self._destination = path

    def recordMP4(self, *settings: int) -> None:
        """(frames a second, bit rate) for every type of frame, or (type, frames a second, bit rate, drop)."""
        if len(settings) == 2:
            self._frames = dict.fromkeys(FrameType, Film(*settings))
        else:
            frame_type, frames_per_second, bit_rate, _ = settings
            self._frames[FrameType(frame_type)] = Film(frames_per_second, bit_rate)

    def recordBitmaps(self, frame_type: FrameType) -> None:
        self._frames[frame_type] = None

    def recordObservations(self) -> None:
        self._streams.add("observations")

    def recordRewards(self) -> None:
        self._streams.add("rewards")

    def recordCommands(self) -> None:
        self._streams.add("commands")

    def __str__(self) -> str:
        kinds = [*sorted(self._streams)]
        kinds += [
            f"{kind.name.lower()}: {'mp4' if film else 'bitmaps'}" for kind, film in self._frames.items()
        ]
        destination = f"\n to: {self._destination}" if self._destination else ""
        return "MissionRecordSpec: " + "".join(f"\n  -{kind}" for kind in kinds) + destination


def open_record(spec: MissionRecordSpec) -> Record | None:
    if spec._destination and (spec._streams or spec._frames):
        return Record(spec._destination, spec._streams, spec._frames)
    return None


class Record:
    def __init__(self, destination: Path, streams: set[str], frames: dict[FrameType, Film | None]):
        self._destination, self._frames = destination, dict(frames)
        self._temporary = TemporaryDirectory(prefix="malmaze-record-", dir=os.environ.get("MALMO_TEMP_PATH"))
        self.folder = Path(self._temporary.name)
        self._open_files = ExitStack()
        self._streams = {stream: self._open(self.folder / f"{stream}.txt") for stream in streams}
        self._writers: dict[FrameType, tuple[BitmapWriter | FilmWriter, TextIO]] = {}

    def add_file(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def add_line(self, stream: str, message: TimestampedString) -> None:
        if stream in self._streams:
            self._streams[stream].write(f"{message.timestamp:{_TIME}} {message.text}\n")

    def add_frame(self, frame: TimestampedVideoFrame) -> None:
        kind = frame.frametype
        if kind not in self._frames or (self._frames[kind] and not has_encoder()):
            return
        if kind not in self._writers:
            self._writers[kind] = self._start_writing(frame)
        writer, frame_list = self._writers[kind]
        if name := writer.write(frame):
            pose = " ".join(
                f"{each:g}" for each in (frame.xPos, frame.yPos, frame.zPos, frame.yaw, frame.pitch)
            )
            frame_list.write(f"{frame.timestamp:{_TIME}} {name} xyzyp: {pose}\n")

    def close(self) -> None:
        self._open_files.close()
        with self._temporary, tarfile.open(self._destination, "w:gz", compresslevel=6) as archive:
            top = str(uuid4())
            for path in sorted(filter(Path.is_file, self.folder.rglob("*"))):
                archive.add(path, f"{top}/{path.relative_to(self.folder).as_posix()}")

    def _open(self, path: Path) -> TextIO:
        return self._open_files.enter_context(path.open("w", encoding="utf-8"))

    def _start_writing(self, frame: TimestampedVideoFrame) -> tuple[BitmapWriter | FilmWriter, TextIO]:
        kind, folder = frame.frametype, self.folder
        writer: BitmapWriter | FilmWriter
        if film := self._frames[kind]:
            writer = FilmWriter(folder / f"{_FILMS[kind]}.mp4", film, frame)
        else:
            folder /= _BITMAP_FOLDERS[kind]
            folder.mkdir()
            writer = BitmapWriter(folder / "bmps_000000.tar.gz")
        self._open_files.callback(writer.close)
        frame_list = self._open(folder / f"{_FRAME_LISTS[kind]}.txt")
        if film:
            frame_list.write(f"width={frame.width}\nheight={frame.height}\n")
        return writer, frame_list
