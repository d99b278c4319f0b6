"""run."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ..minecraft.wire import Address
from ..missions.errors import MalmazeError

World = Annotated[
    Path | None,
    typer.Option(metavar="PATH", help="The saved world for missions that ask for a saved or natural one."),
]


def run(
    script: Annotated[Path, typer.Argument(metavar="SCRIPT", help="A Python file that uses MalmoPython.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[ARGS]...", help="The script's own.")
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="Fix the game's chance, and the script's random and numpy."),
    ] = None,
    missions: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Stop the script after so many missions.")
    ] = None,
    live: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Play in this Minecraft client.")
    ] = None,
    real_time: Annotated[
        bool, typer.Option("--real-time", help="Let sleeps and ticks take their time.")
    ] = False,
    world: World = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save each mission's reward and path, for plot and report."),
    ] = None,
) -> None:
    """Run a Malmo script unchanged, with no Minecraft."""
    from ..minecraft.runner.seeding import restart_with_fixed_hashes

    if live and world:
        raise MalmazeError("--world is for the engine, and a live client has its own worlds; leave one out")
    require_world(world)
    if seed is not None:
        restart_with_fixed_hashes()

    from ..minecraft.binding.played import PlayedMission
    from ..minecraft.runner.script import Options, run_script
    from ..minecraft.runner.source import read_script

    options = Options(
        seed, missions, Address.parse(live) if live else None, real_time, world and world.absolute()
    )
    read_script(script)  # before a folder is made for it
    with ExitStack() as folder:
        if out:
            from ..experiments.script_folders import script_log

            save = folder.enter_context(script_log(out, script.name, seed))

        def on_played(played: PlayedMission) -> None:
            save(played.reward, played.ending, played.path)

        status = run_script(script, arguments or [], options, on_played if out else None)
    sys.exit(status)  # type: ignore[arg-type]


def require_world(world: Path | None) -> None:
    if world and not world.exists():
        raise MalmazeError(f"there is no world at {world}")
