"""The files of a run folder. docs/folders.md describes them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from math import isfinite, isnan, nan
from pathlib import Path

import msgspec

from ..agent.evaluation import PolicyKey
from ..agent.loop import Run
from ..missions.model.actions import MOTION_BY_LETTER
from ..missions.model.checks import find_problems
from ..missions.model.exact_solver import solve_exactly
from ..missions.model.maze import Maze
from ..missions.model.movement import CUT_OFF, GOAL, HAZARD, ZOMBIE
from ..missions.world.area import Position
from .files import appending, damaged, read_json, read_rows, read_text, write_json, write_whole
from .format_1 import Tracer
from .manifests import Manifest
from .results import Result, Training, unfinished
from .saved_levels import read_subject
from .step_log import Cause, Effect, News, State, StepLog

RUNS, STEPS, Q_TABLE, POLICY, RESULT = "runs.csv", "steps.csv", "q_table.csv", "policy.csv", "result.json"
_RUNS_HEADER = "run,reward,ending,steps,x,y,z,actions,moves"
_REMEMBERED_VALUES = 10_000  # a large Q-table has few that differ, and a float is slow to write
_BEFORE = "from_"
_STEPS_HEADER = ",".join(
    [
        "run",
        "step",
        *(_BEFORE + name for name in State._fields),
        "action",
        "move",
        "ending",
        *State._fields,
        "reward",
    ]
)
_STEPS_ROW = ",".join("%s" for _ in _STEPS_HEADER.split(",")) + "\n"


@contextmanager
def run_log(folder: Path, log: StepLog, durable: bool) -> Iterator[Callable[[int, Run], None]]:
    """A function that appends an episode with its news. The log so far is that of those already there."""
    write_whole(folder / STEPS, f"{_STEPS_HEADER}\n{_news_lines(log, 0)}".encode())
    saved_news = len(log.news)

    def append(number: int, run: Run) -> None:
        nonlocal saved_news
        if len(log.news) > saved_news:  # first, so that a kill leaves no episode without its steps
            add_news(_news_lines(log, saved_news))
            saved_news = len(log.news)
        (x, y, z), moves = run.start, "" if run.moves == run.actions else run.moves
        add_run(f"{number},{run.reward!r},{run.ending},{len(run.moves)},{x},{y},{z},{run.actions},{moves}\n")

    with (
        appending(folder / STEPS, _STEPS_HEADER, durable) as add_news,
        appending(folder / RUNS, _RUNS_HEADER, durable) as add_run,
    ):
        yield append


def _news_lines(log: StepLog, first: int) -> str:
    rows = log.news.rows(first)
    return "".join(
        _STEPS_ROW % (run, step, *start, *before, action, move, ending, *end, *after, reward)
        for run, step, start, (before, action, move, ending, after, reward), end in rows
    )


def save_result(folder: Path, training: Training) -> None:
    names = training.sketch.action_names
    text = lru_cache(_REMEMBERED_VALUES)(lambda value: "" if isnan(value) else str(value))
    values = (
        (*position, scene, ",".join(map(text, row))) for (position, scene), row in training.table.items()
    )
    _write_rows(folder / Q_TABLE, ("x", "y", "z", "scene", *names), values)
    has_situations = any(len(key) > 2 for key in training.choices)
    extra = ["situation"] if has_situations else []
    choices = (
        (step, *position, *(situation or [0] * len(extra)), names[action])
        for (step, position, *situation), action in training.choices.items()
    )
    _write_rows(folder / POLICY, ("step", "x", "y", "z", *extra, "action"), choices)
    write_json(folder / RESULT, training.result)  # last, since it marks the training as finished


def is_finished(folder: Path) -> bool:
    return (folder / RESULT).exists()


def read_history(folder: Path) -> list[Run]:
    letters = set(MOTION_BY_LETTER)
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
        if not letters.issuperset(actions + moves):
            raise ValueError("it has a letter that is no action's")
        return each

    if not is_finished(folder) and not (folder / RUNS).exists():
        return []
    return read_rows(folder / RUNS, run, whole_lines_only=not is_finished(folder))


def read_step_log(folder: Path, runs: int) -> StepLog:
    """Columns go by their names, so that a state can gain fields."""
    if not runs:
        return StepLog()
    header = read_text(folder / STEPS).partition("\n")[0].strip().split(",")
    states: dict[tuple[str, ...], State] = {}

    def state(row: dict[str, str], prefix: str) -> State:
        fields = tuple(row[prefix + name] for name in State._fields if prefix + name in row)
        if fields not in states:
            states[fields] = msgspec.convert(fields, State, strict=False)
        return states[fields]

    def news(fields: list[str]) -> News:
        row = dict(zip(header, fields, strict=True))
        cause = Cause(state(row, _BEFORE), row["action"], row["move"], row["ending"])
        return News(int(row["run"]), int(row["step"]), cause, Effect(state(row, ""), float(row["reward"])))

    if not {"run", "step", "action", "move", "ending", "reward"} <= set(header):
        raise damaged(folder / STEPS, "a column is missing", 1)
    return StepLog(
        each for each in read_rows(folder / STEPS, news, whole_lines_only=True) if each.run <= runs
    )


def read_training(folder: Path, manifest: Manifest) -> Training:
    assert manifest.settings
    subject, history, optimum = read_subject(folder, manifest), read_history(folder), manifest.optimum
    log: StepLog | Tracer
    if manifest.format == 1:
        assert isinstance(subject.maze, Maze)
        log = Tracer(subject.maze)
        if not is_finished(folder) and not find_problems(subject.maze):
            optimum = solve_exactly(subject.maze).optimum
    else:
        log = read_step_log(folder, len(history))
    if not is_finished(folder):
        training = unfinished(subject, manifest.settings, history, log, optimum)
        return msgspec.structs.replace(training, folder=folder)
    names = subject.sketch.action_names
    result = read_json(folder / RESULT, Result)
    if [run.reward for run in history] != result.rewards or not history:
        raise damaged(folder / RUNS, f"its runs are not those of {RESULT}")
    if len(result.path) != len(result.actions) + bool(result.actions) or set(result.actions) - set(names):
        raise damaged(folder / RESULT, "its route does not fit the level")

    def position(fields: list[str]) -> Position:
        x, y, z = map(int, fields)
        return x, y, z

    def values(fields: list[str]) -> tuple[tuple[Position, int], list[float]]:
        if len(fields) != 4 + len(names):
            raise ValueError("it does not have one value an action")
        return (position(fields[:3]), int(fields[3])), [
            float(field) if field else nan for field in fields[4:]
        ]

    def choice(fields: list[str]) -> tuple[PolicyKey, int]:
        step, x, y, z, *rest, action = fields
        key, situation = (int(step), position([x, y, z])), int(rest[0]) if rest else 0
        return (*key, situation) if situation else key, names.index(action)

    choices = dict(read_rows(folder / POLICY, choice))
    if not {key[:2] for key in choices}.issuperset(enumerate(result.path[:-1])):
        raise damaged(folder / POLICY, f"it lacks a part of the route in {RESULT}")
    return Training(
        **msgspec.structs.asdict(result),
        subject=subject,
        log=log,
        settings=manifest.settings,
        history=history,
        table=dict(read_rows(folder / Q_TABLE, values)),
        choices=choices,
        folder=folder,
    )


def _write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # No name or number needs quotes.
    write_whole(path, (f"{','.join(map(str, row))}\n".encode() for row in chain([header], rows)))
