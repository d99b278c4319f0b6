"""Malmo's .tgz records, each of which holds one mission."""

import re
import tarfile
import zlib
from collections.abc import Iterator, Sequence
from math import isfinite
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

import msgspec

from ...missions import limits
from ...missions.errors import MalmazeError
from ..files import explaining
from . import Log, Point

_REWARDS, _OBSERVATIONS = "rewards.txt", "observations.txt"


class _Stats(msgspec.Struct, rename={"x": "XPos", "y": "YPos", "z": "ZPos"}):
    x: float | None = None
    y: float | None = None
    z: float | None = None


class _Record(NamedTuple):
    began: bytes  # a time stamp, which sorts as text
    reward: float | None  # None if rewards were not recorded
    path: list[Point]
    file: Path


def is_record(path: Path) -> bool:
    return path.name.lower().endswith((".tgz", ".tar.gz"))


def read_records(files: Sequence[Path]) -> Log:
    """One log of all the missions, in the order in which they were played."""
    records = sorted(map(_read_record, files), key=lambda record: record.began)
    rewards = [record.reward for record in records if record.reward is not None]
    for record in records:
        if record.reward is None and (rewards or not record.path):
            raise MalmazeError(
                f"{record.file}: it has no {_REWARDS}; leave it out, or record with recordRewards()"
            )
    name = files[0].name if len(files) == 1 else f"{len(files):,} Malmo records"
    return Log(name, rewards, [record.path for record in records])


def _read_record(file: Path) -> _Record:
    """Nothing is unpacked to the disk."""
    stamps, reward, path, unpacked = list[bytes](), None, list[Point](), 0
    try:
        with explaining(file), file.open("rb") as packed, tarfile.open(fileobj=packed, mode="r|*") as archive:
            for member in archive:
                unpacked += member.size + tarfile.BLOCKSIZE
                limits.require_within(unpacked, limits.RECORD_BYTES, f"bytes in {file}", "record no video")
                name = PurePosixPath(member.name).name
                stream = archive.extractfile(member) if member.isfile() else None
                if stream and name == _REWARDS:
                    if reward is not None:
                        raise MalmazeError(f"{file}: it holds several missions; give one record for each")
                    reward = sum(map(_reward, _messages(stream, stamps)), 0.0)
                elif stream and name == _OBSERVATIONS:
                    path = _path(_messages(stream, stamps))
    except (tarfile.TarError, zlib.error, EOFError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise MalmazeError(f"{file}: not a whole Malmo record ({str(error)[:80]}); copy it again") from None
    return _Record(min(stamps, default=b""), reward, path, file)


def _messages(stream: IO[bytes], first_stamps: list[bytes]) -> Iterator[bytes]:
    """Each line is a time stamp and a message."""
    for number, line in enumerate(iter(lambda: stream.readline(limits.FILE_BYTES), b"")):
        limits.require_within(number, limits.LOG_LINES, "lines in a record's file", "record less")
        stamp, _, message = line.strip().partition(b" ")
        if not number:
            first_stamps.append(stamp)
        if message:
            yield message


def _reward(message: bytes) -> float:
    """The sum over dimensions. Malmo writes "0:-1.0,1:5.0", and early releases wrote XML."""
    if message.startswith(b"<"):
        values = re.findall(rb'value="([^"]*)"', message)
    else:
        values = [each.rpartition(b":")[2] for each in message.split(b",")]
    if not isfinite(total := sum(map(float, values))):
        raise ValueError("a reward is no number")
    return total


def _path(observations: Iterator[bytes]) -> list[Point]:
    path: list[Point] = []
    for stats in map(msgspec.json.Decoder(_Stats).decode, observations):
        if stats.x is not None and stats.y is not None and stats.z is not None:
            point = stats.x, stats.y, stats.z
            if point not in path[-1:]:
                path.append(point)
    return path
