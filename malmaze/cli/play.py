"""play: a level by keyboard."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import click

from .. import api
from ..analysis.margins import view_within
from ..analysis.wording import number
from ..missions.model.actions import MOTIONS
from ..missions.model.exact_solver import solve_exactly
from ..missions.model.movement import CUT_OFF, GOAL, HAZARD, ZOMBIE
from ..missions.model.simulator import Simulator
from ..missions.model.top_view import TopView, actor_marks, top_view
from ..missions.world.area import Area
from . import options

_WAYS = {"w": "north", "a": "west", "s": "south", "d": "east"}
_ARROWS = {
    lead + code: key
    for lead, codes in (
        ("\x1b[", "ADBC"),
        ("\x1bO", "ADBC"),
        ("\xe0", "HKPM"),
        ("\x00", "HKPM"),
    )  # Unix, then Windows
    for code, key in zip(codes, _WAYS, strict=True)
}
_PREFIXES = {"j": "jump", "2": "leap2", "3": "leap3", "c": "climb"}
_HELP = {
    "walk": "arrows or w a s d: walk",
    "jump": "W A S D: jump",
    "leap2": "2 then a way: leap 2",
    "leap3": "3 then a way: leap 3",
    "climb": "c then a way: climb",
    "wait": "space: wait",
    "forward": "w: forward",
    "back": "s: back",
    "jumpforward": "W: jump forward",
    "turn": "a d: turn",
}
_RELATIVE_KEYS = {"w": "forward", "s": "back", "W": "jumpforward", "a": "turn-left", "d": "turn-right"}
_ENDINGS = {
    GOAL: "You reached the goal",
    HAZARD: "You died",
    ZOMBIE: "A zombie caught you",
    CUT_OFF: "Out of steps",
}
_WINDOW = (19, 10)  # columns and rows on each side of the player


@click.command(epilog=f"LEVEL is {options.LEVELS}.")
@click.argument("level")
@options.slip
@options.mistime
@options.seed
@options.changes
def play(seed: int, **keywords: Any) -> None:
    """Try a maze yourself, by keyboard."""
    maze = api.load(**keywords)
    simulator, view, optimum = Simulator(maze, seed=seed), top_view(maze), solve_exactly(maze).optimum
    kinds = dict.fromkeys(action.kind for action in maze.actions)
    keys_help = "; ".join([*(_HELP.get(each, f"no key: {each}") for each in kinds), "r: restart", "q: quit"])
    keys, kind, total, news = _keys(), "walk", 0.0, "You are @."
    simulator.restart()
    while True:
        position, zombies, _, ending, *_ = simulator.observe()
        if ending:
            news = f"{_ENDINGS[ending]}." + ("" if optimum is None else f" The optimum is {number(optimum)}.")
        click.echo("\x1b[2J\x1b[H", nl=False)  # clears a terminal, and is left out of a pipe
        picture = _window(view, position[0], position[2]).text(actor_marks(position, zombies))
        print(f"{picture}\n\n{_status(simulator)}, reward {number(total)}. {news}\n{keys_help}", flush=True)
        key = next(keys, "q")
        if key.lower() == "q":
            return
        if key.lower() == "r":
            simulator.restart()
            kind, total, news = "walk", 0.0, "You are @."
        elif key in _PREFIXES:
            kind, news = _PREFIXES[key], f"{_PREFIXES[key]}: which way?"
        elif not ending and (key in " ." or key.lower() in _WAYS):
            name = "wait" if key in " ." else f"{'jump' if key.isupper() else kind}-{_WAYS[key.lower()]}"
            if name not in maze.action_names and _RELATIVE_KEYS.get(key) in maze.action_names:
                name = _RELATIVE_KEYS[key]
            kind, news = "walk", f"This level has no {name}."
            if name in maze.action_names:
                total += (reward := simulator.advance(maze.action_names.index(name)))
                news = f"{MOTIONS[simulator.variant.motion].name} paid {number(reward)}."


def _status(simulator: Simulator) -> str:
    state, maze = simulator.observe(), simulator.maze
    parts = [f"Step {state.step}"]
    if maze.world.section:  # the map shows only one of a column's floors
        parts.append(f"at {list(state.position)}")
    if state.heading:
        parts.append(f"facing {state.heading}")
    if maze.rules.can_hurt:
        parts.append(f"life {state.life}")
    if gains := [prize for prize, amount in enumerate(maze.rules.prizes) if amount >= 0]:
        parts.append(f"prizes {sum(state.collected >> prize & 1 for prize in gains)} of {len(gains)}")
    return ", ".join(parts)


def _keys() -> Iterator[str]:
    with suppress(EOFError):
        while typed := click.getchar() if sys.stdin.isatty() else sys.stdin.readline():
            for sequence, key in _ARROWS.items():
                typed = typed.replace(sequence, key)
            yield from typed.strip("\r\n")


def _window(view: TopView, x: int, z: int) -> TopView:
    """The part of a large maze that is around the player."""
    (x1, z1, x2, z2), (across, down) = view.area, _WINDOW
    x, z = max(min(x, x2 - across), x1 + across), max(min(z, z2 - down), z1 + down)
    return view_within(view, Area(x - across, z - down, x + across, z + down).clipped(view.area))
