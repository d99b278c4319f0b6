import re
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mazes import EVERY_ACTION, maze_of, scattered

import malmaze
from malmaze.missions.model.exact_solver import solve_exactly
from malmaze.missions.model.simulator import Simulator

OPTIMA = {
    (): (90, 90, 81, 129, 187),
    (("slip", 0.2),): (72, 72, 64.8, 96.4, 97.2),
    (("mistime", 0.1),): (90, 90, 81, 99.21, 167.119),
}


@pytest.mark.parametrize("chance", OPTIMA, ids=str)
@pytest.mark.parametrize("level", range(1, 6))
def test_the_solver_and_the_explorer_reach_the_known_optima(level, chance):
    training = malmaze.solve(f"level{level}", **dict(chance))
    assert training.optimum == pytest.approx(OPTIMA[chance][level - 1], abs=1e-3)
    assert training.reward == pytest.approx(training.optimum, rel=0.01 * training.maze.rules.has_chance)
    assert training.proved == (not training.maze.rules.has_chance)
    assert (training.confidence is None) == training.proved


def by_trying_everything(maze):
    simulator = Simulator(maze)

    @cache
    def best(cell, step):
        def worth(action, mishap):
            simulator.place(cell, step)
            reward = simulator.advance(action, mishap)
            if simulator.ending:
                return reward if simulator.ending == "goal" or maze.rules.has_chance else -1e9
            return reward + best(simulator.cell, step + 1)

        return max(
            sum(each.chance * worth(number, mishap) for mishap, each in enumerate(action.variants))
            for number, action in enumerate(maze.actions)
        )

    return best(0, 0)


@given(st.integers(0, 10**6), st.integers(0, 2), st.sampled_from([0.0, 0.3]), st.integers(5, 30))
def test_the_optimum_is_that_of_a_plain_recursion(seed, zombies, chance, max_steps):
    maze = scattered(
        seed,
        5,
        zombies=zombies,
        actions=EVERY_ACTION,
        slip=chance,
        mistime=chance / 2,
        max_steps=max_steps,
        rewards={"goal": 500},
    )
    optimum = solve_exactly(maze).optimum
    assert optimum is None or optimum == pytest.approx(by_trying_everything(maze), abs=1e-4)
    assert optimum is not None or chance


def test_a_long_route_is_delivered_even_though_dying_pays_better():
    training = malmaze.solve(maze_of(["S" + "." * 299 + "G"]))
    assert (training.reward, training.optimum, len(training.actions)) == (-200, -200, 300)
    assert "will learn to die" in training.notes[0] and "goal reward of 200" in training.notes[0]


def test_where_dying_pays_under_chance_there_is_a_route_but_no_optimum():
    row = "S" + "." * 120 + "G"
    training = malmaze.solve(maze_of([row], slip=0.2))
    assert training.optimum is None and training.path[-1] == (121, 46, 0)
    enough = int(re.search(r"goal reward of (\d+)", training.notes[0])[1])
    optima = [
        solve_exactly(maze_of([row], slip=0.2, rewards={"goal": enough - less})).optimum for less in (0, 2)
    ]
    assert optima[0] is not None and optima[1] is None


def test_a_step_that_pays_leaves_no_optimum_and_no_proof():
    training = malmaze.solve(maze_of(["S^.G"], rewards={"trap": 5}))
    assert (training.optimum, training.proved, training.path[-1]) == (None, False, (3, 46, 0))
