"""solve, sweep and resume."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import asdict

from .. import api
from ..agent.catalogue import BUILT_IN
from ..agent.settings import Value
from ..experiments.arguments import whole_number
from ..missions.errors import MalmazeError
from . import options

if TYPE_CHECKING:
    from ..analysis.ranking import Sweep, Sweeps
    from ..experiments.results import Training

_AGENTS = f"{', '.join(BUILT_IN)}, or module:Name for your own"
_SET = "A learner's own setting, such as lambda, initial_value or epsilon_decay. May be repeated."
_EPSILON = "How often a tabular learner acts at random. Default: 0.01."
_ALPHA = "Its learning rate. Default: 0.1."
_GAMMA = "Its discount. Default: 1."

_runs = click.option(
    "--runs",
    metavar="N",
    type=int,
    help="Episodes to play. Default: explorer stops by itself; others play 150, or more in a large maze.",
)
_out = click.option(
    "--out", metavar="DIR", type=options.PATH, help="A new folder to save in. Default: one under runs/."
)
_jobs = click.option("--jobs", metavar="N", type=int, help="Cores for a sweep. Default: all.")
_scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the sweep on this Dask cluster instead."
)


@click.command(epilog=f"LEVEL is {options.LEVELS}.")
@click.argument("level")
@click.option("--agent", metavar="A", help=f"The learner: {_AGENTS}. Default: explorer.")
@_runs
@options.seed
@click.option("--sight", metavar="R", default=0, help=options.SIGHT)
@options.slip
@options.mistime
@click.option("--epsilon", metavar="X", type=float, help=_EPSILON)
@click.option("--alpha", metavar="X", type=float, help=_ALPHA)
@click.option("--gamma", metavar="X", type=float, help=_GAMMA)
@click.option("--set", "settings", metavar="NAME=X", multiple=True, help=_SET)
@click.option(
    "--from",
    "start_from",
    metavar="DIR",
    type=options.PATH,
    help="Go on from this saved training, with its settings.",
)
@click.option("--live", metavar="HOST:PORT", help="Train in this Minecraft client, such as 127.0.0.1:10000.")
@options.binding
@click.option(
    "--tick-ms",
    metavar="MS",
    type=int,
    help="For --live: the length of the game's tick. Minecraft's own is 50.",
)
@_out
@options.as_json
@options.changes
def solve(settings: tuple[str, ...], out: Path | None, as_json: bool, **keywords: Any) -> None:
    """Learn a maze, print the best route and save a run folder."""
    if keywords["binding"] and not keywords["live"]:
        raise MalmazeError("--binding is for live runs; add --live HOST:PORT")
    training = api.solve(
        settings=_single_settings(settings), out=out or True, progress=options.is_watched(), **keywords
    )
    _print(training, as_json)


@click.command(epilog=f"Each LEVEL is {options.LEVELS}.")
@click.argument("level", nargs=-1, required=True)
@click.option("--agent", metavar="A,...", default="q", help=f"The learners: any of {_AGENTS}.")
@click.option("--epsilon", metavar="X,...", help=_EPSILON)
@click.option("--alpha", metavar="X,...", help=_ALPHA)
@click.option("--gamma", metavar="X,...", help=_GAMMA)
@click.option("--set", "settings", metavar="NAME=X,...", multiple=True, help=_SET)
@click.option("--seeds", metavar="N", default=100, help="Trainings for each combination.")
@_runs
@click.option("--seed", metavar="N", default=0, help="The first seed.")
@click.option("--sight", metavar="R,...", default="0", help=options.SIGHT)
@click.option("--slip", metavar="P,...", help=options.SLIP)
@click.option("--mistime", metavar="P,...", help=options.MISTIME)
@click.option("--time-limit", metavar="SECONDS", type=float, help="A training that takes longer fails.")
@_jobs
@_scheduler
@_out
@options.as_json
@options.changes
def sweep(
    agent: str, settings: tuple[str, ...], sight: str, out: Path | None, as_json: bool, **keywords: Any
) -> None:
    """Rank learners and their settings over many seeds.

    Every combination of the levels, the learners and the listed values is trained with each seed.
    """
    for name in ("epsilon", "alpha", "gamma", "slip", "mistime"):
        keywords[name] = _numbers(name, keywords[name])
    result = api.sweep(
        agent=_words(agent),
        settings=_settings(settings),
        sight=[whole_number("sight", each) for each in _numbers("sight", sight) or ()],  # type: ignore[call-overload]
        out=out or True,
        progress=options.is_watched(),
        **keywords,
    )
    _print(result, as_json)
    if all(row.mean_reward is None for row in result.results):
        raise MalmazeError(f"every training failed; the first at {result.results[0].failure}")


@click.command(epilog="DIR is a folder that solve or sweep has made.")
@options.folder
@click.option(
    "--runs", metavar="N", type=int, help="A new total of episodes for a training, finished or not."
)
@click.option("--live", metavar="HOST:PORT", help="The client, if it has moved.")
@_jobs
@_scheduler
@options.as_json
def resume(as_json: bool, **keywords: Any) -> None:
    """Go on with an interrupted solve or sweep.

    If it is finished, print its result.
    """
    _print(api.resume(progress=options.is_watched(), **keywords), as_json)


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _numbers(name: str, text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(word) for word in _words(text)]
    except ValueError:
        raise MalmazeError(
            f"--{name} {text}: give numbers with commas between them, such as 0.01,0.1"
        ) from None


def _settings(texts: tuple[str, ...]) -> dict[str, list[Value]]:
    settings: dict[str, list[Value]] = {}
    for text in texts:
        name, _, values = text.partition("=")
        if not name.strip() or not _words(values):
            raise MalmazeError(f"--set {text}: give a name and its value, such as --set lambda=0.9")
        settings.setdefault(name.strip().replace("-", "_"), []).extend(map(_value, _words(values)))
    return settings


def _single_settings(texts: tuple[str, ...]) -> dict[str, Value]:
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


def _print(result: Training | Sweep | Sweeps, as_json: bool) -> None:
    from ..experiments.results import Training

    if not as_json:
        print(api.describe(result))
    elif isinstance(result, Training):
        options.print_json(asdict(result.result) | {"folder": str(result.folder)})
    else:
        options.print_json(
            _sweep_facts(result)
            | {"steps": result.steps, "results": result.results, "folder": str(result.folder)}
        )


def _sweep_facts(result: Sweep | Sweeps) -> dict[str, object]:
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
