"""The short cuts that the explorer takes in a large maze, tried on small ones by lowering the threshold."""

from itertools import pairwise
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st
from mazes import EVERY_ACTION, maze_of, scattered
from mission_xml import caves

import malmaze
from malmaze.agent.explorer import known_graph, lines
from malmaze.agent.explorer.beliefs import Beliefs
from malmaze.agent.explorer.dodging import Dodger
from malmaze.agent.explorer.explorer import Explorer
from malmaze.agent.explorer.patrol_model import PatrolModel
from malmaze.agent.explorer.tried import Tried
from malmaze.agent.loop import play_runs
from malmaze.agent.settings import Settings
from malmaze.missions.model.actions import MOTION_BY_NAME
from malmaze.missions.model.movement import Outcome
from malmaze.missions.model.routes import FINISH
from malmaze.missions.model.simulator import Simulator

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


@given(st.sampled_from([*MAZES, caves, caves]), st.integers(0, 10**6), st.sampled_from([0, 1]))
def test_an_answer_remembered_for_a_line_is_the_one_that_would_be_worked_out(make, seed, sight):
    remembered = lines.ByLine.answer

    def checked(by_line, *question):
        answer = remembered(by_line, *question)
        assert answer == by_line._work_out(*question)
        return answer

    with patch.object(lines.ByLine, "answer", checked):
        assert malmaze.solve(make(seed), sight=sight, runs=15).runs


def test_a_graph_that_is_drawn_afresh_has_every_move_that_was_tried():
    rules = maze_of(["S.G"]).rules._replace(whole_blocks=False)
    tried, east = Tried(), MOTION_BY_NAME["walk-east"]
    for x in range(3):
        tried.note((x, 5, 0), east, Outcome((x + 1, 5, 0)))
    graph = known_graph.KnownGraph(Beliefs(rules), tried, (0, 5, 0), None)
    assert graph.positions == [(x, 5, 0) for x in range(4)]
    assert [east in graph.open_motions(cell) for cell in range(4)] == [False, False, False, True]


def test_it_bumps_into_each_wall_once():
    """A walk and then a jump would take two steps to learn what a jump alone tells."""
    rows = ["#" * 11, "#S........#", *["#########.#", "#.........#", "#.#########", "#.........#"] * 2]
    maze = maze_of([*rows, "#########G#", "#" * 11], max_steps=1000)
    with as_if_large():
        path = malmaze.solve(maze, runs=1).path_of(1)
    in_a_small_maze = malmaze.solve(maze, runs=1).path_of(1)
    bumps, usual = (sum(here == there for here, there in pairwise(each)) for each in (path, in_a_small_maze))
    assert path[-1] == in_a_small_maze[-1] and bumps < 0.7 * usual


def test_a_detour_is_used_again_only_while_it_is_safe():
    maze = maze_of(["S.....G", ".......", "......."], actions=["walk"])
    explorer, patrol_model = Explorer(maze.rules, Settings(sight=8)), PatrolModel()
    with as_if_large():
        list(play_runs(Simulator(maze, sight=8), explorer, maze.rules))
    graph, y = explorer.memory.graph, maze.starts[0][1]
    way, dodger = graph.cheapest.way_to(FINISH), Dodger(graph, patrol_model)

    def rows_walked():
        return {graph.positions[graph.targets[move]][2] for move in dodger.dodge(0, way)[:-1]}

    patrol_model.note(((3, y, 0),))
    patrol_model.note(((3, y, 0),))
    assert rows_walked() == {0, 1}
    with patch.object(Dodger, "_search", side_effect=AssertionError):
        assert rows_walked() == {0, 1}
    dodger._patrol_model = patrol_model = PatrolModel()
    for _ in range(2):
        patrol_model.note(((3, y, 0), (3, y, 1)))
    assert rows_walked() == {0, 1, 2}


def test_two_floors_of_one_line_get_answers_of_their_own():
    beliefs, east = Beliefs(maze_of(["S.G"]).rules._replace(one_surface=False)), MOTION_BY_NAME["walk-east"]
    beliefs[1, 0] = beliefs[1, 0].with_blocked(4).with_free(8)
    assert [[case.distance for case in beliefs.open_cases((0, y, 0), east)] for y in (4, 8)] == [[0], [1]]
