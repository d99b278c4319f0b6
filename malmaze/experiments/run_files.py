"""The files of a run folder. docs/folders.md describes them."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import isfinite, isnan, nan
from pathlib import Path
from typing import TypeVar

import msgspec

from ..agent.loop import Run
from ..missions.model.actions import MOTIONS
from ..missions.model.maze import Maze
from ..missions.model.movement import CUT_OFF, GOAL, HAZARD, ZOMBIE
from ..missions.world.area import Position
from .folders import Manifest, damaged, explaining, read_json, read_maze, read_text, write_json, write_whole
from .results import Result, Training, unfinished

RUNS, Q_TABLE, POLICY, RESULT = "runs.csv", "q_table.csv", "policy.csv", "result.json"
_RUNS_HEADER = "run,reward,ending,steps,x,y,z,actions,moves"
T = TypeVar("T")


@contextmanager
def run_log(folder: Path, durable: bool) -> Iterator[Callable[[int, Run], None]]:
    """A function that appends a run. A durable log waits for the disk, which is worth it only live."""
    path = folder / RUNS

    def write(line: str) -> None:
        rest = memoryview(f"{line}\n".encode())
        while rest:
            rest = rest[stream.write(rest) :]
        if durable:
            os.fsync(stream.fileno())

    def append(number: int, run: Run) -> None:
        (x, y, z), moves = run.start, "" if run.moves == run.actions else run.moves
        try:
            write(f"{number},{run.reward!r},{run.ending},{len(run.moves)},{x},{y},{z},{run.actions},{moves}")
        except OSError:
            with explaining(path):
                raise

    with explaining(path):
        stream = path.open("ab", buffering=0)
    with stream:
        with explaining(path):
            whole_lines = path.read_bytes().rfind(b"\n") + 1  # a kill or a full disk can leave half a line
            stream.truncate(whole_lines)
            if not whole_lines:
                write(_RUNS_HEADER)
        yield append


def save_result(folder: Path, training: Training) -> None:
    names = training.maze.action_names
    values = (
        (*position, scene, *("" if isnan(value) else value for value in row))
        for (position, scene), row in training.q_table.items()
    )
    _write_rows(folder / Q_TABLE, ("x", "y", "z", "scene", *names), values)
    choices = ((step, *position, names[action]) for (step, position), action in training.choices.items())
    _write_rows(folder / POLICY, ("step", "x", "y", "z", "action"), choices)
    write_json(folder / RESULT, training.result)  # last, since it marks the training as finished


def is_finished(folder: Path) -> bool:
    return (folder / RESULT).exists()


def read_history(folder: Path, maze: Maze) -> list[Run]:
    letters = {action.letter for action in maze.actions}
    expected = 0

    def run(fields: list[str]) -> Run:
        nonlocal expected
        number, reward, ending, steps, x, y, z, actions, moves = fields
        each = Run(float(reward), ending, (int(x), int(y), int(z)), actions, moves or actions)
        expected += 1
        if int(number) != expected or not int(steps) == len(actions) == len(each.moves) > 0:
            raise ValueError("its number or its length is wrong")
        if ending not in (GOAL, HAZARD, ZOMBIE, CUT_OFF) or not isfinite(each.reward):
            raise ValueError("its ending or its reward is wrong")
        if (
            each.start not in maze.transitions.numbers
            or not letters.issuperset(actions)
            or not moves_made.issuperset(moves)
        ):
            raise ValueError("it does not fit the level")
        return each

    moves_made = {MOTIONS[motion].letter for motion in maze.transitions.motions}
    if not is_finished(folder) and not (folder / RUNS).exists():
        return []
    return _read_rows(folder / RUNS, run, whole_lines_only=not is_finished(folder))


def read_training(folder: Path, manifest: Manifest) -> Training:
    assert manifest.settings
    maze = read_maze(folder, manifest)
    history = read_history(folder, maze)
    if not is_finished(folder):
        return msgspec.structs.replace(unfinished(maze, manifest.settings, history), folder=folder)
    result = read_json(folder / RESULT, Result)
    if [run.reward for run in history] != result.rewards or not history:
        raise damaged(folder / RUNS, f"its runs are not those of {RESULT}")
    if len(result.path) != len(result.actions) + bool(result.actions) or set(result.actions) - set(
        maze.action_names
    ):
        raise damaged(folder / RESULT, "its route does not fit the level")

    def position(fields: list[str]) -> Position:
        x, y, z = map(int, fields)
        return x, y, z

    def values(fields: list[str]) -> tuple[tuple[Position, int], list[float]]:
        if len(fields) != 4 + len(maze.actions):
            raise ValueError("it does not have one value an action")
        return (position(fields[:3]), int(fields[3])), [
            float(field) if field else nan for field in fields[4:]
        ]

    def choice(fields: list[str]) -> tuple[tuple[int, Position], int]:
        return (int(fields[0]), position(fields[1:-1])), maze.action_names.index(fields[-1])

    choices = dict(_read_rows(folder / POLICY, choice))
    if not all(state in choices for state in enumerate(result.path[:-1])):
        raise damaged(folder / POLICY, f"it lacks a part of the route in {RESULT}")
    return Training(
        **msgspec.structs.asdict(result),
        maze=maze,
        settings=manifest.settings,
        history=history,
        q_table=dict(_read_rows(folder / Q_TABLE, values)),
        choices=choices,
        folder=folder,
    )


def _write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_whole(path, "".join(",".join(map(str, row)) + "\n" for row in (header, *rows)).encode())


def _read_rows(path: Path, parse: Callable[[list[str]], T], whole_lines_only: bool = False) -> list[T]:
    # No field holds a comma or a quote, and a long run is past the csv module's limit on a field.
    text = read_text(path)
    lines = (text[: text.rfind("\n") + 1] if whole_lines_only else text).splitlines()
    rows = []
    for number, line in enumerate(lines[1:], 2):
        try:
            rows += [parse(line.split(","))] if line.strip() else []
        except ValueError as error:
            raise damaged(path, str(error)[:80], number) from None
    return rows
