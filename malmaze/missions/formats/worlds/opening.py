"""The one way in to saved worlds, schematics and saved sections."""

import gzip
import io
from pathlib import Path
from typing import NamedTuple

from ...errors import MalmazeError, located
from ...world.area import Area, Position
from ...world.section import Section
from ...world.voxels import Voxels
from . import nbt, sections
from .buildings import Building, read_building
from .locating import BEDROCK, read_entry
from .regions import Regions


class SavedWorld(NamedTuple):
    ground: Regions | Building  # Regions lists its chunks(), and a Building has its corners low and high
    spawn: Position | None

    @property
    def bounds(self) -> Area | None:
        return self.ground.area

    @property
    def voxels(self) -> Voxels:
        """A fresh view. What is changed in it never reaches the files."""
        return Voxels(self.ground)


def world_of(section: Section) -> SavedWorld:
    assert isinstance(section.saved, Regions | Building)
    return SavedWorld(section.saved, section.spawn)


def open_section(content: bytes, file: str) -> SavedWorld:
    """From the content of a .blocks file."""
    with nbt.reading(file), gzip.GzipFile(fileobj=io.BytesIO(content)) as stream:
        return SavedWorld(*sections.read_section(stream))


def open_world(path: str | Path, extend_flat: bool = False) -> SavedWorld:
    """A world's folder, zip or region folder, a structure or schematic file, or a .blocks file.

    Chunks that were never generated are barriers. With `extend_flat`, a flat world goes on, as in play.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if not path.exists():
        raise MalmazeError(located(str(path), None, "there is no such world or file; check the path"))
    if suffix in (".mcworld", ".mcstructure", ".mctemplate"):
        raise MalmazeError(located(str(path), None, BEDROCK))
    if path.is_dir() or suffix in (".zip", ".dat", ".mca"):
        regions = Regions(path, extend_flat)
        return SavedWorld(regions, regions.level.spawn)
    data = read_entry(path)
    if suffix == sections.SUFFIX:
        return open_section(data, str(path))
    with nbt.reading(path):
        return SavedWorld(read_building(nbt.parse_file(data)), None)
