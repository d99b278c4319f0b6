"""What a script is told of a mission. Times and pixels are worked out only if it asks for them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from .constants import FrameType

Rewards = dict[int, float]  # by dimension
_EPOCH = datetime(1970, 1, 1)
_FRAME_WORDS = ("video", "depth", "luminance", "colourmap")


@dataclass
class _Timestamped:
    _nanoseconds: int

    @property
    def timestamp(self) -> datetime:
        """In UTC, with no time zone, as Malmo gives it."""
        return _EPOCH + timedelta(microseconds=self._nanoseconds // 1000)

    def _heading(self) -> str:
        return f"{type(self).__name__}: {self.timestamp:%Y-%b-%d %H:%M:%S.%f}"


@dataclass
class TimestampedString(_Timestamped):
    text: str

    def __str__(self) -> str:
        return f"{self._heading()}, {self.text}"


@dataclass
class TimestampedReward(_Timestamped):
    _values: Rewards

    def hasValueOnDimension(self, dimension: int) -> bool:
        return dimension in self._values

    def getValueOnDimension(self, dimension: int) -> float:
        if dimension not in self._values:
            raise RuntimeError(f"this reward has no value on dimension {dimension}; ask hasValueOnDimension")
        return float(self._values[dimension])

    def getValue(self) -> float:
        return self.getValueOnDimension(0)

    def __str__(self) -> str:
        return f"{self._heading()}, {spell_rewards(self._values, ', ')}"


@dataclass
class TimestampedVideoFrame(_Timestamped):
    frametype: FrameType
    width: int
    height: int
    channels: int
    xPos: float
    yPos: float
    zPos: float
    yaw: float
    pitch: float
    _draw: Callable[[], bytearray] = field(repr=False)

    @cached_property
    def pixels(self) -> bytearray:
        """The top row first."""
        return self._draw()

    def __str__(self) -> str:
        size = f"{self.width} x {self.height} x {self.channels}"
        pose = f"{self.xPos:g},{self.yPos:g},{self.zPos:g} - yaw:{self.yaw:g}, pitch:{self.pitch:g}"
        return f"{self._heading()}, type {_FRAME_WORDS[self.frametype]}, {size}, ({pose})"


TimestampedStringVector = list[TimestampedString]
TimestampedRewardVector = list[TimestampedReward]
TimestampedVideoFrameVector = list[TimestampedVideoFrame]


@dataclass(slots=True)
class WorldState:
    has_mission_begun: bool = False
    is_mission_running: bool = False
    number_of_observations_since_last_state: int = 0
    number_of_rewards_since_last_state: int = 0
    number_of_video_frames_since_last_state: int = 0
    observations: TimestampedStringVector = field(default_factory=list)
    rewards: TimestampedRewardVector = field(default_factory=list)
    video_frames: TimestampedVideoFrameVector = field(default_factory=list)
    mission_control_messages: TimestampedStringVector = field(default_factory=list)
    errors: TimestampedStringVector = field(default_factory=list)

    def __str__(self) -> str:
        phase = "running" if self.is_mission_running else "ended" if self.has_mission_begun else "not running"
        return (
            f"WorldState ({phase}): {self.number_of_observations_since_last_state} obs, "
            f"{self.number_of_rewards_since_last_state} rewards, "
            f"{self.number_of_video_frames_since_last_state} frames since last state."
        )


def spell_rewards(rewards: Rewards, separator: str = ",") -> str:
    return separator.join(f"{dimension}:{value:g}" for dimension, value in sorted(rewards.items()))
