"""What the page's scripts are given: the episodes to play, and the values to look up."""

from collections import defaultdict
from itertools import islice, pairwise
from math import ceil, isfinite
from typing import Any

from ..experiments.discovery import situation_parts
from ..missions.model.rules import FULL_LIFE, bits_in
from ..missions.model.top_view import place_of
from ..missions.world.area import Place
from .endings import ending_text
from .exhibit import TrainingExhibit
from .replays import Moment, Replay, replay_of_run, stroke_between
from .strokes import STYLES, Stroke
from .wording import number

_MOST_RUNS, _MOST_STEPS = 2_000, 300_000  # on one slider
_MOST_STATES, _DIGITS = 150_000, 6


class Recording:
    """Steps are written by where they go and not by where they are, so a page has few kinds of step."""

    def __init__(self, exhibit: TrainingExhibit):
        self._exhibit, self._numbers = exhibit, dict[tuple[object, ...], int]()
        self._kinds: list[dict[str, Any]] = []
        self.styles: set[str] = set()
        self.places: set[Place] = set()

    def data(self) -> dict[str, Any]:
        exhibit, training, sketch = self._exhibit, self._exhibit.training, self._exhibit.sketch
        runs = [
            self._written(replay_of_run(training, count), training.history[count - 1].ending)
            | {"number": count, "reward": number(training.rewards[count - 1])}
            for count in self._chosen_runs()
        ]
        route = None
        if exhibit.route and training.reward is not None:
            reward = number(training.reward) + (" expected" if sketch.has_chance else "")
            route = self._written(exhibit.route, sketch.success) | {"reward": reward}
        return {
            "total": training.runs,
            "runs": runs,
            "route": route,
            "kinds": self._kinds,
            "colours": {style: colour for style, colour in STYLES.items() if style in self.styles},
            "heading": sketch.heading,
            "patrols": [list(map(place_of, lap)) for lap in sketch.patrols],
            "prizes": [place_of(cell) for cell, _ in sketch.prizes],
        }

    def _chosen_runs(self) -> list[int]:
        """Evenly spaced ones, and those at which something was found."""
        training = self._exhibit.training
        stride = ceil(max(training.runs / _MOST_RUNS, training.steps / _MOST_STEPS))
        milestones = training.first_optimal_run, self._exhibit.worth.found, training.runs
        return sorted({*range(1, training.runs, stride), *filter(None, milestones)})

    def _written(self, replay: Replay, ending: str) -> dict[str, Any]:
        self.places.update(place_of(moment.position) for moment in replay)
        return {
            "start": replay[0].position,
            "steps": [self._number_of(before, after) for before, after in pairwise(replay)],
            "ending": ending_text(ending, replay[-2], replay[-1], self._exhibit.board, self._exhibit.maze),
        }

    def _number_of(self, before: Moment, after: Moment) -> int:
        (x, y, z), (to_x, to_y, to_z) = before.position, after.position
        shift, gained = (to_x - x, to_y - y, to_z - z), after.collected & ~before.collected
        key = shift, before.heading, gained, after.heading, after.action, after.move, after.reward, after.life
        if key not in self._numbers:
            self._numbers[key] = len(self._kinds)
            stroke = stroke_between(before, after, self._exhibit.is_detailed)
            self.styles.add(stroke.style)
            action = after.action + (f", which became {after.move}" if after.move != after.action else "")
            self._kinds.append(
                {
                    "action": action + (", blocked" if stroke.style == "blocked" else ""),
                    "shift": shift,
                    "reward": after.reward,
                    "life": None if after.life == FULL_LIFE else after.life,
                    "heading": after.heading,
                    "prizes": bits_in(gained),
                    "style": stroke.style,
                    "path": _svg_path(stroke),
                }
            )
        return self._numbers[key]


def _svg_path(stroke: Stroke) -> str:
    """In relative commands, to follow a move to where the step begins."""
    commands, (pen_x, pen_z) = [], (0.0, 0.0)
    for line in stroke.lines:
        for index, (x, z) in enumerate(line):
            commands.append(f"{'l' if index else 'm'}{round(x - pen_x, 3):g} {round(z - pen_z, 3):g}")
            pen_x, pen_z = x, z
    return "".join(commands)


def q_values(exhibit: TrainingExhibit) -> dict[str, Any]:
    """By "x,z", a row for each state there: the number of its name, and its values."""
    table, names = exhibit.training.q_table, dict[tuple[int, int], int]()
    cells: dict[str, list[list[float | None]]] = defaultdict(list)
    for ((x, y, z), scene), row in islice(table.items(), _MOST_STATES):
        values = (_compact(value) if isfinite(value) else None for value in row)
        cells[f"{x},{z}"].append([names.setdefault((y, scene), len(names)), *values])
    return {
        "actions": exhibit.sketch.action_names,
        "states": [_state_name(exhibit, y, scene) for y, scene in names],
        "cells": cells,
        "isWhole": len(table) <= _MOST_STATES,
    }


def _compact(value: float) -> float:
    return int(value) if value == int(value) else round(value, _DIGITS)


def _state_name(exhibit: TrainingExhibit, y: int, number: int) -> str:
    words, sketch = [f"y {y}"], exhibit.sketch
    if ":" in exhibit.training.agent:  # a user's learner numbers its states in its own way
        return f"y {y}, state {number}"
    situation, scene = divmod(number, sketch.max_steps + 1)
    heading, life, collected = situation_parts(situation)
    if sketch.patrols:
        words.append(f"zombie scene {scene}")
    if heading:
        words.append(f"facing {heading}")
    if life < FULL_LIFE:
        words.append(f"life {life}")
    if collected:
        words.append("prizes " + " ".join(str(n + 1) for n in bits_in(collected)))
    return ", ".join(words)
