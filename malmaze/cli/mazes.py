"""route, show, export and generate."""

from typing import Annotated

import typer
from msgspec.structs import asdict

from .. import api
from ..analysis.summaries import maze_text
from ..missions import limits
from ..missions.errors import MalmazeError
from ..missions.formats.changes import ChangeKeywords, changes_from
from ..missions.formats.loading import read
from ..missions.model.checks import find_problems
from ..missions.model.exact_solver import solve_exactly
from ..missions.model.top_view import top_view
from . import options as option


def route(
    level: option.Level,
    slip: option.Slip = None,
    mistime: option.Mistime = None,
    as_json: option.Json = False,
    *,
    changes: ChangeKeywords,
) -> None:
    """Print the exact best route, with no learning."""
    found = api.route(level, slip, mistime, **changes)
    if as_json:
        option.print_json({name: value for name, value in asdict(found).items() if name != "subject"})
    else:
        print(api.describe(found))


def show(
    level: option.Level,
    slip: option.Slip = None,
    mistime: option.Mistime = None,
    as_json: option.Json = False,
    *,
    changes: ChangeKeywords,
) -> None:
    """Print a maze, its rules and its optimum without learning, or say what is wrong with it."""
    maze = read(level, slip, mistime, changes_from(**changes))
    problems = find_problems(maze)
    if not as_json:
        print(maze_text(maze, is_sound=not problems))
    elif not problems:
        (optimum, note), view = solve_exactly(maze), top_view(maze)
        option.print_json(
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


def export(
    level: option.Level, slip: option.Slip = None, mistime: option.Mistime = None, *, changes: ChangeKeywords
) -> None:
    """Print a maze as Malmo mission XML."""
    print(api.export(level, slip, mistime, **changes), end="")


def generate(
    size: Annotated[int, typer.Option(metavar="N", help=f"Tiles a side, from 3 to {limits.GENERATED_SIDE}.")],
    level: Annotated[
        int,
        typer.Option(
            metavar="1-5", help="1 rooms, 2 corridors, 3 adds glass and hills, 4 rivers and traps, 5 zombies."
        ),
    ] = 3,
    seed: option.Seed = 0,
) -> None:
    """Print a new, solvable level file."""
    print(api.generate(size, level, seed), end="")
