"""Why a mission did not start."""

from typing import NamedTuple

from .constants import MissionErrorCode


class MissionExceptionDetails(NamedTuple):
    message: str
    errorCode: MissionErrorCode


class MissionException(RuntimeError):
    __module__ = "malmaze.MalmoPython"  # as a traceback names it

    def __init__(self, message: str, code: MissionErrorCode = MissionErrorCode.MISSION_TRANSMISSION_ERROR):
        super().__init__(message)
        self.details = MissionExceptionDetails(message, code)
