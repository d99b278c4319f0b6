"""A short script for each rule, played in a client beside the simulator."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...minecraft.host import Host
from ...minecraft.wire import Address
from ...missions.formats.level_file import read_level
from ...missions.model.maze import Maze
from ...missions.model.movement import CUT_OFF
from ...missions.model.terrain import World
from ...missions.model.tiles import FLOOR_Y
from ...missions.world.area import Area
from ...missions.world.blocks import Block
from ...missions.world.scenery import Box
from .course import Difference
from .environment import LiveEnvironment
from .mapped import MappedCourse
from .retrying import Retrying
from .trials import TRIALS, in_a_client, on_the_engine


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


def check_client(address: str) -> Iterator[Verdict]:
    for rule, script in SCRIPTS.items():
        yield Verdict(rule, *_play(address, script))
    with closing(Host(Address.parse(address))) as host:
        retrying = Retrying(host)
        for rule, trial in TRIALS.items():
            expected, found = on_the_engine(trial), retrying.until_done(partial(in_a_client, trial, host))
            agrees = expected.agree_with(found)
            words = str(found) if agrees else f"the engine has {expected}, but the game has {found}"
            yield Verdict(rule, agrees, f"{trial.commands}: {words}")


def _play(address: str, script: Script) -> tuple[bool, str]:
    course = MappedCourse(maze := _maze(script))
    with closing(LiveEnvironment(course, address, is_pipelined=False)) as environment:
        after, _ = environment.reset()
        for name in script.actions.split():
            if not after.ending:
                after, *_ = environment.step(maze.action_names.index(name))
    if differences := [each.text for each in course.findings if isinstance(each, Difference)]:
        return False, differences[0]
    ending = f" ({after.ending})" if after.ending != CUT_OFF else ""
    return True, f"{script.actions} ends at {list(after.position)}{ending}"


def _maze(script: Script) -> Maze:
    keys = f'actions = ["walk", "jump", "leap2", "leap3", "wait"]\nmax_steps = {len(script.actions.split())}'
    maze = read_level(f'{keys}\nmap = "{script.row}"\n{script.extra}'.encode(), "check")
    if not script.has_ceiling:
        return maze
    scenery, ceiling = maze.world.scenery, Box(Area(0, 0, 0, 0), FLOOR_Y + 3, FLOOR_Y + 3, Block("glass"))
    roofed = scenery._replace(boxes=(*scenery.boxes, ceiling))
    return replace(maze, world=World(roofed, maze.world.handlers, level_map=maze.world.level_map))
