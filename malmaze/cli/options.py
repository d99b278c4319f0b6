"""The arguments that several commands share, and how results are printed."""

import json
import sys
from pathlib import Path
from typing import Annotated

import msgspec
import typer

SIGHT = "Let the learner see the blocks within R columns."
SLIP = "The chance that a walk comes out as a jump."
MISTIME = "The chance that a leap falls one column short."

Level = Annotated[
    str,
    typer.Argument(
        metavar="LEVEL",
        help="level1 to level5, gridworld, a level file, a Malmo mission, a saved world or a schematic.",
    ),
]
Folder = Annotated[
    Path, typer.Argument(metavar="DIR", help="A folder that solve or sweep has made.", readable=False)
]
Sources = Annotated[
    list[Path],
    typer.Argument(
        metavar="DIR...", help="Saved folders, logs of rewards or Malmo's .tgz records.", readable=False
    ),
]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")]
Runs = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="Runs to play. Default: explorer stops by itself; others play 150, or more in a large maze.",
    ),
]
Sight = Annotated[int, typer.Option(metavar="R", help=SIGHT)]
Slip = Annotated[float | None, typer.Option(metavar="P", help=SLIP)]
Mistime = Annotated[float | None, typer.Option(metavar="P", help=MISTIME)]
Live = Annotated[
    str | None,
    typer.Option(metavar="HOST:PORT", help="A Minecraft client with Malmo, such as 127.0.0.1:10000."),
]
Binding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="For --live: python (the default), or malmo for MalmoPython."),
]
TickMs = Annotated[
    int | None,
    typer.Option(metavar="MS", help="For --live: the length of the game's tick. Minecraft's own is 50."),
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A new folder to save in. Default: one under runs/.", readable=False),
]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Cores to use. Default: all.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of text.")]


def print_json(record: object) -> None:
    print(json.dumps(msgspec.to_builtins(record)))


def is_watched() -> bool:
    return sys.stderr.isatty()
