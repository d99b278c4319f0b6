"""Rewards that other programs have logged."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from ..data_frames import data_frame

Point = tuple[float, float, float]


class Log(NamedTuple):
    """One entry a mission."""

    name: str
    rewards: list[float]
    paths: Sequence[Sequence[Point]] = ()
    endings: Sequence[str] = ()
    folder: Path | None = None  # if `malmaze run` saved it

    def to_pandas(self) -> Any:
        return data_frame(
            {"mission": number, "reward": reward, "ending": ending}
            for number, (reward, ending) in enumerate(zip_longest(self.rewards, self.endings), 1)
        )
