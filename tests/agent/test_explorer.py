from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mazes import EVERY_ACTION, maze_of, orientations, scattered
from mission_xml import GOAL_AND_LAVA, block, caves, imported

import malmaze
from malmaze.agent.evaluation import evaluate
from malmaze.agent.explorer.explorer import Explorer
from malmaze.agent.settings import Settings
from malmaze.experiments.training import train
from malmaze.missions.model.top_view import top_view

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize(("level", "blind"), [("level1", 5), ("level2", 11), ("level3", 14)])
def test_runs_to_the_optimum_over_all_orientations(level, blind):
    mazes = list(orientations(level))
    for sight, most in ((0, blind), (1, 2)):
        assert (
            median(
                malmaze.solve(maze, sight=sight, seed=seed).first_optimal_run
                for maze in mazes
                for seed in range(3)
            )
            <= most
        )


def test_it_steps_onto_a_goal_that_it_sees():
    assert {malmaze.solve(maze, sight=1).first_optimal_run for maze in orientations("level1")} == {1}


@given(seeds, st.integers(1, 3), st.booleans(), st.sampled_from([0, 0, 1, 3]))
def test_it_proves_the_optimum_of_random_mazes(seed, goals, corners, sight):
    training = malmaze.solve(scattered(seed, 10, goals=goals, corners=corners), seed=seed, sight=sight)
    assert training.proved and training.reward == training.optimum
    assert training.first_optimal_run is not None


@given(seeds, st.integers(0, 3), st.sampled_from([(0.0, 0.0), (0.0, 0.0), (0.2, 0.0), (0.1, 0.3)]))
def test_with_leaps_zombies_and_chance(seed, zombies, chance):
    maze = scattered(
        seed,
        7,
        zombies=zombies,
        actions=EVERY_ACTION,
        slip=chance[0],
        mistime=chance[1],
        rewards={"goal": 400},
    )
    training = malmaze.solve(maze, seed=seed)
    assert training.optimum is None or training.reward == pytest.approx(
        training.optimum, rel=0.01 * any(chance)
    )


@given(seeds, st.sampled_from([0, 0, 1]))
def test_with_bridges_tunnels_and_low_ceilings(seed, sight):
    training = malmaze.solve(caves(seed), seed=seed, sight=sight)
    assert training.proved and training.reward == training.optimum


@pytest.mark.parametrize("seed", range(4))
def test_a_patrol_that_repeats_for_a_while_and_then_deviates(seed):
    patrol = [(9, 1), (9, 2)] * 5 + [(9, 0), (6, 0), (9, 0), (9, 1)]
    training = malmaze.solve(
        maze_of(
            ["S............G", "~~~~~~~~~.~~~~", "~~~~~~~~~.~~~~"], zombies=[patrol], actions=["walk", "wait"]
        ),
        seed=seed,
    )
    assert training.proved and training.reward == training.optimum


def test_a_goal_first_met_on_a_quotas_last_step_is_not_taken_to_pay_less():
    quota = '<AgentQuitFromReachingCommandQuota total="6" description="spent"/>'
    penalty = '<RewardForMissionEnd><Reward description="spent" reward="-50"/></RewardForMissionEnd>'
    maze = imported(
        block(2, 3, 0, "gold_block") + block(0, 3, -3, "gold_block"), GOAL_AND_LAVA + quota + penalty
    )
    assert {malmaze.solve(maze, seed=seed).reward for seed in range(10)} == {98}


def test_it_leaps_when_that_is_safe_enough_and_walks_round_when_it_is_not():
    rows = ["S~G", *[".~."] * 9, "..."]
    routes = [malmaze.solve(maze_of(rows, actions=["walk", "leap2"], mistime=p)).actions for p in (0.01, 0.3)]
    assert routes[0] == ["leap2-east"] and len(routes[1]) == 22


@pytest.mark.parametrize("agent", ["explorer", "q", "sarsa"])
@given(seed=seeds)
def test_choices_depend_only_on_what_was_told_and_seen(agent, seed):
    """Change everything that the first runs did not come near, size and goal included: they stay the same."""
    maze = scattered(seed, 9, max_steps=40)
    runs = malmaze.solve(maze, agent, runs=3, seed=seed).history
    near = {
        (x + dx, z + dz)
        for run in runs
        for x, _, z in maze.transitions.trace(run.start, run.moves)
        for dx, dz in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))
    }
    rows = [row + "~~~" for row in top_view(maze).rows] + ["~" * 12] * 3
    changed = [[tile if (x, z) in near else "." for x, tile in enumerate(row)] for z, row in enumerate(rows)]
    if (8, 8) not in near:
        changed[11][11] = "G"
    try:
        other = maze_of(["".join(row) for row in changed], max_steps=40)
    except malmaze.MalmazeError:
        return
    assert other.rules == maze.rules
    assert malmaze.solve(other, agent, runs=3, seed=seed).history == runs


@pytest.mark.parametrize("seed", range(6))
def test_taken_through_episodes_that_it_would_not_have_chosen_it_still_delivers_the_optimum(seed):
    """As when a folder that another release saved is resumed."""
    prize = GOAL_AND_LAVA.replace("</RewardForT", '<Block type="diamond_block" reward="20"/></RewardForT')
    maze = imported(block(2, 3, 0, "gold_block") + block(1, 3, seed % 3, "diamond_block"), prize)
    saved = malmaze.solve(maze, seed=seed + 1).history
    explorer, runs = train(maze, Settings(agent="explorer", seed=seed), Explorer, saved)
    assert list(runs)[: len(saved)] == saved
    assert evaluate(maze, explorer.best_action, 0).reward == malmaze.route(maze).reward
