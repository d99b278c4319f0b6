"""serve, check-live and watch."""

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from .. import api
from ..analysis.wording import counted, number
from ..minecraft.wire import DEFAULT_PORT, Address
from ..missions.errors import MalmazeError
from . import options
from .scripts import require_world

_LONGEST_PAUSE = 5  # seconds


@click.command()
@click.option("--port", metavar="N", default=DEFAULT_PORT, help="0 takes any free port.")
@click.option("--real-time", is_flag=True, help="Tick at Minecraft's pace.")
@options.stand_in_world
@click.option(
    "--awkward",
    metavar="WAY,...",
    default="",
    show_default=False,
    help="Misbehave as Minecraft can: all, or any of skip, repeat, late, spawn, push, mobs.",
)
def serve(port: int, real_time: bool, world: Path | None, awkward: str) -> None:
    """Stand in for a Minecraft client, until Ctrl-C.

    It speaks Malmo's protocol on 127.0.0.1, and has no window. To see what an agent did, use report.
    """
    from ..minecraft.standin.server import StandIn

    require_world(world)
    log = partial(print, file=sys.stderr)
    ways = awkward.replace(",", " ").split()
    with StandIn(port, real_time, log=log, world=world, awkward=ways) as server, suppress(KeyboardInterrupt):
        print(f"A stand-in Minecraft client is listening on 127.0.0.1:{server.server_address[1]}", flush=True)
        server.serve_forever()


@click.command("check-live", epilog="HOST:PORT is the client's address, such as 127.0.0.1:10000.")
@click.argument("address", metavar="HOST:PORT")
@options.as_json
def check_live(address: str, as_json: bool) -> None:
    """Compare a Minecraft client with the simulator, rule by rule."""
    from importlib.metadata import version
    from platform import platform, python_version

    from ..agent.live.checkup import check_client
    from ..agent.live.retrying import Retrying
    from ..minecraft.control import find_version
    from ..minecraft.host import Host

    parsed = Address.parse(address)
    facts = {
        "malmaze": version("malmaze"),
        "malmo": Retrying(Host(parsed)).until_done(partial(find_version, parsed)),
        "python": python_version(),
        "system": platform(),
    }
    verdicts = []
    if not as_json:
        print(", ".join(f"{name} {value}" for name, value in facts.items()))
    for verdict in check_client(address):
        verdicts.append(verdict)
        if not as_json:
            print(
                f"{verdict.rule:9}{'agrees' if verdict.agrees else 'DIFFERS':9}{verdict.detail}", flush=True
            )
    failed = [each.rule for each in verdicts if not each.agrees]
    if as_json:
        options.print_json({**facts, "rules": [each._asdict() for each in verdicts]})
    elif failed:
        print("Please send all of the above to malmaze's authors. Trainings take the game's word meanwhile.")
    else:
        print(f"All {len(verdicts)} rules agree.")
    if failed:
        raise MalmazeError(f"{address} differs from the simulator in: {', '.join(failed)}")


@click.command(epilog="DIR is a folder that solve has made.")
@options.folder
@click.option(
    "--live", metavar="HOST:PORT", default=f"127.0.0.1:{DEFAULT_PORT}", help="The client to play in."
)
@options.binding
@click.option("--runs", metavar="N", type=click.IntRange(min=1), default=1, help="How often to play it.")
@options.seed
@click.option("--pause", metavar="SECONDS", default=0.3, help="Before each action.")
def watch(folder: Path, live: str, binding: str | None, runs: int, seed: int, pause: float) -> None:
    """Play a saved route or policy in a Minecraft client."""
    from ..experiments.playback import play_back
    from ..experiments.results import Training

    if not 0 <= pause <= _LONGEST_PAUSE:
        raise MalmazeError(f"--pause is {pause:g}; give seconds from 0 to {_LONGEST_PAUSE}")
    training = api.read_folder(folder)
    if not isinstance(training, Training):
        raise MalmazeError(f"{folder} keeps no route; give a folder that solve has made")
    for count, run in enumerate(play_back(training, live, binding, runs, seed, pause), 1):
        print(
            f"Run {count}: {run.ending} after {counted(len(run.moves), 'step')}, reward {number(run.reward)}",
            flush=True,
        )
