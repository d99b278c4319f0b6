"""The options that several commands share, and how results are printed.

An option's value is handed on under the name of the keyword that the function in `api.py` takes.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import click
import msgspec

from ..missions.model.actions import KINDS

Command = Callable[..., None]

PATH = click.Path(path_type=Path, readable=False)  # whoever opens it says what is wrong with it
LEVELS = "level1 to level5, gridworld, a level file, a Malmo mission, a saved world or a schematic"
SIGHT = "Let the learner see the blocks within R columns."
SLIP = "The chance that a walk comes out as a jump."
MISTIME = "The chance that a leap falls one column short."

folder = click.argument("folder", metavar="DIR", type=PATH)
seed = click.option("--seed", metavar="N", default=0, help="The same seed gives the same result.")
slip = click.option("--slip", metavar="P", type=float, help=SLIP)
mistime = click.option("--mistime", metavar="P", type=float, help=MISTIME)
binding = click.option(
    "--binding", metavar="NAME", help="For --live: python (the default), or malmo for Malmo's own bindings."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of text.")
stand_in_world = click.option(
    "--world",
    metavar="PATH",
    type=PATH,
    help="The saved world for missions that ask for a saved or natural one.",
)

_CHANGES = (
    click.option("--actions", metavar="A,...", help=f"Any of {', '.join(KINDS)}."),
    click.option(
        "--cost",
        "costs",
        metavar="ACTION=X",
        multiple=True,
        help="What an action costs, such as leap2=10. May be repeated.",
    ),
    click.option(
        "--reward",
        "rewards",
        metavar="NAME=X",
        multiple=True,
        help="What goal, trap, zombie, death or a block pays, such as goal=300. May be repeated.",
    ),
    click.option("--start", metavar="X,Y,Z", help="The cell of the agent's feet, or X,Z for the surface."),
    click.option(
        "--goal", metavar="X,Y,Z", help="The goal's cell, or X,Z for the surface, or a block's name."
    ),
    click.option("--area", metavar="X1,Z1,X2,Z2", help="The columns that the agent may use."),
    click.option("--world", metavar="PATH", help="The saved world to use for a mission's own."),
)


def changes(command: Command) -> Command:
    """Add the options that change a maze, which every command with a LEVEL has."""
    for option in reversed(_CHANGES):
        command = option(command)
    return command


def print_json(record: object) -> None:
    print(json.dumps(msgspec.to_builtins(record)))


def is_watched() -> bool:
    """Whether someone would see a progress bar."""
    return sys.stderr.isatty()
