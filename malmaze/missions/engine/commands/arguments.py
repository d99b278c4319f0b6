"""What all commands have in common."""

import re
from collections.abc import Callable

from ... import limits
from ..state import State

Command = Callable[[State, str], bool]  # takes the text after the verb, and tells whether it was handled
# As Java reads it: spaces around it and a last f or d will do, but not Python's 1_000, inf or other digits.
_NUMBER = re.compile(r"\s*([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)[fd]?\s*", re.ASCII | re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"[-+]?\d{1,10}", re.ASCII)


class Rejected(Exception):
    """A command that Minecraft itself would not carry out. The message says why."""


def any_number(text: str) -> float:
    if not (found := _NUMBER.fullmatch(text)):
        raise Rejected(f"{text[:30]!r} is not a number")
    return float(found[1])


def number(text: str) -> float:
    """One that can be a coordinate."""
    value = any_number(text)
    if abs(value) > limits.COORDINATE:
        raise Rejected(f"{text[:30]} is out of range")
    return value


def whole_number(text: str, least: int = -limits.COORDINATE, most: int = limits.COORDINATE) -> int:
    if not (_WHOLE_NUMBER.fullmatch(text) and least <= int(text) <= most):
        raise Rejected(f"{text[:30]} is not a whole number from {least:,} to {most:,}")
    return int(text)


def is_pressed(text: str) -> bool:
    """Of a key, for which Malmo compares the text itself."""
    if text not in ("0", "1"):
        raise Rejected("Malmo takes just 1 or 0 here, with no decimal point and no space after it")
    return text == "1"
