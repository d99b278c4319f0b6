"""The one error that users are meant to read."""


class MalmazeError(Exception):
    """Something that the user can mend. The message names the place, the cause and the mend."""


def located(file: str, line: int | None, message: str) -> str:
    return f"{file}, line {line}: {message}" if line else f"{file}: {message}"
