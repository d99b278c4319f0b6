"""The short cuts that the explorer takes in a large maze, tried on small ones by lowering the threshold."""

from itertools import pairwise
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mazes import EVERY_ACTION, maze_of, scattered
from mission_xml import caves

import malmaze
from malmaze.agent.explorer import known_graph, lines
from malmaze.agent.explorer.dodging import Dodger

MAZES = [
    lambda seed: scattered(seed, 9, goals=1 + seed % 2, corners=False),
    lambda seed: scattered(seed, 8, zombies=3, actions=EVERY_ACTION),
    lambda seed: scattered(seed, 7, actions=EVERY_ACTION, costs={"jump": 1, "walk": 3, "leap3": 2}),
    lambda seed: scattered(seed, 6, actions=["forward", "jumpforward", "turn"]),
    caves,
]


def as_if_large():
    return patch.object(known_graph, "LARGE_GRAPH", 5)


@given(st.sampled_from(MAZES), st.integers(0, 10**6), st.sampled_from([0, 0, 1]))
def test_it_still_proves_the_optimum(make, seed, sight):
    maze = make(seed)
    with as_if_large():
        training = malmaze.solve(maze, seed=seed, sight=sight)
    assert training.proved and training.reward == training.optimum


@pytest.mark.parametrize("make", MAZES)
@pytest.mark.parametrize("sight", [0, 1])
def test_remembering_answers_by_line_changes_no_episode(make, sight, monkeypatch):
    maze = make(3)
    remembered = malmaze.solve(maze, sight=sight).history
    monkeypatch.setattr(lines.ByLine, "answer", lambda self, *question: self._work_out(*question))
    assert malmaze.solve(maze, sight=sight).history == remembered


def test_it_bumps_into_each_wall_once():
    """A walk and then a jump would take two steps to learn what a jump alone tells."""
    rows = ["#" * 62, "#S" + "." * 58 + "G#", "#" * 62]
    with as_if_large():
        training = malmaze.solve(maze_of(rows, max_steps=1000))
    path = training.path_of(1)
    bumps = sum(before == after for before, after in pairwise(path))
    assert training.history[0].ending == "goal" and bumps < 2 * 60 + 20


def test_detours_are_used_again_only_while_they_are_safe(monkeypatch):
    maze, searches, dodged = scattered(2, 24, zombies=12, actions=EVERY_ACTION), [], []
    search, dodge = Dodger._search, Dodger.dodge

    def checked_dodge(dodger, step, way):
        safe_way = dodge(dodger, step, way)
        if safe_way and safe_way != way:
            dodged.append(all(dodger._is_safe(move, now) for now, move in enumerate(safe_way, step)))
        return safe_way

    monkeypatch.setattr(Dodger, "_search", lambda *args: searches.append(args) or search(*args))
    monkeypatch.setattr(Dodger, "dodge", checked_dodge)
    with as_if_large():
        malmaze.solve(maze)
    assert all(dodged) and len(searches) < len(dodged)
