"""route, show, export and generate."""

from typing import Any

import click
from msgspec.structs import asdict

from .. import api
from ..analysis.summaries import maze_text
from ..missions import limits
from ..missions.errors import MalmazeError
from ..missions.formats.changes import changes_from
from ..missions.formats.loading import read
from ..missions.model.checks import find_problems
from ..missions.model.exact_solver import solve_exactly
from ..missions.model.top_view import top_view
from . import options


@click.command(epilog=f"LEVEL is {options.LEVELS}.")
@click.argument("level")
@options.slip
@options.mistime
@options.as_json
@options.changes
def route(as_json: bool, **keywords: Any) -> None:
    """Print the exact best route, with no learning."""
    found = api.route(**keywords)
    if as_json:
        options.print_json({name: value for name, value in asdict(found).items() if name != "subject"})
    else:
        print(api.describe(found))


@click.command(epilog=f"LEVEL is {options.LEVELS}.")
@click.argument("level")
@options.slip
@options.mistime
@options.as_json
@options.changes
def show(level: str, slip: float | None, mistime: float | None, as_json: bool, **changes: Any) -> None:
    """Print a maze, its rules and its optimum.

    If it cannot be solved, draw it all the same and say what is wrong with it.
    """
    maze = read(level, slip, mistime, changes_from(**changes))
    problems = find_problems(maze)
    if not as_json:
        print(maze_text(maze, is_sound=not problems))
    elif not problems:
        (optimum, note), view = solve_exactly(maze), top_view(maze)
        options.print_json(
            {
                "level": maze.name,
                "map": view.rows,
                "corner": view.area[:2],
                "start": None if maze.random_start else maze.starts[0],
                "goals": sorted(maze.world.goal_places),
                "actions": maze.action_names,
                "costs": {action.kind: maze.costs[action.kind] for action in maze.actions},
                "max_steps": maze.max_steps,
                "slip": maze.slip,
                "mistime": maze.mistime,
                "zombies": maze.waypoints,
                "optimum": optimum,
                "notes": [*maze.notes, *([note] if note else [])],
            }
        )
    if problems:
        raise MalmazeError("\n".join(problems))


@click.command(epilog=f"LEVEL is {options.LEVELS}.")
@click.argument("level")
@options.slip
@options.mistime
@options.changes
def export(**keywords: Any) -> None:
    """Print a maze as Malmo mission XML."""
    print(api.export(**keywords), end="")


@click.command()
@click.option(
    "--size", metavar="N", type=int, required=True, help=f"Tiles a side, from 3 to {limits.GENERATED_SIDE}."
)
@click.option(
    "--level",
    metavar="1-5",
    default=3,
    help="The style: 1 rooms, 2 corridors, 3 adds glass and hills, 4 rivers and traps, 5 zombies.",
)
@options.seed
def generate(size: int, level: int, seed: int) -> None:
    """Print a new, solvable level file."""
    print(api.generate(size, level, seed), end="")
