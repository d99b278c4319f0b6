"""What can be plotted: a training, a sweep, or a plain file of rewards."""

import re
from math import isfinite
from pathlib import Path
from typing import NamedTuple

from ..experiments.folders import explaining
from ..experiments.results import Training
from ..missions import limits
from ..missions.errors import MalmazeError, located
from .ranking import Sweep


class RewardFile(NamedTuple):
    name: str
    rewards: list[float]


Source = Training | Sweep | RewardFile


def read_reward_file(path: Path) -> RewardFile:
    """One reward a line, as Malmo scripts log them. The first line may be a heading such as "reward"."""
    try:
        with explaining(path), path.open("rb") as stream:
            content = stream.read(limits.FILE_BYTES + 1)
        lines = content.decode("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise MalmazeError(
            located(str(path), None, "not UTF-8 text; save it as plain text in UTF-8")
        ) from None
    limits.require_within(len(content), limits.FILE_BYTES, f"bytes or more in {path}", "plot a part of it")
    rows = [
        (number, text) for number, line in enumerate(lines, 1) if (text := line.strip().strip('",;').strip())
    ]
    rewards = []
    for index, (number, text) in enumerate(rows):
        try:
            rewards.append(float(text.replace("−", "-")))
            if not (isfinite(rewards[-1]) and abs(rewards[-1]) < 1e15):
                raise ValueError
        except ValueError:
            if index or not re.fullmatch(r"\D*(reward|return|score|total)\D*", text.lower()):
                cause = f"{text[:40]!r} is not a number; give one reward a line, with a point for decimals"
                raise MalmazeError(located(str(path), number, cause)) from None
    if not rewards:
        raise MalmazeError(located(str(path), None, "no rewards; give one number a line, or a run folder"))
    limits.require_within(len(rewards), limits.RUNS, f"rewards in {path}", "plot a part of it")
    return RewardFile(path.name, rewards)
