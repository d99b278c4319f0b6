"""Malmo's enumerations."""

from enum import IntEnum


class _Constant(IntEnum):
    """A number that prints as its name, as in the compiled module."""

    def __str__(self) -> str:
        return self.name

    def __format__(self, spec: str) -> str:
        return format(self.name, spec)


class MissionErrorCode(_Constant):
    MISSION_BAD_ROLE_REQUEST = 0
    MISSION_BAD_VIDEO_REQUEST = 1
    MISSION_ALREADY_RUNNING = 2
    MISSION_INSUFFICIENT_CLIENTS_AVAILABLE = 3
    MISSION_TRANSMISSION_ERROR = 4
    MISSION_SERVER_WARMING_UP = 5
    MISSION_SERVER_NOT_FOUND = 6
    MISSION_NO_COMMAND_PORT = 7
    MISSION_BAD_INSTALLATION = 8
    MISSION_CAN_NOT_KILL_BUSY_CLIENT = 9
    MISSION_CAN_NOT_KILL_IRREPLACEABLE_CLIENT = 10


class LoggingSeverityLevel(_Constant):
    LOG_OFF = 0
    LOG_ERRORS = 1
    LOG_WARNINGS = 2
    LOG_INFO = 3
    LOG_FINE = 4
    LOG_TRACE = 5
    LOG_ALL = 6


class LoggingComponent(_Constant):
    LOG_TCP = 1
    LOG_RECORDING = 2
    LOG_VIDEO = 4
    LOG_AGENTHOST = 8
    LOG_ALL_COMPONENTS = 31


class VideoPolicy(_Constant):
    LATEST_FRAME_ONLY = 0
    KEEP_ALL_FRAMES = 1


class RewardsPolicy(_Constant):
    LATEST_REWARD_ONLY = 0
    SUM_REWARDS = 1
    KEEP_ALL_REWARDS = 2


class ObservationsPolicy(_Constant):
    LATEST_OBSERVATION_ONLY = 0
    KEEP_ALL_OBSERVATIONS = 1


class FrameType(_Constant):
    VIDEO = 0
    DEPTH_MAP = 1
    LUMINANCE = 2
    COLOUR_MAP = 3


# By the word that stands in a producer's element and in the name of its port.
FRAME_TYPES = {
    "Video": FrameType.VIDEO,
    "Depth": FrameType.DEPTH_MAP,
    "Luminance": FrameType.LUMINANCE,
    "ColourMap": FrameType.COLOUR_MAP,
}
# Bytes a pixel. Video that is asked for with depth has one more.
CHANNELS = {FrameType.VIDEO: 3, FrameType.DEPTH_MAP: 4, FrameType.LUMINANCE: 1, FrameType.COLOUR_MAP: 3}
