"""Folders of saved work: what was asked for, a copy of the level, and safe ways to write there."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, TypeVar
from zlib import crc32

import msgspec

from ..agent.settings import Settings, SweepPlan
from ..missions.errors import MalmazeError, located
from ..missions.formats.loading import is_mission, load
from ..missions.formats.recipes import Recipe, recipe_of
from ..missions.model.changes import Changes
from ..missions.model.maze import Maze
from . import format_1
from .sketch import Sketch, Subject, printable

FORMAT = 2
MANIFEST, SKETCH, _LOCK = "malmaze.json", "maze.json", ".lock"
SECTION = "level.blocks"  # of a saved world, which is the level itself or lies under a mission
_LEVEL_COPIES, _DRAFT = ("level.toml", "level.xml", SECTION), ".part"
T = TypeVar("T")


class Damaged(MalmazeError):
    """A saved file is not as it was written."""


class _Versioned(msgspec.Struct):
    format: int


class ScriptManifest(_Versioned):
    """Of a folder that `malmaze run` has made."""

    script: str
    seed: int | None


class SweepsManifest(_Versioned):
    """Of a sweep over several mazes, each of which has a sweep folder inside this one."""

    sweeps: Annotated[list[Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*$")]], msgspec.Meta(min_length=1)]


class _AnyManifest(_Versioned):
    script: object = None
    sweeps: object = None


class Manifest(_Versioned, kw_only=True, omit_defaults=True):
    """Of a training or a sweep. A field with a default can be added without a new format."""

    name: str
    level: str  # as it was typed
    level_copy: Annotated[str, msgspec.Meta(pattern=r"^level\.\w+$")]
    level_checksum: int
    slip: float
    mistime: float
    changes: Changes | None = None
    section_checksum: int | None = None
    settings: Settings | None = None
    sweep: SweepPlan | None = None
    time_limit: float | None = None  # seconds for each training of a sweep
    optimum: float | None = None  # for a training that is not finished
    live: str | None = None
    binding: str | None = None
    tick_ms: int | None = None
    has_map: bool = True  # without one, the level is a mission that is only played live
    learners: dict[str, dict[str, int]] = {}  # for each of the user's own agents, its files' checksums
    level_was_there: bool = False  # before the folder was taken, so it is never deleted


def manifest_for(maze: Maze) -> Manifest:
    section = recipe_of(maze).section
    return Manifest(
        FORMAT,
        name=printable(maze.name),
        level=printable(maze.file),
        level_copy=level_copy_name(maze.source, maze.file),
        level_checksum=_checksum(maze.source),
        slip=maze.slip,
        mistime=maze.mistime,
        changes=None if maze.changes == Changes() else maze.changes,
        section_checksum=None if section is None else crc32(section),
    )


def level_copy_name(source: bytes, file: str) -> str:
    if not source:
        return SECTION
    return "level.xml" if is_mission(source, file) else "level.toml"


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
    out: Path | str, is_unused: Callable[[Path], bool] = lambda folder: not _whole_files(folder)
) -> Iterator[Path]:
    """A new or empty folder, held against other processes. A string is a stem for its name."""

    def require_empty() -> None:
        if folder.exists() and (folder.is_file() or not is_unused(folder)):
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
                (folder / f"{name}{_DRAFT}").unlink(missing_ok=True)
            # The manifest comes first and goes last, so that a kill leaves no level without one.
            write_json(folder / MANIFEST, manifest)
            if section := recipe_of(maze).section:
                write_whole(folder / SECTION, section)
            if maze.source and not manifest.level_was_there:
                write_whole(folder / manifest.level_copy, maze.source)
        yield folder


def _whole_files(folder: Path) -> set[str]:
    drafts = {f"{name}{_DRAFT}" for name in (MANIFEST, *_LEVEL_COPIES)}
    return {entry.name for entry in folder.iterdir()} - {_LOCK, *drafts}


def _was_stopped_early(folder: Path) -> bool:
    """Before its level was saved. A mission's section is written first, and is no use without it."""
    names = _whole_files(folder)
    if names == {MANIFEST, SECTION}:
        with suppress(MalmazeError):
            return read_json(folder / MANIFEST, Manifest).level_copy != SECTION
    return names == {MANIFEST}


def _is_unused(folder: Path, manifest: Manifest, maze: Maze) -> bool:
    """Whether it holds no more than a kill can leave while a folder is being set up."""
    names = _whole_files(folder)
    if _was_stopped_early(folder):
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


@contextmanager
def appending(path: Path, header: str, durable: bool = False) -> Iterator[Callable[[str], None]]:
    """A function that adds lines to a file at once. A durable one also waits for the disk."""

    def append(lines: str) -> None:
        rest = memoryview(lines.encode())
        try:
            while rest:
                rest = rest[stream.write(rest) :]
            if durable:
                os.fsync(stream.fileno())
        except OSError:
            with explaining(path):
                raise

    with explaining(path):
        stream = path.open("ab", buffering=0)
    with stream:
        with explaining(path):
            whole_lines = path.read_bytes().rfind(b"\n") + 1  # a kill or a full disk can leave half a line
            stream.truncate(whole_lines)
        if not whole_lines:
            append(f"{header}\n")
        yield append


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.startswith(tuple("=+-@\t\r")) else text


def damaged(path: Path, cause: object, line: int | None = None) -> Damaged:
    return Damaged(located(str(path), line, f"damaged ({cause}); restore it from a copy, or train again"))


def read_text(path: Path) -> str:
    with explaining(path):
        return path.read_bytes().decode("utf-8-sig", errors="replace")


def read_rows(path: Path, parse: Callable[[list[str]], T], whole_lines_only: bool = False) -> list[T]:
    # A long run is past the csv module's limit on a field.
    text = read_text(path)
    lines = (text[: text.rfind("\n") + 1] if whole_lines_only else text).splitlines()
    rows = []
    for number, line in enumerate(lines[1:], 2):
        try:
            if line.strip():
                rows.append(parse(line.split(",")))
        except (ValueError, msgspec.ValidationError) as error:
            raise damaged(path, str(error)[:80], number) from None
    return rows


def read_json(path: Path, kind: type[T]) -> T:
    text = read_text(path)
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, MalmazeError, RecursionError) as error:
        raise damaged(path, error) from None


def read_manifest(folder: Path) -> Manifest | ScriptManifest | SweepsManifest:
    path = folder / MANIFEST
    if not os.path.isfile(path):
        cause = f"it has no {MANIFEST}" if os.path.isdir(folder) else "there is no such folder"
        raise MalmazeError(f"{folder}: {cause}; give a folder that solve or sweep has made")
    if (found := read_json(path, _Versioned).format) > FORMAT:
        raise MalmazeError(f"{folder} is in format {found}, from a newer malmaze; upgrade to open it")
    keys = read_json(path, _AnyManifest)
    if keys.script is not None:
        return read_json(path, ScriptManifest)
    if keys.sweeps is not None:
        return read_json(path, SweepsManifest)
    manifest = read_json(path, Manifest)
    if found < 1 or (manifest.settings is None) == (manifest.sweep is None):
        raise damaged(path, "it describes neither a training nor a sweep")
    return manifest


def read_maze(folder: Path, manifest: Manifest) -> Maze:
    """The checked maze, for training on."""
    recipe = _read_level(folder, manifest)
    if not manifest.has_map:
        return _parse_level(recipe, manifest)
    try:
        return load(_parse_level(recipe, manifest))
    except MalmazeError as error:
        raise corrected_since(folder, str(error).splitlines()[0]) from None


def corrected_since(folder: Path, cause: str) -> Damaged:
    return Damaged(
        f"{folder} cannot go on, because a rule has been corrected since it was saved: {cause}\n"
        "What it holds is kept; to train under today's rules, use a new folder"
    )


def read_subject(folder: Path, manifest: Manifest) -> Subject:
    """The maze for looking at. In today's format its level is not parsed until someone asks for it."""
    recipe = _read_level(folder, manifest)
    source, parse_level = recipe.source, partial(_parse_level, recipe, manifest)
    if manifest.format == 1:
        return Subject(
            source,
            format_1.read_level(
                source,
                manifest.level_copy,
                lambda mended: _parse_level(recipe._replace(source=mended), manifest),
            ),
        )
    if not (folder / SKETCH).exists():  # stopped while it was being set up
        return Subject(source, parse_level())
    return Subject(source, read_json(folder / SKETCH, Sketch), parse_level if manifest.has_map else None)


def save_subject(folder: Path, manifest: Manifest, subject: Subject) -> None:
    """With the manifest, which from here on is in today's format."""
    write_json(folder / SKETCH, subject.sketch)
    write_json(folder / MANIFEST, msgspec.structs.replace(manifest, format=FORMAT))


def _read_level(folder: Path, manifest: Manifest) -> Recipe:
    if _was_stopped_early(folder):
        raise MalmazeError(
            f"{folder} was stopped before it began; give the command again, with --out {folder}"
        )
    copy = folder / manifest.level_copy
    with explaining(folder):
        source = b"" if copy.name == SECTION else copy.read_bytes()
        section = None if manifest.section_checksum is None else (folder / SECTION).read_bytes()
    if _checksum(source) != manifest.level_checksum:
        raise damaged(copy, "it is not the level that was trained on")
    if section is not None and crc32(section) != manifest.section_checksum:
        raise damaged(folder / SECTION, "it is not the section that was trained on")
    changes = msgspec.json.encode(manifest.changes or Changes())
    return Recipe(source, str(copy), manifest.slip, manifest.mistime, changes, section)


def _parse_level(recipe: Recipe, manifest: Manifest) -> Maze:
    if manifest.has_map:
        maze = recipe.maze()
    else:
        from ..agent.live.unmapped_mission import read_unmapped

        changes = manifest.changes or Changes()
        maze = read_unmapped(recipe.source, recipe.file, changes, recipe.slip, recipe.mistime).outline
    return replace(maze, name=manifest.name, file=manifest.level)
