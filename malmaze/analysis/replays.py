"""An episode or a route, step by step, with all that a picture or a caption says of each step."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..experiments.discovery import situation_parts
from ..experiments.results import Training
from ..experiments.sketch import Sketch
from ..missions.model.actions import MOTION_BY_LETTER, MOTION_BY_NAME, MOTIONS, facing
from ..missions.model.maze import Maze
from ..missions.model.rules import FULL_LIFE
from ..missions.model.simulator import Simulator
from ..missions.model.top_view import place_of
from ..missions.world.area import Position
from .strokes import STYLES, Line, Stroke, stroke_of

_NAMES = {letter: MOTIONS[index].name for letter, index in MOTION_BY_LETTER.items()}


class Moment(NamedTuple):
    """How things stand after a step. The first of a replay is the start, and has no action."""

    position: Position
    heading: str | None
    action: str = ""
    move: str = ""  # what chance made of the action
    reward: float | None = None  # None if it is not on record
    life: float = FULL_LIFE
    collected: int = 0


Replay = list[Moment]


def replay_of_run(training: Training, number: int) -> Replay:
    run = training.history[number - 1]
    replay = [Moment(run.start, training.sketch.heading)]
    for action, move, (state, reward) in zip(run.actions, run.moves, training.steps_of(number), strict=True):
        heading, _, collected = situation_parts(state.situation)
        replay.append(
            Moment(state.position, heading, _NAMES[action], _NAMES[move], reward, state.life, collected)
        )
    return replay


def replay_of_route(sketch: Sketch, maze: Maze | None, actions: list[str], path: list[Position]) -> Replay:
    """A folder keeps no rewards for its route's steps. The maze tells them, if it leads the same way."""
    if not path:
        return []
    replay = [Moment(path[0], sketch.heading)]
    for action, position in zip(actions, path[1:], strict=True):
        replay.append(Moment(position, facing(MOTION_BY_NAME[action], replay[-1].heading)[1], action, action))
    simulated = [replay[0], *_simulated(maze, replay)] if maze else []
    return simulated if len(simulated) == len(replay) else replay


def _simulated(maze: Maze, replay: Replay) -> Iterator[Moment]:
    simulator = Simulator(maze)
    for step, moment in enumerate(replay[1:]):
        if simulator.ending:
            return
        cell, life, collected = simulator.cell, simulator.life, simulator.collected
        action = maze.action_names.index(moment.action)
        for mishap, variant in enumerate(maze.actions[action].variants):
            simulator.place(cell, step, life, collected)
            reward = simulator.advance(action, mishap)
            if simulator.position == moment.position:
                move = MOTIONS[variant.motion].name
                yield moment._replace(
                    move=move, reward=reward, life=simulator.life, collected=simulator.collected
                )
                break
        else:
            return


def stroke_between(before: Moment, after: Moment, is_detailed: bool) -> Stroke:
    (x, _, z), (to_x, _, to_z) = before.position, after.position
    return stroke_of(after.move, before.heading, to_x - x, to_z - z, is_detailed)


def lines_of(replay: Replay, is_detailed: bool) -> dict[str, list[Line]]:
    """By style. A step that is taken again is drawn once."""
    steps = {(place_of(a.position), stroke_between(a, b, is_detailed)): None for a, b in pairwise(replay)}
    lines: dict[str, list[Line]] = defaultdict(list)
    for place, stroke in steps:
        lines[stroke.style] += stroke.at(*place)
    return {style: lines[style] for style in STYLES if style in lines}
