"""What can be plotted: a training, a sweep, or another program's log."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from ..experiments.logs import Log
from ..experiments.logs.malmo_records import is_record, read_records
from ..experiments.logs.reward_files import read_reward_file
from ..experiments.manifests import MANIFEST, ScriptManifest, SweepsManifest, read_manifest
from ..experiments.results import Training
from ..experiments.run_files import read_training
from ..experiments.script_folders import read_script_folder
from ..missions.errors import MalmazeError
from .ranking import Sweep, Sweeps, read_sweep

Source = Training | Sweep | Log


def read_folder(folder: Path) -> Source | Sweeps:
    manifest = read_manifest(folder)
    if isinstance(manifest, ScriptManifest):
        return read_script_folder(folder, manifest)
    if isinstance(manifest, SweepsManifest):
        return Sweeps([read_sweep(folder / name) for name in manifest.sweeps], folder)
    return read_sweep(folder) if manifest.sweep else read_training(folder, manifest)


def open_sources(
    given: Iterable[str | PathLike[str] | Source | Sweeps], column: str | None
) -> list[Source | Sweeps]:
    """Records that are given one by one make one log, and so does a folder of them."""
    sources: list[Source | Sweeps] = []
    records = []
    for each in given:
        if not isinstance(each, str | PathLike):
            sources.append(each)
        elif (path := Path(each)).is_file() and is_record(path):
            records.append(path)
        elif path.is_file():
            sources.append(read_reward_file(path, column))
        elif not (path / MANIFEST).exists() and (inside := sorted(filter(is_record, path.glob("*")))):
            sources.append(read_records(inside)._replace(name=path.absolute().name))
        else:
            sources.append(read_folder(path))
    if records:
        sources.append(read_records(records))
    if not sources:
        raise MalmazeError("there is nothing to draw; give a run folder, a sweep folder or a file of rewards")
    return sources


def one_by_one(sources: Iterable[Source | Sweeps]) -> list[Source]:
    """A sweep over several mazes is drawn as the sweeps that it holds."""
    return [part for each in sources for part in (each.sweeps if isinstance(each, Sweeps) else [each])]
