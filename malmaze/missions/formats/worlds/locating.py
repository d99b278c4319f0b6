"""Finding the files of a saved world, in a folder or in a zip."""

import re
import zipfile
from pathlib import Path
from typing import NamedTuple

from ... import limits
from ...errors import MalmazeError
from ...world.area import Place
from . import nbt

Entry = Path | zipfile.Path
BEDROCK = (
    "this is from Minecraft's Bedrock edition, and only Java worlds are read; convert it, as with Chunker"
)
_REGION_NAME = re.compile(r"r\.(-?\d{1,7})\.(-?\d{1,7})\.mca")
_OF_A_WORLD = re.compile(r"\.(mca|mcc|mcr|dat)$|\bdb\b")
_OVERWORLD = ("dimensions/minecraft/overworld/region", "region")  # from 26.1, and before it
_GENERATOR_SETTINGS = "data/minecraft/world_gen_settings.dat"  # from 26.1; before, level.dat held them
_READABLE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_ENCRYPTED = 1  # a flag of a file in a zip


class WorldFiles(NamedTuple):
    region_folder: Entry
    regions: dict[Place, Entry]
    level: Entry | None
    generator_settings: Entry | None


def read_entry(entry: Entry) -> bytes:
    with nbt.reading(entry), entry.open("rb") as file:
        data: bytes = file.read(limits.NBT_BYTES + 1)
        nbt.require_small(len(data))
        return data


def world_folder(path: Path) -> Path:
    """The folder or zip that is meant by a path, which may be that of a part of the world."""
    if path.is_file() and path.suffix.lower() in (".dat", ".mca"):
        path = path.parent
    above = (path.parents[name.count("/")] for name in _OVERWORLD if path.match(f"*/{name}"))
    return next((folder for folder in above if (folder / "level.dat").is_file()), path)


def find_files(path: Path) -> WorldFiles:
    path = world_folder(path)
    world = _world_within(_opened_zip(path) if path.is_file() else path)
    if (world / "db").is_dir():
        raise MalmazeError(BEDROCK)
    folder = next((world / name for name in _OVERWORLD if _entries(world / name)), world)
    entries = _entries(folder)
    if all(each.name.endswith(".mcr") for each in entries):
        raise MalmazeError("is from before Minecraft 1.2; open it once in a later version")
    names = ((_REGION_NAME.fullmatch(each.name), each) for each in entries)
    regions = {(int(name[1]), int(name[2])): each for name, each in names if name}
    return WorldFiles(folder, regions, _if_there(world / "level.dat"), _if_there(world / _GENERATOR_SETTINGS))


def _opened_zip(path: Path) -> zipfile.Path:
    archive = zipfile.ZipFile(path)
    # To list a folder in a zip takes a look at all its files, so those of no interest are dropped.
    archive.filelist = [each for each in archive.filelist if _OF_A_WORLD.search(each.filename)]
    for member in archive.filelist:
        if member.flag_bits & _ENCRYPTED or member.compress_type not in _READABLE_METHODS:
            raise MalmazeError("has a password, or is packed in a way that Python cannot read; unzip it")
        member.filename = member.filename.replace("\\", "/")  # Windows PowerShell writes backslashes
        archive.NameToInfo[member.filename] = member
    return zipfile.Path(archive)


def _world_within(folder: Entry) -> Entry:
    """A zip, or the folder that it was unpacked into, often has the world some folders down."""
    while not _is_world(folder):
        inside = [each for each in _entries(folder) if each.is_dir()]
        worlds = inside if len(inside) == 1 else list(filter(_is_world, inside))
        if len(worlds) > 1:
            raise MalmazeError(f"holds several worlds, such as {worlds[0].name}; give one of them")
        if not worlds:
            raise MalmazeError("holds no saved world; give the folder that has level.dat and region in it")
        folder = worlds[0]
    return folder


def _is_world(folder: Entry) -> bool:
    names = [each.name for each in _entries(folder)]
    return "level.dat" in names or "region" in names or any(map(_REGION_NAME.fullmatch, names))


def _entries(folder: Entry) -> list[Entry]:
    return [each for each in folder.iterdir() if each.name != "__MACOSX"] if folder.is_dir() else []


def _if_there(entry: Entry) -> Entry | None:
    return entry if entry.exists() else None
