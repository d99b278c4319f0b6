"""Malmo's log. It holds what the script appends; the binding has nothing of its own to add."""

import sys
from datetime import datetime

from .constants import LoggingComponent, LoggingSeverityLevel

_file, _most_detail = "", LoggingSeverityLevel.LOG_OFF


def setLogging(file: str, level: LoggingSeverityLevel) -> None:
    """With no file name, the log is printed."""
    global _file, _most_detail
    _file, _most_detail = file, level


def setLoggingComponent(component: LoggingComponent, is_enabled: bool) -> None:
    """The components are parts of the compiled module, so there is nothing to switch."""


def appendToLog(level: LoggingSeverityLevel, message: str) -> None:
    if level > _most_detail:
        return
    line = f"{datetime.now():%Y-%b-%d %H:%M:%S.%f} {LoggingSeverityLevel(level).name[4:]} {message}\n"
    if _file:
        with open(_file, "a", encoding="utf-8") as stream:
            stream.write(line)
    else:
        sys.stdout.write(line)
