"""The command that gives a result again."""

from collections.abc import Sequence
from pathlib import Path

from ..agent.settings import Settings
from ..experiments.folders import level_copy_name
from ..experiments.sketch import Subject
from ..missions.formats.loading import TEXT
from .wording import RATES, shell


def command_for(
    subject: Subject,
    settings: Sequence[Settings],
    folder: Path | None,
    seeds: int | None = None,
    time_limit: float | None = None,
) -> str:
    maze, first = subject.sketch, settings[0]
    level = folder / level_copy_name(subject.source, maze.file) if folder and maze.file == TEXT else maze.file
    words: list[object] = ["malmaze", "solve" if seeds is None else "sweep", level]
    words += ["--agent", ",".join(dict.fromkeys(each.agent for each in settings))]
    relevant = [each for each in settings if each.has_rates] or [first]
    usual = maze.defaults_for(relevant[0].agent)
    for name in ("runs", "seed", "sight", *RATES):
        values = list(dict.fromkeys(getattr(each, name) for each in relevant))
        # Naming epsilon turns off the gridworld's schedule, even with its starting value.
        is_named = name == "epsilon" and maze.random_start and first.epsilon_decay == 1
        is_named |= name == "runs" and any(each.agent == "explorer" and each.runs for each in settings)
        if is_named or values != [getattr(usual, name)]:
            words += [f"--{name}", ",".join(map(str, values))]
    words += ["--seeds", seeds] if seeds else []
    words += ["--time-limit", time_limit] if time_limit else []
    words += ["--slip", maze.slip, "--mistime", maze.mistime] if maze.chance_was_changed else []
    return shell(*words)
