"""How numbers, facts and commands are written. What a console prints is ASCII."""

import os
import shlex
import subprocess
from collections.abc import Mapping
from textwrap import fill

from ..agent.settings import Value
from ..experiments.sketch import Sketch, printable

RATES = ("epsilon", "alpha", "gamma")
SYMBOLS = "εαγ"  # for pictures and pages


def number(value: float) -> str:
    return f"{round(value, 3) + 0.0:,.10g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def shell(*words: object) -> str:
    spelt = list(map(str, words))
    return subprocess.list2cmdline(spelt) if os.name == "nt" else shlex.join(spelt)


def chances(maze: Sketch) -> list[str]:
    return [f"{name} {p:g}" for name, p in (("slip", maze.slip), ("mistime", maze.mistime)) if p]


def setting_words(settings: Mapping[str, Value]) -> list[str]:
    return [f"{name} {value_text(value)}" for name, value in settings.items()]


def value_text(value: Value) -> str:
    """With every digit, so that no two settings look alike."""
    return str(value).removesuffix(".0") if isinstance(value, float) else printable(str(value))


def reward_text(maze: Sketch, reward: float) -> str:
    return number(reward) + " expected" * maze.has_chance


def fact_table(facts: dict[str, str]) -> str:
    # Paths and commands stay on one line, so that they can be copied.
    return "\n".join(
        f"{name:10}{text}"
        if name in ("Saved in", "Next")
        else fill(text, 100, initial_indent=f"{name:10}", subsequent_indent=" " * 10, break_on_hyphens=False)
        for name, text in facts.items()
    )


def as_note(text: str) -> str:
    return f"Note: {text}"
