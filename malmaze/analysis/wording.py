"""How numbers, facts and commands are written. What a console prints is ASCII."""

import os
import shlex
import subprocess
from collections.abc import Mapping
from textwrap import fill

from ..agent.settings import Value
from ..experiments.sketch import Sketch, printable

RATES = ("epsilon", "alpha", "gamma")
SAME_REWARD = 1e-4  # rewards that differ by less are called equal
_LINE, _NAME = 100, 10  # columns of a printed fact, and of its name
SYMBOLS = "εαγ"  # for pictures and pages


def number(value: float) -> str:
    return f"{round(value, 3) + 0.0:,.10g}"  # adding zero turns -0 into 0


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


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
    return f"{number(reward)} expected" if maze.has_chance else number(reward)


def fact_table(facts: dict[str, str]) -> str:
    lines = []
    for name, text in facts.items():
        heading = name.ljust(_NAME)
        if name in ("Saved in", "Next"):  # paths and commands stay on one line, so that they can be copied
            lines.append(heading + text)
        else:
            indent = " " * _NAME
            lines.append(
                fill(text, _LINE, initial_indent=heading, subsequent_indent=indent, break_on_hyphens=False)
            )
    return "\n".join(lines)


def as_note(text: str) -> str:
    return f"Note: {text}"
