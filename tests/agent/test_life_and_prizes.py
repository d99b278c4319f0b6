"""Life and prizes are part of the state for the simulator, the solver, the learners and Gymnasium."""

import random
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from mission_xml import GOAL_AND_LAVA, block, cuboid, imported

import malmaze
import malmaze.envs
from malmaze.agent.compiled import play_compiled, train_seeds
from malmaze.agent.evaluation import evaluate, exact_route
from malmaze.agent.flat_maze import can_compile, lay_out
from malmaze.agent.learners import find_learner
from malmaze.agent.loop import play_runs
from malmaze.agent.settings import Settings
from malmaze.missions.model import exact_solver
from malmaze.missions.model.exact_solver import solve_exactly
from malmaze.missions.model.simulator import Simulator

ROCK = '<FlatWorldGenerator generatorString="3;7,50*1;1;"/>'


def rewarding(*blocks):
    entries = "".join(
        f'<Block type="{kind}" reward="{amount}" behaviour="{behaviour}"/>'
        for kind, amount, behaviour in blocks
    )
    return GOAL_AND_LAVA.replace("</RewardForTouchingBlockType>", entries + "</RewardForTouchingBlockType>")


def room(rows, prize=50, penalty=-5):
    """`$` is a prize of its own, and all the `-` together are one penalty."""
    kinds = {"$": "diamond_block", "-": "clay", "G": "gold_block", "~": "lava"}
    drawing = cuboid(0, 4, 0, len(rows[0]) - 1, 6, len(rows) - 1, "air") + "".join(
        block(x, 3, z, kinds[tile])
        for z, row in enumerate(rows)
        for x, tile in enumerate(row)
        if tile in kinds
    )
    handlers = rewarding(("diamond_block", prize, "oncePerBlock"), ("clay", penalty, "onceOnly"))
    return imported(drawing, handlers, world=ROCK)


def cliffs():
    """Two drops of 14 blocks lead straight to the goal, at 11 half hearts each. A stair avoids the second."""
    drawing = (
        cuboid(0, 32, 0, 0, 34, 0, "air")
        + cuboid(1, 18, 0, 1, 34, 0, "air")
        + cuboid(2, 4, 0, 2, 20, 0, "air")
    )
    drawing += cuboid(1, 11, 1, 1, 20, 1, "air") + cuboid(2, 4, 1, 2, 13, 1, "air")
    drawing += cuboid(3, 4, 0, 3, 6, 0, "air") + block(3, 3, 0, "gold_block")
    return imported(drawing, world=ROCK, start='x="0.5" y="32" z="0.5"')


def with_slip(maze):
    return malmaze.load(maze, slip=0.2)


def test_falls_add_up():
    maze = cliffs()
    simulator, east = Simulator(maze), maze.action_names.index("walk-east")
    seen = [simulator.step(east)[0] for _ in range(2)]
    assert [(each.life, each.ending) for each in seen] == [(9, None), (0, "hazard")]
    assert simulator.reset()[0].life == 20


@pytest.mark.parametrize("agent", ["q", "sarsa"])
def test_no_delivered_route_dies_of_two_falls(agent):
    training = malmaze.solve(cliffs(), agent, runs=400)
    assert training.path == exact_route(training.maze).path
    assert (1, 11, 1) in training.path and training.reward == training.optimum == 95


@pytest.mark.parametrize("unfolded_at_once", [0, 1000])
def test_the_policy_under_chance_minds_life_too(monkeypatch, unfolded_at_once):
    monkeypatch.setattr(exact_solver, "_QUICKLY_UNFOLDED", unfolded_at_once)
    maze = with_slip(cliffs())
    route = exact_route(maze)
    assert (1, 11, 1) in route.path and route.reward == solve_exactly(maze).optimum > 0


def test_a_prize_is_worth_its_detour_and_a_penalty_is_paid_once():
    route = exact_route(room([".G--$"]))
    assert route.reward == 99  # the goal is in the way
    route = exact_route(room([".--$", "G~~~"]))
    assert (route.reward, len(route.actions)) == (100 + 50 - 5 - 7, 7)
    assert exact_route(room([".--$", "G~~~"], penalty=-45)).reward == 99


@pytest.mark.parametrize(("prizes", "is_exact"), [(16, True), (24, False)])
def test_many_prizes(prizes, is_exact):
    maze = room(["." + ".$" * (prizes // 2), "G" + "~" * (prizes - 1) + ".", "." + ".$" * (prizes // 2)])
    best = 100 + 50 * prizes - (2 * prizes + 3)
    optimum, note = solve_exactly(maze)
    assert exact_route(maze).reward == best
    assert (optimum, note) == (best, None) if is_exact else optimum is None and f"found pays {best}" in note


@pytest.mark.parametrize("agent", ["q", "sarsa"])
def test_a_learner_passes_a_cell_twice_for_a_prize(agent):
    training = malmaze.solve(room([".$", "G~"]), agent, runs=2000, epsilon=0.2, alpha=0.2)
    assert training.reward == training.optimum == 147


@pytest.mark.parametrize("agent", ["q", "sarsa"])
@pytest.mark.parametrize("make", [cliffs, lambda: room(["$.-$", ".~-.", "$..G"])], ids=["life", "prizes"])
def test_the_compiled_loop_plays_and_grades_alike(agent, make):
    maze, settings = with_slip(make()), Settings(agent=agent, runs=300, epsilon=0.2, seed=4)
    stepwise, compiled = (find_learner(agent)(maze.rules, settings) for _ in range(2))
    runs = play_runs(Simulator(maze, seed=4), stepwise, maze.rules)
    assert can_compile(maze)
    assert list(play_compiled(maze, compiled, settings)) == [next(runs) for _ in range(300)]
    assert compiled.q_table == stepwise.q_table
    graded = train_seeds(maze, lay_out(maze), settings, range(4, 5)).policy_rewards[0]
    assert graded == pytest.approx(evaluate(maze, stepwise.best_action, 0).reward, abs=1e-4)


@pytest.mark.parametrize("make", [cliffs, lambda: room(["$.-$", ".~-.", "$..G"])], ids=["life", "prizes"])
def test_in_gymnasium_a_state_and_an_action_decide_what_follows(make):
    environment, rng, seen = gymnasium.make("malmaze/Maze-v0", level=make()), random.Random(0), {}
    state, _ = environment.reset(seed=0)
    for _ in range(5000):
        action = rng.randrange(environment.action_space.n)
        after, reward, ended, cut_off, _ = environment.step(action)
        assert after < environment.observation_space.n
        assert seen.setdefault((state, action), (after, reward, ended)) == (after, reward, ended)
        state = environment.reset()[0] if ended or cut_off else after


def test_cells_that_differ_only_in_heading_are_different_states():
    maze = room(["..G"])
    table = maze.transitions
    table.positions, table.headings = [table.positions[0]] * 2, ["north", "east"]
    settings = Settings(agent="q", runs=50)
    stepwise, compiled = (find_learner("q")(maze.rules, settings) for _ in range(2))
    runs = play_runs(Simulator(maze), stepwise, maze.rules)
    assert list(play_compiled(maze, compiled, settings)) == [next(runs) for _ in range(50)]
    assert compiled.q_table == stepwise.q_table and len(stepwise.q_table) == 2
    simulator = Simulator(maze)
    assert simulator.reset()[0].heading == "north"
    assert simulator.step(maze.action_names.index("walk-east"))[0].heading == "east"


@pytest.mark.parametrize("slip", [0.0, 0.1])
def test_with_only_prizes_and_a_clock_the_aim_is_to_last_with_the_most(slip):
    drawn = room(["..$..$", "G~~~~~"])
    maze = replace(drawn, max_steps=4, slip=slip)
    vars(maze)["rules"] = maze.rules._replace(goals=0)
    maze.transitions.wins[:] = False
    payoffs = np.where(maze.transitions.next_cells < 0, -100, maze.transitions.payoffs)
    maze.transitions.new_payoffs = payoffs.copy
    route = exact_route(maze)
    assert len(route.actions) == 4
    assert route.reward == solve_exactly(maze).optimum == pytest.approx(50 - 4 * (1 + 9 * slip))
    settings = Settings(agent="q", runs=2000, epsilon=0.3, gamma=0.9)
    learner = find_learner("q")(maze.rules, settings)
    assert "cut-off" in {run.ending for run in play_compiled(maze, learner, settings)}
    graded = train_seeds(maze, lay_out(maze), settings, range(1)).policy_rewards[0]
    assert graded == pytest.approx(evaluate(maze, learner.best_action, 0).reward) and graded > 0
