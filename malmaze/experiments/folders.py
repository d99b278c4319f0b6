"""Folders of saved work: what was asked for, a copy of the level, and safe ways to write there."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Literal, TypeVar
from zlib import crc32

import msgspec

from ..agent.settings import Settings, SweepPlan
from ..missions.errors import MalmazeError, located
from ..missions.formats.loading import is_mission, load, read
from ..missions.model.maze import Maze

FORMAT = 1
MANIFEST, _LOCK = "malmaze.json", ".lock"
_LEVEL_COPIES, _DRAFT = ("level.toml", "level.xml"), ".part"
T = TypeVar("T")


class Damaged(MalmazeError):
    """A saved file is not as it was written."""


class _Versioned(msgspec.Struct):
    format: int


class Manifest(_Versioned, kw_only=True, omit_defaults=True):
    name: str
    level: str  # as it was typed
    level_copy: Literal["level.toml", "level.xml"]
    level_checksum: int
    slip: float
    mistime: float
    settings: Settings | None = None
    sweep: SweepPlan | None = None
    live: str | None = None
    binding: str | None = None
    learners: dict[str, dict[str, int]] = {}  # for each of the user's own agents, its files' checksums
    level_was_there: bool = False  # before the folder was taken, so it is never deleted


def manifest_for(maze: Maze) -> Manifest:
    name, level = (text.encode(errors="replace").decode() for text in (maze.name, maze.file))
    copy: Literal["level.toml", "level.xml"] = (
        "level.xml" if is_mission(maze.source, maze.file) else "level.toml"
    )
    return Manifest(
        FORMAT,
        name=name,
        level=level,
        level_copy=copy,
        level_checksum=_checksum(maze.source),
        slip=maze.slip,
        mistime=maze.mistime,
    )


def _checksum(source: bytes) -> int:
    return crc32(b"".join(source.split()))  # version control may change the line ends


@contextmanager
def explaining(folder: Path) -> Iterator[None]:
    """Turn a refusal by the file system into a message."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise MalmazeError(
            f"{error.filename or folder}: {cause}; check the folder, its rights and the disk"
        ) from None


def new_folder(stem: str) -> Path:
    """An empty folder under runs/ that no other process has been given."""
    stem = re.sub(r"[^\w.-]+", "-", stem)[:60].strip("-.") or "maze"
    with explaining(Path("runs")):
        Path("runs").mkdir(exist_ok=True)
        for number in count(1):
            with suppress(FileExistsError):
                (folder := Path("runs", f"{stem}-{number}")).mkdir()
                break
    return folder


@contextmanager
def created(out: Path | str, manifest: Manifest, maze: Maze) -> Iterator[Path]:
    """Fill a new or empty folder, and hold it against other processes. A string is a stem for its name."""

    def require_empty() -> None:
        if folder.exists() and (folder.is_file() or not _is_unused(folder, manifest, maze)):
            hint = f", or go on with: malmaze resume {folder}" if (folder / MANIFEST).exists() else ""
            raise MalmazeError(
                f"{folder} already exists and is never overwritten; choose another --out{hint}"
            )

    folder = new_folder(out) if isinstance(out, str) else out
    with explaining(folder):
        require_empty()
        is_ours = isinstance(out, str) or not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
    try:
        with locked(folder):
            require_empty()
            manifest.level_was_there = (folder / manifest.level_copy).exists()
            with discarded_unless(lambda: False, folder, manifest), explaining(folder):
                for name in _LEVEL_COPIES:
                    (folder / f"{name}{_DRAFT}").unlink(missing_ok=True)
                # The manifest comes first and goes last, so that a kill leaves no level without one.
                write_json(folder / MANIFEST, manifest)
                if not manifest.level_was_there:
                    write_whole(folder / manifest.level_copy, maze.source)
            yield folder
    finally:
        with suppress(OSError):
            if is_ours and all(entry.name == _LOCK for entry in folder.iterdir()):
                (folder / _LOCK).unlink(missing_ok=True)
                folder.rmdir()


def _whole_files(folder: Path) -> set[str]:
    drafts = {f"{name}{_DRAFT}" for name in (MANIFEST, *_LEVEL_COPIES)}
    return {entry.name for entry in folder.iterdir()} - {_LOCK, *drafts}


def _is_unused(folder: Path, manifest: Manifest, maze: Maze) -> bool:
    """Whether it holds no more than a kill can leave while a folder is being set up."""
    names = _whole_files(folder)
    if names == {MANIFEST}:
        with suppress(MalmazeError):
            return bool(read_manifest(folder))
    if names == {manifest.level_copy}:
        # The first release wrote the level first. A copy of this very level can stay as it is.
        copy = folder / manifest.level_copy
        is_original = os.path.isfile(maze.file) and copy.is_file() and copy.samefile(maze.file)
        return not is_original and copy.is_file() and copy.read_bytes() == maze.source
    return not names


@contextmanager
def discarded_unless(
    has_work: Callable[[], object], folder: Path, manifest: Manifest, *others: str
) -> Iterator[None]:
    """After a failure with nothing to show, leave the folder's name free for the next try."""
    try:
        yield
    except Exception:
        if not has_work():
            level = [] if manifest.level_was_there else [manifest.level_copy]
            for name in (*others, *level, MANIFEST):
                (folder / name).unlink(missing_ok=True)
        raise


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(folder / _LOCK, timeout=0)
    with explaining(folder):
        try:
            lock.acquire()
        except Timeout:
            raise MalmazeError(
                f"{folder} is in use by another malmaze process; wait for it, or stop it"
            ) from None
    try:
        yield
    finally:
        lock.release()


def write_whole(path: Path, content: bytes, draft_suffix: str = _DRAFT) -> None:
    """The file appears complete or not at all."""
    draft = path.with_name(path.name + draft_suffix)
    with explaining(path):
        try:
            draft.write_bytes(content)
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)


def write_json(path: Path, record: object) -> None:
    write_whole(path, msgspec.json.format(msgspec.json.encode(record), indent=0) + b"\n")


def damaged(path: Path, cause: object, line: int | None = None) -> Damaged:
    return Damaged(located(str(path), line, f"damaged ({cause}); restore it from a copy, or train again"))


def read_text(path: Path) -> str:
    with explaining(path):
        return path.read_bytes().decode("utf-8-sig", errors="replace")


def read_json(path: Path, kind: type[T]) -> T:
    text = read_text(path)
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, MalmazeError, RecursionError) as error:
        raise damaged(path, error) from None


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not os.path.isfile(path):
        cause = f"it has no {MANIFEST}" if os.path.isdir(folder) else "there is no such folder"
        raise MalmazeError(f"{folder}: {cause}; give a folder that solve or sweep has made")
    if (found := read_json(path, _Versioned).format) > FORMAT:
        raise MalmazeError(f"{folder} is in format {found}, from a newer malmaze; upgrade to open it")
    manifest = read_json(path, Manifest)
    if found < 1 or (manifest.settings is None) == (manifest.sweep is None):
        raise damaged(path, "it describes neither a training nor a sweep")
    return manifest


def read_maze(folder: Path, manifest: Manifest) -> Maze:
    if _whole_files(folder) == {MANIFEST}:
        raise MalmazeError(
            f"{folder} was stopped before it began; give the command again, with --out {folder}"
        )
    maze = read(folder / manifest.level_copy, manifest.slip, manifest.mistime)
    if _checksum(maze.source) != manifest.level_checksum:
        raise damaged(folder / manifest.level_copy, "it is not the level that was trained on")
    return load(replace(maze, name=manifest.name, file=manifest.level))
