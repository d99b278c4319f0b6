"""The copy of the level in a saved folder, read for training on or for looking at."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from zlib import crc32

import msgspec

from ..missions.errors import MalmazeError
from ..missions.formats.loading import load
from ..missions.formats.recipes import Recipe
from ..missions.model.changes import Changes
from ..missions.model.maze import Maze
from . import format_1
from .files import Damaged, damaged, explaining, read_json, write_json
from .folders import was_stopped_early
from .manifests import FORMAT, MANIFEST, SECTION, SKETCH, Manifest, level_checksum
from .sketch import Sketch, Subject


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
    if was_stopped_early(folder):
        raise MalmazeError(
            f"{folder} was stopped before it began; give the command again, with --out {folder}"
        )
    copy = folder / manifest.level_copy
    with explaining(folder):
        source = b"" if copy.name == SECTION else copy.read_bytes()
        section = None if manifest.section_checksum is None else (folder / SECTION).read_bytes()
    if level_checksum(source) != manifest.level_checksum:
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
