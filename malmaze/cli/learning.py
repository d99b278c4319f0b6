"""solve, sweep and resume."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import asdict

from .. import api
from ..agent.catalogue import BUILT_IN
from ..agent.settings import Value
from ..experiments.arguments import whole_number
from ..missions.errors import MalmazeError
from ..missions.formats.changes import ChangeKeywords
from . import options as option

if TYPE_CHECKING:
    from ..analysis.ranking import Sweep, Sweeps
    from ..experiments.results import Training

_AGENTS = f"{', '.join(BUILT_IN)}, or module:Name for your own"
_SET = "A learner's own setting, such as lambda, initial_value or epsilon_decay. May be repeated."
_EPSILON, _ALPHA, _GAMMA = (
    "How often the tabular learners act at random (default 0.01)",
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
    settings: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=X", help=_SET)] = None,
    start_from: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="DIR",
            help="Go on from this saved training, and with its settings.",
            readable=False,
        ),
    ] = None,
    live: option.Live = None,
    binding: option.Binding = None,
    tick_ms: option.TickMs = None,
    out: option.Out = None,
    as_json: option.Json = False,
    *,
    changes: ChangeKeywords,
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
        settings=_single_settings(settings),
        start_from=start_from,
        live=live,
        binding=binding,
        tick_ms=tick_ms,
        out=out or True,
        progress=option.is_watched(),
        **changes,
    )
    _print(training, as_json)


def sweep(
    levels: Annotated[
        list[str],
        typer.Argument(metavar="LEVEL...", help="Built-in levels, level files, missions or saved worlds."),
    ],
    agent: Annotated[str, typer.Option(metavar="A,...", help=f"Any of {_AGENTS}.")] = "q",
    epsilon: Annotated[str | None, typer.Option(metavar="X,...", help=f"{_EPSILON}.")] = None,
    alpha: Annotated[str | None, typer.Option(metavar="X,...", help=f"{_ALPHA}.")] = None,
    gamma: Annotated[str | None, typer.Option(metavar="X,...", help=f"{_GAMMA}.")] = None,
    settings: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=X,...", help=_SET)] = None,
    seeds: Annotated[int, typer.Option(metavar="N", help="Trainings for each combination.")] = 100,
    runs: option.Runs = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The first seed.")] = 0,
    sight: Annotated[str, typer.Option(metavar="R,...", help=option.SIGHT)] = "0",
    slip: Annotated[str | None, typer.Option(metavar="P,...", help=option.SLIP)] = None,
    mistime: Annotated[str | None, typer.Option(metavar="P,...", help=option.MISTIME)] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="A training that takes longer fails.")
    ] = None,
    jobs: option.Jobs = None,
    scheduler: option.Scheduler = None,
    out: option.Out = None,
    as_json: option.Json = False,
    *,
    changes: ChangeKeywords,
) -> None:
    """Train every combination of levels, learners and settings over many seeds, and rank them."""
    result = api.sweep(
        levels,
        _words(agent),
        epsilon=_numbers("epsilon", epsilon),
        alpha=_numbers("alpha", alpha),
        gamma=_numbers("gamma", gamma),
        settings=_settings(settings),
        seeds=seeds,
        runs=runs,
        seed=seed,
        sight=[whole_number("sight", each) for each in _numbers("sight", sight) or ()],  # type: ignore[call-overload]
        slip=_numbers("slip", slip),
        mistime=_numbers("mistime", mistime),
        time_limit=time_limit,
        jobs=jobs,
        scheduler=scheduler,
        out=out or True,
        progress=option.is_watched(),
        **changes,
    )
    _print(result, as_json)
    if all(row.mean_reward is None for row in result.results):
        raise MalmazeError(f"every training failed; the first at {result.results[0].failure}")


def resume(
    folder: option.Folder,
    runs: Annotated[
        int | None, typer.Option(metavar="N", help="A new total of runs for a training, finished or not.")
    ] = None,
    live: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="The client, if it has moved.")
    ] = None,
    jobs: option.Jobs = None,
    scheduler: option.Scheduler = None,
    as_json: option.Json = False,
) -> None:
    """Go on with an interrupted solve or sweep, or print a finished one's result."""
    _print(
        api.resume(
            folder, runs=runs, live=live, jobs=jobs, scheduler=scheduler, progress=option.is_watched()
        ),
        as_json,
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


def _settings(texts: list[str] | None) -> dict[str, list[Value]]:
    settings: dict[str, list[Value]] = {}
    for text in texts or ():
        name, _, values = text.partition("=")
        if not name.strip() or not _words(values):
            raise MalmazeError(f"--set {text}: give a name and its value, such as --set lambda=0.9")
        settings.setdefault(name.strip().replace("-", "_"), []).extend(map(_value, _words(values)))
    return settings


def _single_settings(texts: list[str] | None) -> dict[str, Value]:
    settings = _settings(texts)
    for name, values in settings.items():
        if len(values) > 1:
            raise MalmazeError(f"--set {name}: solve takes one value; to compare several, use sweep")
    return {name: values[0] for name, values in settings.items()}


def _value(word: str) -> Value:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(word)
    return {"true": True, "false": False, "none": None}.get(word.lower(), word)


def _print(result: "Training | Sweep | Sweeps", as_json: bool) -> None:
    from ..experiments.results import Training

    if not as_json:
        print(api.describe(result))
    elif isinstance(result, Training):
        option.print_json(asdict(result.result) | {"folder": str(result.folder)})
    else:
        option.print_json(
            _sweep_facts(result)
            | {"steps": result.steps, "results": result.results, "folder": str(result.folder)}
        )


def _sweep_facts(result: "Sweep | Sweeps") -> dict[str, object]:
    from ..analysis.ranking import Sweep

    sweeps = [result] if isinstance(result, Sweep) else result.sweeps
    levels = [
        {
            "level": each.sketch.name,
            "slip": each.sketch.slip,
            "mistime": each.sketch.mistime,
            "optimum": each.optimum,
        }
        for each in sweeps
    ]
    only = {key: levels[0][key] if len(levels) == 1 else None for key in ("level", "optimum")}
    return only | {"levels": levels, "seeds": sweeps[0].plan.seeds}
