"""MalmoPython in pure Python. The names, odd as they look in Python, are Malmo's."""

from .agent_host import AgentHost
from .arguments import ArgumentParser
from .clients import ClientInfo, ClientInfoVector, ClientPool
from .constants import (
    FrameType,
    LoggingComponent,
    LoggingSeverityLevel,
    MissionErrorCode,
    ObservationsPolicy,
    RewardsPolicy,
    VideoPolicy,
)
from .errors import MissionException, MissionExceptionDetails
from .log import appendToLog, setLogging, setLoggingComponent
from .mission_spec import MissionSpec, StringVector
from .parameters import ParameterSet
from .records import MissionRecordSpec
from .world_state import (
    TimestampedReward,
    TimestampedRewardVector,
    TimestampedString,
    TimestampedStringVector,
    TimestampedVideoFrame,
    TimestampedVideoFrameVector,
    WorldState,
)

__all__ = [
    "AgentHost",
    "ArgumentParser",
    "ClientInfo",
    "ClientInfoVector",
    "ClientPool",
    "FrameType",
    "LoggingComponent",
    "LoggingSeverityLevel",
    "MissionErrorCode",
    "MissionException",
    "MissionExceptionDetails",
    "MissionRecordSpec",
    "MissionSpec",
    "ObservationsPolicy",
    "ParameterSet",
    "RewardsPolicy",
    "StringVector",
    "TimestampedReward",
    "TimestampedRewardVector",
    "TimestampedString",
    "TimestampedStringVector",
    "TimestampedVideoFrame",
    "TimestampedVideoFrameVector",
    "VideoPolicy",
    "WorldState",
    "appendToLog",
    "setLogging",
    "setLoggingComponent",
]
