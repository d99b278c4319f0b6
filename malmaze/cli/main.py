"""The malmaze command: it finds the subcommand, and turns a mistake into one short message."""

import sys
from importlib import import_module

import click

from ..missions.errors import MalmazeError

_SECTIONS = {  # of the help: each command, and the module that holds its function
    "Learn": {"solve": "learning", "sweep": "learning", "resume": "learning"},
    "Look at results": {"report": "review", "plot": "review"},
    "Mazes": {"show": "mazes", "route": "mazes", "play": "play", "generate": "mazes", "export": "mazes"},
    "Malmo and Minecraft": {
        "run": "scripts",
        "serve": "minecraft",
        "watch": "minecraft",
        "check-live": "minecraft",
    },
}
_MODULES = {name: module for section in _SECTIONS.values() for name, module in section.items()}
_INTERRUPTED = 130  # the exit status by which shells know Ctrl-C


class _Commands(click.Group):
    """Imports a command only when it is asked for, so that each starts at once."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _MODULES:
            from difflib import get_close_matches

            close = get_close_matches(cmd_name, _MODULES, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else "malmaze --help lists them."
            ctx.fail(f"No such command {cmd_name!r}. {hint}")
        module = import_module(f".{_MODULES[cmd_name]}", __package__)
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [
                        (name.ljust(width), self.get_command(ctx, name).get_short_help_str(100))
                        for name in names
                    ]
                )

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except KeyboardInterrupt as interrupt:  # Click would drop its text, which says how to go on
            print(f"malmaze: stopped. {interrupt}".rstrip(), file=sys.stderr)
            sys.exit(_INTERRUPTED)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110, "show_default": True},
)
@click.version_option(package_name="malmaze", message="malmaze %(version)s")
def _malmaze() -> None:
    """Learn the best route through a Minecraft maze. Start with: malmaze solve level3"""


def run() -> None:
    try:
        sys.exit(_malmaze.main(prog_name="malmaze", standalone_mode=False))
    except MalmazeError as error:
        sys.exit(f"malmaze: {error}")
    except click.ClickException as error:
        # With no arguments at all, the message is the help.
        prefix = "malmaze: " if sys.argv[1:] else ""
        print(prefix + error.format_message(), file=sys.stderr)
        sys.exit(error.exit_code)
