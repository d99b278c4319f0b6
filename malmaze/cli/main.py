"""The malmaze command."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from ..missions.errors import MalmazeError
from .changes import with_change_flags
from .learning import resume, solve, sweep
from .mazes import export, generate, route, show
from .minecraft import check_live, serve, watch
from .play import play
from .review import plot, report
from .scripts import run as run_script

app = typer.Typer(
    help="Learn the best route through a Minecraft maze. Start with: malmaze solve level3",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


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


for _command in (
    solve,
    resume,
    route,
    show,
    export,
    generate,
    play,
    sweep,
    plot,
    report,
    serve,
    check_live,
    watch,
):
    app.command(short_help=_command.__doc__)(_explained(with_change_flags(_command)))
# What follows the script's name is the script's own, even if it looks like an option of ours.
app.command("run", short_help=run_script.__doc__, context_settings={"allow_interspersed_args": False})(
    _explained(run_script)
)


def run() -> None:
    try:
        sys.exit(app(prog_name="malmaze", standalone_mode=False))
    except typer.TyperException as error:
        print(
            f"malmaze: {error.format_message()}" if sys.argv[1:] else error.format_message(), file=sys.stderr
        )
        sys.exit(2)
