"""plot and report."""

from pathlib import Path
from typing import Annotated

import typer

from .. import api
from . import options as option

Column = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The heading, label or number of the reward's column in a log."),
]
_DEFAULT = "Default: a lone source's own folder, else a new one under runs/."


def plot(
    sources: option.Sources,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help=f"Where the pictures go. {_DEFAULT}")
    ] = None,
    column: Column = None,
    format: Annotated[str, typer.Option(metavar="png|svg|pdf", help="Animations are always GIFs.")] = "png",
) -> None:
    """Draw a training or a sweep, or overlay the reward curves of several."""
    print(*api.plot(*sources, out=out, column=column, format=format), sep="\n")


def report(
    sources: option.Sources,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help=f"A folder, or a name with .html. {_DEFAULT}")
    ] = None,
    column: Column = None,
) -> None:
    """Write one HTML page about trainings and sweeps, which works offline."""
    print(api.report(*sources, out=out, column=column))
