"""solve, sweep and resume."""

from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import asdict

from .. import api
from ..experiments.results import Training
from ..missions.errors import MalmazeError
from . import options as option

if TYPE_CHECKING:
    from ..analysis.ranking import Sweep

_AGENTS = "explorer, q, sarsa, or module:Name for your own"
_EPSILON, _ALPHA, _GAMMA = (
    "How often q and sarsa act at random (default 0.01)",
    "Their learning rate (default 0.1)",
    "Their discount (default 1)",
)


def solve(
    level: option.Level,
    agent: Annotated[str | None, typer.Option(metavar="A", help=f"{_AGENTS}. Default: explorer.")] = None,
    runs: option.Runs = None,
    seed: option.Seed = 0,
    sight: option.Sight = 0,
    slip: option.Slip = None,
    mistime: option.Mistime = None,
    epsilon: Annotated[float | None, typer.Option(metavar="X", help=f"{_EPSILON}.")] = None,
    alpha: Annotated[float | None, typer.Option(metavar="X", help=f"{_ALPHA}.")] = None,
    gamma: Annotated[float | None, typer.Option(metavar="X", help=f"{_GAMMA}.")] = None,
    live: option.Live = None,
    binding: option.Binding = None,
    out: option.Out = None,
    as_json: option.Json = False,
) -> None:
    """Learn a maze, print the best route and save a run folder."""
    if binding and not live:
        raise MalmazeError("--binding is for live runs; add --live HOST:PORT")
    training = api.solve(
        level,
        agent,
        runs=runs,
        seed=seed,
        sight=sight,
        slip=slip,
        mistime=mistime,
        epsilon=epsilon,
        alpha=alpha,
        gamma=gamma,
        live=live,
        binding=binding,
        out=out or True,
        progress=option.is_watched(),
    )
    _print(training, as_json)


def sweep(
    level: option.Level,
    agent: Annotated[str, typer.Option(metavar="A,...", help=f"Any of {_AGENTS}.")] = "q",
    epsilon: Annotated[str | None, typer.Option(metavar="X,...", help=f"{_EPSILON}.")] = None,
    alpha: Annotated[str | None, typer.Option(metavar="X,...", help=f"{_ALPHA}.")] = None,
    gamma: Annotated[str | None, typer.Option(metavar="X,...", help=f"{_GAMMA}.")] = None,
    seeds: Annotated[int, typer.Option(metavar="N", help="Trainings for each combination.")] = 100,
    runs: option.Runs = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The first seed.")] = 0,
    sight: option.Sight = 0,
    slip: option.Slip = None,
    mistime: option.Mistime = None,
    jobs: option.Jobs = None,
    scheduler: option.Scheduler = None,
    out: option.Out = None,
    as_json: option.Json = False,
) -> None:
    """Train every combination of learners and settings over many seeds, and rank them."""
    result = api.sweep(
        level,
        _words(agent),
        epsilon=_numbers("epsilon", epsilon),
        alpha=_numbers("alpha", alpha),
        gamma=_numbers("gamma", gamma),
        seeds=seeds,
        runs=runs,
        seed=seed,
        sight=sight,
        slip=slip,
        mistime=mistime,
        jobs=jobs,
        scheduler=scheduler,
        out=out or True,
        progress=option.is_watched(),
    )
    _print(result, as_json)


def resume(
    folder: option.Folder,
    live: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="The client, if it has moved.")
    ] = None,
    jobs: option.Jobs = None,
    scheduler: option.Scheduler = None,
    as_json: option.Json = False,
) -> None:
    """Go on with an interrupted solve or sweep, or print a finished one's result."""
    _print(
        api.resume(folder, live=live, jobs=jobs, scheduler=scheduler, progress=option.is_watched()), as_json
    )


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _numbers(name: str, text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(word) for word in _words(text)]
    except ValueError:
        raise MalmazeError(
            f"--{name} {text}: give numbers with commas between them, such as 0.01,0.1"
        ) from None


def _print(result: "Training | Sweep", as_json: bool) -> None:
    if not as_json:
        print(api.describe(result))
    elif isinstance(result, Training):
        option.print_json(asdict(result.result) | {"folder": str(result.folder)})
    else:
        facts = {"level": result.maze.name, "optimum": result.plan.optimum, "seeds": result.plan.seeds}
        option.print_json(
            facts | {"steps": result.steps, "results": result.results, "folder": str(result.folder)}
        )
