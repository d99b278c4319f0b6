"""What the engine says when it is asked for something that it does not simulate."""

from ..errors import MalmazeError, located


class NotSimulated(MalmazeError):
    """Minecraft would do something here that bears on the result, and the engine cannot."""


def not_simulated(what: str, file: str, line: int | None = None) -> NotSimulated:
    way_out = "leave it out, or play in Minecraft with --live"
    return NotSimulated(located(file, line, f"{what} is not simulated; {way_out}"))
