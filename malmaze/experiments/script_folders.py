"""The folder that `malmaze run --out` saves: each mission's reward and path, as it ends."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from math import isfinite
from pathlib import Path

from ..missions.errors import MalmazeError
from .files import appending, read_rows, spreadsheet_text, write_json
from .folders import claimed, whole_files
from .logs import Log, Point
from .manifests import FORMAT, MANIFEST, ScriptManifest, read_manifest
from .sketch import printable

MISSIONS, PATHS = "missions.csv", "paths.csv"
Save = Callable[[float, str, Sequence[Point]], None]


@contextmanager
def script_log(out: Path, script: str, seed: int | None = None) -> Iterator[Save]:
    """A function to call with each mission's reward, ending and path. It leaves nothing in a buffer."""
    numbers = count(1)

    def save(reward: float, ending: str, path: Sequence[Point]) -> None:
        number = next(numbers)
        # The path comes first, so a kill leaves no mission without one.
        add_points("".join(f"{number},{x},{y},{z}\n" for x, y, z in path))
        words = spreadsheet_text(printable(" ".join(ending.split())))
        csv.writer(line := io.StringIO(), lineterminator="\n").writerow((number, reward, words))
        add_mission(line.getvalue())

    # The script may change the working directory.
    with (
        claimed(out.absolute(), _holds_no_mission) as folder,
        appending(folder / PATHS, "mission,x,y,z") as add_points,
        appending(folder / MISSIONS, "mission,reward,ending") as add_mission,
    ):
        write_json(folder / MANIFEST, ScriptManifest(FORMAT, printable(script), seed))
        yield save


def _holds_no_mission(folder: Path) -> bool:
    """A script's first tries often fail before a mission has ended. The next may have the same folder."""
    names = whole_files(folder)
    if names != {MANIFEST, MISSIONS, PATHS}:
        return not names
    try:
        is_a_scripts = isinstance(read_manifest(folder), ScriptManifest)
        return is_a_scripts and not any(read_rows(folder / name, tuple) for name in (MISSIONS, PATHS))
    except MalmazeError:
        return False


def read_script_folder(folder: Path, manifest: ScriptManifest) -> Log:
    def mission(fields: list[str]) -> tuple[float, str]:
        _, reward, *ending = fields
        if not isfinite(float(reward)):
            raise ValueError("its reward is no number")
        return float(reward), "".join(next(csv.reader([",".join(ending)]), []))

    def point(fields: list[str]) -> tuple[int, Point]:
        number, x, y, z = fields
        if not all(isfinite(float(each)) for each in (x, y, z)):
            raise ValueError("its position is no number")
        return int(number), (float(x), float(y), float(z))

    missions = read_rows(folder / MISSIONS, mission, whole_lines_only=True)
    paths: list[list[Point]] = [[] for _ in missions]
    for number, place in read_rows(folder / PATHS, point, whole_lines_only=True):
        if 1 <= number <= len(paths):
            paths[number - 1].append(place)
    rewards, endings = [reward for reward, _ in missions], [ending for _, ending in missions]
    return Log(Path(manifest.script).name, rewards, paths, endings, folder)
