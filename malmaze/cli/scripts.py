"""run."""

import sys
from contextlib import ExitStack
from pathlib import Path

import click

from ..minecraft.wire import Address
from ..missions.errors import MalmazeError
from . import options


# What follows the script's name is the script's own, even if it looks like an option of ours.
@click.command(
    context_settings={"allow_interspersed_args": False},
    epilog="SCRIPT is a Python file that uses MalmoPython. These options go before it, its own after it.",
)
@click.argument("script", type=options.PATH)
@click.argument("arguments", metavar="[ARGS]...", nargs=-1)
@click.option(
    "--seed", metavar="N", type=int, help="Fix the game's chance, and the script's random and numpy."
)
@click.option(
    "--missions", metavar="N", type=click.IntRange(min=1), help="Stop the script after so many missions."
)
@click.option("--live", metavar="HOST:PORT", help="Play in this Minecraft client.")
@click.option("--real-time", is_flag=True, help="Let sleeps and ticks take their time.")
@options.stand_in_world
@click.option(
    "--out",
    metavar="DIR",
    type=options.PATH,
    help="Save each mission's reward and path, for plot and report.",
)
def run(
    script: Path,
    arguments: tuple[str, ...],
    seed: int | None,
    missions: int | None,
    live: str | None,
    real_time: bool,
    world: Path | None,
    out: Path | None,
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

    chosen = Options(
        seed, missions, Address.parse(live) if live else None, real_time, world and world.absolute()
    )
    read_script(script)  # before a folder is made for it
    with ExitStack() as folder:
        if out:
            from ..experiments.script_folders import script_log

            save = folder.enter_context(script_log(out, script.name, seed))

        def on_played(played: PlayedMission) -> None:
            save(played.reward, played.ending, played.path)

        status = run_script(script, list(arguments), chosen, on_played if out else None)
    sys.exit(status)  # type: ignore[arg-type]


def require_world(world: Path | None) -> None:
    if world and not world.exists():
        raise MalmazeError(f"there is no world at {world}")
