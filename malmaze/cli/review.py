"""plot and report."""

from pathlib import Path

import click

from .. import api
from . import options

_SOURCES = (
    "Each SOURCE is a folder that solve, sweep or run has saved, a log of rewards, or Malmo's .tgz records."
)
_DEFAULT = "Default: a lone source's own folder, else a new one under runs/."

_sources = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=options.PATH)
_column = click.option(
    "--column", metavar="NAME", help="The heading, label or number of the reward's column in a log."
)


@click.command(epilog=_SOURCES)
@_sources
@click.option("--out", metavar="DIR", type=options.PATH, help=f"Where the pictures go. {_DEFAULT}")
@_column
@click.option("--format", metavar="png|svg|pdf", default="png", help="Animations are always GIFs.")
def plot(sources: tuple[Path, ...], out: Path | None, column: str | None, format: str) -> None:
    """Draw results as pictures, or compare their reward curves."""
    print(*api.plot(*sources, out=out, column=column, format=format), sep="\n")


@click.command(epilog=_SOURCES)
@_sources
@click.option("--out", metavar="PATH", type=options.PATH, help=f"A folder, or a name with .html. {_DEFAULT}")
@_column
def report(sources: tuple[Path, ...], out: Path | None, column: str | None) -> None:
    """Write one HTML page about results, which works offline."""
    print(api.report(*sources, out=out, column=column))
