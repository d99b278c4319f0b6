"""serve, check-live and watch."""

import sys
from contextlib import suppress
from functools import partial
from typing import Annotated

import typer

from .. import api
from ..analysis.wording import counted, number
from ..minecraft.wire import DEFAULT_PORT, Address
from ..missions.errors import MalmazeError
from . import options as option
from .scripts import World, require_world


def serve(
    port: Annotated[int, typer.Option(metavar="N", help="0 takes any free port.")] = DEFAULT_PORT,
    real_time: Annotated[bool, typer.Option("--real-time", help="Tick at Minecraft's pace.")] = False,
    world: World = None,
    awkward: Annotated[
        str, typer.Option(metavar="WAY,...", help="For tests: all, or skip, repeat, late, spawn, push, mobs.")
    ] = "",
) -> None:
    """Stand in for a Minecraft client, on loopback, until Ctrl-C."""
    from ..minecraft.standin.server import StandIn

    require_world(world)
    log = partial(print, file=sys.stderr)
    ways = awkward.replace(",", " ").split()
    with StandIn(port, real_time, log=log, world=world, awkward=ways) as server, suppress(KeyboardInterrupt):
        print(f"A stand-in Minecraft client is listening on 127.0.0.1:{server.server_address[1]}", flush=True)
        server.serve_forever()


def check_live(
    address: Annotated[str, typer.Argument(metavar="HOST:PORT", help="Such as 127.0.0.1:10000.")],
    as_json: option.Json = False,
) -> None:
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
        option.print_json({**facts, "rules": [each._asdict() for each in verdicts]})
    elif failed:
        print("Please send all of the above to malmaze's authors. Trainings take the game's word meanwhile.")
    else:
        print(f"All {len(verdicts)} rules agree.")
    if failed:
        raise MalmazeError(f"{address} differs from the simulator in: {', '.join(failed)}")


def watch(
    folder: option.Folder,
    live: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="The client to play in.")
    ] = f"127.0.0.1:{DEFAULT_PORT}",
    binding: option.Binding = None,
    runs: Annotated[int, typer.Option(metavar="N", min=1, help="How often to play it.")] = 1,
    seed: option.Seed = 0,
    pause: Annotated[float, typer.Option(metavar="SECONDS", min=0, max=5, help="Before each action.")] = 0.3,
) -> None:
    """Play a saved route or policy in a Minecraft client."""
    from ..experiments.playback import play_back
    from ..experiments.results import Training

    training = api.read_folder(folder)
    if not isinstance(training, Training):
        raise MalmazeError(f"{folder} keeps no route; give a folder that solve has made")
    for count, run in enumerate(play_back(training, live, binding, runs, seed, pause), 1):
        print(
            f"Run {count}: {run.ending} after {counted(len(run.moves), 'step')}, reward {number(run.reward)}",
            flush=True,
        )
