"""The one way in to saved worlds, schematics and saved sections."""

import gzip
from pathlib import Path
from typing import NamedTuple

from ...errors import MalmazeError, located
from ...world.area import Position
from ...world.voxels import Voxels
from . import nbt, sections
from .buildings import Building, read_building
from .regions import BEDROCK, Regions, read_entry


class SavedWorld(NamedTuple):
    ground: Regions | Building  # Regions lists its chunks(), and a Building has its corners low and high
    spawn: Position | None

    @property
    def voxels(self) -> Voxels:
        """A fresh view. What is changed in it never reaches the files."""
        return Voxels(self.ground)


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
    if suffix == sections.SUFFIX:
        with nbt.reading(path), gzip.GzipFile(path) as file:
            return SavedWorld(sections.read_section(file), None)
    data = read_entry(path)
    with nbt.reading(path):
        return SavedWorld(read_building(nbt.parse_file(data)), None)
