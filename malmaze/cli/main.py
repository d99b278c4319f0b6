"""The malmaze command."""

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from importlib import import_module
from typing import Any

import typer

from ..missions.errors import MalmazeError
from .changes import with_change_flags

_MODULES = {  # where each command's function is, in the order of the help
    "solve": "learning",
    "resume": "learning",
    "route": "mazes",
    "show": "mazes",
    "export": "mazes",
    "generate": "mazes",
    "play": "play",
    "sweep": "learning",
    "plot": "review",
    "report": "review",
    "serve": "minecraft",
    "check-live": "minecraft",
    "watch": "minecraft",
    "run": "scripts",
}


def _explained(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def explain(**arguments: Any) -> None:
        try:
            command(**arguments)
        except MalmazeError as error:
            sys.exit(f"malmaze: {error}")
        except KeyboardInterrupt as interrupt:
            print(f"malmaze: stopped. {interrupt}".rstrip(), file=sys.stderr)
            sys.exit(130)

    return explain


def _app_with(names: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        help="Learn the best route through a Minecraft maze. Start with: malmaze solve level3",
        callback=lambda: None,  # without one, Typer would not expect the name of a lone command
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for name in names:
        command = getattr(import_module(f".{_MODULES[name]}", __package__), name.replace("-", "_"))
        # What follows a script's name is the script's own, even if it looks like an option of ours.
        settings = {"allow_interspersed_args": name != "run"}
        register = app.command(name, short_help=command.__doc__, context_settings=settings)
        register(_explained(with_change_flags(command)))
    return app


def run() -> None:
    # Setting up a command takes time, and only the help or a mistyped name needs them all.
    chosen = [name for name in sys.argv[1:2] if name in _MODULES]
    app = _app_with(chosen or _MODULES)
    try:
        sys.exit(app(prog_name="malmaze", standalone_mode=False))
    except typer.TyperException as error:
        print(
            f"malmaze: {error.format_message()}" if sys.argv[1:] else error.format_message(), file=sys.stderr
        )
        sys.exit(2)
