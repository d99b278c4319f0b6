"""A saved world as the background of Voxels. A chunk is read when one of its blocks is first asked for."""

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
from .chunks import REGION_SIDE, chunk_data, heights_in, may_hold, sections_in, sectors_in
from .level_data import LevelData, flat_layers_in, heights_of, read_level_data
from .locating import WorldFiles, find_files, read_entry


class Regions:
    """Chunks that were never generated are walls, or with `extend_flat` the layers of a flat world."""

    area = None  # a world has no edge

    def __init__(self, path: Path, extend_flat: bool) -> None:
        self._arguments = path.absolute(), extend_flat
        with nbt.reading(path):
            files = find_files(path.absolute())
        self._folder, self._files = files.region_folder, files.regions
        self._region = lru_cache(limits.SEARCHED_REGIONS)(self._read_region)
        self._chunks: dict[Place, dict[int, Numbers] | None] = {}
        self.level = _read_level(files)
        self.heights = self._find_heights()
        self._flat = None
        if extend_flat and self.level.layers is not None:
            self._flat = FlatLayers(self.level.layers, self.heights.start, self.heights.stop)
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
        regions = self._regions_around(near) if near else sorted(self._files)
        return [chunk for region in regions for chunk in self._region(region)[1]]

    def sections_naming(self, names: Iterable[str], x: int, z: int) -> dict[int, Numbers]:
        """A chunk's sections by height, or none if it plainly lacks these blocks. They are not kept."""
        return self._read_sections(x, z, names) or {}

    def _regions_around(self, column: Place) -> list[Place]:
        """The nearest first."""
        middle = [edge / (REGION_SIDE * SIDE) - 0.5 for edge in column]
        return sorted(sorted(self._files), key=lambda each: dist(each, middle))[: limits.SEARCHED_REGIONS]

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

    def _find_heights(self) -> range:
        """A data pack can make a world higher or deeper, and level.dat may be missing, so a chunk tells."""
        spawn = self.level.spawn[::2] if self.level.spawn else (0, 0)
        middle = spawn[0] // SIDE, spawn[1] // SIDE
        for region in self._regions_around(spawn):
            with suppress(MalmazeError):  # damage is told if the maze needs that part
                for x, z in sorted(self._region(region)[1], key=lambda chunk: dist(chunk, middle)):
                    with suppress(MalmazeError), self._opened_chunk(region, x, z) as data:
                        chunk = nbt.parse(data)
                        usual = max(self.level.heights, heights_of(chunk), key=len)
                        bottoms = [usual.start, usual.stop - SIDE, *heights_in(chunk)]
                        return range(min(bottoms), max(bottoms) + SIDE)
        return self.level.heights


def _read_level(files: WorldFiles) -> LevelData:
    level = LevelData()
    if files.level:
        data = read_entry(files.level)
        with nbt.reading(files.level):
            level = read_level_data(nbt.parse_file(data))
    if files.generator_settings:
        data = read_entry(files.generator_settings)
        with nbt.reading(files.generator_settings):
            level = level._replace(layers=flat_layers_in(nbt.parse_file(data)["data"], level.heights))
    return level
