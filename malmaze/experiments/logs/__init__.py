"""Rewards that other programs have logged."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Point = tuple[float, float, float]


class Log(NamedTuple):
    """One entry a mission."""

    name: str
    rewards: list[float]
    paths: Sequence[Sequence[Point]] = ()
    endings: Sequence[str] = ()
    folder: Path | None = None  # if `malmaze run` saved it
