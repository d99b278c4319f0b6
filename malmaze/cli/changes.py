"""The flags that change a maze, which every command with a LEVEL has."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

import typer

from ..missions.model.actions import KINDS


def _flag(name: str, metavar: str, text: str) -> Any:
    return typer.Option(f"--{name}", metavar=metavar, help=text)


_FLAGS = {  # by the keyword of the API
    "actions": Annotated[
        str | None,
        _flag("actions", "A,...", f"Any of {', '.join(KINDS)}."),
    ],
    "costs": Annotated[list[str] | None, _flag("cost", "ACTION=X", "Such as leap2=10. May be repeated.")],
    "rewards": Annotated[
        list[str] | None,
        _flag("reward", "NAME=X", "For goal, trap, zombie, death or a block's name. May be repeated."),
    ],
    "start": Annotated[str | None, _flag("start", "X,Y,Z", "The cell of the feet, or X,Z for the surface.")],
    "goal": Annotated[str | None, _flag("goal", "X,Y,Z", "The same, or a block's name.")],
    "area": Annotated[str | None, _flag("area", "X1,Z1,X2,Z2", "The section that the agent may use.")],
    "world": Annotated[str | None, _flag("world", "PATH", "The saved world to use for a mission's own.")],
}


def with_change_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the flags in place of a command's `changes`, and gather their values into that."""
    parameters = dict(signature(command).parameters)
    if parameters.pop("changes", None) is None:
        return command
    for name, annotation in _FLAGS.items():
        parameters[name] = Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)

    @wraps(command)
    def gather(**arguments: Any) -> None:
        changes = {name: arguments.pop(name) for name in _FLAGS}
        command(**arguments, changes=changes)

    gather.__signature__ = signature(command).replace(parameters=list(parameters.values()))  # type: ignore[attr-defined]
    gather.__annotations__ = {name: each.annotation for name, each in parameters.items()}
    return gather
