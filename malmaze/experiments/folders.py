"""Taking a folder for new work, so that nothing is overwritten and no two processes share it."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path

from ..missions.errors import MalmazeError
from ..missions.formats.recipes import recipe_of
from ..missions.model.maze import Maze
from .files import (
    DRAFT,
    explaining,
    read_json,
    write_json,
    write_whole,
)
from .manifests import (
    MANIFEST,
    SECTION,
    SKETCH,
    Manifest,
    ScriptManifest,
    read_manifest,
)

_LOCK = ".lock"
_LEVEL_COPIES = ("level.toml", "level.xml", SECTION)


def folder_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text)[:60].strip("-.") or "maze"


def new_folder(stem: str) -> Path:
    """An empty folder under runs/ that no other process has been given."""
    stem = folder_name(stem)
    with explaining(Path("runs")):
        Path("runs").mkdir(exist_ok=True)
        for number in count(1):
            with suppress(FileExistsError):
                (folder := Path("runs", f"{stem}-{number}")).mkdir()
                break
    return folder


@contextmanager
def claimed(
    out: Path | str, is_unused: Callable[[Path], bool] = lambda folder: not whole_files(folder)
) -> Iterator[Path]:
    """A new or empty folder, held against other processes. A string is a stem for its name."""

    def require_empty() -> None:
        if folder.exists() and (folder.is_file() or not is_unused(folder)):
            hint = f", or go on with: malmaze resume {folder}" if _can_be_resumed(folder) else ""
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
            yield folder
    finally:
        with suppress(OSError):
            if is_ours and all(entry.name == _LOCK for entry in folder.iterdir()):
                (folder / _LOCK).unlink(missing_ok=True)
                folder.rmdir()


@contextmanager
def created(out: Path | str, manifest: Manifest, maze: Maze) -> Iterator[Path]:
    """A claimed folder with its manifest and level."""
    with claimed(out, partial(_is_unused, manifest=manifest, maze=maze)) as folder:
        manifest.level_was_there = (folder / manifest.level_copy).exists()
        with discarded_unless(lambda: False, folder, manifest), explaining(folder):
            for name in _LEVEL_COPIES:
                (folder / f"{name}{DRAFT}").unlink(missing_ok=True)
            # The manifest comes first and goes last, so that a kill leaves no level without one.
            write_json(folder / MANIFEST, manifest)
            if section := recipe_of(maze).section:
                write_whole(folder / SECTION, section)
            if maze.source and not manifest.level_was_there:
                write_whole(folder / manifest.level_copy, maze.source)
        yield folder


def _can_be_resumed(folder: Path) -> bool:
    try:
        return not isinstance(read_manifest(folder), ScriptManifest)
    except MalmazeError:
        return False


def whole_files(folder: Path) -> set[str]:
    """The names in a folder, less its lock and what a kill has left half written."""
    drafts = {f"{name}{DRAFT}" for name in (MANIFEST, *_LEVEL_COPIES)}
    return {entry.name for entry in folder.iterdir()} - {_LOCK, *drafts}


def was_stopped_early(folder: Path) -> bool:
    """Before its level was saved. A mission's section is written first, and is no use without it."""
    names = whole_files(folder)
    if names == {MANIFEST, SECTION}:
        with suppress(MalmazeError):
            return read_json(folder / MANIFEST, Manifest).level_copy != SECTION
    return names == {MANIFEST}


def _is_unused(folder: Path, manifest: Manifest, maze: Maze) -> bool:
    """Whether it holds no more than a kill can leave while a folder is being set up."""
    names = whole_files(folder)
    if was_stopped_early(folder):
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
            for name in (*others, SKETCH, *level, SECTION, MANIFEST):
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
