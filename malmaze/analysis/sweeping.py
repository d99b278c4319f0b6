"""A sweep as users ask for it: over one maze or several, saved or not, new or resumed, and then ranked."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..agent.learners import LearnerClass
from ..experiments.files import write_json
from ..experiments.folders import claimed, created, discarded_unless, folder_name, locked
from ..experiments.manifests import FORMAT, MANIFEST, Manifest, SweepsManifest
from ..experiments.progress import resumable
from ..experiments.resuming import Agent, agent_name, pinned, require_same_code
from ..experiments.saved_levels import corrected_since, read_maze, save_subject
from ..experiments.sketch import Subject
from ..experiments.sweeps.entrants import usable_checksums
from ..experiments.sweeps.parts import PARTS, part_ids
from ..experiments.sweeps.running import Machines, complete_sweep, missing_parts
from ..missions.model.exact_solver import solve_exactly
from ..missions.model.maze import Maze
from .ranking import RANKING, Sweep, Sweeps, read_sweep, sweep_manifest
from .tables import save_ranking, save_table


class Planned(NamedTuple):
    maze: Maze
    manifest: Manifest


def start_sweep(
    planned: Sequence[Planned], agents: Mapping[str, Agent], out: Path | str | None, machines: Machines
) -> Sweep | Sweeps:
    if out is None:
        with TemporaryDirectory() as scratch:
            result = _start(planned, agents, Path(scratch), machines, is_kept=False)
        for each in (result, *(result.sweeps if isinstance(result, Sweeps) else ())):
            each.folder = None
        return result
    return _start(planned, agents, out, machines, is_kept=True)


def _start(
    planned: Sequence[Planned],
    agents: Mapping[str, Agent],
    out: Path | str,
    machines: Machines,
    is_kept: bool,
) -> Sweep | Sweeps:
    if len(planned) == 1:
        maze, manifest = planned[0]
        with (
            created(out, manifest, maze) as folder,
            resumable(folder if is_kept else None),
            discarded_unless(lambda: (folder / PARTS).exists(), folder, manifest),
        ):
            return _finish(folder, maze, manifest, agents, machines)
    names = [folder_name(f"{number}-{each.manifest.name}") for number, each in enumerate(planned, 1)]
    with claimed(out) as folder:
        # Every level is copied before any is trained on, so that resuming needs none of the originals.
        for name, (maze, manifest) in zip(names, planned, strict=True):
            with created(folder / name, manifest, maze):
                pass
        write_json(folder / MANIFEST, SweepsManifest(FORMAT, names))
        with resumable(folder if is_kept else None):
            sweeps = [
                _finish(folder / name, maze, manifest, agents, machines)
                for name, (maze, manifest) in zip(names, planned, strict=True)
            ]
            return _together(folder, sweeps)


def resume_sweeps(
    folder: Path, manifest: SweepsManifest, classes: Sequence[LearnerClass], machines: Machines
) -> Sweeps:
    if (folder / RANKING).exists() and all(_is_finished(folder / name) for name in manifest.sweeps):
        return Sweeps([read_sweep(folder / name) for name in manifest.sweeps], folder)
    with locked(folder), resumable(folder):
        return _together(folder, [_resume(folder / name, classes, machines) for name in manifest.sweeps])


def resume_sweep(folder: Path, classes: Sequence[LearnerClass], machines: Machines) -> Sweep:
    if _is_finished(folder):
        return read_sweep(folder)
    with locked(folder), resumable(folder):
        return _resume(folder, classes, machines)


def _is_finished(folder: Path) -> bool:
    return (folder / RANKING).exists() and not missing_parts(folder, sweep_manifest(folder)[1])


def _resume(folder: Path, classes: Sequence[LearnerClass], machines: Machines) -> Sweep:
    if _is_finished(folder):
        return read_sweep(folder)
    manifest, plan = sweep_manifest(folder)
    maze = read_maze(folder, manifest)
    if (optimum := solve_exactly(maze).optimum) != plan.optimum:
        raise corrected_since(folder, f"the optimum was {plan.optimum} and is {optimum}")
    missing, given = set(missing_parts(folder, plan)), {agent_name(each): each for each in classes}
    names = sorted({plan.settings[part.setting].agent for part in missing})
    agents: dict[str, Agent] = {name: given.get(name, name) for name in names}
    begun = {
        settings.agent
        for index, settings in enumerate(plan.settings)
        if not missing.issuperset(part_ids(plan, index))
    }
    require_same_code(manifest, usable_checksums(agents), begun)
    return _finish(folder, maze, manifest, agents, machines)


def _finish(
    folder: Path, maze: Maze, manifest: Manifest, agents: Mapping[str, Agent], machines: Machines
) -> Sweep:
    save_subject(folder, manifest, subject := Subject(maze.source, maze))
    complete_sweep(folder, maze, manifest, pinned(agents, manifest.learners), machines)
    save_ranking(folder, sweep := read_sweep(folder, subject))
    return sweep


def _together(folder: Path, sweeps: list[Sweep]) -> Sweeps:
    save_table(folder, result := Sweeps(sweeps, folder))
    save_ranking(folder, result)  # last, since it marks the folder as finished
    return result
