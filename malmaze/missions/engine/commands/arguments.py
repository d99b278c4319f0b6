"""What all commands have in common."""

from collections.abc import Callable

from ..state import State

Command = Callable[[State, str], bool]  # takes the text after the verb, and tells whether it was handled
WORLD_EDGE = 30_000_000


class Rejected(Exception):
    """A command that Minecraft itself would not carry out. The message says why."""


def number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        raise Rejected(f"{text[:30]!r} is not a number") from None
    if not abs(value) <= WORLD_EDGE:
        raise Rejected(f"{text[:30]} is out of range")
    return value


def whole_number(text: str, least: int = -WORLD_EDGE, most: int = WORLD_EDGE) -> int:
    value = number(text)
    if "." in text or not least <= value <= most:
        raise Rejected(f"{text[:30]} is not a whole number from {least:,} to {most:,}")
    return int(value)
