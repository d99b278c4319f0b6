"""A short script for each rule, played in a client beside the simulator."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from ...minecraft.host import Host
from ...minecraft.wire import Address
from ...missions.formats.level_file import read_level
from ...missions.model.maze import Maze
from ...missions.model.movement import CUT_OFF
from ...missions.model.simulator import Simulator
from ...missions.model.terrain import World
from ...missions.model.tiles import FLOOR_Y
from ...missions.world.area import Area
from ...missions.world.blocks import Block
from ...missions.world.scenery import Box
from .environment import LiveEnvironment
from .mission_driver import Disagreement


class Script(NamedTuple):
    row: str
    actions: str
    extra: str = ""
    has_ceiling: bool = False


SCRIPTS = {
    "walk": Script("S..G", "walk-east walk-east walk-west"),
    "bump": Script("S#.G", "walk-east jump-east"),
    "jump up": Script("S12G", "walk-east jump-east jump-east"),
    "ceiling": Script("S1.G", "jump-east", has_ceiling=True),
    "fall": Script("S123..G", "jump-east jump-east jump-east walk-east"),
    "lava": Script("S~.G", "jump-east"),
    "goal": Script("S.G", "walk-east walk-east"),
    "trap": Script("S^.G", "walk-east walk-east"),
    "leap": Script("S~.~~.G", "leap2-east leap3-east"),
    "zombie": Script("S....G", "wait walk-east walk-east", "[[zombies]]\nroute = [[4, 0], [1, 0]]"),
}


class Verdict(NamedTuple):
    rule: str
    agrees: bool
    detail: str


def check_client(address: Address) -> Iterator[Verdict]:
    with closing(Host(address)) as host:
        for rule, script in SCRIPTS.items():
            try:
                yield Verdict(rule, True, _play(host, address, script))
            except Disagreement as error:
                yield Verdict(rule, False, str(error).removeprefix("the game disagrees with the rules "))


def _play(host: Host, address: Address, script: Script) -> str:
    simulator = Simulator(maze := _maze(script))
    environment = LiveEnvironment(host, address, simulator)
    environment.reset()
    payoffs = 0.0
    for name in script.actions.split():
        after, *_ = environment.step(maze.action_names.index(name))
        payoffs += simulator.outcome.payoff
    assert environment.mission_driver
    expected, paid = (
        payoffs - maze.costs["walk"] * environment.mission_driver.commands_sent,
        host.total_reward(),
    )
    if abs(paid - expected) > 1e-3:
        raise Disagreement(f"the mission should pay {expected:g}, but the game paid {paid:g}")
    ending = f" ({after.ending})" if after.ending != CUT_OFF else ""
    return f"{script.actions} ends at {list(after.position)}{ending}"


def _maze(script: Script) -> Maze:
    keys = f'actions = ["walk", "jump", "leap2", "leap3", "wait"]\nmax_steps = {len(script.actions.split())}'
    maze = read_level(f'{keys}\nmap = "{script.row}"\n{script.extra}'.encode(), "check")
    if not script.has_ceiling:
        return maze
    scenery, ceiling = maze.world.scenery, Box(Area(0, 0, 0, 0), FLOOR_Y + 3, FLOOR_Y + 3, Block("glass"))
    roofed = scenery._replace(boxes=(*scenery.boxes, ceiling))
    return replace(maze, world=World(roofed, maze.world.handlers, level_map=maze.world.level_map))
