"""A saved world as the background of Voxels. A chunk is read when one of its blocks is first asked for."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from math import dist
from pathlib import Path
from typing import Any

from ... import limits
from ...errors import MalmazeError, located
from ...world.area import Place, Position
from ...world.blocks import AIR, BARRIER
from ...world.voxels import SIDE, FlatLayers, Numbers, section_of
from . import nbt
from .chunks import REGION_SIDE, chunk_data, may_hold, sections_in, sectors_in
from .level_data import LevelData, heights_of, read_level_data

Entry = Path | zipfile.Path
_REGION_NAME = re.compile(r"r\.(-?\d{1,7})\.(-?\d{1,7})\.mca")
_OVERWORLD = ("dimensions/minecraft/overworld/region", "region", "")  # from 26.1, before it, and bare
BEDROCK = (
    "this is from Minecraft's Bedrock edition, and only Java worlds are read; convert it, as with Chunker"
)


def read_entry(entry: Entry) -> bytes:
    with nbt.reading(entry), entry.open("rb") as file:
        data: bytes = file.read(limits.NBT_BYTES + 1)
        nbt.require_small(len(data))
        return data


class Regions:
    """Chunks that were never generated are walls, or with `extend_flat` the layers of a flat world."""

    area = None  # a world has no edge

    def __init__(self, path: Path, extend_flat: bool) -> None:
        self._arguments = path.absolute(), extend_flat
        with nbt.reading(path):
            self._folder, level_file = _locate(path.absolute())
            names = ((_REGION_NAME.fullmatch(each.name), each) for each in _entries(self._folder))
            self._files = {(int(name[1]), int(name[2])): each for name, each in names if name}
        self._region = lru_cache(limits.SEARCHED_REGIONS)(self._read_region)
        self._chunks: dict[Place, dict[int, Numbers] | None] = {}
        self.level = self._read_level(level_file)
        self.heights = self.level.heights
        layers = self.level.layers if extend_flat else None
        self._flat = None if layers is None else FlatLayers(layers, self.heights.start, self.heights.stop)
        if not self._files and self._flat is None:
            raise MalmazeError(
                located(str(path), None, "holds no region files (r.X.Z.mca); copy the whole world")
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return Regions, self._arguments

    def section(self, key: Position) -> Numbers:
        x, y, z = key
        if (x, z) not in self._chunks:
            self._chunks[x, z] = self._read_sections(x, z)
        sections = self._chunks[x, z]
        if sections is None:
            return self._flat.section(key) if self._flat else section_of(BARRIER)
        return sections[y] if y in sections else section_of(AIR)

    def chunks(self, near: Place | None = None) -> list[Place]:
        """Those that are saved, with terrain or not; all, or those in the regions nearest to a column."""
        regions = sorted(self._files)
        if near:
            middle = [edge / (REGION_SIDE * SIDE) - 0.5 for edge in near]
            regions = sorted(regions, key=lambda region: dist(region, middle))[: limits.SEARCHED_REGIONS]
        return [chunk for region in regions for chunk in self._region(region)[1]]

    def sections_naming(self, names: Iterable[str], x: int, z: int) -> dict[int, Numbers]:
        """A chunk's sections by height, or none if it plainly lacks these blocks. They are not kept."""
        return self._read_sections(x, z, names) or {}

    def _read_region(self, region: Place) -> tuple[bytes, dict[Place, int]]:
        data = read_entry(self._files[region])
        with nbt.reading(self._files[region]):
            sectors = sectors_in(data)
        x, z = region[0] * REGION_SIDE, region[1] * REGION_SIDE
        return data, {(x + n % REGION_SIDE, z + n // REGION_SIDE): at for n, at in enumerate(sectors) if at}

    def _read_sections(self, x: int, z: int, names: Iterable[str] = ()) -> dict[int, Numbers] | None:
        region = (x // REGION_SIDE, z // REGION_SIDE)
        if region not in self._files or (x, z) not in self._region(region)[1]:
            return None
        with self._opened_chunk(region, x, z) as data:
            if names and not may_hold(data, names):
                return None
            return sections_in(nbt.parse(data), self.level.mod_names)

    @contextmanager
    def _opened_chunk(self, region: Place, x: int, z: int) -> Iterator[bytes]:
        data, sectors = self._region(region)
        with nbt.reading(self._files[region], f"the chunk at x = {x * SIDE}, z = {z * SIDE}"):
            yield chunk_data(data, sectors[x, z], lambda: read_entry(self._folder / f"c.{x}.{z}.mcc"))

    def _read_level(self, file: Entry | None) -> LevelData:
        if file is not None:
            data = read_entry(file)
            with nbt.reading(file):
                return read_level_data(nbt.parse_file(data))
        # Without level.dat, the first sound chunk tells how high the world is. Damage is told when it is met.
        for region in sorted(self._files):
            with suppress(MalmazeError):
                for x, z in self._region(region)[1]:
                    with suppress(MalmazeError), self._opened_chunk(region, x, z) as data:
                        return LevelData(heights_of(nbt.parse(data)), None, None, {})
        return LevelData(heights_of({}), None, None, {})


def _entries(folder: Entry) -> list[Entry]:
    return [each for each in folder.iterdir() if each.name != "__MACOSX"] if folder.is_dir() else []


def _locate(path: Path) -> tuple[Entry, Entry | None]:
    """The folder of region files, and level.dat if there is one."""
    if path.is_file() and path.suffix.lower() in (".dat", ".mca"):
        path = path.parent
    world: Entry = zipfile.Path(path) if path.is_file() else path
    if path.name == "region" and (path.parent / "level.dat").is_file():
        world = path.parent
    # An archive, or the folder that it was unpacked into, often has the world some folders down.
    while not _is_world(world):
        inside = [each for each in _entries(world) if each.is_dir()]
        worlds = list(filter(_is_world, inside)) or (inside if len(inside) == 1 else [])
        if len(worlds) > 1:
            raise MalmazeError(f"holds several worlds, such as {worlds[0].name}; give one of them")
        if not worlds:
            raise MalmazeError("holds no saved world; give the folder that has level.dat and region in it")
        world = worlds[0]
    if (world / "db").is_dir():
        raise MalmazeError(BEDROCK)
    folder = next(each for each in (world / name if name else world for name in _OVERWORLD) if _entries(each))
    if {each.name[-4:] for each in _entries(folder)} == {".mcr"}:
        raise MalmazeError("is from before Minecraft 1.2; open it once in a later version")
    return folder, world / "level.dat" if (world / "level.dat").exists() else None


def _is_world(folder: Entry) -> bool:
    names = [each.name for each in _entries(folder)]
    return "level.dat" in names or "region" in names or any(map(_REGION_NAME.fullmatch, names))
