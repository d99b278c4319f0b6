"""The command that gives a result again."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ..agent.catalogue import entry_of
from ..agent.settings import Settings, Value
from ..experiments.manifests import SECTION, level_copy_name
from ..experiments.sketch import Sketch, Subject
from ..missions.formats.changes import flags_of
from ..missions.formats.loading import BUILT_INS
from .wording import RATES, shell


def command_for(
    subject: Subject,
    settings: Sequence[Settings],
    folder: Path | None,
    seeds: int | None = None,
    time_limit: float | None = None,
) -> str:
    maze, first = subject.sketch, settings[0]
    level = _level(subject, folder)
    words: list[object] = ["malmaze", "solve" if seeds is None else "sweep", level]
    words += ["--agent", ",".join(dict.fromkeys(each.agent for each in settings))]
    relevant = [each for each in settings if each.has_rates] or [first]
    usual = maze.defaults_for(relevant[0].agent)
    for name in ("runs", "seed", "sight", *RATES):
        if name in RATES and any(name in dict(each.extra) for each in settings):
            continue  # it is given by --set
        values = list(dict.fromkeys(getattr(each, name) for each in relevant))
        if values != [getattr(usual, name)] or _matters_even_if_usual(name, maze, settings):
            words += [f"--{name}", ",".join(map(str, values))]
    given: dict[str, dict[Value, None]] = {}
    for name, value in (pair for each in settings for pair in each.extra):
        given.setdefault(name, {})[value] = None
    for name, listed in given.items():
        words += ["--set", f"{name}={','.join(map(str, listed))}"]
    words += ["--from", first.start_from] if first.start_from else []
    words += ["--seeds", seeds] if seeds else []
    words += ["--time-limit", time_limit] if time_limit else []
    words += ["--slip", maze.slip, "--mistime", maze.mistime] if maze.chance_was_changed else []
    changes = maze.changes
    if folder and (folder / SECTION).exists():  # the world may be gone, or built on since
        changes = replace(changes, world=str(folder.absolute() / SECTION) if subject.source else None)
    return shell(*words, *flags_of(changes))


def _matters_even_if_usual(name: str, maze: Sketch, settings: Sequence[Settings]) -> bool:
    first = settings[0]
    if name == "runs":  # without it, the explorer would stop by itself
        return any(entry_of(each.agent).stops_by_itself and each.runs for each in settings)
    if name == "epsilon" and maze.random_start:  # naming it turns off the gridworld's decay
        return first.epsilon_decay == 1
    # With --from, a rate that is left out would be the saved training's.
    return name in RATES and first.has_rates and bool(first.start_from)


def unsaved_level(subject: Subject, folder: Path | None) -> tuple[str, bytes] | None:
    """The name and content of the file that the command needs, if no folder holds it."""
    if folder or _is_built_in(subject) or not subject.source:
        return None
    return _level(subject, folder), subject.source


def _level(subject: Subject, folder: Path | None) -> str:
    """The saved copy, since the user's own file may be edited, moved or gone. It works from any folder."""
    if _is_built_in(subject) or not (folder or subject.source):
        return subject.sketch.file
    copy = level_copy_name(subject.source, subject.sketch.file)
    return str(folder.absolute() / copy) if folder else copy


def _is_built_in(subject: Subject) -> bool:
    built_in = BUILT_INS.get(subject.sketch.file)
    return built_in is not None and built_in.read_bytes().split() == subject.source.split()
