"""The short cuts that the explorer takes in a large maze, tried on small ones by lowering the threshold."""

from itertools import islice, pairwise
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mazes import EVERY_ACTION, maze_of, scattered
from mission_xml import caves

import malmaze
from malmaze.agent.explorer import known_graph, lines, proof, values
from malmaze.agent.explorer.beliefs import Beliefs
from malmaze.agent.explorer.dodging import Dodger
from malmaze.agent.explorer.explorer import Explorer
from malmaze.agent.explorer.frontier import Frontier
from malmaze.agent.explorer.lessons import Lessons
from malmaze.agent.explorer.memory import Memory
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


@pytest.mark.parametrize("seed", [82, 211, 357])
def test_where_zombies_bar_the_cheapest_way_the_proof_still_takes_few_searches(seed):
    """The pilot must learn what the detour costs, or each probe that it leaves takes a search of its own."""
    audits = patch.object(proof.RouteProof, "_audit", autospec=True, side_effect=proof.RouteProof._audit)
    with as_if_large(), patch.object(proof, "LARGE_GRAPH", 5), audits as audit:
        training = malmaze.solve(scattered(seed, 14, zombies=4))
    assert training.proved and training.reward == training.optimum and audit.call_count <= 2


def test_a_best_episode_that_wandered_is_not_delivered():
    """Where steps are free, it earns as much as one that goes straight."""
    rows = ["#" * 8, "#S.....#", *["#......#"] * 4, "#..G...#", "#" * 8]
    with as_if_large():
        training = malmaze.solve(maze_of(rows, actions=["walk"], costs={"walk": 0}))
    assert training.proved and len(training.actions) < len(training.history[0].actions)
    assert len(set(training.path)) == len(training.path)


@pytest.mark.parametrize(
    ("share", "risk", "is_taken"),
    [(0.05, 0.25, True), (0.05, 0.4, False), (0.25, 0.4, True), (0.6, 0.55, False)],
)
def test_a_risky_step_is_taken_at_once_only_where_hazards_are_common(share, risk, is_taken):
    maze = maze_of(["S.G"])
    memory = Memory(maze.rules, Simulator(maze).observe())
    memory.risk.share, memory.risk.at = share, lambda x, z: risk
    assert (Frontier(memory, Settings()).safe_probe_from(0) is not None) == is_taken


@given(st.sampled_from([*MAZES, caves, caves]), st.integers(0, 10**6), st.sampled_from([0, 1]))
def test_an_answer_remembered_for_a_line_is_the_one_that_would_be_worked_out(make, seed, sight):
    remembered = lines.ByLine.answer

    def checked(by_line, *question):
        answer = remembered(by_line, *question)
        is_of_lessons = type(answer) is dict  # which are filled in later
        assert is_of_lessons or answer == by_line._work_out(*question)
        return answer

    with patch.object(lines.ByLine, "answer", checked):
        assert malmaze.solve(make(seed), sight=sight, runs=15).runs


@given(st.sampled_from([*MAZES, caves]), st.integers(0, 10**6), st.sampled_from([0, 0, 1]))
def test_a_remembered_lesson_teaches_what_reasoning_would(make, seed, sight):
    def trained():
        training = malmaze.solve(make(seed), sight=sight, runs=25)
        return training.history, repr(training.q_table), training.proved

    remembering = trained()
    with patch.object(Lessons, "look_up", lambda *_: ({}, None)):
        assert trained() == remembering


def test_a_goal_that_is_reached_just_like_another_is_counted_too():
    maze = maze_of(["#G#G#", "#...#", "##S##"], actions=["walk"])
    explorer, simulator = Explorer(maze.rules, Settings()), Simulator(maze)
    for side in ("west", "east"):
        before, _ = simulator.reset()
        for way in ("north", side, "north"):
            explorer.act(before)
            action = maze.action_names.index(f"walk-{way}")
            after, reward, *_ = simulator.step(action)
            explorer.learn(before, action, reward, after)
            before = after
    assert explorer.memory._goals.places == {(1, 0), (3, 0)}


def test_few_steps_on_open_ground_are_reasoned_about():
    maze = maze_of(["#" * 22, "#S" + "." * 19 + "#", *["#" + "." * 20 + "#"] * 18, "#" * 20 + "G#"])
    with patch.object(Memory, "_reason", autospec=True, side_effect=Memory._reason) as reason:
        explorer = Explorer(maze.rules, Settings())
        list(play_runs(Simulator(maze), explorer, maze.rules))
    assert explorer.proved and reason.call_count < explorer.memory.discoveries / 5


@given(st.sampled_from(MAZES), st.integers(0, 10**6))
def test_a_refreshed_tree_has_the_shortest_ways(make, seed):
    maze = make(seed)
    explorer = Explorer(maze.rules, Settings())
    with as_if_large():
        list(islice(play_runs(Simulator(maze), explorer, maze.rules), 10))
    graph = explorer.memory.graph
    graph.cheapest.refresh()
    costs = graph.cheapest.costs
    for move, target in enumerate(graph.targets):
        assert costs[move // graph.width] + graph.weight(move) >= costs[target]
    for cell in [*range(len(graph.positions)), *[FINISH] * graph.knows_a_goal]:
        way = graph.cheapest.way_to(cell)
        assert [0, *(graph.targets[move] for move in way)] == [*(move // graph.width for move in way), cell]
        assert sum(map(graph.weight, way)) == pytest.approx(costs[cell])


def test_a_state_that_the_route_waits_in_has_one_row_with_its_first_value():
    maze = maze_of(["S....G"], actions=["walk", "wait"])
    explorer = Explorer(maze.rules, Settings())
    list(play_runs(Simulator(maze), explorer, maze.rules))
    wait, graph = MOTION_BY_NAME["wait"], explorer.memory.graph
    with patch.object(values, "_MOST_STATES", 0):
        rows = list(
            values.route_values(explorer.memory, [wait, wait, *graph.cheapest.way_to(FINISH)]).items()
        )
    assert [position[0] for (position, _), _ in rows] == [0, 1, 2, 3, 4]
    assert rows[0][1][maze.action_names.index("wait")] == malmaze.route(maze).reward - 2
    assert rows[1][1][maze.action_names.index("walk-east")] == malmaze.route(maze).reward + 1


def test_a_graph_that_is_drawn_afresh_has_every_move_that_was_tried():
    rules = maze_of(["S.G"]).rules._replace(whole_blocks=False)
    tried, east = Tried(), MOTION_BY_NAME["walk-east"]
    for x in range(3):
        tried.note((x, 5, 0), east, Outcome((1, 0, 0)))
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


def test_a_way_keeps_clear_of_a_cell_to_which_a_zombie_has_come_since_the_last_way():
    maze = maze_of(["S.....G", "......."], actions=["walk"])
    explorer, patrol_model = Explorer(maze.rules, Settings(sight=8)), PatrolModel()
    list(play_runs(Simulator(maze, sight=8), explorer, maze.rules))
    graph, y = explorer.memory.graph, maze.starts[0][1]
    way, dodger = graph.cheapest.way_to(FINISH), Dodger(graph, patrol_model)
    patrol_model.note(((3, y, 1),))
    assert dodger.dodge(0, way) == way
    for _ in range(3):
        patrol_model.note(((3, y, 0),))
    assert graph.ends_of(way)[2] == (3, y, 0) != graph.ends_of(dodger.dodge(0, way))[2]


def test_two_floors_of_one_line_get_answers_of_their_own():
    beliefs, east = Beliefs(maze_of(["S.G"]).rules._replace(one_surface=False)), MOTION_BY_NAME["walk-east"]
    beliefs[1, 0] = beliefs[1, 0].with_blocked(4).with_free(8)
    assert [[case.distance for case in beliefs.open_cases((0, y, 0), east)] for y in (4, 8)] == [[0], [1]]
